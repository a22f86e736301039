"""A virtual input device, for games to read."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from evdev import AbsInfo, UInput, UInputError, ecodes

from bridge.emulation.emulator import Code, Shape, State
from bridge.errors import UserError, suggest
from bridge.links.discovery import OWN_DEVICE_PHYS

NODE = "/dev/uinput"
# udev calls a device a keyboard only if it has all of these.
_KEYBOARD_KEYS = range(ecodes.KEY_ESC, ecodes.KEY_D + 1)


class _WriteOnly(UInput):
    def _find_device(self, fd: int) -> None:  # type: ignore[override]
        """The library would open the new node, and try for 2 s where it may not."""


def _numbers(codes: Collection[Code], prefixes: tuple[str, ...], source: str) -> dict[Code, int]:
    known = [
        name for name in ecodes.ecodes if name.startswith(prefixes) and not name.endswith(("_MAX", "_CNT"))
    ]
    for code in codes:
        if isinstance(code, str) and code not in known:
            remedy = suggest(code if "_" in code else prefixes[0] + code, known)
            raise UserError(f"{source}: '{code}' is no {prefixes[0]} code of Linux. {remedy}")
    return {code: ecodes.ecodes[code] if isinstance(code, str) else code for code in codes}


class VirtualDevice:
    def __init__(self, shape: Shape, first: State, source: str) -> None:
        """The axes are born with the values in `first`. `source` is what to blame in an error."""
        keys, axes = _numbers(shape.keys, ("KEY_", "BTN_"), source), _numbers(shape.axes, ("ABS_",), source)
        self._events = {code: (ecodes.EV_ABS, number) for code, number in axes.items()}
        self._events |= {code: (ecodes.EV_KEY, number) for code, number in keys.items()}
        self._axes, self._state = axes, {code: first[code] for code in axes}
        # With no fuzz and no flat, nobody rounds a notch away.
        ranges = [(axes[code], AbsInfo(first[code], *ends, 0, 0, 0)) for code, ends in shape.axes.items()]
        declared: dict[int, Sequence[Any]] = {
            ecodes.EV_KEY: sorted({*keys.values(), *(() if axes else _KEYBOARD_KEYS)})
        }
        if axes:
            declared[ecodes.EV_ABS] = ranges
        vendor, product = (int(half, 16) for half in shape.usb_id.split(":"))
        try:
            self._device = _WriteOnly(
                declared,
                shape.name,
                vendor,
                product,
                devnode=NODE,
                phys=OWN_DEVICE_PHYS,
            )
        except (UInputError, OSError) as error:
            if Path(NODE).exists() and not os.access(NODE, os.W_OK):
                why = f"no permission to open {NODE}. Run `cabbridge setup`, then log in again."
            else:
                why = f"{NODE} is not available. Load its driver: sudo modprobe uinput"
            raise UserError(f"{source}: {why}") from error

    def set(self, state: State) -> None:
        """One report of whatever has changed."""
        if state != self._state:
            for code in self._state | state:
                if (value := state.get(code, 0)) != self._state.get(code, 0):
                    self._device.write(*self._events[code], value)
            self._device.syn()
            self._state = state

    def release_keys(self) -> None:
        self.set({code: self._state[code] for code in self._axes})

    def close(self) -> None:
        self._device.close()
