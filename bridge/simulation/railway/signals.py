"""Block signals, and the train ahead that sets them."""

from collections.abc import Iterator, Sequence
from copy import copy
from math import inf, nextafter

from bridge.simulation.physics.track import Posts
from bridge.simulation.railway.limits import Restriction
from bridge.units import KMH_PER_MS

# The speeds that a red signal and the three before it show. Signals further back are clear.
ASPECTS_KMH = (0.0, 25.0, 45.0, 70.0)
LAST_BLOCK_M = 1000


class Signals:
    """The line's signals. `update` refreshes `limit_kmh`, in force now, and the `restrictions` ahead."""

    def __init__(
        self, posts: Sequence[tuple[float, bool]], ahead_m: float, ahead_kmh: float, lap_m: float = 0
    ) -> None:
        """`posts` holds (position, always red) in order. `ahead_m` is the train ahead's tail, or `inf`."""
        self._posts = Posts([position for position, _ in posts], lap_m)
        self._fixed_reds = Posts([position for position, red in posts if red], lap_m)
        self._ahead_m, self._ahead_ms = ahead_m, ahead_kmh / KMH_PER_MS
        self._next: int | None = None  # a signal is identified by its index in `_posts`
        self._occupied: int | None = None
        self.block_m = (inf, inf)
        self._ahead_moves_on_m = inf
        self._elapsed_s = 0.0
        self.limit_kmh = inf
        self.restrictions: tuple[Restriction, ...] = ()
        self.next_is_red = False

    def _red_at_or_after(self, number: int) -> int | None:
        reds = [] if self._occupied is None or self._occupied < number else [self._occupied]
        if (post_m := self._posts.position_m(number)) < inf:
            fixed = self._fixed_reds.next_after(nextafter(post_m, -inf))
            if (fixed_m := self._fixed_reds.position_m(fixed)) < inf:
                reds.append(self._posts.next_after(fixed_m) - 1)
        return min(reds, default=None)

    def _aspect_kmh(self, number: int) -> float:
        red = self._red_at_or_after(number)
        return ASPECTS_KMH[red - number] if red is not None and red - number < len(ASPECTS_KMH) else inf

    def _follow_train_ahead(self, tail_m: float) -> None:
        self._occupied, self._ahead_moves_on_m = None, inf
        if tail_m < inf:
            beyond = self._posts.next_after(tail_m)
            if (end_m := self._posts.position_m(beyond)) == inf:
                end_m = self._posts.position_m(beyond - 1) + LAST_BLOCK_M
            if tail_m <= end_m:
                self._occupied, self._ahead_moves_on_m = beyond - 1, end_m

    def update(self, position_m: float, elapsed_s: float) -> bool:
        """Moves both trains on, and refreshes the aspects. Returns True if ours has just passed a red."""
        self._elapsed_s = elapsed_s
        tail_ahead_m = self._ahead_m + self._ahead_ms * elapsed_s
        if self.block_m[0] <= position_m < self.block_m[1] and tail_ahead_m <= self._ahead_moves_on_m:
            return False
        self._follow_train_ahead(tail_ahead_m)
        posts = self._posts
        before, following = self._next, posts.next_after(position_m)
        self._next = following
        self.block_m = posts.position_m(following - 1), posts.position_m(following)
        # Past a red, the driver goes on at the lowest speed, by sight.
        is_signalled = self.block_m[0] > -inf
        self.limit_kmh = max(self._aspect_kmh(following - 1), ASPECTS_KMH[1]) if is_signalled else inf
        red = self._red_at_or_after(following)
        showing = () if red is None else range(max(following, red - len(ASPECTS_KMH) + 1), red + 1)
        self.restrictions = tuple(Restriction(posts.position_m(n), self._aspect_kmh(n)) for n in showing)
        self.next_is_red = red == following
        return before is not None and any(self._aspect_kmh(n) == 0 for n in range(before, following))

    def foreseen(self, position_m: float, in_s: float) -> Signals:
        """The signals as a train at this position would find them, this much later."""
        later = copy(self)
        later._next = None
        later.update(position_m, self._elapsed_s + in_s)
        return later

    @property
    def next_stays_red(self) -> bool:
        """Whether the next signal will never clear: it is always red, or protects a standing train."""
        red_m = self.block_m[1]
        is_fixed = self._fixed_reds.position_m(self._fixed_reds.next_after(self.block_m[0])) == red_m
        return self.next_is_red and (is_fixed or not self._ahead_ms)

    def ahead(self) -> Iterator[Restriction]:
        """Yields every signal ahead with its aspect, nearest first, and without end on a loop."""
        number = self._next or 0
        while (post_m := self._posts.position_m(number)) < inf:
            yield Restriction(post_m, self._aspect_kmh(number))
            number += 1
