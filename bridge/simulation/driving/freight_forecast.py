"""Whether a freight train can afford to leave its handles alone for a while.

A braking curve cannot say, because the air takes seconds to apply, longer to release, and may not be set
everywhere. So the train is run forward as one body.
"""

from math import ceil, exp, inf

import numpy as np

from bridge.simulation.physics.freight.air_brake import (
    BUILD_S,
    PIPE_SPEED_MS,
    RELEASE_S,
    settled_cylinder,
    shoe_force,
)
from bridge.simulation.physics.freight.model import FreightModel, resistance_ms2
from bridge.simulation.physics.freight.train import NOTCHES
from bridge.simulation.railway.signalling import Signalling
from bridge.units import GRAVITY_MS2, KMH_PER_MS

HORIZON_S = 400  # in steps of one second
CELL_M = 20.0
SECONDS_PER_NOTCH = 3
PLANNED_BRAKE = 5  # the highest brake notch to plan on; the rest are a reserve
UNDER_LIMIT_KMH = 2.5  # the head surges about the train's mean speed
CLIMB_PERMILLE = 2.0
CRAWL_MS = 2.0

_CYLINDER_BY_NOTCH = [settled_cylinder(notch) for notch in range(NOTCHES.brake + 1)]
_BUILD_PER_S, _RELEASE_PER_S = 1 - exp(-1 / BUILD_S), 1 - exp(-1 / RELEASE_S)


class FreightForecast:
    """Predicts the train's run from its present state. `lever` is positive for power, negative for air."""

    def __init__(self, model: FreightModel, signalling: Signalling, stop_m: float) -> None:
        self._model, self._signalling, self._stop_m = model, signalling, stop_m
        self.speed_ms = float(model.chain.speeds_ms @ model.chain.masses_t) / model.train.mass_t
        self._pipe, self._cylinder = float(model.brake.targets.mean()), float(model.brake.cylinders.mean())

        # The line in cells, from the tail to as far as the horizon can reach.
        under = ceil(model.info.length_m / CELL_M)
        ahead = ceil((abs(self.speed_ms) + 10) * HORIZON_S / CELL_M)
        self._head_cell = round(model.position_m / CELL_M)
        cells = np.arange(self._head_cell + 1 - under, self._head_cell + ahead, dtype=np.float64)
        grades = model.grades.permille_at(cells * CELL_M)
        heights = np.concatenate([[0], grades.cumsum()])
        mean = (heights[under:] - heights[:-under]) / under
        on_climb = mean > CLIMB_PERMILLE
        over_summit = (grades[:ahead] > CLIMB_PERMILLE) & (grades[under - 1 :] <= CLIMB_PERMILLE)
        self._hill_ms2: list[float] = (mean * (GRAVITY_MS2 / 1000)).tolist()
        self._no_air: list[bool] = (on_climb | over_summit).tolist()

        self.hill_ms2 = self._hill_ms2[0]  # positive uphill
        self.on_climb = bool(on_climb[0])
        self.may_set_air = self.speed_ms < CRAWL_MS or not self._no_air[0]

    def can_hold(self, lever: int, hold_s: int, by_the_rules: bool = True) -> bool:
        """Whether the lever can stay for `hold_s`, then ease back by notches, and meet everything ahead."""
        train = self._model.train
        position_m, speed_ms = self._model.position_m, max(self.speed_ms, 0)
        pipe, cylinder = self._pipe, self._cylinder
        pipe_per_s = 1 / (0.5 + max(train.length_m / 2 / PIPE_SPEED_MS, 0.5))
        ms2_per_kn, service_ms2 = train.locomotives / train.mass_t, train.service_kmhs / KMH_PER_MS
        deepest = -min(max(PLANNED_BRAKE, 1 - lever), NOTCHES.brake)
        next_move_s, ceiling_ms, ceiling_ends_m = hold_s, inf, -inf

        for second in range(HORIZON_S):
            cell = round(position_m / CELL_M) - self._head_cell
            if cell >= len(self._hill_ms2):
                break
            barred = by_the_rules and lever == 0 and speed_ms >= CRAWL_MS and self._no_air[cell]
            if second >= next_move_s and lever > deepest and not barred:
                lever, next_move_s = lever - 1, second + SECONDS_PER_NOTCH

            piped = (_CYLINDER_BY_NOTCH[max(-lever, 0)] - pipe) * pipe_per_s
            shortfall = pipe + piped / 2 - cylinder
            built = shortfall * (_BUILD_PER_S if shortfall > 0 else _RELEASE_PER_S)
            gain_ms = -self._hill_ms2[cell] - resistance_ms2(speed_ms)
            gain_ms -= service_ms2 * shoe_force(cylinder + built / 2)
            if lever > 0:
                gain_ms += train.effort_kn(lever, speed_ms) * ms2_per_kn
            pipe, cylinder = pipe + piped, cylinder + built
            gain_ms = max(gain_ms, -speed_ms)
            position_m, speed_ms = position_m + speed_ms + gain_ms / 2, speed_ms + gain_ms

            if position_m >= ceiling_ends_m:
                ceiling_ms, ceiling_ends_m = self._ceiling(position_m)
            if speed_ms > ceiling_ms or position_m > self._stop_m:
                return False
            if speed_ms == 0 and second >= hold_s:
                break
        return True

    def _ceiling(self, position_m: float) -> tuple[float, float]:
        """The highest speed to plan for at a place, and where that may next change."""
        limits, signals = self._signalling.limits, self._signalling.signals
        signalled_kmh, ends_m = signals.limit_kmh, limits.next_change_m(position_m)
        for signal in signals.restrictions:
            if signal.position_m > position_m:
                ends_m = min(ends_m, signal.position_m)
                break
            signalled_kmh = min(signalled_kmh, signal.kmh)
        kmh = min(limits.at(position_m), signalled_kmh, self._model.info.top_speed_kmh)
        return max(kmh - UNDER_LIMIT_KMH, kmh / 2) / KMH_PER_MS, ends_m
