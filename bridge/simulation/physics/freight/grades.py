"""The grade under each vehicle, with every change of grade rounded into a vertical curve."""

import numpy as np

from bridge.simulation.physics.freight.chain import Floats
from bridge.simulation.physics.track import Track, averaged_along

VERTICAL_CURVE_M = 300.0


class RoundedGrades:
    """The grade at a point is the route's mean over one curve's length around it, which makes a parabola."""

    def __init__(self, track: Track) -> None:
        self._lap_m = track.lap_m
        mean_behind = averaged_along(track.grades_permille, VERTICAL_CURVE_M, track.lap_m)
        corners_m = [0, *mean_behind.positions_m, track.lap_m] if track.lap_m else mean_behind.positions_m
        self._corners_m = np.array(corners_m)
        self._grades_permille = np.array([mean_behind.at(corner_m) for corner_m in corners_m])

    def permille_at(self, positions_m: Floats) -> Floats:
        ends_m = positions_m + VERTICAL_CURVE_M / 2
        if self._lap_m:
            ends_m %= self._lap_m
        return np.asarray(np.interp(ends_m, self._corners_m, self._grades_permille))
