"""The track's geometry, as a train of some length feels it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from bridge.simulation.physics.packed import floats


class Stretch(NamedTuple):
    """A value that holds from one position up to another."""

    from_m: float
    to_m: float
    value: float


class Bend(NamedTuple):
    from_m: float
    to_m: float
    radius_m: float
    cant_mm: float


class Posts:
    """Numbered places along the line, such as signals. On a loop they repeat, in both directions."""

    def __init__(self, positions_m: Iterable[float], lap_m: float = 0) -> None:
        """On a loop, `positions_m` are those of the lap that begins at 0."""
        self.positions_m = floats(positions_m)
        self._lap_m = lap_m if self.positions_m else 0

    def position_m(self, number: int) -> float:
        """A post's position. Off a loop, a number before the first or after the last is infinitely far."""
        positions_m = self.positions_m
        if self._lap_m:
            lap, index = divmod(number, len(positions_m))
            return lap * self._lap_m + positions_m[index]
        return -inf if number < 0 else positions_m[number] if number < len(positions_m) else inf

    def next_after(self, position_m: float) -> int:
        """The number of the first post beyond a position."""
        if not self._lap_m:
            return bisect_right(self.positions_m, position_m)
        lap, within_m = divmod(position_m, self._lap_m)
        number = int(lap) * len(self.positions_m) + bisect_right(self.positions_m, within_m)
        # Rounding may have put a position that is exactly at a post on the wrong side of it.
        while self.position_m(number) <= position_m:
            number += 1
        while self.position_m(number - 1) > position_m:
            number -= 1
        return number


class Polyline:
    """Straight lines between points, level beyond the ends. A look-up near the last one needs no search.

    On a loop it repeats, and is `rise` higher on each lap.
    """

    def __init__(self, points: Sequence[tuple[float, float]], lap_m: float = 0, rise: float = 0) -> None:
        self._posts = Posts([position for position, _ in points] or [0.0], lap_m if points else 0)
        self.positions_m = self._posts.positions_m
        self._values, self._rise = floats([value for _, value in points] or [0.0]), rise
        self._from_m = self._to_m = self._origin_m = self._base = self._slope = 0.0

    def at(self, position_m: float) -> float:
        if not self._from_m <= position_m < self._to_m:
            self._seek(position_m)
        return self._base + self._slope * (position_m - self._origin_m)

    def _value(self, number: int) -> float:
        lap, index = divmod(number, len(self._values))
        return self._values[index] + lap * self._rise

    def _seek(self, position_m: float) -> None:
        after = self._posts.next_after(position_m)
        self._from_m, self._to_m = self._posts.position_m(after - 1), self._posts.position_m(after)
        if self._to_m - self._from_m == inf:
            self._origin_m, self._base, self._slope = 0.0, self._values[-1 if after else 0], 0.0
        else:
            self._origin_m, self._base = self._from_m, self._value(after - 1)
            self._slope = (self._value(after) - self._base) / (self._to_m - self._from_m)


def running_total(stretches: Iterable[Stretch], lap_m: float = 0) -> Polyline:
    """The integral over distance of stretches that are in order and do not overlap."""
    points, total = [], 0.0
    for from_m, to_m, value in stretches:
        points.append((from_m, total))
        total += value * (to_m - from_m)
        points.append((to_m, total))
    return Polyline(points, lap_m, total)


def averaged_along(stretches: Iterable[Stretch], length_m: float, lap_m: float = 0) -> Polyline:
    """The mean value under a train, by the position of its head."""
    total = running_total(stretches, lap_m)
    corners = {corner + shift for corner in total.positions_m for shift in (0, length_m)}
    heads_m = sorted({corner % lap_m for corner in corners} if lap_m else corners)
    return Polyline([(at, (total.at(at) - total.at(at - length_m)) / length_m) for at in heads_m], lap_m)


class Track(NamedTuple):
    """Each sequence is in order of position, without overlaps. Elsewhere the track is level and straight."""

    grades_permille: Sequence[Stretch] = ()
    bends: Sequence[Bend] = ()
    tunnels: Sequence[Stretch] = ()  # with the value 1
    lap_m: float = 0  # a loop's length, or 0; the sequences describe its first lap

    def height_mm(self) -> Polyline:
        return running_total(self.grades_permille, self.lap_m)
