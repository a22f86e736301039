"""The cab line protocol, as docs/protocol.md describes it."""

from functools import lru_cache

from bridge.displays.display import Display
from bridge.displays.slow_readings import slow_readings
from bridge.frame import CabFrame
from bridge.handles import Handles
from bridge.wire import LineSplitter, seal, unseal

# Opening a port reboots an Uno, and a stream of bytes can hold it in its bootloader.
BOOT_QUIET_S = 2.0


def _field(value: float | None, highest: int, per_unit: float = 1, lowest: int = 0) -> str:
    """A number as a field of `$S`, clamped to its range so that the line stays within 80 bytes."""
    if value is None:
        return ""
    number = round(value * per_unit)
    return str(highest if number > highest else lowest if number < lowest else number)


def state_line(frame: CabFrame) -> bytes:
    body = (
        f"S,{frame.tick % 256},{_field(frame.speed_kmh and abs(frame.speed_kmh), 9999, 10)},"
        f"{_field(frame.limit_kmh, 999)},{_field(frame.atc_kmh, 999)},"
        f"{_field(frame.power, 31, 1, -8)},{_field(frame.brake, 9)},"
        f"{_field(frame.next_limit_kmh, 999)},{_field(frame.next_limit_m, 9999)},"
        f"{_field(frame.stop_m, 99999, 10, -9999)},"
        f"{_field(frame.cylinder_kpa, 999)},{_field(frame.pipe_kpa, 999)},"
        f"{_field(frame.current_a and abs(frame.current_a), 999)},{frame.two_state_lamps},{frame.fault:d},"
        f"{_field(frame.permitted_kmh, 999)},{_field(frame.braking_m, 9999)},"
    )
    if (couplers := frame.couplers) is None:
        return seal(body + ",")
    return seal(f"{body}{_field(couplers.peak_draft_kn, 999, 0.1)},{_field(couplers.peak_buff_kn, 999, 0.1)}")


@lru_cache(maxsize=1024)
def handles_line(handles: Handles) -> bytes:
    return seal(",".join(["H", *("" if notch is None else str(notch) for notch in handles[:3])]))


class CabLine(Display):
    def __init__(self, opened_s: float) -> None:
        self._quiet_until_s = opened_s + BOOT_QUIET_S
        self._lines = LineSplitter()
        self._held_back = b""

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        if now_s < self._quiet_until_s:
            return b""
        held_back, self._held_back = self._held_back, b""
        return held_back + state_line(frame)

    def moved(self, handles: Handles, now_s: float) -> bytes:
        if now_s < self._quiet_until_s:
            self._held_back = handles_line(handles)
            return b""
        self._held_back = b""
        return handles_line(handles)

    def receive(self, data: bytes, frame: CabFrame, now_s: float) -> bytes:
        lines = self._lines.split(data)
        if now_s < self._quiet_until_s and any(map(unseal, lines)):
            self._quiet_until_s = now_s
        return slow_readings(lines, frame)
