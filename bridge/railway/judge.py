"""Scores a run: stops, time, overspeed, red signals, comfort and coasting."""

from math import inf
from typing import Literal

from msgspec import Struct

from bridge.cab.demand import Demand
from bridge.physics.model import TrainModel
from bridge.railway.journey import Visit
from bridge.units import TICK_S, TICKS_PER_S

OVERSPEED_TOLERANCE_KMH = 1.0
LATE_PENALTY_S = 5.0
COASTING_POINT_M = 5.0
# The G-sensor: how far the acceleration is from its own average over the last second or so.
JERK_SMOOTHING_S = 1.0
JERK_LIMIT_KMHS2 = 3.4
COOL_DOWN_S = 5.0

PenaltyKind = Literal["overspeed", "red_signal", "jerk", "overrun", "missed_stop", "late"]


class Penalty(Struct, frozen=True):
    kind: PenaltyKind
    time_s: float
    position_m: float
    detail: str


class Stop(Struct, frozen=True):
    station: str
    error_m: float
    late_s: float | None


class Pass(Struct, frozen=True):
    station: str
    speed_kmh: float
    late_s: float | None


def _punctuality(late_s: float | None) -> str:
    if late_s is None:
        return ""
    return ", on time" if 0 <= late_s < 1 else f", {abs(late_s):.1f} s {'late' if late_s > 0 else 'early'}"


class Judge:
    def __init__(self, model: TrainModel) -> None:
        self._model = model
        self.penalties: list[Penalty] = []
        self.stops: list[Stop] = []
        self.passes: list[Pass] = []
        self.report = ""
        self._elapsed_s = self._coasted_m = self._smoothed_kmhs = 0.0
        self._speed_kmh, self._position_m = model.speed_kmh, model.position_m
        self._overspeed_until_s = self._jerk_until_s = -inf

    @property
    def coasting_points(self) -> int:
        return int(self._coasted_m / COASTING_POINT_M)

    def penalise(self, kind: PenaltyKind, detail: str) -> None:
        self.penalties.append(Penalty(kind, self._elapsed_s, self._model.position_m, detail))
        self.report = f"Penalty: {detail}"

    def watch(self, elapsed_s: float, demand: Demand, limit_kmh: float) -> None:
        speed_kmh, position_m = self._model.speed_kmh, self._model.position_m
        self._elapsed_s = elapsed_s
        if not demand.power and not demand.brake:
            self._coasted_m += abs(position_m - self._position_m)
        if abs(speed_kmh) > limit_kmh + OVERSPEED_TOLERANCE_KMH:
            if elapsed_s > self._overspeed_until_s:  # once for each spell of it
                self.penalise("overspeed", f"{abs(speed_kmh):.0f} km/h where the limit is {limit_kmh:g}")
            self._overspeed_until_s = elapsed_s + COOL_DOWN_S
        jerk = ((speed_kmh - self._speed_kmh) * TICKS_PER_S - self._smoothed_kmhs) / JERK_SMOOTHING_S
        self._smoothed_kmhs += jerk * TICK_S
        if abs(jerk) > JERK_LIMIT_KMHS2 and elapsed_s > self._jerk_until_s and self._model.judged_on_comfort:
            self.penalise("jerk", "a jolt that passengers felt")
            self._jerk_until_s = elapsed_s + COOL_DOWN_S
        self._speed_kmh, self._position_m = speed_kmh, position_m

    def record(self, visit: Visit) -> None:
        name, error_m, late_s = visit.call.name, visit.error_m, visit.late_s
        if visit.outcome == "missed":
            self.penalise("missed_stop", f"ran through {name}")
            return
        if visit.outcome == "overran":
            self.penalise("overrun", f"overran {name} by {error_m:.1f} m")
        if late_s is not None and late_s > LATE_PENALTY_S:
            self.penalise("late", f"{late_s:.0f} s late at {name}")
        if visit.outcome == "passed":
            self.passes.append(Pass(name, self._model.speed_kmh, late_s))
            self.report = f"{name}: passed at {self._model.speed_kmh:.0f} km/h{_punctuality(late_s)}"
        else:
            self.stops.append(Stop(name, error_m, late_s))
            where = (
                f"{abs(error_m):.2f} m {'past' if error_m > 0 else 'short of'}" if round(error_m, 2) else "on"
            )
            self.report = f"{name}: stopped {where} the mark{_punctuality(late_s)}"

    def verdict(self) -> str:
        """The whole run in a line."""
        parts = [f"penalties {len(self.penalties)}", f"coasting points {self.coasting_points}"]
        if self.stops:
            worst_m = max(abs(stop.error_m) for stop in self.stops)
            parts.insert(0, f"stops {len(self.stops)} (worst {worst_m:.2f} m off)")
        calls: list[Stop | Pass] = [*self.stops, *self.passes]
        times_s = [call.late_s for call in calls if call.late_s is not None]
        if times_s:
            parts.insert(-2, f"on time {sum(0 <= late_s < 1 for late_s in times_s)} of {len(times_s)}")
        return ", ".join(parts).capitalize()
