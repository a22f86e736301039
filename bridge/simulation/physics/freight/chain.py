"""Masses on a line, joined by couplers: free slack, then draft gear, then steel.

Units are tonnes, kilonewtons, metres and seconds. Force is positive in draft.
"""

from math import ceil, inf, sqrt
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bridge.units import TICK_S

Floats = NDArray[np.float64]
OneOrEach = TypeVar("OneOrEach", float, Floats)  # for the train as one body, or for each vehicle

GEAR_TRAVEL_M = 0.085
GEAR_KN_M = 20_000.0
STEEL_KN_M = 240_000.0
DAMPING_RATIO = 0.26

# The most phase that the fastest vibration (steel on steel) may advance per sub-step. 2 is unstable.
RADIANS_PER_SUBSTEP = 0.5


def substeps_for(lightest_t: float) -> int:
    return ceil(2 * sqrt(STEEL_KN_M / lightest_t) * TICK_S / RADIANS_PER_SUBSTEP)


class Chain:
    """Vehicles and couplers are numbered from the head; coupler n is behind vehicle n."""

    def __init__(self, masses_t: Floats, slack_m: float, knuckle_kn: float, substeps: int) -> None:
        vehicles = len(masses_t)
        self.masses_t = masses_t
        self.play_m = slack_m / 2  # each way from the middle
        self.knuckle_kn = knuckle_kn
        self.substeps = substeps
        self.substep_s = TICK_S / substeps

        self.speeds_ms = np.zeros(vehicles)
        self.stretches_m = np.zeros(vehicles - 1)  # from the middle of the slack
        self._forces_with_ends_kn = np.zeros(vehicles + 1)  # nothing pulls on the two outer ends
        self.broken: list[int] = []
        self.peak_draft_kn = self.peak_buff_kn = 0.0  # during the latest tick

        gear_kn = GEAR_KN_M * GEAR_TRAVEL_M
        travel_m = self.play_m + np.array([0, GEAR_TRAVEL_M, GEAR_TRAVEL_M + 1])
        spring_kn = np.array([0, gear_kn, gear_kn + STEEL_KN_M])
        self._spring_m = np.concatenate([-travel_m[::-1], travel_m])
        self._spring_kn = np.concatenate([-spring_kn[::-1], spring_kn])
        ahead_t, behind_t = masses_t[:-1], masses_t[1:]
        reduced_t = ahead_t * behind_t / (ahead_t + behind_t)
        self._damping_kn_ms = 2 * DAMPING_RATIO * np.sqrt(GEAR_KN_M * reduced_t)
        self._most_draft_kn = np.full(vehicles - 1, inf)
        self._ms_per_kn = self.substep_s / masses_t

    @property
    def forces_kn(self) -> Floats:
        """Each coupler's force. The view is made on demand, since pickling would turn it into a copy."""
        return self._forces_with_ends_kn[1:-1]

    def advance(self, push_ms2: Floats, friction_ms2: Floats) -> float:
        """One tick of semi-implicit Euler. Returns how far the head moved.

        Friction opposes each vehicle's motion, stops it exactly and holds it. At this size numpy's cost is
        in the calls, not the arithmetic, so the loop makes few and works in place.
        """
        substep_s, speeds, stretches, forces = (
            self.substep_s,
            self.speeds_ms,
            self.stretches_m,
            self.forces_kn,
        )
        with_ends = self._forces_with_ends_kn
        speeds_ahead, speeds_behind = speeds[:-1], speeds[1:]
        forces_ahead, forces_behind = with_ends[:-1], with_ends[1:]
        push_ms, grip_ms = push_ms2 * substep_s, friction_ms2 * substep_s
        reverse_grip_ms = -grip_ms
        opening_ms = speeds_ahead - speeds_behind
        head_m = peak_draft_kn = peak_buff_kn = 0.0

        for _ in range(self.substeps):
            spring = np.interp(stretches, self._spring_m, self._spring_kn)
            # Damping acts only in the gear, and may cancel the spring but never reverse it.
            side = np.sign(spring)
            spring += self._damping_kn_ms * opening_ms
            spring *= side
            np.multiply(np.maximum(spring, 0.0), side, out=forces)
            if self.broken:
                np.minimum(forces, self._most_draft_kn, out=forces)

            draft_kn = with_ends.item(with_ends.argmax())
            if draft_kn > peak_draft_kn:
                peak_draft_kn = min(draft_kn, self.knuckle_kn)
                if draft_kn > self.knuckle_kn:
                    self._break_knuckles()
            peak_buff_kn = max(peak_buff_kn, -with_ends.item(with_ends.argmin()))

            speeds += (forces_ahead - forces_behind) * self._ms_per_kn
            speeds += push_ms
            speeds -= np.minimum(np.maximum(speeds, reverse_grip_ms), grip_ms)
            opening_ms = speeds_ahead - speeds_behind
            stretches += opening_ms * substep_s
            head_m += speeds.item(0) * substep_s

        self.peak_draft_kn, self.peak_buff_kn = peak_draft_kn, peak_buff_kn
        return head_m

    def _break_knuckles(self) -> None:
        """A broken coupler never pulls again, but the two halves can still collide."""
        overloaded = np.flatnonzero(self.forces_kn > self.knuckle_kn)
        self.broken += overloaded.tolist()
        self.forces_kn[overloaded] = self._most_draft_kn[overloaded] = 0.0
