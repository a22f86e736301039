"""Robust statistics on readings that were sampled once a tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Readings = Sequence[float] | NDArray[np.float64]

# A reading is a spike if it is this many times further out than nine in ten of the others are.
SPIKE_FACTOR = 3
BLOCK_TICKS = 15
MIN_REST_BLOCKS = 3


def centre(readings: Readings) -> float:
    return float(np.median(readings))


def _deviations_without_spikes(readings: Readings) -> NDArray[np.float64]:
    deviations: NDArray[np.float64] = np.abs(np.subtract(readings, centre(readings)))
    return deviations[deviations <= SPIKE_FACTOR * np.quantile(deviations, 0.9, method="lower")]


def spread(readings: Readings) -> float:
    """The standard deviation without the spikes.

    The usual median absolute deviation is zero for a converter that flickers by a step, or that clips.
    """
    return float(np.sqrt(np.mean(_deviations_without_spikes(readings) ** 2)))


def peak(readings: Readings) -> float:
    """The largest deviation that is no spike."""
    return float(_deviations_without_spikes(readings).max())


def resolution(readings: Readings) -> float:
    """The converter's step, taken to be no coarser than a byte's."""
    return float(np.diff(np.unique(readings)).min(initial=1))


def is_steady(readings: Readings) -> bool:
    """Whether the readings end where they began. A tremor does; a lever on its way does not."""
    fifths = np.array_split(np.asarray(readings), 5)
    noise = centre([spread(fifth) for fifth in fifths])
    return abs(centre(fifths[0]) - centre(fifths[-1])) <= 1 + 2 * noise


def rests(readings: Readings) -> list[NDArray[np.float64]]:
    """The readings of each pause of about a second or more, in order."""
    count = len(readings) // BLOCK_TICKS
    if count < MIN_REST_BLOCKS:
        return []
    blocks = np.reshape(readings[: count * BLOCK_TICKS], (count, BLOCK_TICKS))
    centres = np.median(blocks, axis=1)
    tolerance = resolution(readings) + 2 * centre([spread(block) for block in blocks])
    found: list[NDArray[np.float64]] = []
    start = 0
    for end in range(1, count + 1):
        if end < count and abs(centres[end] - np.median(centres[start:end])) <= tolerance:
            continue
        if end - start >= MIN_REST_BLOCKS:
            # Up to half of the first and the last block may be the lever arriving and leaving.
            rest = blocks[start:end].ravel()[BLOCK_TICKS // 2 : -(BLOCK_TICKS // 2)]
            if found and abs(centre(rest) - centre(found[-1])) <= tolerance + spread(rest):
                rest = np.concatenate([found.pop(), rest])
            found.append(rest)
        start = end
    return found
