"""Programs to measure beside the daemon: `python -m benchmarks.relays KIND INPUT OUTPUT`."""

import os
import select
import sys
import time
lazy from unittest.mock import patch

lazy from evdev import AbsInfo, ecodes

lazy from bridge.cli.main import main

RELEASED = 36  # a reading of the Ryojohen's brake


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


def hid(source: str, sink: str) -> None:
    """The real daemon and a Zuiki, with a pseudo-terminal for its hidraw node. Only hidapi is left out."""
    with patch("hidraw.device"):
        main(["run", "--controller", f"zuiki-mascon:{source}", "--display", sink])


class _Joystick:
    """Answers what the daemon asks of an evdev node as it opens. The events come from a pseudo-terminal."""

    def __init__(self, path: str) -> None:
        self.fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def capabilities(self, absinfo: bool) -> dict[int, range]:
        return {ecodes.EV_ABS: range(4), ecodes.EV_KEY: range(ecodes.BTN_JOYSTICK, ecodes.BTN_JOYSTICK + 12)}

    def absinfo(self, code: int) -> AbsInfo:
        return AbsInfo(value=RELEASED, min=0, max=255, fuzz=0, flat=0, resolution=0)

    def read(self) -> list[int]:
        return []

    active_keys = read

    def read_one(self) -> None:
        return None

    def close(self) -> None:
        os.close(self.fd)


def evdev(source: str, sink: str) -> None:
    with patch("evdev.InputDevice", _Joystick):
        main(["run", "--controller", f"dyc-288:{source}", "--display", sink])


if __name__ == "__main__":
    {"least": least, "polling": polling, "hid": hid, "evdev": evdev}[sys.argv[1]](*sys.argv[2:])
