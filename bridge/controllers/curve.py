"""A calibration curve, worked out into bands."""

from itertools import pairwise
from math import inf, nextafter
from typing import NamedTuple

from bridge.controllers.notch_names import Role, highest, position
from bridge.controllers.profile import Lever
from bridge.handles import Notches

FULL_SCALE = 255
# Hysteresis takes at most this share of the way from an edge to the next centre, so no band is skipped.
MAX_HYSTERESIS_SHARE = 0.75
# Large enough that every name of a position has a number of its own.
EVERY_NOTCH = Notches(power=100, brake=100, dynamic=100)

_ESSENTIAL: dict[Role, tuple[str, ...]] = {
    "power": ("N",),
    "brake": ("B0", "EB"),
    "handle": ("N", "EB"),
    "reverser": ("F",),
}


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
        edges = [_mirrored(edge) for edge in reversed(edges)]
        positions.reverse()
    low, high = lever.travel or (0, FULL_SCALE)
    # An end band's centre is the end of travel: that is where the lever rests in it.
    return Bands(positions, edges, [low, *((a + b) / 2 for a, b in pairwise(edges)), high])


def _mirrored(edge: float) -> float:
    """A reading exactly on an edge stays in the same band."""
    mirror = FULL_SCALE - edge
    return nextafter(mirror, -inf) if FULL_SCALE - mirror <= edge else mirror


def emergency_position(role: Role, notches: Notches) -> int | None:
    return position(role, "EB", notches) if role in ("brake", "handle") else None


def holding_ranges(role: Role, lever: Lever, notches: Notches) -> list[tuple[float, float]]:
    """For each band: it holds while the reading is over the first number and up to the second."""
    positions, edges, centres = bands(role, lever, notches)
    emergency = emergency_position(role, notches)

    def overlap(band: int, distance: float) -> float:
        room = MAX_HYSTERESIS_SHARE * max(distance, 0)
        return 0 if positions[band] == emergency else min(lever.hysteresis, room)

    floors = [edge - overlap(band, edge - centres[band]) for band, edge in enumerate(edges)]
    ceilings = [edge + overlap(band, centres[band] - edge) for band, edge in enumerate(edges, 1)]
    return list(zip([-inf, *floors], [*ceilings, inf], strict=True))


def check_essential(role: Role, names: list[str]) -> None:
    for name in _ESSENTIAL[role]:
        if name not in names:
            raise ValueError(f"the {role} lever has no position {name}, so could never reach it. Add it.")


def check_curve(role: Role, lever: Lever) -> None:
    """Raises ValueError unless the positions are in order, and the lever can reach both ends."""
    if lever.marks:
        check_essential(role, list(lever.marks))
        order = [
            position(role, name, EVERY_NOTCH) for name in sorted(lever.marks, key=lever.marks.__getitem__)
        ]
        if role != "reverser" and sorted(order) not in (order, order[::-1]):  # a KATO's runs R, F, N
            raise ValueError(f"the {role} lever's marks are out of order. They must all rise, or all fall.")
    counts = (highest(letter, lever.marks) or EVERY_NOTCH.power for letter in "PBD")
    edges = bands(role, lever, Notches(*counts)).edges
    first, last = edges[0], nextafter(edges[-1], inf)
    low, high = lever.travel or (0, FULL_SCALE if lever.thresholds else inf)
    if first < low or last > high:
        raise ValueError(
            f"the {role} lever reads from {low:g} to {high:g}, so could never reach "
            f"{first if first < low else last:g}. Keep the curve within that travel."
        )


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
