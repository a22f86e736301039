"""Which of a game's levers have yet to be written."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from bridge.games.train_map import TrainMap
from bridge.handles import Demand, Notches


class SentLevers:
    """Levers are written only when they change, so that the game's own keys still work."""

    def __init__(self, notches: Notches | None, targets: Callable[[Demand], Mapping[str, float]]) -> None:
        self._notches, self._targets = notches, lru_cache(maxsize=1024)(targets)
        self._in_emergency = False
        self.values: dict[str, float] = {}  # the caller notes here each one that it sends

    @classmethod
    def of_map(cls, train_map: TrainMap | None) -> "SentLevers":
        """Without a map that can drive, nothing is ever due."""
        return cls(train_map.notches, train_map.targets) if train_map else cls(None, lambda demand: {})

    def due(self, demand: Demand | None, notches: Notches) -> list[tuple[str, float]]:
        if demand is None or notches != self._notches:
            return []
        was_in_emergency, self._in_emergency = self._in_emergency, demand.brake > notches.brake
        if self._in_emergency and not was_in_emergency:
            self.values.clear()  # the game's own keys may have put power on since it was last written
        return [each for each in self._targets(demand).items() if self.values.get(each[0]) != each[1]]
