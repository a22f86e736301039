"""Speed limits along the line. `inf` is no limit."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from bridge.simulation.physics.track import Stretch


class Restriction(NamedTuple):
    """The train must be at or under this speed when its head gets here."""

    position_m: float
    kmh: float


class Limits:
    """The lowest of some limits under any part of a train, by the position of its head.

    So a lower limit applies from the head, and a raised one once the tail has passed.
    """

    def __init__(self, stretches: Iterable[Stretch], length_m: float) -> None:
        waiting = sorted(stretches, reverse=True)
        edges = sorted({edge for from_m, to_m, _ in waiting for edge in (from_m, to_m + length_m)} - {inf})
        self._from_m, self._kmh = [-inf], [inf]
        in_force: list[tuple[float, float]] = []
        for edge in edges:
            while waiting and waiting[-1].from_m <= edge:
                stretch = waiting.pop()
                heappush(in_force, (stretch.value, stretch.to_m + length_m))
            while in_force and in_force[0][1] <= edge:
                heappop(in_force)
            if (kmh := in_force[0][0] if in_force else inf) != self._kmh[-1]:
                self._from_m.append(edge)
                self._kmh.append(kmh)
        self._from_m.append(inf)
        self._index = 0

    def at(self, position_m: float) -> float:
        index = self._index
        if not self._from_m[index] <= position_m < self._from_m[index + 1]:
            index = self._index = bisect_right(self._from_m, position_m) - 1
        return self._kmh[index]

    def changes_after(self, position_m: float) -> Iterator[Restriction]:
        self.at(position_m)
        for index in range(self._index + 1, len(self._kmh)):
            yield Restriction(self._from_m[index], self._kmh[index])

    def next_change_m(self, position_m: float) -> float:
        self.at(position_m)
        return self._from_m[self._index + 1]
