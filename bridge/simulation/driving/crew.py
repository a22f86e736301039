"""Which automatic driver, and which cue, suit a kind of train."""

from typing import Protocol

from bridge.frame import Pacing
from bridge.simulation.driving.autodrive import Autodrive
from bridge.simulation.driving.cue import Cue
from bridge.simulation.driving.planner import Planner
from bridge.simulation.physics.model import PointMassModel, TrainModel
from bridge.simulation.physics.track import Track
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.signalling import Signalling


class Driver(Protocol):
    def drive(self, clock_s: float) -> tuple[int, int]:
        """Called every tick. Where to put the power and brake handles, on the train's scale."""


class Crew:
    """Those who can drive a train or advise its driver. A freight train gets no cue."""

    def __init__(self, model: TrainModel, track: Track, signalling: Signalling, journey: Journey) -> None:
        self.driver: Driver
        self._cue = None
        if isinstance(model, PointMassModel):
            planner = Planner(model, track, signalling)
            self.driver, self._cue = Autodrive(model, planner, journey), Cue(model, planner, journey)
        else:
            from bridge.simulation.driving.engineer import Engineer  # only this one needs numpy

            self.driver = Engineer(model, signalling, journey)

    def pacing(self, clock_s: float) -> Pacing | None:
        return self._cue.pacing(clock_s) if self._cue else None
