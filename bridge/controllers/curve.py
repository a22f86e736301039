"""Divides a lever's readings into bands, one for each position, by its calibration curve."""

from itertools import groupby, pairwise
from math import inf, log, nextafter
from typing import NamedTuple

from bridge.controllers.notch_names import LETTERS, Role, highest, position
from bridge.controllers.profile import Lever
from bridge.handles import Notches, rescale_brake, rescale_power

FULL_SCALE = 255
# Notch counts so large that no two position names get the same number.
EVERY_NOTCH = Notches(power=100, brake=100, dynamic=100)
# The levels between each of a brake's four thresholds and the next.
LEVELS_BETWEEN_THRESHOLDS = (("B1", "B2", "B3"), ("B4",), ("B5", "B6"))

_ESSENTIAL: dict[Role, tuple[str, ...]] = {
    "power": ("N",),
    "brake": ("B0", "EB"),
    "handle": ("N", "EB"),
    "reverser": ("F",),
}


class Bands(NamedTuple):
    """A lever's bands, in order of rising reading. A reading above `edges[i]` is past band i."""

    positions: list[int]
    edges: list[float]
    centres: list[float]
    rooms: list[float]  # from each edge to the nearest place where the lever is meant to rest


def bands(role: Role, lever: Lever, notches: Notches) -> Bands:
    if lever.marks:
        return _from_marks(role, lever, notches)
    if lever.thresholds:
        positions, edges = _from_thresholds(lever.thresholds, lever.gives)
    else:
        low, high = lever.equal_bands or (0, FULL_SCALE + 1)
        positions = _all_positions(role, notches)
        edges = [low + (high - low) * band / len(positions) for band in range(1, len(positions))]
    if lever.reversed:
        edges = [_mirrored(edge) for edge in reversed(edges)]
        positions.reverse()
    low, high = lever.travel or (0, FULL_SCALE)
    # An end band's centre is the end of travel: that is where the lever rests in it.
    centres = [low, *((a + b) / 2 for a, b in pairwise(edges)), high]
    rooms = [min(edge - centres[band], centres[band + 1] - edge) for band, edge in enumerate(edges)]
    return Bands(positions, edges, centres, rooms)


def _from_thresholds(thresholds: tuple[float, ...], gives: dict[str, str]) -> tuple[list[int], list[float]]:
    """A brake's positions and edges. The levels left between two thresholds share that stretch equally."""
    names, edges = ["B0"], []
    for (low, high), levels in zip(pairwise(thresholds), LEVELS_BETWEEN_THRESHOLDS, strict=True):
        remaining = dict.fromkeys(gives.get(level, level) for level in levels)
        for index, name in enumerate(remaining):
            if name != names[-1]:
                names.append(name)
                edges.append(low + (high - low) * index / len(remaining))
    if names[-1] != "EB":
        names.append("EB")
        edges.append(nextafter(thresholds[-1], -inf))  # the last threshold itself is already emergency
    return [7 if name == "EB" else min(int(name[1:] or 6), 6) for name in names], edges


def _mirrored(edge: float) -> float:
    """An edge as it lies on a reversed lever, adjusted so that a reading exactly on it keeps its band."""
    mirror = FULL_SCALE - edge
    return nextafter(mirror, -inf) if FULL_SCALE - mirror <= edge else mirror


def _all_positions(role: Role, notches: Notches) -> list[int]:
    first, last = {
        "power": (0, notches.power),
        "brake": (0, notches.emergency),
        "handle": (-notches.emergency, notches.power),
        "reverser": (-1, 1),
    }[role]
    return list(range(first, last + 1))


def _from_marks(role: Role, lever: Lever, notches: Notches) -> Bands:
    """A marked lever's bands. An edge lies half way between two notches, unless both give one position."""
    counts = notches.power, notches.brake, notches.dynamic
    marked = Notches(
        *(
            max(highest(letter, lever.marks) or 0, count)
            for letter, count in zip(LETTERS, counts, strict=True)
        )
    )
    places = _every_notch({position(role, name, marked): at for name, at in lever.marks.items()}, lever)
    gives = {notch: notch for notch in places}
    gives |= {
        position(role, name, marked): position(role, other, marked) for name, other in lever.gives.items()
    }
    groups = [
        (given, list(members))
        for given, members in groupby(
            sorted(places, key=places.__getitem__),
            lambda notch: _clamped(role, gives[notch], marked, notches),
        )
    ]
    neighbours = [(places[below[-1]], places[above[0]]) for (_, below), (_, above) in pairwise(groups)]
    return Bands(
        [given for given, _ in groups],
        [(low + high) / 2 for low, high in neighbours],
        [places[min(members, key=lambda notch: gives[notch] != notch)] for _, members in groups],
        [(high - low) / 2 for low, high in neighbours],
    )


