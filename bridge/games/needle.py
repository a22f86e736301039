"""Estimates the speed between a game's samples, so that the needle moves smoothly."""

from collections import deque
from itertools import pairwise

from bridge.units import TICKS_PER_S

# Samples that arrive closer together than this say more about the network than about the train.
SHORTEST_BASE_TICKS = 5
LONGEST_GAP_TICKS = 75
# No train changes speed faster than this. A bigger step means a jump to another place or train.
STEEPEST_KMHS = 20.0
GRACE = 1.2  # a sample is overdue after this multiple of the longest recent gap


class SpeedNeedle:
    """Carries the last change of speed forward until the next sample is due, and so adds no delay."""

    def __init__(self) -> None:
        self._samples: deque[tuple[int, float]] = deque(maxlen=SHORTEST_BASE_TICKS + 1)
        self._kmh_per_tick = self._reach_ticks = 0.0

    def take(self, tick: int, kmh: float | None) -> None:
        samples = self._samples
        if kmh is None or (samples and tick - samples[-1][0] > LONGEST_GAP_TICKS):
            samples.clear()
        if kmh is None:
            return
        if samples and samples[-1][0] == tick:
            samples.pop()
        bases = (each for each in reversed(samples) if tick - each[0] >= SHORTEST_BASE_TICKS)
        base_tick, base_kmh = next(bases, (tick - 1, kmh))
        slope = (kmh - base_kmh) / (tick - base_tick)
        self._kmh_per_tick = slope if kmh and abs(slope) * TICKS_PER_S <= STEEPEST_KMHS else 0.0
        samples.append((tick, kmh))
        self._reach_ticks = GRACE * max((b[0] - a[0] for a, b in pairwise(samples)), default=0)

    def at(self, tick: int) -> float | None:
        """The estimated speed. Once a sample is overdue, it eases back to the game's last real speed."""
        if not self._samples:
            return None
        sampled_tick, kmh = self._samples[-1]
        age = tick - sampled_tick
        estimate = kmh + self._kmh_per_tick * max(min(age, 2 * self._reach_ticks - age), 0)
        return estimate if estimate * kmh > 0 else 0.0
