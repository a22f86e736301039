"""A gamepad's buttons, stepping the handles."""

from msgspec.structs import replace

from bridge.controllers.inputs import Buttons, Report, parser
from bridge.controllers.matching import Node
from bridge.controllers.profile import Profile, Switch
from bridge.controllers.stepping import REPEAT_S, SteppingDecoder
from bridge.handles import Notches

FIRST_REPEAT_S = 0.4

# Linux's key 307 is both "north" and "X", and 308 both "west" and "Y". The drivers of pads in the Xbox
# layout go by the letter, and there X is west. Microsoft's and Valve's pads have several such drivers.
_XBOX_DRIVERS, _XBOX_VENDORS = ("xpad", "xone"), ("045e", "28de")
_KEY_307, _KEY_308 = Switch(at="key307"), Switch(at="key308")


def with_pad_layout(profile: Profile, node: Node) -> Profile:
    """Keeps NORTH and WEST in their places on an Xbox pad, unless the user's own profile has moved them."""
    is_xbox_pad = node.driver.startswith(_XBOX_DRIVERS) or node.usb_id.startswith(_XBOX_VENDORS)
    if not is_xbox_pad or (profile.buttons.get("NORTH"), profile.buttons.get("WEST")) != (_KEY_307, _KEY_308):
        return profile
    return replace(profile, buttons=profile.buttons | {"NORTH": _KEY_308, "WEST": _KEY_307})


class GamepadDecoder(SteppingDecoder):
    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._parse, self._buttons = parser(profile), Buttons(profile)
        self._repeat_at_s: dict[str, float] = {}
        self._ignored: set[str] = set()

    def ignore_until_released(self, report: Report) -> None:
        if (inputs := self._parse(report)) is not None:
            functions = self._profile.functions
            self._ignored = {
                each for each in self._buttons.closed(inputs) if functions.get(each) != "emergency"
            }

    def read(self, report: Report, now_s: float) -> bool:
        if (inputs := self._parse(report)) is None:
            return False
        held = self._buttons.closed(inputs)
        if self._ignored:
            self._ignored.intersection_update(held)
            held = tuple(button for button in held if button not in self._ignored)
        for button in held:
            if button not in self._repeat_at_s:
                self.handles = self.after(button, fresh=True)
        self._repeat_at_s = {button: self._repeat_at_s.get(button, now_s + FIRST_REPEAT_S) for button in held}
        self.hold(held)
        return True

    def wait(self, now_s: float) -> None:
        for button, due_s in self._repeat_at_s.items():
            if now_s >= due_s:
                self._repeat_at_s[button] = now_s + REPEAT_S
                self.handles = self.after(button, fresh=False)
