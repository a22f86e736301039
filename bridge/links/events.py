"""An evdev node, as one snapshot of its axes and keys for each report."""

import errno
import time
from contextlib import suppress

from evdev import InputDevice, ecodes

from bridge.controllers.inputs import KEYS_LOST

# Nobody polls a USB device that is not open, so the kernel's state is as old as its last reader.
REFRESH_S = 0.1


class EventDevice:
    """A snapshot reads `axis0=127.5 key304 button1`. The joystick interface's dead zone is never applied."""

    def __init__(self, path: str, is_keyboard: bool = False) -> None:
        """A board that is a keyboard is taken for ourselves alone, or it would type into some window too."""
        self._after_a_drop = [KEYS_LOST] if is_keyboard else []
        try:
            self._device = InputDevice(path)
        except UnicodeDecodeError as error:
            raise OSError(errno.EILSEQ, "its name is not UTF-8") from error
        try:
            if is_keyboard:
                self._device.grab()
            capabilities = self._device.capabilities(absinfo=False)
            buttons = sorted(code for code in capabilities.get(ecodes.EV_KEY, ()) if code >= ecodes.BTN_MISC)
            self._numbers = {code: number for number, code in enumerate(buttons, 1)}
            self._ranges = {code: self._device.absinfo(code) for code in capabilities.get(ecodes.EV_ABS, ())}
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
        self._axes = {code: self._device.absinfo(code).value for code in self._ranges}
        try:
            self._keys = set(self._device.active_keys())
        except SystemError as error:  # the library's C code fails without saying why
            raise OSError(errno.ENODEV, "unplugged") from error

    def snapshot(self) -> bytes:
        tokens = []
        for code, axis in self._ranges.items():
            share = (self._axes[code] - axis.min) / (axis.max - axis.min or 1)
            tokens.append(f"axis{code}={round(255 * min(max(share, 0), 1), 3):g}")
        for code in sorted(self._keys):
            tokens.append(f"key{code} button{self._numbers[code]}" if code in self._numbers else f"key{code}")
        return " ".join(tokens).encode()

    def remembered(self) -> bytes:
        """The kernel's state, unless all of it is zero for want of any report."""
        return self.snapshot() if self._keys or any(self._axes.values()) else b""

    def fileno(self) -> int:
        return self._device.fd

    def read(self) -> list[bytes]:
        snapshots: list[bytes] = []
        with suppress(BlockingIOError):
            for event in list(self._device.read()):
                if event.type == ecodes.EV_SYN and event.code == ecodes.SYN_DROPPED:
                    self._catch_up()
                    return [*snapshots, self.snapshot(), *self._after_a_drop]
                if event.type == ecodes.EV_SYN and event.code == ecodes.SYN_REPORT:
                    snapshots.append(self.snapshot())
                elif event.type == ecodes.EV_ABS:
                    self._axes[event.code] = event.value
                elif event.type == ecodes.EV_KEY:
                    (self._keys.add if event.value else self._keys.discard)(event.code)
        return snapshots

    def write(self, data: bytes) -> int:
        return len(data)

    def is_sending(self) -> bool:
        return False

    def close(self) -> None:
        self._device.close()
