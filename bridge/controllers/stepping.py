"""Handles that buttons move a step at a time: type 0, as in Densha de GO! Final's `__setpadcontrol`."""

from collections.abc import Callable
from functools import lru_cache
from typing import get_args

from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import Report
from bridge.controllers.profile import Profile, Step
from bridge.handles import FORWARD, REVERSE, Handles, Notches

REPEAT_S = 0.15
_STEPS = get_args(Step)


@lru_cache(maxsize=1024)
def stepped(handles: Handles, step: str, fresh: bool, notches: Notches) -> Handles:
    """The handles after a step. A held button's repeats (not `fresh`) never reach emergency or cross off."""
    power, brake = handles.power or 0, handles.brake or 0
    if step == "toward_power":
        step = "brake_down" if brake else "power_up" if power or fresh else ""
    elif step == "toward_brake":
        step = "power_down" if power > 0 and not brake else "brake_up" if brake or fresh else ""

    if step == "emergency":
        brake = notches.emergency
    elif step == "brake_up" and brake < (notches.emergency if fresh else notches.brake):
        brake += 1
    elif step == "brake_down":
        brake = max(brake - 1, 0)
    elif step == "brake_off":
        brake = 0
    elif step.startswith("reverser") and fresh:
        reverser = FORWARD if handles.reverser is None else handles.reverser
        reverser += 1 if step == "reverser_forward" else -1
        return handles._replace(reverser=max(REVERSE, min(reverser, FORWARD)))
    elif step == "power_off":
        power = 0
    # Under a brake, the power handle gives no more traction, and does not cross off.
    elif step == "power_up" and (power < 0 or (not brake and (fresh or power or not notches.dynamic))):
        power = min(power + 1, notches.power)
    elif step == "power_down" and (power or (fresh and not brake)):
        power = max(power - 1, -notches.dynamic)
    return handles._replace(power=min(power, 0) if brake == notches.emergency else power, brake=brake)


class SteppingDecoder(Decoder):
    """A decoder whose buttons step the handles.

    The handles are unknown, and so count for nothing, until the first step, which starts from `origin`.
    """

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._steps = {button: step for button, step in profile.functions.items() if step in _STEPS}
        self.origin = Handles(0, self.notches.brake)
        self.last_step = ""
        self.is_taken: Callable[[str], bool] = lambda button: False  # by the menu, so that it steps nothing

    def put(self, power: int, brake: int | None) -> None:
        self.handles = self.handles._replace(power=power, brake=brake)

    def hold(self, buttons: tuple[str, ...]) -> None:
        power, brake, reverser, _ = self.handles
        self.handles = Handles(power, brake, reverser, buttons)

    def ignore_until_released(self, report: Report) -> None:
        """Takes the buttons that were already down when the device was opened. Only a pad can tell them."""

    def after(self, button: str, fresh: bool) -> Handles:
        if button not in self._steps or self.is_taken(button):
            return self.handles
        self.last_step = self._steps[button]
        handles = self.origin if self.handles.brake is None else self.handles
        return stepped(handles, self.last_step, fresh, self.notches)
