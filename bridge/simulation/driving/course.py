"""A course is the track of one leg, cut into cells for planning.

A cell is a piece so short that the train's acceleration can be taken as constant across it. An edge is a
boundary of a cell; speeds and times are worked out at the edges.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from bridge.simulation.driving.work import CELLS_AT_A_TIME, Work
from bridge.simulation.physics.model import Ground, PointMassModel
from bridge.simulation.railway.limits import Limits

SHORTEST_CELL_M = 0.2
EASY_MS2 = 0.4  # near a start or a stop, cells are cut for the speed that this acceleration gives
STEADY_PERMILLE = 5  # a cell is halved while the grade changes by more across it
SHORTEST_HALVED_M = 4.0
SLOW_KMH, CRAWL_MS = 15.0, 1.5


class Cell(NamedTuple):
    length: float  # in km/h times seconds, so that v² changes by 2 * acceleration * length
    ground: Ground
    limit_kmh: float


class Course(NamedTuple):
    edges_m: list[float]  # one more than there are cells
    cells: list[Cell]
    ends_at_rest: bool

    @property
    def length(self) -> float:
        return sum(cell.length for cell in self.cells)


class Cut(NamedTuple):
    """How finely to cut a course: each cell should take about `cell_s` to cross."""

    cell_s: float
    speed_kmh: float  # the highest speed expected in any cell
    follows_grades: bool = True


def survey(
    model: PointMassModel,
    limits: Sequence[Limits],
    span_m: tuple[float, float],
    entry_kmh: float,
    ends_at_rest: bool,
    cut: Cut,
) -> Work[Course]:
    """Cuts a span into cells. They end at each change of limit, and shorten at low speed or a new grade."""
    from_m, to_m = span_m
    edges_m, cells, at_m = [from_m], list[Cell](), from_m
    entry_ms, full = entry_kmh / model.kmh_per_ms, model.info.notches.power
    pull_kmhs = model.traction_kmhs(full, SLOW_KMH) + model.coasting_kmhs(SLOW_KMH, Ground())
    while at_m < to_m:
        if len(cells) % (CELLS_AT_A_TIME // 4) == 0:
            yield
        limit_kmh = min(model.info.top_speed_kmh, *(each.at(at_m) for each in limits))
        after_start_ms = sqrt(entry_ms**2 + 2 * EASY_MS2 * (at_m - from_m))
        speed_ms = min(min(limit_kmh, cut.speed_kmh) / model.kmh_per_ms, after_start_ms)
        permille = model.ground(at_m).permille if cut.follows_grades else 0
        if permille * model.kmhs_per_permille > max(pull_kmhs, 0):  # the hill may bring it down to a crawl
            speed_ms = min(speed_ms, CRAWL_MS)
        cell_m, left_m = speed_ms * cut.cell_s, to_m - at_m
        if ends_at_rest:
            cell_m = min(cell_m, sqrt(2 * EASY_MS2 * left_m) * cut.cell_s, left_m * 0.6)
        end_m = min(at_m + max(cell_m, SHORTEST_CELL_M), *(each.next_change_m(at_m) for each in limits))
        if end_m > to_m - SHORTEST_CELL_M / 2:  # a course from rest to rest needs at least two cells
            end_m = to_m if cells or left_m < 0.001 else min(end_m, at_m + left_m / 2)
        while (
            cut.follows_grades and end_m - at_m > SHORTEST_HALVED_M and _bends(model, permille, at_m, end_m)
        ):
            end_m = (at_m + end_m) / 2
        cells.append(Cell((end_m - at_m) * model.kmh_per_ms, model.ground((at_m + end_m) / 2), limit_kmh))
        edges_m.append(at_m := end_m)
    return Course(edges_m, cells, ends_at_rest)


def _bends(model: PointMassModel, permille: float, from_m: float, to_m: float) -> bool:
    """Whether the grade changes too much between two places for them to share a cell."""
    middle, end = model.ground((from_m + to_m) / 2).permille, model.ground(to_m).permille
    return abs(middle - permille) + abs(end - middle) > STEADY_PERMILLE
