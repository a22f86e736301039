"""The live cue for passing the next station on time, from wherever the train is now."""

from bridge.physics.model import PointMassModel
from bridge.railway.journey import Journey
from bridge.railway.line import Line
from bridge.railway.pace import AIM_LATE_S, ON_TIME_S, from_figures, usual_coast_s
from bridge.railway.planner import Planner
from bridge.units import clock_text

REFRESH_S = 0.25
COASTING_DRIFT_KMH = 3


class Cue:
    def __init__(self, model: PointMassModel, line: Line, journey: Journey) -> None:
        self._model, self._journey, self._planner = model, journey, Planner(model, line)
        self._text, self._until_s = "", 0.0

    def text(self, clock_s: float) -> str:
        if clock_s >= self._until_s:
            self._text, self._until_s = self._work_out(clock_s), clock_s + REFRESH_S
        return self._text

    def _work_out(self, clock_s: float) -> str:
        model, journey = self._model, self._journey
        call = journey.next_call
        if call is None or call.stops or call.arrive_s is None or journey.doors_open:
            return ""
        flat_out = self._planner.forecast(
            call.position_m, model.info.notches.power, journey.stop_restrictions
        )
        late_s = clock_s + flat_out.seconds - call.arrive_s
        spare_s = AIM_LATE_S - late_s
        if late_s >= ON_TIME_S:
            return f"Full power: {late_s:.0f} s late at {call.name}"
        if spare_s < AIM_LATE_S:
            return f"Full power: on time at {call.name}"
        coast_kmh = from_figures(flat_out.final_kmh, spare_s, usual_coast_s(spare_s)).coast_kmh
        if model.speed_kmh < coast_kmh - COASTING_DRIFT_KMH * self._text.startswith("Coast"):
            return f"Power to {coast_kmh:.0f} km/h, then coast: {spare_s:.1f} s in hand"
        lost_per_s = 1 - model.speed_kmh / max(flat_out.final_kmh, 1)
        if lost_per_s * flat_out.seconds < spare_s:
            return f"Coast, or brake a little: {spare_s:.1f} s early at {call.name}"
        return f"Coast until {clock_text(clock_s + spare_s / lost_per_s)}: {spare_s:.1f} s in hand"
