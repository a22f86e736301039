"""The score of each section, and how it compares with the driver's best. docs/routes.md has the scale."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from bridge.results import FULL_SCORE, ON_TIME_S, Best, PenaltyKind, Results, Section
from bridge.simulation.railway.journey import Arrival

POINTS_PER_S = 4  # lost for each second off time, from the time mark, which is half of the score
PENALTY_POINTS = 20
KEPT_SECTIONS = 1000  # bounded because a run on a loop never ends


def _mean(marks: list[float]) -> float:
    return sum(marks) / len(marks)


def _time_mark(late_s: float) -> float:
    return max(FULL_SCORE - POINTS_PER_S * max(-late_s, late_s - ON_TIME_S, 0), 0)


def _stop_mark(arrival: Arrival) -> float:
    return FULL_SCORE * max(1 - abs(arrival.error_m) / arrival.half_box_m, 0)


def _with_penalty(section: Section, kind: PenaltyKind) -> Section:
    penalties = section.penalties | {kind: section.penalties.get(kind, 0) + 1}
    return replace(
        section, penalties=penalties, score=section.score and max(section.score - PENALTY_POINTS, 0)
    )


class Scorecard:
    """Scores each section. One closes at its stop, but takes penalties until it is sealed soon after."""

    def __init__(self, route: str, train: str, origin: str) -> None:
        self._route, self._train = route, train
        self._running, self._time_marks = Section(origin), list[float]()
        self._closed: deque[Section] = deque(maxlen=KEPT_SECTIONS)
        self.is_sealed = True
        self._lap_origin, self._ends_lap = origin, False
        self._lap_best: int | None = None
        self.score = self._lap_score = self._sections = self._lap_sections = 0  # unsealed section included
        self._bests: dict[tuple[str, str], int] | None = None
        self.new_bests: list[Best] = []  # the daemon takes these away and stores them
        self._results: dict[bool, Results] = {}

    def compete_with(self, bests: Iterable[Best] | None) -> None:
        """Sets the personal bests to beat. With None, or without this call, the run sets no personal best."""
        self._bests = None if bests is None else {(each.origin, each.station): each.score for each in bests}
        self._results.clear()

    def _best(self, origin: str, station: str) -> int | None:
        return self._bests.get((origin, station)) if self._bests else None

    def _add_points(self, points: int) -> None:
        self.score += points
        self._lap_score += points
        self._results.clear()

    def penalise(self, kind: PenaltyKind) -> None:
        self._results.clear()
        if self.is_sealed:
            self._running = _with_penalty(self._running, kind)
            return
        before = self._closed[-1]
        self._closed[-1] = after = _with_penalty(before, kind)
        self._add_points((after.score or 0) - (before.score or 0))

    def arrive(self, arrival: Arrival, ends_lap: bool) -> None:
        """Closes and scores the section. A pass only adds a time mark, unless the lap ends there."""
        if arrival.late_s is not None:
            self._time_marks.append(_time_mark(arrival.late_s))
        if arrival.outcome == "passed" and not ends_lap:
            return
        has_stopped, running, station = (
            arrival.outcome in ("stopped", "overran"),
            self._running,
            arrival.call.name,
        )
        marks = [_stop_mark(arrival)] if has_stopped else []
        marks += [_mean(self._time_marks)] if self._time_marks else []
        score = round(_mean(marks or [FULL_SCORE])) - PENALTY_POINTS * sum(running.penalties.values())
        score = 0 if arrival.outcome == "missed" else max(score, 0)
        if self._ends_lap:
            self._lap_origin, self._lap_score, self._lap_sections = running.origin, 0, 0
        self._closed.append(
            replace(
                running,
                station=station,
                error_m=arrival.error_m if has_stopped else None,
                late_s=arrival.late_s,
                score=score,
                best=self._best(running.origin, station),
            )
        )
        self._running, self._time_marks, self.is_sealed = Section(station), [], False
        self._ends_lap, self._lap_best = ends_lap, self._best(self._lap_origin, station) if ends_lap else None
        self._sections += 1
        self._lap_sections += 1
        self._add_points(score)

    def seal(self) -> None:
        if self.is_sealed:
            return
        self.is_sealed, last = True, self._closed[-1]
        self._offer_as_best(last.origin, last.station, last.score or 0)
        if self._ends_lap:
            self._offer_as_best(self._lap_origin, last.station, self._lap_score)

    def _offer_as_best(self, origin: str, station: str, score: int) -> None:
        if self._bests is not None and score > self._bests.get((origin, station), 0):
            self._bests[origin, station] = score
            self.new_bests.append(Best(origin, station, score))

    def results(self, of_lap: bool = False) -> Results:
        """The results of the whole run or, with `of_lap`, of the lap that holds the latest stop."""
        if of_lap not in self._results:
            count = self._lap_sections if of_lap else self._sections
            sections = tuple(self._closed)[-count:]
            is_complete = self._ends_lap and count == self._lap_sections
            if self._running.penalties and not of_lap:
                sections += (self._running,)
            self._results[of_lap] = Results(
                route=self._route,
                train=self._train,
                score=self._lap_score if of_lap else self.score,
                full_score=FULL_SCORE * count,
                best=self._lap_best if is_complete else None,
                is_complete=is_complete,
                counts=self._bests is not None,
                sections=sections,
                rows=len(sections),
            )
        return self._results[of_lap]
