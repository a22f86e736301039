"""Which of a game's levers have yet to be written."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from bridge.games.dialogue import Pace
from bridge.games.train_map import TrainMap
from bridge.handles import Demand, Notches

RETRY_S = 1.0


class SentLevers:
    """Remembers what was sent, so a lever is written only on change and the game's own keys still work."""

    def __init__(self, notches: Notches | None, targets: Callable[[Demand], Mapping[str, float]]) -> None:
        self._notches, self._targets = notches, lru_cache(maxsize=1024)(targets)
        self._in_emergency = False
        self.values: dict[str, float] = {}  # the caller records here each value that it sends
        self.refused: set[str] = set()  # the caller records here each lever that the game refuses
        self._retry = Pace(RETRY_S)

    @classmethod
    def of_map(cls, train_map: TrainMap | None) -> SentLevers:
        """The levers of a train's map. If the map is missing or cannot drive, nothing is ever due."""
        return cls(train_map.notches, train_map.targets) if train_map else cls(None, lambda demand: {})

    def due(self, demand: Demand | None, notches: Notches, now_s: float) -> list[tuple[str, float]]:
        if demand is None or notches != self._notches:
            return []
        was_in_emergency, self._in_emergency = self._in_emergency, demand.brake > notches.brake
        if self._in_emergency and not was_in_emergency:
            self.values.clear()  # the game's own keys may have put power on since it was last written
            self.refused.clear()
        if self.refused and self._retry.take(now_s):
            while self.refused:
                self.values.pop(self.refused.pop(), None)
        targets = self._targets(demand).items()
        return [
            (at, value) for at, value in targets if self.values.get(at) != value and at not in self.refused
        ]
