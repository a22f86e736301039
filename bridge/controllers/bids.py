"""The handles and buttons of a BIDS board."""

from collections.abc import Iterable

from bridge.controllers.bids_requests import Request, parse_request
from bridge.controllers.decoder import Decoder
from bridge.controllers.profile import Profile
from bridge.handles import Handles, Notches, combined
from bridge.wire import LineSplitter

# The buttons, in the order of their BIDS numbers. Higher numbers are allowed, and mean nothing.
BUTTONS = (
    "HORN1",
    "HORN2",
    "MUSIC_HORN",
    "CONSTANT_SPEED",
    "S",
    "A1",
    "A2",
    "B1",
    "B2",
    "C1",
    "C2",
    *"DEFGHIJKL",
)


class BidsDecoder(Decoder):
    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._lines = LineSplitter()
        self.has_power_lever = False  # until the board reports one: it may be a brake valve alone

    def split(self, data: bytes) -> Iterable[bytes]:
        return self._lines.split(data)

    def _button(self, request: Request) -> str:
        """A request's button. BIDS counts from 0; a GIPI board's builder chooses its `first_button`."""
        index = request.number - (self._profile.first_button if request.line.startswith("TO") else 0)
        return BUTTONS[index] if 0 <= index < len(BUTTONS) else ""

    def read(self, report: bytes, now_s: float) -> bool:
        request = parse_request(report)
        if request is None or request.verb == "refused":
            return False
        verb, number = request.verb, request.number
        power, brake, reverser, buttons = self.handles
        if verb == "power":
            power = number
        elif verb == "brake" and number >= 0:  # nonsense must not release the brake
            brake = number
        elif verb == "handle":
            power, brake = combined(number)
        elif verb == "reverser":
            reverser = number
        elif verb in ("press", "release") and (button := self._button(request)):
            buttons = tuple(
                name for name in BUTTONS if (verb == "press" if name == button else name in buttons)
            )
        self.has_power_lever = power is not None
        self.handles = Handles(
            power and max(-self.notches.dynamic, min(power, self.notches.power)),
            brake and min(brake, self.notches.emergency),
            reverser,
            buttons,
        )
        return True
