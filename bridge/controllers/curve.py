"""A calibration curve, worked out into bands."""

from itertools import pairwise
from math import inf, nextafter
from typing import NamedTuple

from bridge.controllers.notch_names import Role, position
from bridge.controllers.profile import Lever
from bridge.handles import Notches

FULL_SCALE = 255


class Bands(NamedTuple):
    """In order of rising reading. A reading above `edges[i]` is past band i."""

    positions: list[int]
    edges: list[float]
    centres: list[float]


def bands(role: Role, lever: Lever, notches: Notches) -> Bands:
    if lever.marks:
        return _from_marks({position(role, name, notches): at for name, at in lever.marks.items()})
    if lever.thresholds:
        t1, t2, t3, t4 = lever.thresholds
        third = (t2 - t1) / 3
        # t4 itself is already emergency.
        edges = [t1, t1 + third, t2 - third, t2, t3, (t3 + t4) / 2, nextafter(t4, -inf)]
        positions = list(range(8))
    else:
        low, high = lever.equal_bands or (0, FULL_SCALE + 1)
        positions = _all_positions(role, notches)
        edges = [low + (high - low) * band / len(positions) for band in range(1, len(positions))]
    if lever.reversed:
        edges = [nextafter(FULL_SCALE - edge, -inf) for edge in reversed(edges)]
        positions.reverse()
    lowest, highest = lever.travel or (0, FULL_SCALE)
    # An end band's centre is the end of travel: that is where the lever rests in it.
    return Bands(positions, edges, [lowest, *((a + b) / 2 for a, b in pairwise(edges)), highest])


def _all_positions(role: Role, notches: Notches) -> list[int]:
    first, last = {
        "power": (0, notches.power),
        "brake": (0, notches.emergency),
        "handle": (-notches.emergency, notches.power),
        "reverser": (-1, 1),
    }[role]
    return list(range(first, last + 1))


def _from_marks(readings: dict[int, float]) -> Bands:
    """Notches that have no mark are spaced evenly between their neighbours."""
    filled = dict(readings)
    for first, last in pairwise(sorted(readings)):
        per_notch = (readings[last] - readings[first]) / (last - first)
        filled |= {notch: readings[first] + per_notch * (notch - first) for notch in range(first + 1, last)}
    positions = sorted(filled, key=filled.__getitem__)
    centres = [filled[notch] for notch in positions]
    return Bands(positions, [(a + b) / 2 for a, b in pairwise(centres)], centres)
