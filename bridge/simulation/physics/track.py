"""The track's geometry, as a train of some length feels it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple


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


class Polyline:
    """Straight lines between points, level beyond the ends. A look-up near the last one needs no search."""

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.positions_m = [position for position, _ in points] or [0.0]
        self.values = [value for _, value in points] or [0.0]
        self._from_m = self._to_m = self._origin_m = self._base = self._slope = 0.0

    def at(self, position_m: float) -> float:
        if not self._from_m <= position_m < self._to_m:
            self._seek(position_m)
        return self._base + self._slope * (position_m - self._origin_m)

    def _seek(self, position_m: float) -> None:
        positions, values = self.positions_m, self.values
        after = bisect_right(positions, position_m)
        before = max(after - 1, 0)
        self._from_m = positions[before] if after else -inf
        self._to_m = positions[after] if after < len(positions) else inf
        self._origin_m, self._base = positions[before], values[before]
        between_points = 0 < after < len(positions)
        self._slope = (values[after] - self._base) / (self._to_m - self._from_m) if between_points else 0.0


def running_total(stretches: Iterable[Stretch]) -> Polyline:
    """The integral over distance of stretches that are in order and do not overlap."""
    points, total = [], 0.0
    for from_m, to_m, value in stretches:
        points.append((from_m, total))
        total += value * (to_m - from_m)
        points.append((to_m, total))
    return Polyline(points)


def averaged_along(stretches: Iterable[Stretch], length_m: float) -> Polyline:
    """The mean value under a train, by the position of its head."""
    total = running_total(stretches)
    corners = sorted({corner + shift for corner in total.positions_m for shift in (0, length_m)})
    return Polyline([(head, (total.at(head) - total.at(head - length_m)) / length_m) for head in corners])


class Track(NamedTuple):
    """Each sequence is in order of position, without overlaps. Elsewhere the track is level and straight."""

    grades_permille: Sequence[Stretch] = ()
    bends: Sequence[Bend] = ()
    tunnels: Sequence[Stretch] = ()  # with the value 1
