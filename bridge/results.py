"""What the judge finds. views/captions.py puts it in words."""

from typing import Literal

from msgspec import Struct

PenaltyKind = Literal["overspeed", "red_signal", "jerk", "overrun", "missed_stop", "late"]
ON_TIME_S = 1.0


def is_on_time(late_s: float) -> bool:
    return 0 <= late_s < ON_TIME_S


class Penalty(Struct, frozen=True, tag="penalty", omit_defaults=True):
    kind: PenaltyKind
    time_s: float
    position_m: float
    station: str = ""
    error_m: float = 0.0
    late_s: float = 0.0
    speed_kmh: float = 0.0
    limit_kmh: float = 0.0


class Stop(Struct, frozen=True, tag="stop"):
    station: str
    error_m: float  # positive beyond the mark
    late_s: float | None


class Pass(Struct, frozen=True, tag="pass"):
    station: str
    speed_kmh: float
    late_s: float | None


Result = Penalty | Stop | Pass


class Totals(Struct, frozen=True):
    stops: int
    worst_error_m: float
    timed_calls: int
    on_time: int
    penalties: int
    coasting_points: int
