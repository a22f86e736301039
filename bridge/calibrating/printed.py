"""Learns the range of each number that a `numbers` board prints, and how often the board prints it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import ceil, log

from bridge.calibrating.fitting.statistics import median
from bridge.controllers.numbers import Span, as_reading
from bridge.controllers.profile import Place
from bridge.units import TICK_S

MAX_PLACES = 64
BLOCK_TICKS = 30  # the median of so many readings is no spike
# A board that is silent for this long while its lever is still prints only on a change.
LONGEST_GAP_S = 1.5
MISSED_LINES, LEAST_HEARTBEAT_MS = 3, 250


def span_for(numbers: Iterable[float]) -> Span:
    """The range that holds the numbers. It ends at a power of four, as any usual converter's does."""
    low, high = min(found := [0, *numbers]), max(found)
    size = 4.0 ** max(ceil(log(max(high, -low) + 0.5, 4)), 1)
    return -size if low < 0 else 0, size


class Printout(dict[Place, float]):
    """A `numbers` board's sample. Its scale is provisional, so it also keeps each raw number and its time."""

    def __init__(self) -> None:
        self.numbers: dict[Place, float] = {}
        self.came_s: dict[Place, float] = {}
        self._spans: dict[Place, Span] = {}

    def then(self, numbers: Mapping[Place, float], known: Mapping[Place, Span], now_s: float) -> Printout:
        """A copy of this sample with one more printed line taken in.

        Beyond MAX_PLACES, the places longest unheard are dropped, since debugging text keeps adding new ones.
        """
        new = Printout()
        places = [*(at for at in self if at not in numbers), *numbers][-MAX_PLACES:]
        for at in places:
            number = new.numbers[at] = numbers[at] if at in numbers else self.numbers[at]
            new.came_s[at] = now_s if at in numbers else self.came_s[at]
            low, high = self._spans.get(at) or span_for([number])
            new._spans[at] = (low, high) if low <= number < high else span_for([low / 2, high / 2, number])
            new[at] = as_reading(number, known.get(at) or new._spans[at])
        return new


class PrintedHolds:
    """The samples of each step, with every place that is in all of them put on one span."""

    def __init__(self, holds: Sequence[Sequence[Printout]], fixed: Mapping[Place, Span]) -> None:
        self._holds = holds
        self.spans: dict[Place, Span] = {}
        self.holds: list[list[dict[Place, float]]] = [[{} for _ in hold] for hold in holds]
        for at in holds[-1][-1] if holds[-1] else ():
            columns = [[each.numbers[at] for each in hold if at in each] for hold in holds]
            if not all(columns):
                continue
            blocks = (each[n : n + BLOCK_TICKS] for each in columns for n in range(0, len(each), BLOCK_TICKS))
            span = self.spans[at] = fixed.get(at) or span_for(map(median, blocks))
            for hold, scaled, column in zip(holds, self.holds, columns, strict=True):
                for printout, sample in zip(hold, scaled, strict=True):
                    sample[at] = as_reading(printout.numbers.get(at, column[0]), span)

    def heartbeat_ms(self, at: Place) -> int:
        """How long a silence means that the board is lost. 0 for a board that prints only on a change."""
        waits = (groupby(each.came_s.get(at) for each in hold) for hold in self._holds)
        gap_s = TICK_S * max(
            len(list(ticks)) for hold in waits for came_s, ticks in hold if came_s is not None
        )
        return 0 if gap_s > LONGEST_GAP_S else max(round(1000 * MISSED_LINES * gap_s), LEAST_HEARTBEAT_MS)
