"""Judges a run: stops, time, doors, overspeed, red signals, comfort and coasting."""

from math import inf

from bridge.handles import Demand
from bridge.results import Pass, Penalty, PenaltyKind, Result, Stop, Totals, is_on_time
from bridge.simulation.physics.model import TrainModel
from bridge.simulation.railway.journey import Arrival, EarlyDeparture, Journey
from bridge.simulation.railway.scorecard import Scorecard
from bridge.units import TICK_S, TICKS_PER_S

OVERSPEED_TOLERANCE_KMH = 1.0
LATE_PENALTY_S = 5.0
COASTING_POINT_M = 5.0
# The G-sensor: how far the acceleration is from its own average over the last second or so.
JERK_SMOOTHING_S = 1.0
JERK_LIMIT_KMHS2 = 3.4
COOL_DOWN_S = 5.0
SETTLING_S = 1.0  # the jolt of a hard stop is felt just after it
SHOWN_PENALTIES = 3
KEPT_RESULTS = 1000  # of each kind; bounded because a run on a loop never ends


class _Tally:
    """Totals that are added up as they come, so that they need no list of results."""

    def __init__(self) -> None:
        self._stops = self._timed_calls = self._on_time = self._penalties = 0
        self._worst_error_m = 0.0

    def add(self, result: Result) -> None:
        if isinstance(result, Penalty):
            self._penalties += 1
            return
        if isinstance(result, Stop):
            self._stops += 1
            self._worst_error_m = max(self._worst_error_m, abs(result.error_m))
        if result.late_s is not None:
            self._timed_calls += 1
            self._on_time += is_on_time(result.late_s)

    def totals(self, coasting_points: int) -> Totals:
        return Totals(
            self._stops,
            self._worst_error_m,
            self._timed_calls,
            self._on_time,
            self._penalties,
            coasting_points,
        )


class Judge:
    """Watches a run and records its `penalties`, `stops` and `passes`: only the newest, unless `keeps_all`.

    Displays show `latest` together with `also`, the penalties that came within moments of it.
    """

    def __init__(self, model: TrainModel, journey: Journey, scorecard: Scorecard) -> None:
        self._model, self._journey, self.scorecard = model, journey, scorecard
        self.penalties: list[Penalty] = []
        self.stops: list[Stop] = []
        self.passes: list[Pass] = []
        self.latest: Result | None = None
        self.also: tuple[Penalty, ...] = ()
        self.keeps_all = False
        self._run, self._lap, self._points_before_lap = _Tally(), _Tally(), 0
        self.lap_totals: Totals | None = None  # of the last lap that has ended
        self._elapsed_s = self._coasted_m = self._smoothed_kmhs = 0.0
        self._speed_kmh, self._position_m = model.speed_kmh, model.position_m
        self._overspeed_until_s = self._jerk_until_s = self._settled_s = -inf

    @property
    def coasting_points(self) -> int:
        return int(self._coasted_m / COASTING_POINT_M)

    def _show(self, result: Result) -> None:
        if isinstance(result, Penalty) and not self.scorecard.is_sealed:
            self.also = (*self.also, result)[-SHOWN_PENALTIES:]
            return
        earlier = self.penalties[-SHOWN_PENALTIES:]
        self.latest = result
        self.also = tuple(each for each in earlier if each.time_s > self._elapsed_s - COOL_DOWN_S)

    def _note[R: Result](self, result: R, results: list[R]) -> None:
        self._show(result)
        self._run.add(result)
        self._lap.add(result)
        results.append(result)
        if not self.keeps_all:
            del results[:-KEPT_RESULTS]

    def penalise(self, kind: PenaltyKind, station: str = "", **figures: float) -> None:
        self._note(Penalty(kind, self._elapsed_s, self._model.position_m, station, **figures), self.penalties)
        self.scorecard.penalise(kind)

    def watch(self, elapsed_s: float, demand: Demand, limit_kmh: float) -> None:
        speed_kmh, position_m = self._model.speed_kmh, self._model.position_m
        self._elapsed_s = elapsed_s
        if not self.scorecard.is_sealed:
            if self._journey.has_overrun:
                self._settled_s = elapsed_s + SETTLING_S
            elif elapsed_s >= self._settled_s:
                self.scorecard.seal()
        if not demand.power and not demand.brake:
            self._coasted_m += abs(position_m - self._position_m)
        if abs(speed_kmh) > limit_kmh + OVERSPEED_TOLERANCE_KMH:
            if elapsed_s > self._overspeed_until_s:  # one penalty for each spell of overspeed
                self.penalise("overspeed", speed_kmh=abs(speed_kmh), limit_kmh=limit_kmh)
            self._overspeed_until_s = elapsed_s + COOL_DOWN_S
        jerk = ((speed_kmh - self._speed_kmh) * TICKS_PER_S - self._smoothed_kmhs) / JERK_SMOOTHING_S
        self._smoothed_kmhs += jerk * TICK_S
        if abs(jerk) > JERK_LIMIT_KMHS2 and elapsed_s > self._jerk_until_s and self._model.judged_on_comfort:
            self.penalise("jerk")
            self._jerk_until_s = elapsed_s + COOL_DOWN_S
        self._speed_kmh, self._position_m = speed_kmh, position_m

    def record(self, event: Arrival | EarlyDeparture) -> None:
        """Judges an arrival or an early departure. Either one makes the previous section's score final."""
        self.scorecard.seal()
        if isinstance(event, EarlyDeparture):
            self.penalise("early", event.call.name, late_s=-event.early_s)
            return
        self._judge_arrival(event)
        self.scorecard.arrive(event, self._journey.lap_just_ended)
        self._settled_s = self._elapsed_s + SETTLING_S
        if self._journey.lap_just_ended:
            self._end_lap()

    def _judge_arrival(self, arrival: Arrival) -> None:
        name, error_m, late_s = arrival.call.name, arrival.error_m, arrival.late_s
        if arrival.outcome == "missed":
            self.penalise("missed_stop", name)
            return
        if arrival.outcome == "overran":
            self.penalise("overrun", name, error_m=error_m)
        if late_s is not None and late_s > LATE_PENALTY_S:
            self.penalise("late", name, late_s=late_s)
        if arrival.outcome == "passed":
            self._note(Pass(name, self._model.speed_kmh, late_s), self.passes)
        else:
            self._note(Stop(name, error_m, late_s), self.stops)

    def _end_lap(self) -> None:
        self.lap_totals = self._lap.totals(self.coasting_points - self._points_before_lap)
        self._lap, self._points_before_lap = _Tally(), self.coasting_points

    def totals(self) -> Totals:
        """The totals of the whole run."""
        return self._run.totals(self.coasting_points)
