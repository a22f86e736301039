"""What a lever read at each position, and the noise that this shows."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from bridge.calibrating.fitting import statistics
from bridge.controllers.curve import FULL_SCALE
from bridge.controllers.profile import SHORTEST_NOISE_MS, Lever
from bridge.errors import UserError
from bridge.files.validation import Table
from bridge.units import TICK_S

DECIMALS = 3
# Gaussian noise goes further than this many standard deviations once in three million readings.
NOISE_REACH = 5
# Even a lever with no noise needs this share of its travel as hysteresis.
MIN_HYSTERESIS = 0.01
# A lever that showed no noise may yet rest between two steps of the converter, and flicker by this much.
ROUNDING_NOISE = 0.5
# Chance alone does not put two measurements of the same noise this far apart.
ALIKE_FACTOR = 1.25
# With this share of its readings at an end of the scale, a position hides part of its noise.
CLIPPED_SHARE = 0.1
# Readings are averaged over each of these numbers of ticks. Averages that vary too much reveal slow noise.
AVERAGED_TICKS = (3, 6, 12, 24)


class Visit(Table, frozen=True, dict=True):
    """What one input read at one step."""

    name: str
    position: str
    resting: bool
    readings: list[float]

    @cached_property
    def centre(self) -> float:
        """The typical reading: the mean, or the median if clipping at an end of the scale biases the mean."""
        return round((statistics.median if self.is_clipped else statistics.centre)(self.readings), DECIMALS)

    @cached_property
    def spread(self) -> float:
        return statistics.spread(self.readings)

    @cached_property
    def is_clipped(self) -> bool:
        return sum(not 0 < each < FULL_SCALE for each in self.readings) >= CLIPPED_SHARE * len(self.readings)


class Noise(NamedTuple):
    deviations: list[tuple[float, float]]  # readings, each with the standard deviation there
    lasts_ms: float  # readings further apart than this are independent
    step: float  # of the converter

    @property
    def deviation(self) -> float:
        return max(deviation for _, deviation in self.deviations)

    @property
    def reach(self) -> float:
        """How far from its centre a lever at rest may read."""
        return NOISE_REACH * self.deviation + self.step

    @property
    def clearance(self) -> float:
        """How far from full service the edge of emergency should lie. No hysteresis guards that edge."""
        return max(self.reach, NOISE_REACH * ROUNDING_NOISE * self.step + 0.01)


def measure_noise(visits: Sequence[Visit]) -> Noise:
    """Measures a lever's noise. Positions with much the same noise share one figure, which is more exact."""
    resting = [visit for visit in visits if visit.resting]
    resting = [visit for visit in resting if not visit.is_clipped] or resting
    usual = statistics.median([visit.spread for visit in resting])
    alike = [
        visit
        for visit in visits
        if usual / ALIKE_FACTOR <= visit.spread <= usual * ALIKE_FACTOR and not visit.is_clipped
    ]
    shared = sqrt(sum(visit.spread**2 for visit in alike) / max(len(alike), 1))
    deviations = sorted((visit.centre, shared if visit in alike else visit.spread) for visit in resting)
    if len({deviation for _, deviation in deviations}) == 1:
        deviations = deviations[:1]
    step = statistics.resolution([reading for visit in visits for reading in visit.readings])
    return Noise(deviations, _lasts_ms(resting), step)


def _lasts_ms(visits: Sequence[Visit]) -> float:
    """How long one swing of the noise lasts, in ms.

    It is longer, and averaging gains less, where the device reports slowly or its noise wanders.
    """
    holds = [statistics.without_spikes(visit.readings) for visit in visits]
    variance = sum(float(hold.var()) * len(hold) for hold in holds) / sum(map(len, holds))
    longest_ms = float(SHORTEST_NOISE_MS)
    for ticks in AVERAGED_TICKS if variance > 1e-9 else ():
        means = [hold[: len(hold) // ticks * ticks].reshape(-1, ticks).mean(axis=1) for hold in holds]
        means = [each for each in means if len(each) > 1]
        if freedom := sum(len(each) - 1 for each in means):
            of_means = sum(float(np.var(each)) * len(each) for each in means) / freedom
            lasts_ms = 1000 * ticks * TICK_S * of_means / variance
            # Count only an excess that chance cannot explain, or many good levers would be taken for slow.
            if lasts_ms > SHORTEST_NOISE_MS * _by_chance(freedom):
                longest_ms = max(longest_ms, lasts_ms)
    return round(longest_ms, 1)


def _by_chance(freedom: int) -> float:
    """The factor by which chance inflates a measured variance once in 30,000 (Wilson-Hilferty formula)."""
    variance = 2 / (9 * freedom)
    return (1 - variance + 4 * sqrt(variance)) ** 3


def bare_lever(visits: Sequence[Visit], noise: Noise) -> Lever:
    """A lever with its travel, noise and hysteresis, but no curve yet. `visits` run from stop to stop."""
    low, high = sorted((visits[0].centre, visits[-1].centre))
    hysteresis = min(max(noise.reach, MIN_HYSTERESIS * (high - low)), FULL_SCALE / 2)
    least = ROUNDING_NOISE * noise.step
    return Lever(
        hysteresis=round(hysteresis, DECIMALS),
        travel=(low, high),
        noise=tuple((at, round(max(deviation, least), DECIMALS)) for at, deviation in noise.deviations),
        noise_ms=noise.lasts_ms,
    )


def check_order(visits: Sequence[Visit], noise: Noise) -> None:
    """Raises UserError if two neighbouring visits are out of order by more than noise can explain."""
    direction = 1 if visits[-1].centre > visits[0].centre else -1
    for first, second in pairwise(visits):
        if (first.centre - second.centre) * direction > noise.reach:
            raise UserError(
                f"'{first.name}' and '{second.name}' are out of order: they read {first.centre:.1f} and "
                f"{second.centre:.1f}, against the lever's direction. Visit each position as it is asked for."
            )


def in_order(visits: Sequence[Visit]) -> list[float]:
    """The visits' centres, strictly in order. One that noise put behind the one before is nudged past it."""
    direction = 1 if visits[-1].centre > visits[0].centre else -1
    least = 10**-DECIMALS
    centres = [direction * visit.centre for visit in visits]
    for index in range(1, len(centres) - 1):
        latest = centres[-1] - least * (len(centres) - 1 - index)
        centres[index] = min(max(centres[index], centres[index - 1] + least), latest)
    return [round(direction * centre, DECIMALS) for centre in centres]
