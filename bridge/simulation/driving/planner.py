"""How fast a train may go along the line, and when that gets it somewhere."""

from math import inf, sqrt
from typing import NamedTuple

from bridge.handles import combined
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.physics.track import Track
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.look_ahead import LookAhead
from bridge.simulation.railway.signalling import Signalling
from bridge.units import KMH_PER_MS

COMFORTABLE_KMHS = 2.3
UNDER_LIMIT_KMH = 1.5
SHORT_OF_RED_M = 15.0
# How quickly a gap to the wanted speed is closed: km/h/s for each km/h.
GAIN_PER_S = 0.4
CURVE_BEND = (0.85, 1.07)  # the least and the most, of the planned curve's speed
FORECAST_CELLS = 14
CRAWL_KMH = 2.0


class RunningTime(NamedTuple):
    seconds: float
    free_s: float  # the part in which no limit or braking curve sets the speed
    final_kmh: float


def _just_under(limit_kmh: float) -> float:
    return max(limit_kmh - UNDER_LIMIT_KMH, limit_kmh / 2)


def _planned_braking_kmhs(model: PointMassModel, track: Track) -> float:
    """The strongest notch that is comfortable, less what the steepest descent would leave no room for."""
    by_notch = [model.brake_kmhs(notch) for notch in range(1, model.info.notches.brake + 1)]
    comfortable = max((kmhs for kmhs in by_notch if kmhs <= COMFORTABLE_KMHS), default=by_notch[0])
    descent = max([0, *(-grade.value for grade in track.grades_permille)])
    return max(min(comfortable, 0.8 * model.service_kmhs - descent * model.kmhs_per_permille), 0.2)


class Planner:
    def __init__(self, model: PointMassModel, track: Track, signalling: Signalling) -> None:
        self._model, self._signalling = model, signalling
        self.braking_kmhs = _planned_braking_kmhs(model, track)
        self._look_ahead = LookAhead(signalling.limits, self.braking_kmhs)

    def _signals(self, stops: tuple[Restriction, ...]) -> tuple[Restriction, ...]:
        signals = self._signalling.signals.restrictions
        if not signals:
            return ()
        red_m = signals[-1].position_m
        if stops and stops[0].position_m < red_m:  # the stop itself keeps us short of it
            return signals
        return (*signals[:-1], Restriction(red_m - SHORT_OF_RED_M, 0))

    def _ceiling_kmh(self, limit_kmh: float) -> float:
        return min(_just_under(limit_kmh), self._model.info.top_speed_kmh)

    def allowed_kmhs(self, stops: tuple[Restriction, ...], due_in_s: float = inf) -> float:
        """The most acceleration that keeps under the limit and settles onto each braking curve."""
        position_m, speed_kmh = self._model.position_m, self._model.speed_kmh
        allowed = GAIN_PER_S * (self._ceiling_kmh(self._signalling.limit_kmh(position_m)) - speed_kmh)
        curve_kmh, target = self._look_ahead.permitted(position_m, self._signals(stops))
        if target.kmh:
            braking_kmhs = self.braking_kmhs * speed_kmh / curve_kmh
            allowed = min(allowed, GAIN_PER_S * (_just_under(curve_kmh) - speed_kmh) - braking_kmhs)
        else:
            allowed = min(allowed, self._stopping_kmhs(target.position_m - position_m, inf))
        for stop in stops:
            allowed = min(allowed, self._stopping_kmhs(stop.position_m - position_m, due_in_s))
        return allowed

    def _stopping_kmhs(self, distance_m: float, due_in_s: float) -> float:
        if distance_m <= 0:
            return -self._model.service_kmhs
        speed_kmh, length = self._model.speed_kmh, distance_m * KMH_PER_MS
        curve_kmh = self._look_ahead.stopping_kmh(distance_m)
        if due_in_s < inf:  # bend the curve so that it also ends on time
            on_time_kmh = 2 * length / max(due_in_s, 0.01)
            curve_kmh = max(CURVE_BEND[0] * curve_kmh, min(on_time_kmh, CURVE_BEND[1] * curve_kmh))
        # The exact deceleration grows ever more sensitive near the mark, which is what makes the stop exact.
        return GAIN_PER_S * (curve_kmh - speed_kmh) - speed_kmh**2 / (2 * length)

    def nearest_notch(self, notch: int, wanted_kmhs: float, slack_kmhs: float) -> int:
        """One step of a combined handle, if that comes nearer to the wanted acceleration by `slack_kmhs`."""
        model = self._model
        state = max(model.speed_kmh, 0), model.position_m
        error = wanted_kmhs - model.settled_kmhs(*combined(notch), *state)
        other = notch + (1 if error > 0 else -1)
        if abs(error) < slack_kmhs or not -model.info.notches.brake <= other <= model.info.notches.power:
            return notch
        other_error = wanted_kmhs - model.settled_kmhs(*combined(other), *state)
        same_side = other_error * error >= 0  # also crosses notches that all do the same
        return other if same_side or abs(other_error) + slack_kmhs < abs(error) else notch

    def running_time(self, to_m: float, power: int, stops: tuple[Restriction, ...]) -> RunningTime:
        """The run from here at one power notch, braking wherever the line calls for it."""
        model, limits, changing = self._model, self._signalling.limits, stops + self._signals(stops)
        position_m, speed = model.position_m, max(model.speed_kmh, 0)
        cell_m = (to_m - position_m) / FORECAST_CELLS
        seconds = free_s = kmhs = 0.0
        while position_m < to_m:
            limit_kmh = limits.at(position_m)
            end_m = min(position_m + cell_m, max(limits.next_change_m(position_m), position_m + cell_m / 4))
            if to_m - end_m < 0.01:
                end_m = to_m
            length = (end_m - position_m) * KMH_PER_MS  # in km/h times seconds
            middle_kmh = sqrt(max(speed * speed + kmhs * length, CRAWL_KMH**2))
            kmhs = model.settled_kmhs(power, 0, middle_kmh, (position_m + end_m) / 2)
            free = sqrt(max(speed * speed + 2 * kmhs * length, CRAWL_KMH**2))
            curve_kmh, target = self._look_ahead.permitted(end_m - 1e-6, changing)
            ceiling = self._ceiling_kmh(limit_kmh)
            end = max(min(free, ceiling, _just_under(curve_kmh) if target.kmh else curve_kmh), 0)
            cell_s, cell_free_s = self._cross(length, speed, kmhs, ceiling, end)
            seconds, free_s = seconds + cell_s, free_s + cell_free_s
            position_m, speed = end_m, end
        return RunningTime(seconds, free_s, speed)

    def _cross(
        self, length: float, entry: float, kmhs: float, ceiling: float, end: float
    ) -> tuple[float, float]:
        """The time across a cell, and its free part: run free, hold the ceiling, then brake to `end`."""
        braking = self.braking_kmhs
        free = length
        if end * end < entry * entry + 2 * kmhs * length - 1e-6:
            meets_curve = (2 * braking * length + end * end - entry * entry) / (2 * max(kmhs + braking, 0.01))
            free = min(max(meets_curve, 0), length)
        corner = sqrt(max(entry * entry + 2 * kmhs * free, CRAWL_KMH**2))
        slowing = length - free
        if corner > ceiling > entry - UNDER_LIMIT_KMH:
            free = max((ceiling**2 - entry * entry) / (2 * kmhs), 0) if kmhs > 0 else 0
            corner, slowing = ceiling, (ceiling**2 - end * end) / (2 * braking)
        free_s = 2 * free / (entry + corner)
        return free_s + (length - free - slowing) / corner + 2 * slowing / (corner + end), free_s
