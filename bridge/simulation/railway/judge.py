"""Scores a run: stops, time, overspeed, red signals, comfort and coasting."""

from math import inf

from bridge.handles import Demand
from bridge.results import Pass, Penalty, PenaltyKind, Result, Stop, Totals, is_on_time
from bridge.simulation.physics.model import TrainModel
from bridge.simulation.railway.journey import Arrival
from bridge.units import TICK_S, TICKS_PER_S

OVERSPEED_TOLERANCE_KMH = 1.0
LATE_PENALTY_S = 5.0
COASTING_POINT_M = 5.0
# The G-sensor: how far the acceleration is from its own average over the last second or so.
JERK_SMOOTHING_S = 1.0
JERK_LIMIT_KMHS2 = 3.4
COOL_DOWN_S = 5.0


class Judge:
    def __init__(self, model: TrainModel) -> None:
        self._model = model
        self.penalties: list[Penalty] = []
        self.stops: list[Stop] = []
        self.passes: list[Pass] = []
        self.latest: Result | None = None
        self._elapsed_s = self._coasted_m = self._smoothed_kmhs = 0.0
        self._speed_kmh, self._position_m = model.speed_kmh, model.position_m
        self._overspeed_until_s = self._jerk_until_s = -inf

    @property
    def coasting_points(self) -> int:
        return int(self._coasted_m / COASTING_POINT_M)

    def penalise(self, kind: PenaltyKind, station: str = "", **figures: float) -> None:
        self.latest = Penalty(kind, self._elapsed_s, self._model.position_m, station, **figures)
        self.penalties.append(self.latest)

    def watch(self, elapsed_s: float, demand: Demand, limit_kmh: float) -> None:
        speed_kmh, position_m = self._model.speed_kmh, self._model.position_m
        self._elapsed_s = elapsed_s
        if not demand.power and not demand.brake:
            self._coasted_m += abs(position_m - self._position_m)
        if abs(speed_kmh) > limit_kmh + OVERSPEED_TOLERANCE_KMH:
            if elapsed_s > self._overspeed_until_s:  # once for each spell of it
                self.penalise("overspeed", speed_kmh=abs(speed_kmh), limit_kmh=limit_kmh)
            self._overspeed_until_s = elapsed_s + COOL_DOWN_S
        jerk = ((speed_kmh - self._speed_kmh) * TICKS_PER_S - self._smoothed_kmhs) / JERK_SMOOTHING_S
        self._smoothed_kmhs += jerk * TICK_S
        if abs(jerk) > JERK_LIMIT_KMHS2 and elapsed_s > self._jerk_until_s and self._model.judged_on_comfort:
            self.penalise("jerk")
            self._jerk_until_s = elapsed_s + COOL_DOWN_S
        self._speed_kmh, self._position_m = speed_kmh, position_m

    def record(self, arrival: Arrival) -> None:
        name, error_m, late_s = arrival.call.name, arrival.error_m, arrival.late_s
        if arrival.outcome == "missed":
            self.penalise("missed_stop", name)
            return
        if arrival.outcome == "overran":
            self.penalise("overrun", name, error_m=error_m)
        if late_s is not None and late_s > LATE_PENALTY_S:
            self.penalise("late", name, late_s=late_s)
        if arrival.outcome == "passed":
            self.latest = Pass(name, self._model.speed_kmh, late_s)
            self.passes.append(self.latest)
        else:
            self.latest = Stop(name, error_m, late_s)
            self.stops.append(self.latest)

    def totals(self) -> Totals:
        calls: list[Stop | Pass] = [*self.stops, *self.passes]
        times_s = [call.late_s for call in calls if call.late_s is not None]
        return Totals(
            stops=len(self.stops),
            worst_error_m=max((abs(stop.error_m) for stop in self.stops), default=0.0),
            timed_calls=len(times_s),
            on_time=sum(map(is_on_time, times_s)),
            penalties=len(self.penalties),
            coasting_points=self.coasting_points,
        )
