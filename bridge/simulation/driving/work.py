"""Long calculations, written as generators that pause often, so that a tick can do a small part of one."""

from collections.abc import Callable, Generator

type Work[T] = Generator[None, None, T]

CELLS_AT_A_TIME = 48
MOST_TRIALS = 14


def finished[T](work: Work[T]) -> T:
    """Runs `work` to its end without pausing, and returns its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result


def root(
    error: Callable[[float], Work[float]], one: tuple[float, float], other: tuple[float, float], within: float
) -> Work[float]:
    """Where `error` is nearest zero, between two (place, error) pairs of opposite sign (Illinois method)."""
    best = min(one, other, key=lambda pair: abs(pair[1]))
    for _ in range(MOST_TRIALS):
        if abs(best[1]) <= within:
            break
        place = other[0] - other[1] * (other[0] - one[0]) / (other[1] - one[1])
        trial = place, (yield from error(place))
        one = other if trial[1] * other[1] < 0 else (one[0], one[1] / 2)
        other, best = trial, min(best, trial, key=lambda pair: abs(pair[1]))
    return best[0]
