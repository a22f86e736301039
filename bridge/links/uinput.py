"""An emulated device on this machine, for a preset with a key or an axis that Linux has and USB does not."""

from collections.abc import Sequence
from typing import Any

from evdev import AbsInfo, UInput, UInputError, ecodes

from bridge.emulation.descriptors import AXIS_MAX, read_plain_report
from bridge.emulation.emulator import Shape
from bridge.errors import UserError, suggest
from bridge.links.discovery import OWN_DEVICE_PHYS
from bridge.links.inspection import cannot_emulate

NODE = "/dev/uinput"
# udev calls a device a keyboard only if it has all of these.
_KEYBOARD_KEYS = range(ecodes.KEY_ESC, ecodes.KEY_D + 1)


class _WriteOnly(UInput):
    def _find_device(self, fd: int) -> None:  # type: ignore[override]
        """Does nothing: python-evdev would open the new node, and retry for 2 s if it has no permission."""


def _numbers(codes: Sequence[str], *prefixes: str) -> dict[str, int]:
    known = [
        name for name in ecodes.ecodes if name.startswith(prefixes) and not name.endswith(("_MAX", "_CNT"))
    ]
    for code in codes:
        if code not in known:
            remedy = suggest(code if "_" in code else prefixes[0] + code, known)
            raise UserError(f"'{code}' is no {prefixes[0]} code of Linux. {remedy}")
    return {code: ecodes.ecodes[code] for code in codes}


class UinputDevice:
    def __init__(self, shape: Shape, first_report: bytes) -> None:
        keys, axes = _numbers(shape.keys, "KEY_", "BTN_"), _numbers(shape.axes, "ABS_")
        self._shape, self._state = shape, read_plain_report(first_report, shape.axes, shape.keys)
        self._events = {code: (ecodes.EV_ABS, number) for code, number in axes.items()}
        self._events |= {code: (ecodes.EV_KEY, number) for code, number in keys.items()}
        declared: dict[int, Sequence[Any]] = {
            ecodes.EV_KEY: sorted({*keys.values(), *(_KEYBOARD_KEYS if shape.is_keyboard else ())})
        }
        if axes:
            declared[ecodes.EV_ABS] = [
                (number, AbsInfo(self._state[code], 0, AXIS_MAX, 0, 0, 0)) for code, number in axes.items()
            ]
        try:
            self._device = _WriteOnly(
                declared, shape.name, *shape.id_numbers, devnode=NODE, phys=OWN_DEVICE_PHYS
            )
        except (UInputError, OSError) as error:
            raise cannot_emulate(NODE) from error

    def send(self, report: bytes, answer: bytes) -> bool:
        state = read_plain_report(report, self._shape.axes, self._shape.keys)
        if state != self._state:
            for code, value in state.items():
                if value != self._state[code]:
                    self._device.write(*self._events[code], value)
            self._device.syn()
            self._state = state
        return True

    def close(self) -> None:
        self._device.close()
