"""The lamps and gauges built into some controllers. docs/displays.md gives the sources of these reports."""

import struct
from collections.abc import Callable
from math import ceil, inf

from bridge.displays.display import Display
from bridge.displays.readings import READINGS
from bridge.frame import CabFrame, Lamp
from bridge.units import TICKS_PER_S

# The least time between two reports. Digits that change faster cannot be read, and these devices share a slow
# bus with the handles.
INTERVAL_S = 0.1

_SIGNAL_LAMPS = {"none": 0, "ATS": 1, "45": 2, "15": 3}
_SEGMENTS = dict(zip("0123456789 Er", bytes.fromhex("3F 06 5B 4F 66 6D 7D 07 7F 67 00 79 50"), strict=True))


def _vendor_request(request: int, value: int, payload: bytes = b"") -> bytes:
    return struct.pack("<BBHH", 0x40, request, value, 0) + payload


def _flash(frame: CabFrame) -> bool:
    return frame.tick % TICKS_PER_S < TICKS_PER_S / 2


def _door_lamp(frame: CabFrame) -> bool:
    """Whether the door lamp is lit. It flashes for a fault, as every model with only lamps has it."""
    return _flash(frame) if frame.fault else bool(frame.two_state_lamps & Lamp.DOORS_CLOSED)


def _three_digits(kmh: float | None, frame: CabFrame) -> int | None:
    return None if kmh is None else min(round(frame.units.speed.of(abs(kmh))), 999)


def _bcd(number: int | None) -> bytes:
    return b"\xff\xff" if number is None else int(str(number), 16).to_bytes(2, "little")


def _shinkansen(frame: CabFrame | None) -> bytes:
    speed = limit = None
    lamps = speed_bar = 0
    if frame:
        speed = _three_digits(frame.speed_kmh, frame)
        speed_bar = min(ceil((speed or 0) / 15), 22)
        lamps = 0x80 * _door_lamp(frame)
        if frame.fault:
            limit = int(frame.fault) if _flash(frame) else None
        elif (limit := _three_digits(frame.limit_kmh, frame)) is not None and speed is not None:
            lamps |= max(0, min(speed - limit + 10, 10))  # one for each of the last 10 km/h or mph
    return _vendor_request(0x09, 0x0301, bytes([0, 0, lamps, speed_bar]) + _bcd(speed) + _bcd(limit))


def _mascon_pro(frame: CabFrame | None) -> bytes:
    lamps = (_door_lamp(frame), bool(frame.lamps & Lamp.EMERGENCY)) if frame else (0, 0)
    return bytes([0, 0, 0, 0, *lamps, 0, 0, 0])


def _multi_train(frame: CabFrame | None) -> bytes:
    if frame is None:
        return _vendor_request(0x50, 0)
    limit_kmh = inf if frame.limit_kmh is None else frame.limit_kmh
    aspect = "15" if limit_kmh < 45 else "45" if limit_kmh == 45 else "none"
    signal = _SIGNAL_LAMPS["ATS" if READINGS["alarm"](frame) else aspect]
    return _vendor_request(0x50, 0x10 * _door_lamp(frame) + signal)


def _raildriver(frame: CabFrame | None) -> bytes:
    speed = _three_digits(frame.speed_kmh, frame) if frame else None
    text = f"Er{frame.fault:d}" if frame and frame.fault else "" if speed is None else str(speed)
    return bytes([0, 0x86, *(_SEGMENTS[sign] for sign in reversed(text.rjust(3))), 0, 0, 0, 0])


# For each model, what makes its report from a frame, or from None the report that blanks everything. A HID
# report starts with the report ID.
_REPORTS: dict[str, Callable[[CabFrame | None], bytes]] = {
    "shinkansen": _shinkansen,
    "mascon-pro": _mascon_pro,
    "mtc": _multi_train,
    "raildriver": _raildriver,
}


class ControllerGauges(Display):
    def __init__(self, report: Callable[[CabFrame | None], bytes]) -> None:
        self._report = report
        self._sent, self._next_s = b"", -inf

    def show(self, frame: CabFrame, now_s: float) -> bytes:
        if now_s < self._next_s or (report := self._report(frame)) == self._sent:
            return b""
        self._sent, self._next_s = report, now_s + INTERVAL_S
        return report

    def goodbye(self) -> bytes:
        return self._report(None)


def controller_gauges(output: str) -> Display:
    return ControllerGauges(_REPORTS[output])
