"""A home-made board of levers: potentiometers, cam switches, and switches that name their function."""

from typing import NamedTuple, get_args

from msgspec.structs import replace

from bridge.controllers.inputs import long_lever_fields
from bridge.controllers.profile import Function, Profile, Step
from bridge.controllers.reports import ReportDecoder
from bridge.handles import Notches

# The functions that a board's switch can have. Steps are left out, since they would move a handle that a real
# lever holds. Emergency stays, as a stop button.
SWITCH_FUNCTIONS: tuple[Function, ...] = tuple(
    function
    for function in get_args(Function)
    if function == "emergency" or function not in (*get_args(Step), "none")
)
# The button name under which each such switch appears in `monitor` and in the config file.
SWITCH_BUTTONS: dict[str, Function] = {f"{each.upper()}_SWITCH": each for each in SWITCH_FUNCTIONS}

_LEVERS = ("power", "brake", "reverser")
_MOST_NOTCHES = 31


def with_switch_functions(profile: Profile) -> Profile:
    if profile.protocol != "levers":
        return profile
    added = {button: does for button, does in SWITCH_BUTTONS.items() if button not in profile.functions}
    return replace(profile, functions=profile.functions | added)


class _Extras(NamedTuple):
    """What `$M` says beyond `$L`."""

    cams: dict[str, int | None]  # the notch of each lever that is a cam switch, or None if it has none
    unplugged: list[str]
    counts: Notches  # 0 where no cam switch fixes one
    buttons: tuple[str, ...]


def _extras(fields: list[str]) -> _Extras | None:
    """Parses what `$M` adds to `$L`. None if a notch is beyond its count, or a count is too large."""
    counts = Notches(*map(int, fields[4:7]))
    texts = {lever: text for lever, text in zip(_LEVERS, fields, strict=False) if text[:1] in ("=", "?", "!")}
    cams = {lever: int(text[1:]) if text[0] == "=" else None for lever, text in texts.items()}
    possible = {
        "power": range(-counts.dynamic, counts.power + 1) if counts.power else (),
        "brake": range(counts.emergency + 1) if counts.brake else (),
        "reverser": range(-1, 2),
    }
    if any(notch is not None and notch not in possible[lever] for lever, notch in cams.items()):
        return None
    if max(counts.power, counts.brake, counts.dynamic) > _MOST_NOTCHES:
        return None
    buttons = tuple(button for button, function in SWITCH_BUTTONS.items() if function in fields[7:])
    return _Extras(cams, [lever for lever, text in texts.items() if text == "!"], counts, buttons)


class LeverBoardDecoder(ReportDecoder):
    """Decodes `$L` and `$M`. The board has already debounced a cam switch's notch, so that counts at once."""

    _extras: _Extras | None = None

    def read(self, report: bytes, now_s: float) -> bool:
        fields = long_lever_fields(report) if b"$M," in report else None
        extras = _extras(fields) if fields else None
        if (fields and not extras) or not super().read(report, now_s):
            return False
        self._extras = extras
        self._add_extras()
        return True

    def wait(self, now_s: float) -> None:
        super().wait(now_s)
        self._add_extras()

    def fit(self, train: Notches) -> None:
        super().fit(train)
        self._add_extras()

    def _add_extras(self) -> None:
        if self._extras is None:
            return
        cams, unplugged, counts, buttons = self._extras
        if "power" in cams:
            self.has_power_lever = True
            if counts.power:
                self.notches = replace(self.notches, power=counts.power, dynamic=counts.dynamic)
        if "brake" in cams:
            self.has_analog_brake = False
            if counts.brake:
                self.notches = replace(self.notches, brake=counts.brake)
        if unplugged:
            self.broken_lever = unplugged[-1]
        power, brake, reverser, held = self.handles
        self.handles = self.handles._replace(
            power=cams.get("power", power),
            brake=cams.get("brake", brake),
            reverser=cams.get("reverser", reverser),
            buttons=tuple(dict.fromkeys(held + buttons)),
        )
