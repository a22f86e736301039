"""An evdev node, as one snapshot of its axes and keys for each report."""

import errno
import os
import struct
import time
from collections.abc import Iterable
from contextlib import suppress

from evdev import InputDevice
from evdev.ecodes import BTN_MISC, EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_REPORT

from bridge.controllers.inputs import KEYS_LOST, Report, Snapshot
from bridge.links.link import Link

# How long to wait after opening for a fresh report. The kernel does not poll a USB device that is not open,
# so its state dates from the last time that a program read the device.
REFRESH_S = 0.1
# `struct input_event`, from linux/input.h: seconds, microseconds, type, code and value.
INPUT_EVENT = struct.Struct("LLHHi")
MOST_EVENTS_A_READ = 64


def _button_names(codes: Iterable[int]) -> dict[int, str]:
    """Of a device's keys, those that are not a keyboard's are also numbered in order, from 1."""
    buttons = sorted(code for code in codes if code >= BTN_MISC)
    return {code: f"button{number}" for number, code in enumerate(buttons, 1)}


class EventDevice(Link[Report]):
    """Unlike /dev/input/js*, an evdev node applies no dead zone, which would merge notches."""

    def __init__(self, path: str, is_keyboard: bool = False) -> None:
        """Opens the node. A board that is a keyboard is grabbed, or it would type into some window too."""
        self._after_a_drop = [KEYS_LOST] if is_keyboard else []
        try:
            self._device = InputDevice(path)
        except UnicodeDecodeError as error:
            raise OSError(errno.EILSEQ, "its name is not UTF-8") from error
        try:
            if is_keyboard:
                self._device.grab()
            capabilities = self._device.capabilities(absinfo=False)
            self._button_names = _button_names(capabilities.get(EV_KEY, ()))
            self._scales = {}  # of each axis: its name, its lowest value and its range
            for code in capabilities.get(EV_ABS, ()):
                axis = self._device.absinfo(code)
                self._scales[code] = f"axis{code}", axis.min, axis.max - axis.min or 1
            time.sleep(REFRESH_S)
            self.has_spoken = self._device.read_one() is not None  # so the kernel's state is the device's own
            self._catch_up()
        except OSError:
            self._device.close()
            raise

    def _catch_up(self) -> None:
        """Takes the kernel's own state, and skips the queued events, which are older."""
        with suppress(BlockingIOError):
            while list(self._device.read()):
                pass
        values = {code: self._device.absinfo(code).value for code in self._scales}
        self._has_axis_values = any(values.values())
        self._axes: dict[str, float] = {}
        for code, value in values.items():
            self._move_axis(code, value)
        try:
            self._keys = set(self._device.active_keys())
        except SystemError as error:  # the library's C code fails without saying why
            raise OSError(errno.ENODEV, "unplugged") from error

    def _move_axis(self, code: int, value: int) -> None:
        """A reading has three decimals, as in a recording, so that a replay sees the very same number."""
        name, lowest, span = self._scales[code]
        share = (value - lowest) / span
        self._axes[name] = 0.0 if share < 0 else 255.0 if share > 1 else round(255_000 * share) / 1000

    def snapshot(self) -> Snapshot:
        snapshot = Snapshot(self._axes)
        for code in sorted(self._keys):
            snapshot[f"key{code}"] = 1.0
            if code in self._button_names:
                snapshot[self._button_names[code]] = 1.0
        return snapshot

    def remembered(self) -> Snapshot | None:
        """The kernel's state at the opening, unless all of it is zero for want of any report."""
        return self.snapshot() if self._keys or self._has_axis_values else None

    def fileno(self) -> int:
        return self._device.fd

    def read(self) -> list[Report]:
        try:
            events = os.read(self._device.fd, MOST_EVENTS_A_READ * INPUT_EVENT.size)
        except BlockingIOError:
            return []
        reports: list[Report] = []
        for _, _, kind, code, value in INPUT_EVENT.iter_unpack(events):
            if kind == EV_ABS and code in self._scales:
                self._move_axis(code, value)
            elif kind == EV_KEY:
                (self._keys.add if value else self._keys.discard)(code)
            elif kind == EV_SYN and code == SYN_REPORT:
                reports.append(self.snapshot())
            elif kind == EV_SYN and code == SYN_DROPPED:
                self._catch_up()
                return [*reports, self.snapshot(), *self._after_a_drop]
        return reports

    def write(self, data: bytes) -> int:
        return len(data)

    def close(self) -> None:
        self._device.close()
