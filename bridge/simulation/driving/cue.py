"""The live cue for passing the next station on time, from wherever the train is now."""

from bridge.frame import Pacing
from bridge.results import ON_TIME_S
from bridge.simulation.driving.pace import AIM_LATE_S, from_figures, usual_coast_s
from bridge.simulation.driving.planner import Planner
from bridge.simulation.driving.timing import Outset
from bridge.simulation.driving.work import finished
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.railway.journey import Journey

REFRESH_S = 0.25
FAR_M, FAR_REFRESH_S = 3000, 1.0
FORECAST_CELLS = 10  # few, since the cue is worked out within one tick
FURTHEST_M = 100_000
COASTING_DRIFT_KMH = 3


class Cue:
    def __init__(self, model: PointMassModel, planner: Planner, journey: Journey) -> None:
        self._model, self._journey, self._planner = model, journey, planner
        self._pacing: Pacing | None = None
        self._until_s = 0.0

    def pacing(self, clock_s: float) -> Pacing | None:
        if clock_s >= self._until_s:
            call = self._journey.next_call
            is_far = call and call.position_m - self._model.position_m > FAR_M
            self._pacing = self._work_out(clock_s)
            self._until_s = clock_s + (FAR_REFRESH_S if is_far and self._pacing else REFRESH_S)
        return self._pacing

    def _work_out(self, clock_s: float) -> Pacing | None:
        model, journey = self._model, self._journey
        call = journey.next_call
        if call is None or call.stops or call.arrive_s is None or journey.doors_open:
            return None
        if not 0 < call.position_m - model.position_m < FURTHEST_M:
            return None
        outset = Outset(model.position_m, max(model.speed_kmh, 0), clock_s)
        _, flat_out = finished(self._planner.flat_out(outset, call.position_m, FORECAST_CELLS))
        pass_kmh = flat_out.speeds_kmh[-1]
        late_s = clock_s + flat_out.seconds - call.arrive_s
        spare_s = AIM_LATE_S - late_s
        if late_s > 0:
            return Pacing("late" if late_s >= ON_TIME_S else "on_time", call.name, -late_s)
        coast_kmh = from_figures(pass_kmh, spare_s, usual_coast_s(spare_s)).coast_kmh
        coasting = self._pacing is not None and self._pacing.advice in ("coast", "brake")
        if model.speed_kmh < coast_kmh - COASTING_DRIFT_KMH * coasting:
            return Pacing("power", call.name, spare_s, coast_from_kmh=coast_kmh)
        lost_per_s = 1 - model.speed_kmh / max(pass_kmh, 1)
        if lost_per_s * flat_out.seconds < spare_s:
            return Pacing("brake", call.name, spare_s)
        return Pacing("coast", call.name, spare_s, coast_until_s=clock_s + spare_s / lost_per_s)
