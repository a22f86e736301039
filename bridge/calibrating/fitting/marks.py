"""Fits a lever's marks to the positions visited: every detent, or a few places of a smooth lever."""

from collections.abc import Iterator, Sequence
from math import copysign

from msgspec.structs import replace

from bridge.calibrating.fitting.shortfall import Inseparable
from bridge.calibrating.fitting.steadiness import unsteady_edges
from bridge.calibrating.fitting.visits import (
    DECIMALS,
    Visit,
    bare_lever,
    check_order,
    in_order,
    measure_noise,
)
from bridge.controllers.curve import EVERY_NOTCH, bands, own_notches
from bridge.controllers.notch_names import LETTERS, Letter, Role, highest, position
from bridge.controllers.profile import MAX_NOTCHES, Lever
from bridge.handles import Notches

# Shares of a smooth lever's travel: the least width of a notch, and the play that is left at a stop.
NARROWEST_NOTCH, PLAY = 0.01, 0.02
# Half way is judged by eye. Within this share of the middle, the potentiometer is taken to be linear.
BY_EYE = 0.15
# How much of a potentiometer's taper to correct. The first share is used that leaves room for as many notches
# as real trains have, which is MOST_ON_A_TRAIN.
EVENING_SHARES = (1, 0.9, 0.8, 0.7, 0.5, 0.25)
MOST_ON_A_TRAIN: dict[Letter, int] = {"P": 13, "B": 8, "D": 8}


def fit_marks(role: Role, measured: Sequence[Visit]) -> Lever:
    """Fits a lever to visits in the order of its travel. A visit with no position was taken half way."""
    noise = measure_noise(measured)
    visits = [visit for visit in measured if visit.position]
    check_order(visits, noise)
    marks = dict(zip((visit.position for visit in visits), in_order(visits), strict=True))
    if len(visits) < len(measured):
        marks = _with_play(marks)
    lever = _clear_of_emergency(replace(bare_lever(visits, noise), marks=marks), noise.clearance)
    tapers = [_with_most_notches(role, each) for each in _evened_out(lever, measured)]
    lever = max(tapers, key=_useful_notches)
    return _with_crowded_detents_joined(role, lever, visits, measured)


def _with_play(marks: dict[str, float]) -> dict[str, float]:
    """Moves the end marks, except emergency, in from their stops, so that drift leaves them in reach."""
    (first, start), (_, second), *_ = marks.items()
    last, end = [*marks.items()][-1]
    play = copysign(min(PLAY * abs(end - start), abs(second - start) / 4), end - start)
    moved = {first: start + play} | ({} if last == "EB" else {last: end - play})
    return marks | {name: round(reading, DECIMALS) for name, reading in moved.items()}


def _clear_of_emergency(lever: Lever, clearance: float) -> Lever:
    """Moves a smooth lever's full service mark back from emergency if need be: no detent fixes it."""
    if "B" not in lever.marks:
        return lever
    stop, full_service = lever.marks["EB"], lever.marks["B"]
    room = min(abs(at - stop) for name, at in lever.marks.items() if name not in ("B", "EB")) / 2
    gap = max(abs(full_service - stop), min(2 * clearance, room))
    return replace(
        lever, marks=lever.marks | {"B": round(stop + copysign(gap, full_service - stop), DECIMALS)}
    )


def _evened_out(lever: Lever, measured: Sequence[Visit]) -> Iterator[Lever]:
    """Versions of the lever with less and less of its taper corrected.

    The first spreads its notches evenly over the lever's swing, and the last evenly over its readings.
    """
    assert lever.travel
    low, high = lever.travel
    middle = (low + high) / 2
    for visit in measured:
        if (
            not visit.position
            and low < visit.centre < high
            and abs(visit.centre - middle) > BY_EYE * (high - low)
        ):
            for share in EVENING_SHARES:
                yield replace(lever, half_way=round(middle + share * (visit.centre - middle), DECIMALS))
    yield lever


def _useful_notches(lever: Lever) -> int:
    return sum(min(lever.most_notches.get(letter, most), most) for letter, most in MOST_ON_A_TRAIN.items())


def _letter(role: Role, notch: int) -> Letter:
    return "B" if role == "brake" or (role == "handle" and notch < 0) else "D" if notch < 0 else "P"


