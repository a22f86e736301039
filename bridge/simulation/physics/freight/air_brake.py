"""The automatic air brake: a handle with no partial release, a slow pipe, and a cylinder on every vehicle.

Cylinder pressure is a share of full service.
"""

from math import expm1, inf

import numpy as np

from bridge.simulation.physics.freight.chain import Floats, OneOrEach
from bridge.simulation.physics.freight.train import NOTCHES
from bridge.units import TICK_S

PIPE_SPEED_MS = 274.0
BUILD_S = 5.0
RELEASE_S = 22.0

CHARGED_PSI = 90.0
LEAST_REDUCTION_PSI = 6.0
FULL_REDUCTION_PSI = 26.0
EMERGENCY = 1.2
BITE = 0.1  # below this the return spring keeps the shoes off the wheels

_BUILD_PER_TICK = -expm1(-TICK_S / BUILD_S)
_RELEASE_PER_TICK = -expm1(-TICK_S / RELEASE_S)


def reduction_psi(notch: float) -> float:
    """How far a position of the handle lowers the pipe. Emergency empties it."""
    if notch >= NOTCHES.emergency:
        return CHARGED_PSI
    if notch <= 1:
        return notch * LEAST_REDUCTION_PSI
    step_psi = (FULL_REDUCTION_PSI - LEAST_REDUCTION_PSI) / (NOTCHES.brake - 1)
    return min(LEAST_REDUCTION_PSI + (notch - 1) * step_psi, FULL_REDUCTION_PSI)


def settled_cylinder(notch: float) -> float:
    return min(reduction_psi(notch) / FULL_REDUCTION_PSI, EMERGENCY)


def shoe_force(cylinders: OneOrEach) -> OneOrEach:
    """The brake force at a cylinder pressure, as a share of the force in full service."""
    beyond = cylinders - BITE
    return (beyond + abs(beyond)) / (2 * (1 - BITE))  # never negative


class AirBrake:
    def __init__(self, behind_head_m: Floats, applied: bool) -> None:
        self.notch = float(NOTCHES.brake if applied else 0)  # the deepest notch since the last release
        self.cylinders = np.full(len(behind_head_m), settled_cylinder(self.notch))
        self.targets = self.cylinders.copy()  # what the pipe asks of each cylinder now
        self.torn = False
        self._delays_ticks = np.rint(behind_head_m / PIPE_SPEED_MS / TICK_S).astype(np.intp)
        # A ring buffer of the handle's recent demands, one per tick, that are still travelling down the pipe.
        self._in_pipe = np.full(self._delays_ticks[-1] + 1, settled_cylinder(self.notch))
        self._tick = 0
        self._vented_from_tick = np.full(len(behind_head_m), inf)

    def step(self, handle: float) -> None:
        if not self.torn:
            self.notch = max(self.notch, handle) if handle > 0 else 0.0
        self._tick += 1
        newest = self._tick % len(self._in_pipe)
        self._in_pipe[newest] = settled_cylinder(self.notch)
        self.targets = self._in_pipe[newest - self._delays_ticks]  # a negative index goes round the ring
        if self.torn:
            self.targets[self._vented_from_tick <= self._tick] = EMERGENCY
        shortfall = self.targets - self.cylinders
        # Pressure builds faster than it releases, so the maximum picks the right rate in both directions.
        self.cylinders += np.maximum(shortfall * _BUILD_PER_TICK, shortfall * _RELEASE_PER_TICK)

    def tear(self, vehicle: int) -> None:
        """Open the pipe for good. The emergency application spreads both ways from there."""
        arrival = self._tick + np.abs(self._delays_ticks - self._delays_ticks[vehicle])
        np.minimum(self._vented_from_tick, arrival, out=self._vented_from_tick)
        self.torn = True

    @property
    def in_emergency(self) -> bool:
        return self.torn or self.notch >= NOTCHES.emergency

    @property
    def pipe_psi(self) -> float:
        """The brake pipe's pressure at the head of the train."""
        return 0.0 if self.torn else CHARGED_PSI - reduction_psi(self.notch)
