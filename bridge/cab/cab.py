"""The desk, driving one source after another. This is the one place that knows the order of a tick."""

from typing import Protocol

from msgspec.structs import replace

from bridge.cab.desk import Desk
from bridge.cab.diagnosis import controller_states, holds
from bridge.frame import CabFrame, Lamp
from bridge.handles import Demand, Notches
from bridge.holds import most_urgent
from bridge.units import TICKS_PER_S


class Source(Protocol):
    """A train that the desk drives and the gauges follow."""

    @property
    def notches(self) -> Notches: ...

    @property
    def forces_emergency(self) -> bool:
        """True while it applies an emergency brake that the driver did not ask for."""

    def automatic_handles(self) -> Demand | None:
        """Where its own driver, if it has one, puts the handles for the coming tick."""

    def step(self, asked: Demand, pressed: list[str]) -> None:
        """Makes one tick. `pressed` are the functions of the buttons pressed since the last."""

    def frame(self) -> CabFrame: ...


class Cab:
    """Controllers go in through `desk`. `step` makes a tick, and `frame` describes it."""

    def __init__(self, source: Source) -> None:
        self.source, self.desk = source, Desk(source.notches)
        self.ticks = 0
        self.pressed: list[str] = []
        self.is_emulating = False  # the desk drives a game too, which the source's emergencies must not reach

    def start(self, source: Source) -> None:
        """Begins another run. The ticks count on, and the desk forgets no position."""
        self.source = source
        self.desk.restart(source.notches)

    @property
    def time_s(self) -> float:
        """Of the latest tick. Unlike the railway's clock, it runs on through a pause."""
        return self.ticks / TICKS_PER_S

    def step(self) -> None:
        self.ticks += 1
        desk, source = self.desk, self.source
        if (automatic := source.automatic_handles()) is not None:
            desk.set_automatic(automatic)
        asked, self.pressed = desk.tick(self.ticks / TICKS_PER_S)
        source.step(asked, self.pressed)
        if source.forces_emergency and not self.is_emulating:
            desk.require_power_off()

    def frame(self) -> CabFrame:
        """The source's frame, with what the desk adds to it."""
        frame, desk = self.source.frame(), self.desk
        sounds_horn = "horn" in self.pressed or desk.is_pressing("horn")
        return replace(
            frame,
            tick=self.ticks,
            lamps=frame.lamps | Lamp.HORN * sounds_horn | Lamp.INTERLOCK * desk.interlocked,
            fault=desk.fault or frame.fault,
            hold=most_urgent(frame.hold, *holds(desk, moving=bool(frame.speed_kmh))),
            controllers=controller_states(desk),
        )
