"""The items that a BIDS board can read."""

from msgspec.structs import replace

from bridge.displays.readings import READINGS, Reading, reading
from bridge.displays.settings import BidsSettings
from bridge.frame import CabFrame

BLOCK_SLOTS = 32

# BIDS has no item for limits, lamps or faults, and each train add-on numbers its panel its own way.
USUAL_PANEL = {
    "0": "alarm=0",
    "1": "alarm",
    "250": "limit",
    "251": "atc",
    "252": "next_limit",
    "253": "overspeed",
    "254": "emergency",
    "255": "fault",
}


def _zero(frame: CabFrame) -> int:
    return 0


_GROUPS: dict[str, list[Reading]] = {
    "C": [
        lambda frame: frame.train.notches.brake,
        lambda frame: frame.train.notches.power,
        lambda frame: 1,  # the notch from which ATS can be acknowledged
        lambda frame: frame.train.notches.brake,  # the notch at 67 degrees, which is full service
        lambda frame: frame.train.cars,
    ],
    "E": [
        READINGS["position_m"],
        lambda frame: frame.speed_kmh,
        READINGS["clock_ms"],
        # The equalising reservoir follows the brake pipe, and the straight air pipe the cylinder.
        *(READINGS[name] for name in ("cylinder", "reservoir", "pipe", "pipe", "cylinder", "current")),
        _zero,  # line voltage
        *(READINGS[name] for name in ("hour", "minute", "second")),
        lambda frame: (READINGS["clock_ms"](frame) or 0) % 1000,
    ],
    "H": [READINGS["brake"], READINGS["power"], READINGS["reverser"], _zero],
}
_CLOCK = ("E", -3)
_JOINED = {
    ("C", -1): _GROUPS["C"],
    ("H", -1): _GROUPS["H"],
    ("E", -1): _GROUPS["E"][:10],
    ("E", -2): _GROUPS["E"][3:8],
    _CLOCK: _GROUPS["E"][10:],
}


def _decimal(value: float | None, places: int) -> str:
    """Formats a number with no exponent and no minus zero, for the board's `atoi` or `atof`."""
    return f"{value or 0:z.{places}f}".removesuffix(".0")


class BidsItems:
    def __init__(self, settings: BidsSettings) -> None:
        panel = USUAL_PANEL if settings.panel is None else settings.panel
        self._panel = {int(slot): reading(expression) for slot, expression in panel.items()}
        doors = reading("doors_closed" if settings.version == 202 else "doors_closed=0")
        self._groups = _GROUPS | {"D": [doors]}

    def _readings(self, group: str, number: int) -> list[Reading]:
        if number < 0:
            return _JOINED.get((group, number), [])
        if group in self._groups:
            return self._groups[group][number : number + 1]
        count = BLOCK_SLOTS if group.islower() else 1
        slots = self._panel if group in "Pp" else {}  # there are no sounds
        return [slots.get(slot, _zero) for slot in range(number * count, (number + 1) * count)]

    def text(self, group: str, number: int, frame: CabFrame) -> str:
        """An item's value as text, or "" if there is no such item. BIDS has no "unknown", so that is 0."""
        if frame.unknown_lamps:
            frame = replace(frame, lamps=frame.two_state_lamps, unknown_lamps=0)
        values = [_decimal(read(frame), 1 if group == "E" else 0) for read in self._readings(group, number)]
        return "{}:{}:{}.{}".format(*values) if (group, number) == _CLOCK else "X".join(values)
