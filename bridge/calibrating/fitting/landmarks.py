"""Fits a brake's four thresholds to its readings at the landmarks: release, the end of B0, and so on."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from msgspec.structs import replace

from bridge.calibrating.fitting.shortfall import Inseparable
from bridge.calibrating.fitting.steadiness import unsteady_edges
from bridge.calibrating.fitting.visits import (
    DECIMALS,
    Noise,
    Visit,
    bare_lever,
    check_order,
    in_order,
    measure_noise,
)
from bridge.controllers.curve import FULL_SCALE, LEVELS_BETWEEN_THRESHOLDS
from bridge.controllers.edges import arrival_margin
from bridge.controllers.notch_names import position
from bridge.controllers.profile import THRESHOLD_BRAKE_NOTCHES, Lever
from bridge.handles import Notches

# The least allowance, as a share of the travel, for a hand that never returns to exactly the same spot.
MIN_SLACK = 0.005
_NOTCHES = Notches(power=1, brake=THRESHOLD_BRAKE_NOTCHES)


def fit_landmarks(measured: Sequence[Visit], needs_lap: bool) -> Lever:
    """Fits a brake. `measured` are the visits of `LANDMARKS`, in order, and any that only measure noise."""
    noise = measure_noise(measured)
    visits = [visit for visit in measured if visit.position]
    check_order(visits, noise)
    bare = replace(bare_lever(visits, noise), reversed=visits[-1].centre < visits[0].centre)

    def turned(reading: float) -> float:
        return FULL_SCALE - reading if bare.reversed else reading

    places = [turned(centre) for centre in in_order(visits)]
    for_noise = max(noise.deviation, arrival_margin(bare, noise.deviation))
    slack = max(for_noise, MIN_SLACK * (places[-1] - places[0])) + noise.step / 2
    # Full service may have been held too near the stop. Then a place further back stands in for it.
    further_back = [*places[:4], min(places[4], places[5] - 2 * (noise.clearance + slack)), places[5]]
    for gives, tried in product(_ways_to_give_up_levels(needs_lap), (places, further_back)):
        thresholds = _thresholds(tried, gives, bare.hysteresis + slack, noise)
        if tried[4] <= tried[1] or thresholds[-1] >= tried[-1]:
            continue
        lever = replace(bare, thresholds=thresholds, gives=gives)
        levels = (position("brake", gives.get(visit.position, visit.position), _NOTCHES) for visit in visits)
        if not unsteady_edges("brake", lever, _NOTCHES, list(zip(levels, map(turned, tried), strict=True))):
            return lever
    suspects = [(2, 3), (3, 4)] if needs_lap else [(1, 4), (4, 5)]
    first, second = min(suspects, key=lambda pair: places[pair[1]] - places[pair[0]])
    raise Inseparable(visits[first], visits[second], measured)


def _ways_to_give_up_levels(needs_lap: bool) -> Iterator[dict[str, str]]:
    """Each `gives` table that merges crowded brake levels, those that lose the fewest levels first."""
    gentle: tuple[dict[str, str], ...] = (
        {},
        {"B2": "B1"},
        {"B1": "B3", "B2": "B3"},
        {"B1": "B0", "B2": "B0", "B3": "B0"},
    )
    ways = []
    for gives, strong in product(gentle, ({}, {"B5": "B6"})):
        ways.append(gives | strong)
        if not needs_lap:
            ways += [gives | {"B4": lap} | strong for lap in (gives.get("B3", "B3"), strong.get("B5", "B5"))]
    return iter(sorted(ways, key=len))


def _thresholds(
    places: list[float], gives: dict[str, str], margin: float, noise: Noise
) -> tuple[float, float, float, float]:
    """The four thresholds, each `margin` past its landmark, which then gives its level from either side.

    Between narrow bands there is no room for that, and the landmark lies in the middle of its band.
    """
    _, end_of_b0, end_of_b3, end_of_lap, full_service, stop = places
    gentle, _, strong = (
        len({gives.get(name, name) for name in names}) for names in LEVELS_BETWEEN_THRESHOLDS
    )
    t1 = end_of_b0 + min(margin, (end_of_b3 - end_of_b0) / (2 * gentle))
    t2 = end_of_b3 + min(margin, (end_of_lap - end_of_b3) / 2)
    if gives.get("B3") != "B0":
        t2 = min(t2, end_of_b3 + (end_of_b3 - t1) / (2 * gentle - 1))
    t3 = end_of_lap + min(margin, (full_service - end_of_lap) / (2 * strong))
    wanted = min(margin, (full_service - t3) / 3) if strong > 1 else margin
    t4 = full_service + min(max(wanted, noise.clearance), (stop - full_service) / 2)
    rising = accumulate((max(t1, 0), t2, t3, t4), lambda last, each: max(each, last + 2 * 10**-DECIMALS))
    t1, t2, t3, t4 = (round(each, DECIMALS) for each in rising)
    return t1, t2, t3, t4
