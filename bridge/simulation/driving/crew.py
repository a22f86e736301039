"""Which automatic driver, and which cue, suit a kind of train."""

from math import floor
from typing import Protocol

from bridge.frame import Pacing
from bridge.simulation.driving.autodrive import Autodrive
from bridge.simulation.driving.cue import Cue
from bridge.simulation.driving.planner import Planner
from bridge.simulation.driving.timing import Outset
from bridge.simulation.driving.work import finished
from bridge.simulation.physics.model import PointMassModel, TrainModel
from bridge.simulation.physics.track import Track
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.timetable import Timetable
lazy from bridge.simulation.driving.engineer import Engineer  # it needs numpy


class Driver(Protocol):
    def drive(self, clock_s: float) -> tuple[int, int]:
        """Called every tick. Returns the power and brake notches, on the train's scale."""

    @property
    def waits_until_s(self) -> float:
        """The time on the railway's clock until which the driver means to stand still."""

    @property
    def lacks_traction(self) -> bool:
        """Whether the most power that the driver may use is too little to start the train here."""


def start_in_time_s(model: TrainModel, track: Track, signalling: Signalling, timetable: Timetable) -> float:
    """When the run begins. If the origin has no departure time, early enough for this train to keep time."""
    if timetable.origin.depart_s is not None or not isinstance(model, PointMassModel):
        return timetable.start_clock_s
    if all(call.arrive_s is None and call.depart_s is None for call in timetable.lap()):
        return timetable.start_clock_s
    outset = Outset(model.position_m, 0, timetable.start_clock_s)
    in_hand_s = finished(Planner(model, track, signalling, Journey(timetable)).in_hand_s(outset))
    return timetable.start_clock_s + min(floor(in_hand_s or 0), 0)


class Crew:
    """The automatic driver, if one is wanted, and the cue for a person. A freight train gets no cue."""

    def __init__(
        self, model: TrainModel, track: Track, signalling: Signalling, journey: Journey, autodrive: bool
    ) -> None:
        self.driver: Driver | None = None
        self._cue = None
        if isinstance(model, PointMassModel):
            planner = Planner(model, track, signalling, journey)
            self._cue = Cue(model, planner, journey)
            if autodrive:
                self.driver = Autodrive(model, planner, signalling, journey)
        elif autodrive:
            self.driver = Engineer(model, signalling, journey)

    def pacing(self, clock_s: float) -> Pacing | None:
        return self._cue.pacing(clock_s) if self._cue else None
