"""Learning from one sweep how many notches a unit such as the Master Controller is set to."""

from bridge.calibrating.prompts import Prompt
from bridge.calibrating.sampler import Sample
from bridge.controllers.notch_names import highest
from bridge.controllers.profile import Controls
from bridge.errors import UserError

_SWEEP = "Move the handle to full power, and then through every notch as far as emergency."


class CountTask:
    """Learns the notch counts from the words that one sweep of the handle sends.

    Published tables differ on emergency: it has its own word, or the one after the last brake notch's.
    """

    def __init__(self, fewest_notches: tuple[int, int]) -> None:
        self._fewest_power, self._fewest_brake = fewest_notches
        self.steps = [Prompt("sweep", _SWEEP, seconds=0.3)]
        self._counts = Controls()

    def review(self, holds: list[list[Sample]]) -> str:
        turns = {str(name): turn for name, turn in holds[-1][-1].items()}
        if not turns:
            raise UserError("The handle said nothing. Move it, and check the port with `cabbridge monitor`.")
        power, furthest = highest("P", turns) or 0, highest("B", turns) or 0
        if "EB" in turns:
            brake, emergency = max(furthest, self._fewest_brake), "EB"
        else:
            brake, emergency = furthest - 1, f"B{furthest}"
        if power < self._fewest_power:
            raise UserError(f"The handle went no further than P{power}, which cannot be full power. {_SWEEP}")
        if brake < self._fewest_brake or max(turns, key=turns.__getitem__) != emergency:
            raise UserError(f"The sweep did not end in emergency. {_SWEEP}")
        if missed := [f"B{notch}" for notch in range(1, brake + 1) if f"B{notch}" not in turns]:
            raise UserError(f"The handle did not report {', '.join(missed)}. Try again, more slowly.")
        self._counts = Controls(power_notches=power, brake_notches=brake)
        return f"from P{power} to B{brake} and emergency"

    def result(self) -> Controls:
        return self._counts

    def remarks(self) -> list[str]:
        return []