def _unsteady(role: Role, lever: Lever, notches: Notches) -> list[int]:
    places = [(position(role, lever.gives.get(name, name), notches), at) for name, at in lever.marks.items()]
    return unsteady_edges(role, lever, notches, places)


def is_steady_curve(role: Role, lever: Lever, share_of_noise: float = 1) -> bool:
    lever = replace(lever, noise=tuple((at, share_of_noise * deviation) for at, deviation in lever.noise))
    return not _unsteady(role, lever, own_notches(lever, MOST_ON_A_TRAIN["B"]))


def _crowded_letters(role: Role, lever: Lever) -> set[Letter]:
    """The kinds of notch (P, B or D) of which an unmarked notch is too narrow or unsteady."""
    assert lever.travel
    notches = own_notches(lever, MAX_NOTCHES)
    positions, _, _, rooms = bands(role, lever, notches)
    least_room = NARROWEST_NOTCH / 2 * (lever.travel[1] - lever.travel[0])
    crowded = {
        *_unsteady(role, lever, notches),
        *(edge for edge, room in enumerate(rooms) if room < least_room),
    }
    unmarked = set(positions) - {position(role, name, notches) for name in lever.marks}
    return {
        _letter(role, notch) for edge in crowded for notch in positions[edge : edge + 2] if notch in unmarked
    }


def _with_most_notches(role: Role, lever: Lever) -> Lever:
    """Takes notches away from a smooth lever, one at a time, until those that remain are wide enough."""
    for letter in LETTERS if role != "reverser" else ():
        while letter in _crowded_letters(role, lever):
            last = highest(letter, lever.marks) or None  # B0 is no notch
            marks = {letter if name == f"{letter}{last}" else name: at for name, at in lever.marks.items()}
            most = (last or lever.most_notches.get(letter, MAX_NOTCHES)) - 1
            if most <= (highest(letter, marks.keys() - {letter}) or 0):
                break  # the last notch would fall on another mark
            lever = replace(lever, marks=marks, most_notches=lever.most_notches | {letter: most})
    return lever


def _with_crowded_detents_joined(
    role: Role, lever: Lever, visits: Sequence[Visit], measured: Sequence[Visit]
) -> Lever:
    """Makes detents that read too close together give the same notch, since they cannot be moved apart."""
    notches = own_notches(lever, MAX_NOTCHES)
    visit_of = dict(zip(lever.marks, visits, strict=True))
    groups = [[name] for name in sorted(lever.marks, key=lever.marks.__getitem__)]
    while unsteady := _unsteady(role, lever, notches):
        edge = bands(role, lever, notches).edges[unsteady[0]]
        after = sum(lever.marks[group[0]] < edge for group in groups)
        below, above = groups[after - 1 : after + 1]
        groups[after - 1 : after + 1] = [below + above]
        are_neighbours = abs(position(role, below[-1], notches) - position(role, above[0], notches)) == 1
        if not are_neighbours or (gives := _given(role, groups)) is None:
            first, second = sorted((visit_of[below[-1]], visit_of[above[0]]), key=visits.index)
            raise Inseparable(first, second, measured)
        lever = replace(lever, gives=gives)
    return lever


def _given(role: Role, groups: list[list[str]]) -> dict[str, str] | None:
    """The notch that each merged detent gives in place of its own. None if an essential position is lost.

    A group gives off or emergency if it has one of them, and otherwise its gentlest notch. The last
    group of power or of brake gives the last notch, so that full power and full service remain.
    """

    def strength(name: str) -> int:
        return abs(position(role, name, EVERY_NOTCH))

    names = sorted((name for group in groups for name in group), key=strength)
    given = []
    for group in groups:
        fixed = [name for name in group if role == "reverser" or name == "EB" or not strength(name)]
        if len(fixed) > 1:
            return None
        given.append(fixed[0] if fixed else min(group, key=strength))
    for letter in LETTERS:
        if notches := [name for name in names if name[0] == letter and strength(name)]:
            if not (left := [name for name in given if name in notches]):
                return None
            given[given.index(max(left, key=strength))] = notches[-1]
    gives = {name: gift for group, gift in zip(groups, given, strict=True) for name in group}
    return {name: gives[name] for name in names if gives[name] != name}
