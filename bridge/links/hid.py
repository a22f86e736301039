"""A HID device. Its reports are read straight from its hidraw node, and hidapi writes to it.

hidapi's `hidraw` module is the one to use: its `hid` module would take the device away from games.
"""

import fcntl
import os
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Thread

import hidraw

from bridge.links.link import CLOSE_WAIT_S, DescriptorLink

MAX_REPORT_BYTES = 64
# The ioctl that asks for an input report (linux/hidraw.h), sized for a report ID and a report. hidapi's own
# call for this may not run at the same time as a write.
HIDIOCGINPUT = 0xC000480A | (1 + MAX_REPORT_BYTES) << 16


class HidDevice(DescriptorLink):
    """Many controllers speak only when moved, so a thread asks for the first report, which can take 5 s.

    Writing has a thread of its own, so that a stalled lamp never holds up the brake handle.
    """

    most_read_bytes = MAX_REPORT_BYTES

    def __init__(self, path: str) -> None:
        with ExitStack() as stack:
            # We open the node before hidapi does, and close it after. hidapi's errors have no errno, and it
            # would hold up every other thread for the 50 ms that a device's first open takes.
            super().__init__(os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY))
            stack.callback(os.close, self._descriptor)
            self._device = hidraw.device()
            self._device.open_path(os.fsencode(path))
            stack.callback(self._device.close)
            self._answered = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
            stack.callback(os.close, self._answered)
            self._opened = stack.pop_all()
        self._answer, self._has_spoken = b"", False
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._asker = Thread(target=self._ask, daemon=True)
        self._asker.start()
        self._writer = Thread(target=self._write_out, daemon=True)
        self._writer.start()

    def _ask(self) -> None:
        buffer = bytearray(1 + MAX_REPORT_BYTES)
        with suppress(OSError):
            length = fcntl.ioctl(self._descriptor, HIDIOCGINPUT, buffer)
            if any(buffer):  # some devices answer every request with zeros
                self._answer = bytes(buffer[1:length])
                os.eventfd_write(self._answered, 1)

    def _write_out(self) -> None:
        while (data := self._outgoing.get()) is not None:
            with suppress(OSError):  # `read` reports an unplug, and a refused lamp is no reason to brake
                self._device.write(data)
        self._asker.join()  # closing a device under another thread's call is unsafe
        self._opened.close()

    def descriptors(self) -> tuple[int, ...]:
        return self._descriptor, self._answered

    def read(self) -> list[bytes]:
        if reports := super().read():
            self._has_spoken = True
            return reports
        try:
            os.eventfd_read(self._answered)
        except BlockingIOError:
            return []
        return [] if self._has_spoken else [self._answer]  # a report may be newer than the answer

    def write(self, data: bytes) -> int:
        """`data` starts with the report ID."""
        if self._outgoing.qsize() > 1:
            return 0
        self._outgoing.put(data)
        return len(data)

    def is_sending(self) -> bool:
        return not self._outgoing.empty()

    def close(self) -> None:
        self._outgoing.put(None)

    def wait_closed(self) -> None:
        self._writer.join(CLOSE_WAIT_S)
