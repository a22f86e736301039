"""A joystick, whose axes tell the game where the handles are."""

from collections.abc import Sequence

from bridge.emulation.descriptors import AXIS_MAX, joystick_descriptor, plain_report
from bridge.emulation.emulator import Emulator, Shape, Target
from bridge.emulation.preset import AxesPreset
from bridge.emulation.usages import AXES, BUTTONS, first_unmapped


def _even_spread(positions: range) -> list[int]:
    """Evenly spaced axis values for a lever's positions. A lever with two sides has neutral in the middle."""
    shares = [notch / (-positions[0] if notch < 0 else positions[-1]) for notch in positions]
    return [round(AXIS_MAX * ((share + 1) / 2 if positions[0] else share)) for share in shares]


class Joystick(Emulator):
    def __init__(self, preset: AxesPreset) -> None:
        super().__init__(preset.notches, preset.buttons, preset.hold_ms / 1000)
        # Axes and buttons go in USB's order, not the file's, so that every system numbers them alike.
        axes = tuple(sorted(preset.axes, key=lambda axis: AXES.get(axis, 0)))
        # Without a joystick's button, udev would take the device for an accelerometer.
        buttons = {"BTN_TRIGGER", *preset.buttons.values()}
        keys = tuple(sorted(buttons, key=lambda button: (BUTTONS.get(button, 0), button)))
        unmapped = first_unmapped(axes, AXES) or first_unmapped(keys, BUTTONS)
        descriptor = b"" if unmapped else joystick_descriptor(axes, keys)
        self.shape = Shape(preset.name, descriptor, preset.usb_id, axes=axes, keys=keys, unmapped=unmapped)
        self._axes: list[tuple[str, dict[int, int]]] = []
        for axis in map(preset.axes.__getitem__, axes):
            positions = preset.positions(axis)
            values = dict(zip(positions, axis.values or _even_spread(positions), strict=True))
            self._axes.append((axis.follows, values))

    def _pack(self, target: Target, down: Sequence[str]) -> bytes:
        axis_values = [values[getattr(target, lever)] for lever, values in self._axes]
        return plain_report(axis_values, self.shape.keys, down)
