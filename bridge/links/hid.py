"""A HID device, through hidapi's `hidraw` module. Its `hid` module would take the device away from games."""

import os
from contextlib import suppress

import hidraw

MAX_REPORT_BYTES = 64


class HidDevice:
    def __init__(self, path: str) -> None:
        os.close(
            os.open(path, os.O_RDWR)
        )  # hidapi's errors have no errno, so missing and forbidden look alike
        self._device = hidraw.device()
        self._device.open_path(os.fsencode(path))
        self._asked = False

    def _ask(self) -> bytes:
        """Many controllers speak only when moved. Some answer a question, and some answer with zeros."""
        with suppress(OSError):
            answer = bytes(self._device.get_input_report(0, MAX_REPORT_BYTES + 1))[1:]  # after the report ID
            if any(answer):
                return answer
        return b""

    def read(self, timeout_ms: int) -> bytes:
        report = bytes(self._device.read(MAX_REPORT_BYTES, timeout_ms if self._asked else 30))
        if not self._asked:
            self._asked = True
            return report or self._ask()
        return report

    def write(self, data: bytes) -> None:
        """`data` starts with the report ID."""
        self._device.write(data)

    def close(self) -> None:
        self._device.close()
