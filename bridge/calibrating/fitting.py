"""From the readings at each visited position to a curve on which each gives its notch, and keeps it."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import copysign, inf
from typing import NamedTuple

from msgspec.structs import replace

from bridge.calibrating.statistics import centre, peak, resolution, spread
from bridge.controllers.curve import FULL_SCALE, bands, holding_ranges
from bridge.controllers.notch_names import Role, position
from bridge.controllers.profile import THRESHOLD_BRAKE_NOTCHES, Lever
from bridge.errors import UserError
from bridge.files.validation import Table
from bridge.handles import Notches

# Gaussian noise goes further than this many standard deviations once in three million readings.
NOISE_REACH = 5
# Hum and rounding are bounded, and never get that far: this many times their largest swing is enough.
PEAK_REACH = 2
# A brake's landmarks are kept clear of its hysteresis. Where they are crowded, it gets a share of its due.
HYSTERESIS_SHARES = (1, 0.8, 0.65, 0.5)
# Shares of the travel. Even a silent lever needs some hysteresis, and no hand returns to the very spot.
MIN_HYSTERESIS = 0.01
MIN_SLACK = 0.005
DECIMALS = 3


class Visit(Table, frozen=True):
    """What one input read at one step."""

    name: str
    position: str
    resting: bool
    readings: list[float]

    @property
    def centre(self) -> float:
        return round(centre(self.readings), DECIMALS)


class Noise(NamedTuple):
    deviation: float
    step: float  # of the converter
    reach: float  # how far from its centre a lever at rest may read


class Inseparable(UserError):
    def __init__(self, first: Visit, second: Visit, noise: Noise) -> None:
        self.names = first.name, second.name
        super().__init__(
            f"'{first.name}' and '{second.name}' are too close for steady notches: they read "
            f"{first.centre:.1f} and {second.centre:.1f}, and noise reaches {noise.reach:.1f} either way. "
            "Set them further apart, use fewer positions, or cure the noise."
        )


def measure_noise(visits: Sequence[Visit]) -> Noise:
    at_rest = [visit.readings for visit in visits if visit.resting]
    deviation = max(map(spread, at_rest))
    step = resolution([reading for visit in visits for reading in visit.readings])
    return Noise(deviation, step, min(NOISE_REACH * deviation, PEAK_REACH * max(map(peak, at_rest))) + step)


def fit_detents(role: Role, visits: Sequence[Visit], notches: Notches) -> Lever:
    """`visits` are in the order of the lever's travel."""
    noise = measure_noise(visits)
    _check_order(visits, noise)
    marks = {visit.position: visit.centre for visit in visits}
    if "EB" in marks:
        marks["EB"] = _emergency_mark(visits if visits[-1].position == "EB" else visits[::-1], noise)
    lever = replace(_bare_lever(visits, noise), marks=marks)
    _check_steady(role, lever, notches, visits, noise)
    return lever


def _emergency_mark(visits: Sequence[Visit], noise: Noise) -> float:
    """Where the lever rests; or beyond, if the edge half way to it would be within the noise's reach."""
    service, emergency = visits[-2].centre, visits[-1].centre
    gap = abs(emergency - service)
    earliest, latest = _emergency_edge(gap, abs(emergency - visits[0].centre), noise)
    edge = max(gap / 2, min(earliest, latest))
    return round(min(max(service + copysign(2 * edge, emergency - service), 0), FULL_SCALE + 1), DECIMALS)


def _emergency_edge(gap: float, travel: float, noise: Noise) -> tuple[float, float]:
    """How near and how far it may lie from full service.

    No hysteresis guards the way into emergency, so the edge itself must be out of the noise's reach.
    And the lever must pass it with room to spare.
    """
    room = 2 * noise.deviation + max(noise.step, MIN_HYSTERESIS * travel)
    return noise.reach + MIN_SLACK * travel, gap - room


def fit_landmarks(visits: Sequence[Visit]) -> Lever:
    """`visits` are those of `LANDMARKS`, in order, and any that only measure noise."""
    noise = measure_noise(visits)
    visits = [visit for visit in visits if visit.position]
    _check_order([visits[0], *visits[2:]], noise)
    lever = replace(_bare_lever(visits, noise), reversed=visits[-1].centre < visits[0].centre)
    # B0 may end at the very stop, give or take the noise.
    if (visits[0].centre - visits[1].centre) * (-1 if lever.reversed else 1) > lever.hysteresis:
        raise _out_of_order(visits[0], visits[1])
    _check_order(visits[1:], noise)
    *roomy, tightest = (
        replace(lever, hysteresis=round(share * lever.hysteresis, DECIMALS)) for share in HYSTERESIS_SHARES
    )
    for candidate in roomy:
        with suppress(Inseparable):
            return _with_thresholds(candidate, visits, noise)
    return _with_thresholds(tightest, visits, noise)


