"""A HID device, through hidapi's `hidraw` module. Its `hid` module would take the device away from games."""

import fcntl
import os
from contextlib import ExitStack, suppress
from threading import Thread

import hidraw

MAX_REPORT_BYTES = 64
ANSWER_POLL_MS = 10
# From linux/hidraw.h, for a report ID and a report. hidapi's call for it may not run beside a write.
HIDIOCGINPUT = 0xC000480A | (1 + MAX_REPORT_BYTES) << 16


class HidDevice:
    """Many controllers speak only when moved, so it asks for the first report. That can take 5 s to fail."""

    def __init__(self, path: str) -> None:
        with ExitStack() as stack:
            # hidapi's errors have no errno. It also holds up every other thread while it opens or closes,
            # and a device's first open takes 50 ms. So this descriptor is the first and the last.
            self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
            stack.callback(os.close, self._descriptor)
            self._device = hidraw.device()
            self._device.open_path(os.fsencode(path))
            stack.callback(self._device.close)
            self._opened = stack.pop_all()
        self._answer = b""
        self._wants_answer = True
        self._asker = Thread(target=self._ask, daemon=True)
        self._asker.start()

    def _ask(self) -> None:
        buffer = bytearray(1 + MAX_REPORT_BYTES)
        with suppress(OSError):
            length = fcntl.ioctl(self._descriptor, HIDIOCGINPUT, buffer)
            if any(buffer):  # some answer every question with zeros
                self._answer = bytes(buffer[1:length])

    def read(self, timeout_ms: int) -> bytes:
        report = bytes(
            self._device.read(MAX_REPORT_BYTES, ANSWER_POLL_MS if self._wants_answer else timeout_ms)
        )
        if self._wants_answer and (report or not self._asker.is_alive()):
            self._wants_answer = False
            return report or self._answer
        return report

    def write(self, data: bytes) -> None:
        """`data` starts with the report ID."""
        self._device.write(data)

    def close(self) -> None:
        self._asker.join()
        self._opened.close()
