"""Tells a movement from a flash by how long it lasts."""

from collections.abc import Callable


class Settler:
    """Follows a position on an ordered scale. A step counts once the input has stayed at or beyond it.

    So a spike leaves no trace, while a handle in steady motion is followed notch by notch.
    """

    def __init__(self, hold_s: float) -> None:
        self._hold_s = hold_s
        self._since_s: dict[int, float] = {}  # for each step on the way to `seen`, nearest first
        self.seen: int | None = None
        self.settled: int | None = None

    def see(self, value: int, now_s: float) -> None:
        if value == self.settled:
            self.take(value)
            return
        self.seen = value
        if self.settled is None:
            steps = range(value, value + 1)
        else:
            direction = 1 if value > self.settled else -1
            steps = range(self.settled + direction, value + direction, direction)
        self._since_s = {step: self._since_s.get(step, now_s) for step in steps}
        self.wait(now_s)

    def take(self, value: int | None) -> None:
        self.seen = self.settled = value
        self._since_s = {}

    def renumber(self, new: Callable[[int], int]) -> None:
        """Goes over to another scale. A move that has yet to count is kept: some devices report only once."""
        waiting, self._since_s = self._since_s, {}
        if self.settled is not None:
            self.take(new(self.settled))
        if waiting:
            seen, since_s = waiting.popitem()
            self.see(new(seen), since_s)

    def wait(self, now_s: float) -> None:
        if not self._since_s:
            return
        for step, since_s in tuple(self._since_s.items()):
            if now_s - since_s >= self._hold_s:
                self.settled = step
                del self._since_s[step]
