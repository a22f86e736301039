"""What an automatic driver is told, and what it answers."""

from typing import Protocol


class Driver(Protocol):
    def drive(self, clock_s: float) -> tuple[int, int]:
        """Called every tick. Where to put the power and brake handles, on the train's scale."""
