"""Block signals, and the train ahead that sets them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import inf

from bridge.simulation.railway.limits import Restriction
from bridge.units import KMH_PER_MS

# Backward from a red. Further back, signals are clear.
ASPECTS_KMH = (0.0, 25.0, 45.0, 70.0)
LAST_BLOCK_M = 1000


class Signals:
    """After `update`: the `limit_kmh` in force, and the `restrictions` that signals ahead show."""

    def __init__(self, posts: Sequence[tuple[float, bool]], ahead_m: float, ahead_kmh: float) -> None:
        """`posts` are in order, each with whether it is red for good. `ahead_m` is `inf` with no train."""
        self._posts_m = [position for position, _ in posts]
        self._fixed_reds = [index for index, (_, red) in enumerate(posts) if red]
        self._ahead_m, self._ahead_ms = ahead_m, ahead_kmh / KMH_PER_MS
        self._next: int | None = None
        self._occupied = -1
        self.block_m = (inf, inf)
        self._ahead_moves_on_m = inf
        self.limit_kmh = inf
        self.restrictions: tuple[Restriction, ...] = ()
        self.next_is_red = False

    def _red_at_or_after(self, index: int) -> int | None:
        fixed = bisect_left(self._fixed_reds, index)
        reds = self._fixed_reds[fixed : fixed + 1] + [self._occupied] * (self._occupied >= index)
        return min(reds, default=None)

    def _aspect_kmh(self, index: int) -> float:
        red = self._red_at_or_after(index)
        return ASPECTS_KMH[red - index] if red is not None and red - index < len(ASPECTS_KMH) else inf

    def update(self, position_m: float, elapsed_s: float) -> bool:
        """True if the train has just passed a red."""
        tail_ahead_m = self._ahead_m + self._ahead_ms * elapsed_s
        if self.block_m[0] <= position_m < self.block_m[1] and tail_ahead_m <= self._ahead_moves_on_m:
            return False
        edges = self._posts_m
        beyond = bisect_right(edges, tail_ahead_m)
        end_m = edges[beyond] if beyond < len(edges) else edges[-1] + LAST_BLOCK_M if edges else -inf
        gone = tail_ahead_m > end_m
        self._occupied, self._ahead_moves_on_m = (-1, inf) if gone else (beyond - 1, end_m)

        before, following = self._next, bisect_right(edges, position_m)
        self._next = following
        self.block_m = (
            edges[following - 1] if following else -inf,
            edges[following] if following < len(edges) else inf,
        )
        # Past a red, the driver goes on at the lowest speed, by sight.
        self.limit_kmh = max(self._aspect_kmh(following - 1), ASPECTS_KMH[1]) if following else inf
        red = self._red_at_or_after(following)
        showing = () if red is None else range(max(following, red - len(ASPECTS_KMH) + 1), red + 1)
        self.restrictions = tuple(Restriction(edges[index], self._aspect_kmh(index)) for index in showing)
        self.next_is_red = red == following
        return before is not None and any(self._aspect_kmh(index) == 0 for index in range(before, following))

    def ahead(self) -> Iterator[Restriction]:
        """Every signal ahead with its aspect, nearest first."""
        for index in range(self._next or 0, len(self._posts_m)):
            yield Restriction(self._posts_m[index], self._aspect_kmh(index))
