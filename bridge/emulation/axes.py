"""A joystick, whose axes tell the game where the handles are."""

from bridge.emulation.emulator import Emulator, Shape, State, Target
from bridge.emulation.preset import AxesPreset

AXIS_RANGE = 0, 255


def one_handle(target: Target) -> int:
    """The brake wins, as it does on a train."""
    return -target.brake or target.power


def _even_spread(positions: range) -> list[int]:
    """A lever with two sides has its neutral in the middle."""
    shares = [notch / (-positions[0] if notch < 0 else positions[-1]) for notch in positions]
    return [round(AXIS_RANGE[1] * ((share + 1) / 2 if positions[0] else share)) for share in shares]


class Joystick(Emulator):
    def __init__(self, preset: AxesPreset) -> None:
        super().__init__(preset.notches, preset.buttons, preset.hold_ms / 1000)
        # Without a joystick's button, udev would take it for an accelerometer.
        keys = ("BTN_TRIGGER", *preset.buttons.values())
        self.shape = Shape(preset.name, keys, dict.fromkeys(preset.axes, AXIS_RANGE))
        self._axes = {}
        for code, axis in preset.axes.items():
            positions = preset.positions(axis)
            values = dict(zip(positions, axis.values or _even_spread(positions), strict=True))
            self._axes[code] = axis.follows, values

    def _handles(self, target: Target, now_s: float) -> State:
        levers = target._asdict() | {"handle": one_handle(target)}
        return {code: values[levers[follows]] for code, (follows, values) in self._axes.items()}
