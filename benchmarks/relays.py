"""Programs to measure beside the daemon: `python -m benchmarks.relays KIND INPUT OUTPUT`."""

import os
import select
import sys
import time
from unittest.mock import patch


def polling(source: str, sink: str) -> None:
    reading, writing = os.open(source, os.O_RDONLY), os.open(sink, os.O_WRONLY)
    while True:
        time.sleep(1 / 60)
        if select.select([reading], [], [], 0)[0]:
            os.write(writing, os.read(reading, 1024))


def least(source: str, sink: str) -> None:
    """The least that Python can do: wake at 60 Hz or on input, and copy the input."""
    reading, writing = os.open(source, os.O_RDONLY), os.open(sink, os.O_WRONLY)
    while True:
        if select.select([reading], [], [], 1 / 60)[0]:
            os.write(writing, os.read(reading, 1024))


def threaded(source: str, sink: str) -> None:
    """The real daemon and a Zuiki, with a pseudo-terminal in the place of hidapi's blocking read."""
    from bridge.cli.main import main

    class Device:
        def __init__(self, path: str) -> None:
            self._descriptor = os.open(path, os.O_RDONLY)

        def read(self, timeout_ms: int) -> bytes:
            ready = select.select([self._descriptor], [], [], timeout_ms / 1000)[0]
            return os.read(self._descriptor, 8) if ready else b""

        def close(self) -> None:
            os.close(self._descriptor)

    with patch("bridge.links.hid.HidDevice", Device):
        main(["run", "--controller", f"zuiki-mascon:{source}", "--display", sink])


if __name__ == "__main__":
    {"least": least, "polling": polling, "threaded": threaded}[sys.argv[1]](*sys.argv[2:])
