"""A Zuiki one-handle mascon as evdev shows it. Its codes and buttons come from its profile."""

from bridge.controllers.notch_names import position
from bridge.controllers.profile import Profile
from bridge.emulation.axes import AXIS_RANGE, one_handle
from bridge.emulation.emulator import Code, Emulator, Shape, State, Target
from bridge.emulation.preset import ZuikiPreset
from bridge.handles import USUAL_NOTCHES

# The kernel numbers a gamepad's buttons from BTN_GAMEPAD, in the order of the report's bits.
KEYS = range(304, 318)
IDLE_AXES: State = dict.fromkeys(("ABS_X", "ABS_Z", "ABS_RZ"), 0x80)
HAT = {"ABS_HAT0X": ("LEFT", "RIGHT"), "ABS_HAT0Y": ("UP", "DOWN")}


class Zuiki(Emulator):
    def __init__(self, preset: ZuikiPreset, profile: Profile) -> None:
        assert profile.handle
        buttons: dict[str, Code] = {
            name: KEYS[8 * int(switch.at) + (switch.bit or 0)] for name, switch in profile.buttons.items()
        }
        buttons |= {function: buttons[name] for name, function in profile.functions.items()}
        super().__init__(profile.notches(USUAL_NOTCHES), buttons, preset.hold_ms / 1000)
        self._codes = {
            position("handle", name, self.notches): code for name, code in profile.handle.codes.items()
        }
        axes = dict.fromkeys([*IDLE_AXES, "ABS_Y"], AXIS_RANGE) | dict.fromkeys(HAT, (-1, 1))
        self.shape = Shape(preset.name, tuple(KEYS), axes, preset.usb_id)

    def _handles(self, target: Target, now_s: float) -> State:
        state = IDLE_AXES | {"ABS_Y": self._codes[one_handle(target)]}
        for code, (low, high) in HAT.items():
            state[code] = (high in target.held) - (low in target.held)
        if target.brake == self.notches.emergency:
            state[self._buttons["ZL"]] = 1
        return state
