"""Drives as a person does: power, coast as early as the timetable allows, and brake to the mark."""

from math import ceil, inf

from bridge.handles import combined
from bridge.simulation.driving.planner import Planner
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.railway.journey import Journey
from bridge.units import TICK_S

DECIDE_EVERY_TICKS = 6
FORECAST_EVERY_S = 0.75
SMOOTH_KMHS2 = 2.0  # how fast it changes its acceleration
AIM_LATE_S = 0.35  # inside the second that counts as on time
ON_TIME_S = 0.12
MEND_SPEED_IN_S = 1.5
SLOWEST_FOR_TIME_KMH = 6.0  # however early it is, it does not brake below this
LAST_APPROACH_S = 6.0
SPARE_FOR_A_PASS_S = 5.0
SETTING_OFF_KMHS = 1.0
HOLDING_BRAKE_SHARE = 0.6


class Autodrive:
    def __init__(self, model: PointMassModel, planner: Planner, journey: Journey) -> None:
        self._model, self._journey, self._planner = model, journey, planner
        self._holding_notch = -ceil(model.info.notches.brake * HOLDING_BRAKE_SHARE)
        self._notch = self._ticks_left = 0
        self._handles = (0, 0)
        self._wanted_kmhs = 0.0
        self._beyond_coasting_kmhs = inf
        self._forecast_due_s = -inf

    def drive(self, clock_s: float) -> tuple[int, int]:
        if self._ticks_left == 0:
            self._ticks_left = DECIDE_EVERY_TICKS
            self._notch = self._decide(clock_s)
            self._handles = combined(self._notch)
        self._ticks_left -= 1
        return self._handles

    def _decide(self, clock_s: float) -> int:
        model, journey, planner = self._model, self._journey, self._planner
        speed_kmh = model.speed_kmh
        due_s = journey.next_stop and journey.next_stop.arrive_s
        allowed_kmhs = planner.allowed_kmhs(journey.stop_restrictions, (due_s or inf) + AIM_LATE_S - clock_s)
        if speed_kmh == 0:
            if journey.doors_open or journey.finished or allowed_kmhs < 0.5 or self._too_early(clock_s):
                self._wanted_kmhs, self._forecast_due_s = 0.0, -inf
                return self._holding_notch
            self._notch = max(self._notch, 0)

        if clock_s >= self._forecast_due_s:
            self._forecast_due_s = clock_s + FORECAST_EVERY_S
            self._beyond_coasting_kmhs = self._for_the_timetable(clock_s)
        coasting_kmhs = model.settled_kmhs(0, 0, max(speed_kmh, 0), model.position_m)
        wanted_kmhs = min(allowed_kmhs, coasting_kmhs + self._beyond_coasting_kmhs)
        if speed_kmh < 4:  # the last of the brake is what passengers feel as the train stops
            wanted_kmhs = max(wanted_kmhs, -1.25 * planner.braking_kmhs)

        most_kmhs = model.settled_kmhs(model.info.notches.power, 0, max(speed_kmh, 0), model.position_m)
        step_kmhs = SMOOTH_KMHS2 * DECIDE_EVERY_TICKS * TICK_S
        wanted_kmhs = max(min(wanted_kmhs, most_kmhs + step_kmhs), -2 * model.service_kmhs)
        self._wanted_kmhs += max(-step_kmhs, min(wanted_kmhs - self._wanted_kmhs, step_kmhs))
        slack_kmhs = min(0.02 + speed_kmh / 150, 0.25)
        return planner.nearest_notch(self._notch, self._wanted_kmhs, slack_kmhs)

    def _too_early(self, clock_s: float) -> bool:
        """Much spare time before a pass is spent at rest: coasting it away would pass too slowly to go on."""
        journey, call = self._journey, self._journey.next_call
        if clock_s < journey.depart_s:
            return True
        if call is None or call.stops or call.arrive_s is None:
            return False
        power = self._model.info.notches.power
        flat_out = self._planner.running_time(call.position_m, power, journey.stop_restrictions)
        return clock_s + flat_out.seconds + SPARE_FOR_A_PASS_S < call.arrive_s

    def _for_the_timetable(self, clock_s: float) -> float:
        """The acceleration, beyond coasting, after which coasting would be on time."""
        model, call = self._model, self._journey.next_call
        if call is None or call.arrive_s is None:
            return inf
        forecast = self._planner.running_time(call.position_m, 0, self._journey.stop_restrictions)
        late_s = clock_s + forecast.seconds - call.arrive_s - AIM_LATE_S
        if model.speed_kmh < SLOWEST_FOR_TIME_KMH:
            if late_s > 0 or forecast.seconds < LAST_APPROACH_S:
                return inf
            return 0.0 if model.speed_kmh else SETTING_OFF_KMHS
        if abs(late_s) < ON_TIME_S:
            return inf if forecast.free_s < 1 else 0.0
        short_by_kmh = late_s * model.speed_kmh / (forecast.free_s + 3)
        return max(short_by_kmh / MEND_SPEED_IN_S, -1.2 * self._planner.braking_kmhs)