def _with_thresholds(lever: Lever, visits: Sequence[Visit], noise: Noise) -> Lever:
    """Each lies beyond its landmark by the hysteresis and a little, so the landmark holds from either side.

    But in a narrow band, the landmark is no further back than the middle.
    """
    stop, *landmarks, far_stop = (
        FULL_SCALE - visit.centre if lever.reversed else visit.centre for visit in visits
    )
    travel = far_stop - stop
    slack = max(noise.deviation, MIN_SLACK * travel) + noise.step / 2
    margin = lever.hysteresis + slack
    t1 = max(max(stop, landmarks[0]) + margin, 0)
    t2 = landmarks[1] + min(margin, (landmarks[1] - t1) / 5)
    t3 = landmarks[2] + min(margin, landmarks[2] - t2)
    earliest, latest = _emergency_edge(far_stop - landmarks[3], travel, noise)
    t4 = landmarks[3] + min(max(min(margin, (landmarks[3] - t3) / 3), earliest), latest)
    t1, t2, t3, t4 = thresholds = [round(each, DECIMALS) for each in (t1, t2, t3, t4)]
    for index, (before, after) in enumerate(pairwise([*landmarks, far_stop])):
        if not before <= thresholds[index] < after:
            raise Inseparable(visits[index + 1], visits[index + 2], noise)
    lever = replace(lever, thresholds=(t1, t2, t3, t4))
    _check_steady("brake", lever, Notches(power=1, brake=THRESHOLD_BRAKE_NOTCHES), visits, noise)
    return lever


def _bare_lever(visits: Sequence[Visit], noise: Noise) -> Lever:
    low, high = sorted((visits[0].centre, visits[-1].centre))
    hysteresis = max(noise.reach, MIN_HYSTERESIS * (high - low))
    return Lever(hysteresis=round(min(hysteresis, FULL_SCALE / 2), DECIMALS), travel=(low, high))


def _out_of_order(first: Visit, second: Visit) -> UserError:
    return UserError(
        f"'{first.name}' and '{second.name}' are out of order: they read {first.centre:.1f} and "
        f"{second.centre:.1f}, against the lever's direction. Visit each position as it is asked for."
    )


def _check_order(visits: Sequence[Visit], noise: Noise) -> None:
    direction = 1 if visits[-1].centre > visits[0].centre else -1
    for first, second in pairwise(visits):
        gap = (second.centre - first.centre) * direction
        if gap < -noise.reach:
            raise _out_of_order(first, second)
        if gap <= 0:
            raise Inseparable(first, second, noise)


def _check_steady(role: Role, lever: Lever, notches: Notches, visits: Sequence[Visit], noise: Noise) -> None:
    """Each visit, and the middle of each other band, must be taken from either side and outlast noise."""
    positions, edges, centres = bands(role, lever, notches)
    holding = holding_ranges(role, lever, notches)
    places = [(positions.index(position(role, visit.position, notches)), visit.centre) for visit in visits]
    visited = {band for band, _ in places}
    # These come first: a visit that fails beside them does so because they are narrow.
    between = [(band, middle) for band, middle in enumerate(centres) if band not in visited]
    for band, place in [*between, *places]:
        floor, ceiling = holding[band]
        taken_from = holding[band - 1][1] if band else -inf
        taken_to = holding[band + 1][0] if band < len(edges) else inf
        if place <= taken_from or place - noise.reach < floor:
            raise _either_side(edges[band - 1], visits, noise)
        if place > taken_to or place + noise.reach > ceiling:
            raise _either_side(edges[band], visits, noise)


def _either_side(edge: float, visits: Sequence[Visit], noise: Noise) -> Inseparable:
    sign = 1 if visits[-1].centre > visits[0].centre else -1
    after = bisect_left([sign * visit.centre for visit in visits], sign * edge, 1, len(visits) - 1)
    return Inseparable(visits[after - 1], visits[after], noise)
