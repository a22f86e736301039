"""ATS, ATC and the look-ahead: what they show, and the condition flags that they raise."""

from math import inf

from bridge.simulation.notch_layer import Condition
from bridge.simulation.physics.model import TrainModel
from bridge.simulation.physics.track import Track
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.look_ahead import LookAhead
from bridge.simulation.railway.signalling import Signalling
from bridge.units import KMH_PER_MS

# The advised speed keeps some brake in reserve. A train that obeys the look-ahead uses all of it.
ADVISED_BRAKE_SHARE = 0.85
STAND_OFF_M = 0.05


class Supervision:
    def __init__(self, model: TrainModel, track: Track, signalling: Signalling, journey: Journey) -> None:
        self._model, self._signalling, self._journey = model, signalling, journey
        self._look_ahead = LookAhead(
            signalling.limits,
            model.service_kmhs * (1 if model.obeys_look_ahead else ADVISED_BRAKE_SHARE),
            track.height_mm() if track.grades_permille and model.kmhs_per_permille else None,
            model.info.length_m,
        )
        self.conditions = 0
        self.limit_kmh = signalling.limit_kmh(model.position_m)
        self.atc_kmh = signalling.atc.at(model.position_m)
        self._tripped = self._acknowledged = False

    @property
    def ats_warning(self) -> bool:
        return self._signalling.signals.next_is_red and not self._acknowledged

    def acknowledge(self) -> None:
        """Silences the warning of a red ahead and, at rest, resets a trip."""
        self._acknowledged = True
        self._tripped &= self._model.speed_kmh != 0

    def update(self, elapsed_s: float, reverser: int) -> bool:
        """Refreshes the limits and condition flags. Returns True if the train has just passed a red."""
        model, signalling = self._model, self._signalling
        position_m, speed_kmh = model.position_m, abs(model.speed_kmh)
        passed_red = signalling.signals.update(position_m, elapsed_s)
        if passed_red:
            self._tripped = True
        if passed_red or not signalling.signals.next_is_red:
            self._acknowledged = False
        self.limit_kmh, self.atc_kmh = signalling.limit_kmh(position_m), signalling.atc.at(position_m)
        if model.obeys_look_ahead:
            backing = (model.speed_kmh or reverser) < 0  # away from whatever lies ahead
            too_fast = speed_kmh >= (self.limit_kmh if backing else self.permitted()[0])
        else:
            too_fast = speed_kmh > self.atc_kmh
        self.conditions = (Condition.ATS_EMERGENCY if self._tripped else 0) | (
            Condition.ATC_BRAKE if too_fast else 0
        )
        return passed_red

    def permitted(self) -> tuple[float, Restriction]:
        """The permitted speed here, never above the limit in force, and the restriction ahead that binds."""
        model = self._model
        biting_m = model.position_m + model.speed_kmh / KMH_PER_MS * model.brake_delay_s + STAND_OFF_M
        changing = self._signalling.signals.restrictions + self._journey.stop_restrictions
        kmh, target = self._look_ahead.permitted(biting_m, changing)
        return min(kmh, self.limit_kmh, self._signalling.limits.at(biting_m)), target

    def braking_m(self, target: Restriction) -> float | None:
        if target.kmh == inf:
            return None
        model = self._model
        distance_m = self._look_ahead.braking_m(model.position_m, abs(model.speed_kmh), target)
        return distance_m and distance_m + abs(model.speed_kmh) / KMH_PER_MS * model.brake_delay_s
