"""Finds a lever's positions in a recording by its pauses, since no prompt says which position is which."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from bridge.calibrating.fitting.statistics import centre, median, resolution, spread
from bridge.calibrating.fitting.visits import ROUNDING_NOISE, Visit
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import LANDMARKS, lever_name
from bridge.calibrating.sampler import Sample, analog_places, readings_at
from bridge.errors import UserError

Pause = NDArray[np.float64]

BLOCK_TICKS = 15
MIN_PAUSE_BLOCKS = 3
# Two stretches are different places if their means are this many standard errors apart.
SIGNIFICANT = 5
# For Gaussian noise, the median difference of two readings is this many standard deviations.
MEDIAN_DIFFERENCE = 0.954
# A pause this much shorter than the usual one may be a hesitation on the way.
HESITATION_SHARE = 0.6
# The move from release to the end of B3 is at least this share of the next move, and the move from release to
# the end of B0 is far less. That tells which of the two a sweep's second pause is.
LEAST_FIRST_STEP = 0.25
MAX_PAUSES_LISTED = 20


def find_visits(task: LeverTask, samples: list[Sample]) -> None:
    """Gives the task the first sweep that pauses once at each position. `samples` has one for each tick."""
    [samples] = task.on_one_scale([samples])
    found = {at: _pauses(readings_at(at, samples)) for at in analog_places(task.profile, samples)}
    pauses = found[task.choose_input({at: _span(each) for at, each in found.items()})]
    whole = _span(pauses)
    for candidate in _sweeps(pauses):
        sweep = _without_hesitations(candidate, len(task.route))
        if task.route is LANDMARKS and _begins_with_two_in_one(sweep):
            sweep = [sweep[0], *sweep]
        if len(sweep) == len(task.route) and _span(sweep) > 0.9 * whole:
            # Nothing says when the hand was off the lever, but the steadier half of the pauses will do.
            usual = sorted(map(spread, sweep))[len(sweep) // 2]
            task.visits = [
                Visit(step.name, step.position, step.resting or spread(pause) <= usual, pause.tolist())
                for step, pause in zip(task.route, sweep, strict=True)
            ]
            return
    listed = ", ".join(f"{centre(pause):.0f}" for pause in pauses[:MAX_PAUSES_LISTED])
    raise UserError(
        f"The {lever_name(task.role)} paused at {listed}{', ...' * (len(pauses) > MAX_PAUSES_LISTED)}. "
        f"Record one sweep that pauses for two seconds at each of these {len(task.route)}, in order: "
        f"{', '.join(step.name for step in task.route)}. If two of them read alike, leave out --from."
    )


def _pauses(readings: list[float]) -> list[Pause]:
    """The readings of each pause of about a second or more, in order."""
    count = len(readings) // BLOCK_TICKS
    if count < MIN_PAUSE_BLOCKS:
        return []
    blocks = np.reshape(readings[: count * BLOCK_TICKS], (count, BLOCK_TICKS))
    step = resolution(readings)
    noise = max(median([spread(block) for block in blocks]), ROUNDING_NOISE * step)
    middles = np.median(blocks, axis=1, keepdims=True)
    means = np.clip(blocks, middles - 3 * noise, middles + 3 * noise).mean(axis=1)
    error = max(median(np.abs(np.diff(means))) / MEDIAN_DIFFERENCE, noise / BLOCK_TICKS**0.5)
    alike = max(noise / 2, step)
    found: list[Pause] = []
    for start, end in _stretches(means, error, alike):
        if end - start >= MIN_PAUSE_BLOCKS:
            # Up to half of the first and the last block may be the lever arriving and leaving.
            pause = blocks[start:end].ravel()[BLOCK_TICKS // 2 : -(BLOCK_TICKS // 2)]
            # A knock does not make two pauses of one, nor does a hand that wanders within its tremor.
            if found and abs(centre(pause) - centre(found[-1])) <= max(alike, spread(pause) * 0.75):
                pause = np.concatenate([found.pop(), pause])
            found.append(pause)
    return found


def _stretches(means: NDArray[np.float64], error: float, alike: float) -> Iterator[tuple[int, int]]:
    """Groups the blocks into stretches, by joining the two most alike neighbours until all neighbours differ.

    Longer stretches have more exact means, so places are told apart that single blocks would confuse.
    """
    sums, sizes = means.copy(), np.ones(len(means), dtype=int)
    while len(sizes) > 1:
        gaps = np.abs(np.diff(sums / sizes))
        errors_apart = gaps / (error * np.sqrt(1 / sizes[:-1] + 1 / sizes[1:])) * (gaps > alike)
        if errors_apart[first := int(errors_apart.argmin())] > SIGNIFICANT:
            break
        sums[first] += sums[first + 1]
        sizes[first] += sizes[first + 1]
        sums, sizes = np.delete(sums, first + 1), np.delete(sizes, first + 1)
    return pairwise([0, *np.cumsum(sizes).tolist()])


def _without_hesitations(sweep: list[Pause], wanted: int) -> list[Pause]:
    lengths = sorted(map(len, sweep), reverse=True)
    if len(sweep) <= wanted or lengths[wanted] > HESITATION_SHARE * lengths[wanted - 1]:
        return sweep
    return [pause for pause in sweep if len(pause) > lengths[wanted]]


def _begins_with_two_in_one(sweep: list[Pause]) -> bool:
    """Whether release and the end of B0 read alike, and so made one long first pause."""
    if len(sweep) != len(LANDMARKS) - 1:
        return False
    first, second = np.abs(np.diff([centre(pause) for pause in sweep[:3]]))
    is_long = len(sweep[0]) > 1.5 * median([len(pause) for pause in sweep[1:-1]])
    return is_long and bool(first > LEAST_FIRST_STEP * second)


def _span(pauses: Sequence[Pause]) -> float:
    return float(np.ptp([centre(pause) for pause in pauses])) if pauses else 0


def _sweeps(pauses: list[Pause]) -> Iterator[list[Pause]]:
    """Runs of pauses in one direction. The pause at a turn belongs to both."""
    rising = np.diff([centre(pause) for pause in pauses]) > 0
    start = 0
    for end in range(1, len(rising) + 1):
        if end == len(rising) or rising[end] != rising[start]:
            yield pauses[start : end + 1]
            start = end
