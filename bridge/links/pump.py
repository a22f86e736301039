"""Gives a descriptor to a device whose library has only blocking calls. Its threads only move bytes."""

import errno
import os
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Protocol

READ_TIMEOUT_MS = 200
CLOSE_WAIT_S = 1.0


class BlockingDevice(Protocol):
    """Its methods raise OSError when the device has gone."""

    def read(self, timeout_ms: int) -> bytes:
        """One report, or nothing after the timeout."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class Pump:
    """Writing has a thread of its own, so that a stalled lamp never holds up the brake handle."""

    def __init__(self, device: BlockingDevice) -> None:
        self._device = device
        self._reports: deque[bytes] = deque()
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._error: OSError | None = None
        self._closing = False
        self._ready = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self._writer = Thread(target=self._write_out, daemon=True)
        self._writer.start()
        self._reader = Thread(target=self._read_in, daemon=True)
        self._reader.start()

    def _read_in(self) -> None:
        try:
            while not self._closing:
                if report := self._device.read(READ_TIMEOUT_MS):
                    self._reports.append(report)
                    os.eventfd_write(self._ready, 1)
        except Exception:  # however the reading ended, the loop must hear of it and brake
            self._error = OSError(errno.ENODEV, "unplugged")
            os.eventfd_write(self._ready, 1)
        # Closing a device under another thread's call is unsafe, so the last thread to use it does that.
        self._writer.join()
        self._device.close()
        os.close(self._ready)

    def _write_out(self) -> None:
        while (data := self._outgoing.get()) is not None:
            with suppress(OSError):  # the reader reports an unplug, and a refused lamp is no reason to brake
                self._device.write(data)

    def fileno(self) -> int:
        return self._ready

    def read(self) -> list[bytes]:
        with suppress(BlockingIOError):
            os.eventfd_read(self._ready)
        if self._error:
            raise self._error
        return [self._reports.popleft() for _ in range(len(self._reports))]

    def write(self, data: bytes) -> int:
        if self._outgoing.qsize() > 1:
            return 0
        self._outgoing.put(data)
        return len(data)

    def is_sending(self) -> bool:
        return not self._outgoing.empty()

    def close(self) -> None:
        self._closing = True
        self._outgoing.put(None)

    def wait_closed(self) -> None:
        self._reader.join(CLOSE_WAIT_S)
