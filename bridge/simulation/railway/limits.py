"""Speed limits along the line. `inf` is no limit."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import inf
from sys import float_info
from typing import NamedTuple

from bridge.simulation.physics.packed import floats
from bridge.simulation.physics.track import Posts, Stretch


class Restriction(NamedTuple):
    """The train must be at or under this speed when its head gets here."""

    position_m: float
    kmh: float


def _changes(stretches: Iterable[Stretch]) -> list[Restriction]:
    """Each place where the lowest of some overlapping limits changes, beginning at minus infinity."""
    waiting = sorted(stretches, reverse=True)
    edges = sorted({edge for from_m, to_m, _ in waiting for edge in (from_m, to_m)} - {inf} | {-inf})
    changes: list[Restriction] = []
    in_force: list[tuple[float, float]] = []
    for edge in edges:
        while waiting and waiting[-1].from_m <= edge:
            stretch = waiting.pop()
            heappush(in_force, (stretch.value, stretch.to_m))
        while in_force and in_force[0][1] <= edge:
            heappop(in_force)
        kmh = in_force[0][0] if in_force else inf
        if not changes or kmh != changes[-1].kmh:
            changes.append(Restriction(edge, kmh))
    return changes


def _around(stretches: Iterable[Stretch], lap_m: float) -> Iterator[Stretch]:
    """The stretches as seen from a loop's first lap, including any that run over from the lap before."""
    for from_m, to_m, kmh in stretches:
        if to_m - from_m >= lap_m:
            yield Stretch(-inf, inf, kmh)
        else:
            yield from (Stretch(from_m, to_m, kmh), Stretch(from_m - lap_m, to_m - lap_m, kmh))


class Limits:
    """The speed limit for a train, looked up by its head's position: the lowest under any part of it.

    A lower limit therefore applies as soon as the head reaches it, and a higher one once the tail has passed.
    """

    def __init__(self, stretches: Iterable[Stretch], length_m: float, lap_m: float = 0) -> None:
        until_tail = (Stretch(from_m, to_m + length_m, kmh) for from_m, to_m, kmh in stretches)
        changes = _changes(_around(until_tail, lap_m) if lap_m else until_tail)
        begins_m, ends_m = (0, lap_m) if lap_m else (-float_info.max, inf)
        self.lap_m = lap_m
        in_one_lap = [each for each in changes if begins_m <= each.position_m < ends_m]
        self._first_kmh = [each.kmh for each in changes if each.position_m < begins_m][-1]
        self._posts = Posts((each.position_m for each in in_one_lap), lap_m)
        self._speeds_kmh = floats(each.kmh for each in in_one_lap)
        self._from_m = self._to_m = self._kmh = 0.0

    def changes(self) -> Iterator[Restriction]:
        """Every change of limit on the line, or in one lap of a loop."""
        return map(Restriction, self._posts.positions_m, self._speeds_kmh, strict=True)

    def _kmh_from(self, number: int) -> float:
        return self._speeds_kmh[number % len(self._speeds_kmh)]

    def at(self, position_m: float) -> float:
        if not self._from_m <= position_m < self._to_m:
            after = self._posts.next_after(position_m)
            self._from_m, self._to_m = self._posts.position_m(after - 1), self._posts.position_m(after)
            self._kmh = self._first_kmh if self._from_m == -inf else self._kmh_from(after - 1)
        return self._kmh

    def changes_after(self, position_m: float) -> Iterator[Restriction]:
        """Yields the changes of limit ahead, without end on a loop."""
        number = self._posts.next_after(position_m)
        while (change_m := self._posts.position_m(number)) < inf:
            yield Restriction(change_m, self._kmh_from(number))
            number += 1

    def next_change_m(self, position_m: float) -> float:
        self.at(position_m)
        return self._to_m