def _clamped(role: Role, notch: int, marked: Notches, notches: Notches) -> int:
    """Rescales a marked notch, since the config file may give a lever fewer notches than it has marks."""
    if role == "brake":
        return rescale_brake(notch, marked, notches)
    if role == "handle" and notch < 0:
        return -rescale_brake(-notch, marked, notches)
    return notch if role == "reverser" else rescale_power(notch, marked, notches)


def _every_notch(marks: dict[int, float], lever: Lever) -> dict[int, float]:
    """The reading of every notch. Unmarked ones are spaced evenly along the swing between two marks."""
    places, taper = dict(marks), _Taper(lever)
    for first, last in pairwise(sorted(marks)):
        start, end = taper.swing(marks[first]), taper.swing(marks[last])
        per_notch = (end - start) / (last - first)
        for notch in range(first + 1, last):
            places[notch] = taper.reading(start + per_notch * (notch - first))
    return places


class _Taper:
    """Converts between a reading and the lever's swing. An audio taper is taken to be exponential."""

    def __init__(self, lever: Lever) -> None:
        self._travel = low, high = lever.travel or (0, FULL_SCALE)
        # How many times steeper the curve is at its high end than at its low end.
        self._ratio = (
            1.0 if lever.half_way is None else ((high - lever.half_way) / (lever.half_way - low)) ** 2
        )

    def swing(self, reading: float) -> float:
        if self._ratio == 1:
            return reading
        low, high = self._travel
        share = min(max((reading - low) / (high - low), 0), 1)
        return log(1 - share + share * self._ratio, self._ratio)

    def reading(self, swing: float) -> float:
        if self._ratio == 1:
            return swing
        low, high = self._travel
        return low + (high - low) * (float(self._ratio**swing) - 1) / (self._ratio - 1)


def emergency_position(role: Role, notches: Notches) -> int | None:
    return position(role, "EB", notches) if role in ("brake", "handle") else None


def own_notches(lever: Lever, otherwise: int) -> Notches:
    """A lever's notch counts: from its marks, or else from its `most_notches`, or else `otherwise`."""
    return Notches(
        *(highest(letter, lever.marks) or lever.most_notches.get(letter, otherwise) for letter in LETTERS)
    )


def check_essential(role: Role, names: list[str]) -> None:
    for name in _ESSENTIAL[role]:
        if name not in names:
            raise ValueError(f"the {role} lever has no position {name}, so could never reach it. Add it.")


def _is_in_order(role: Role, positions: list[int]) -> bool:
    return role == "reverser" or sorted(positions) in (positions, positions[::-1])  # a KATO reverser: R, F, N


def check_curve(role: Role, lever: Lever) -> None:
    """Raises ValueError unless the positions are in order, and the lever can reach both ends."""
    if lever.marks:
        check_essential(role, list(lever.marks))
        names = sorted(lever.marks, key=lever.marks.__getitem__)
        if not _is_in_order(role, [position(role, name, EVERY_NOTCH) for name in names]):
            raise ValueError(f"the {role} lever's marks are out of order. They must all rise, or all fall.")
    if lost := [name for name in _ESSENTIAL[role] if name in lever.gives]:
        raise ValueError(f"the {role} lever's {lost[0]} must give itself. Remove it from `gives`.")
    positions, edges, _, _ = bands(role, lever, own_notches(lever, EVERY_NOTCH.power))
    if not edges or not _is_in_order(role, positions):
        raise ValueError(
            f"`gives` puts the {role} lever's positions out of order. Each may give a neighbour."
        )
    first, last = edges[0], nextafter(edges[-1], inf)
    low, high = lever.travel or (0, FULL_SCALE if lever.thresholds else inf)
    if first < low or last > high:
        raise ValueError(
            f"the {role} lever reads from {low:g} to {high:g}, so could never reach "
            f"{first if first < low else last:g}. Keep the curve within that travel."
        )
