"""Works a combined handle, which counts up for power and down for brake, calmly and without jolts."""

from math import exp, inf, sqrt

from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.railway.judge import JERK_LIMIT_KMHS2, JERK_SMOOTHING_S

SMOOTH_KMHS2 = 2.0  # the rate at which the driver aims to change the acceleration
ABRUPT_KMHS2 = 40.0  # for a train whose levers act at once and whose passengers feel nothing
JOLT_KMHS = JERK_LIMIT_KMHS2 * JERK_SMOOTHING_S - 0.5
MEND_IN_S = 3.0
DECIDE_EVERY_S = 0.1
# A notch of brake is held this long before it is eased, so that the handle does not flicker. That is cut
# short where the notch would cost more speed than this, or more than this share of the speed.
HOLD_S, HOLD_KMH, HOLD_SHARE = 0.25, 0.1, 0.05


class Handle:
    """The driver's handle. `look` refreshes `coasting_kmhs`, and `kmhs`, the acceleration at `notch`."""

    def __init__(self, model: PointMassModel) -> None:
        self._model = model
        self.notch = 0
        self._hold_s = 0.0  # until the brake may be eased
        self.coasting_kmhs = self.kmhs = self._felt_kmhs = 0.0
        self._speed_kmh, self._step_s = model.speed_kmh, DECIDE_EVERY_S
        self.notch_kmhs = model.service_kmhs / model.info.notches.brake  # of one brake notch, on average
        building_kmhs2 = model.service_kmhs / (2 * model.brake_delay_s)
        self._jerk = min(SMOOTH_KMHS2 if model.judged_on_comfort else ABRUPT_KMHS2, 0.7 * building_kmhs2)
        # How far ahead to look: the time needed to go smoothly from full power to a hard brake.
        self.preview_s = (
            1 + (model.traction_kmhs(model.info.notches.power, 0) + model.service_kmhs) / self._jerk
        )

    def look(self, after_s: float) -> None:
        model = self._model
        self._hold_s -= after_s
        gained_kmhs = (model.speed_kmh - self._speed_kmh) / after_s
        self._felt_kmhs += (gained_kmhs - self._felt_kmhs) * (1 - exp(-after_s / JERK_SMOOTHING_S))
        self._speed_kmh, self._step_s = model.speed_kmh, min(after_s, DECIDE_EVERY_S)
        self.coasting_kmhs = model.coasting_kmhs(abs(model.speed_kmh), model.ground(model.position_m))
        self.kmhs = self._kmhs_at(self.notch)

    def move_to(self, notch: int) -> None:
        self.notch, self.kmhs = notch, self._kmhs_at(notch)

    def _kmhs_at(self, notch: int) -> float:
        if notch > 0:
            return self.coasting_kmhs + self._model.traction_kmhs(notch, abs(self._speed_kmh))
        return self.coasting_kmhs - self._model.brake_kmhs(-notch)

    def closing_kmhs(self, gap_kmh: float) -> float:
        """The highest rate at which a gap in speed can be closed without overshooting or jolting.

        A negative gap has already been overshot, and gives the negative rate that corrects it.
        """
        if gap_kmh < 0:
            return gap_kmh / min(max(self._speed_kmh / 6, 0.2), MEND_IN_S)
        return min(sqrt(2 * self._jerk * gap_kmh), gap_kmh / self._step_s)

    def _jolts(self, kmhs: float) -> bool:
        """Whether a change to `kmhs` would jolt. One step from a steady notch is allowed: none is gentler."""
        felt = self._felt_kmhs
        return self._model.judged_on_comfort and abs(kmhs - felt) > JOLT_KMHS and abs(self.kmhs - felt) > 0.3

    def can_stay_s(self, least_kmhs: float, most_kmhs: float) -> float:
        """How long the present notch stays within the bounds, if they close in at the smooth rate."""
        is_full = self.notch == self._model.info.notches.power
        return min(most_kmhs - self.kmhs, inf if is_full else self.kmhs - least_kmhs) / self._jerk

    def keep_within(self, least_kmhs: float, most_kmhs: float, may_power: bool) -> None:
        """Steps the handle toward the bounds, no further than needed. If they conflict, `most_kmhs` wins.

        Between power and brake, the handle rests at N until the next call.
        """
        notches = self._model.info.notches
        if self.kmhs > most_kmhs:
            step, last = -1, 0 if self.notch > 0 else max(self.notch - 1, -notches.brake)
        elif self.kmhs < least_kmhs and self._hold_s <= 0:
            step, last = 1, self.notch + 1 if self.notch < 0 else notches.power if may_power else self.notch
        else:
            return
        while self.notch != last:
            kmhs = self._kmhs_at(self.notch + step)
            if (step > 0 and kmhs > most_kmhs) or (self._jolts(kmhs) and (kmhs - self._felt_kmhs) * step > 0):
                return
            if kmhs == self.kmhs and self.notch + step == last and -notches.brake < last < 0:
                last += step  # skip brake notches that all give the same force
            self.notch, self.kmhs = self.notch + step, kmhs
            if step < 0 and self.notch < 0 and self._model.judged_on_comfort:
                self._hold_s = min(HOLD_S, min(HOLD_KMH, HOLD_SHARE * self._speed_kmh) / self.notch_kmhs)
            if kmhs <= most_kmhs if step < 0 else kmhs >= least_kmhs:
                return
