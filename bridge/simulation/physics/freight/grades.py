"""The grade under each vehicle, with every change of grade rounded into a vertical curve."""

from collections.abc import Sequence

import numpy as np

from bridge.simulation.physics.freight.chain import Floats
from bridge.simulation.physics.track import Stretch, running_total

VERTICAL_CURVE_M = 300.0


class RoundedGrades:
    """The grade at a point is the route's mean over one curve's length around it, which makes a parabola."""

    def __init__(self, grades_permille: Sequence[Stretch]) -> None:
        height = running_total(grades_permille)
        changes_m, heights_mm = np.array(height.positions_m), np.array(height.values)
        half_m = VERTICAL_CURVE_M / 2
        self._corners_m = np.union1d(changes_m - half_m, changes_m + half_m)
        ahead_mm = np.interp(self._corners_m + half_m, changes_m, heights_mm)
        behind_mm = np.interp(self._corners_m - half_m, changes_m, heights_mm)
        self._grades_permille = (ahead_mm - behind_mm) / VERTICAL_CURVE_M

    def permille_at(self, positions_m: Floats) -> Floats:
        return np.asarray(np.interp(positions_m, self._corners_m, self._grades_permille))
