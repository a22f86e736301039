"""The cab line's `$T`: the readings that `$S` has no room for, sent to a board that asks."""

from bridge.displays.readings import READINGS
from bridge.frame import CabFrame
from bridge.wire import seal

_REQUEST = seal("T").rstrip()
# Each reading, and how many of the field's units make one of its own.
_FIELDS = {"clock_ms": 1, "position_m": 1, "reservoir": 1, "speed_percent": 10, "reverser": 1, "current": 1}
_LARGEST = 99_999_999


def slow_readings(lines: list[bytes], frame: CabFrame) -> bytes:
    """The `$T` line if one of the board's `lines` asks for it, and otherwise nothing."""
    if _REQUEST not in lines:
        return b""
    fields = ["T"]
    for name, per_unit in _FIELDS.items():
        value = READINGS[name](frame)
        fields.append("" if value is None else str(max(-_LARGEST, min(round(value * per_unit), _LARGEST))))
    return seal(",".join(fields))
