"""Statistics that spikes do not move, on readings that were sampled once a tick."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Readings = Sequence[float] | NDArray[np.float64]

# A reading is a spike if it is this many times further out than nine in ten of the others are.
SPIKE_FACTOR = 3


def median(readings: Readings) -> float:
    return float(np.median(readings))


def without_spikes(readings: Readings) -> NDArray[np.float64]:
    array = np.asarray(readings, dtype=float)
    distances = np.abs(array - median(array))
    usual = np.sort(distances)[int(0.9 * (len(array) - 1))]
    return np.extract(distances <= SPIKE_FACTOR * usual, array)


def centre(readings: Readings) -> float:
    """The mean without spikes. A mean is what the lever's averaged readings come to while driving."""
    return float(without_spikes(readings).mean())


def spread(readings: Readings) -> float:
    """The standard deviation, without spikes.

    The usual median absolute deviation is zero for a converter that flickers by a step, or that clips.
    """
    return float(without_spikes(readings).std())


def resolution(readings: Readings) -> float:
    """The analog-to-digital converter's step: the smallest gap between two readings, and at most 1."""
    return float(np.diff(np.unique(readings)).min(initial=1))


def is_steady(readings: Readings) -> bool:
    """Whether the readings end where they began. A tremor does; a lever on its way does not."""
    fifths = np.array_split(np.asarray(readings), 5)
    noise = median([spread(fifth) for fifth in fifths])
    return abs(median(fifths[0]) - median(fifths[-1])) <= 1 + 2 * noise
