"""A gamepad's buttons, stepping the handles."""

from bridge.controllers.inputs import Buttons, parser
from bridge.controllers.profile import Profile
from bridge.controllers.stepping import REPEAT_S, SteppingDecoder
from bridge.handles import Notches

FIRST_REPEAT_S = 0.4


class GamepadDecoder(SteppingDecoder):
    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._parse, self._buttons = parser(profile), Buttons(profile)
        self._repeat_at_s: dict[str, float] = {}

    def read(self, report: bytes, now_s: float) -> bool:
        if (inputs := self._parse(report)) is None:
            return False
        held = self._buttons.closed(inputs)
        for button in held:
            if button not in self._repeat_at_s:
                self.handles = self.after(button, fresh=True)
        self._repeat_at_s = {button: self._repeat_at_s.get(button, now_s + FIRST_REPEAT_S) for button in held}
        self.handles = self.handles._replace(buttons=held)
        return True

    def wait(self, now_s: float) -> None:
        for button, due_s in self._repeat_at_s.items():
            if now_s >= due_s:
                self._repeat_at_s[button] = now_s + REPEAT_S
                self.handles = self.after(button, fresh=False)
