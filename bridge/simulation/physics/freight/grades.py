"""The grade under each vehicle, with every change of grade rounded into a vertical curve."""

from bisect import bisect_right

import numpy as np

from bridge.simulation.physics.freight.chain import Floats
from bridge.simulation.physics.packed import floats
from bridge.simulation.physics.track import Track, averaged_along

VERTICAL_CURVE_M = 300.0


class RoundedGrades:
    """The grade at a point is the route's mean over one curve's length around it, which makes a parabola."""

    def __init__(self, track: Track) -> None:
        self._lap_m = track.lap_m
        mean_behind = averaged_along(track.grades_permille, VERTICAL_CURVE_M, track.lap_m)
        corners_m = [0, *mean_behind.positions_m, track.lap_m] if track.lap_m else mean_behind.positions_m
        self._corners_m = floats(corners_m)
        self._grades_permille = floats(map(mean_behind.at, corners_m))

    def permille_at(self, positions_m: Floats) -> Floats:
        ends_m = positions_m + VERTICAL_CURVE_M / 2
        if self._lap_m:
            ends_m %= self._lap_m
        # Only the corners under the train, since `interp` may go through or copy all that it is given.
        first = max(bisect_right(self._corners_m, ends_m.min()) - 1, 0)
        near = slice(first, bisect_right(self._corners_m, ends_m.max()) + 1)
        return np.asarray(np.interp(ends_m, self._corners_m[near], self._grades_permille[near]))
