"""What the judge finds. views/captions.py and views/sheets.py put it in words."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

PenaltyKind = Literal["overspeed", "red_signal", "jerk", "overrun", "missed_stop", "late", "early", "doors"]
ON_TIME_S = 1.0
FULL_SCORE = 100  # of one section
SHOWN_ROWS = 7  # of a table or a menu, on any screen


def is_on_time(late_s: float) -> bool:
    return 0 <= late_s < ON_TIME_S


class Penalty(Struct, frozen=True, tag="penalty", omit_defaults=True):
    kind: PenaltyKind
    time_s: float
    position_m: float
    station: str = ""
    error_m: float = 0.0
    late_s: float = 0.0  # negative for leaving early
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


class Section(Struct, frozen=True):
    """A run from one stop to the next. Until the train arrives, only `origin` and `penalties` are set."""

    origin: str
    station: str = ""
    error_m: float | None = None  # None where the train did not stop
    late_s: float | None = None
    penalties: dict[PenaltyKind, int] = {}  # how many of each
    score: int | None = None
    best: int | None = None  # the personal best before this run


class Best(Struct, frozen=True):
    """The highest score between two stations: of one section, or of all those to the end of the line."""

    origin: str
    station: str
    score: int


class Results(Struct, frozen=True, kw_only=True):
    """The scores of a run, or of one lap of it. A frame carries only one `page` of the sections."""

    route: str
    train: str
    score: int
    full_score: int
    best: int | None  # the personal best before this run; None until the end of the line
    is_complete: bool
    counts: bool  # whether the run counts toward personal bests
    sections: tuple[Section, ...]
    first_row: int = 0
    rows: int

    @property
    def pages(self) -> int:
        return max(-(-self.rows // SHOWN_ROWS), 1)

    def page(self, number: int) -> Results:
        """These results with only one page of sections. Page numbers wrap round."""
        first = number % self.pages * SHOWN_ROWS
        return replace(self, sections=self.sections[first : first + SHOWN_ROWS], first_row=first)
