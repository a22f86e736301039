"""The desk, driving one source after another. This is the one place that knows the order of a tick."""

from typing import Protocol

from msgspec.structs import replace

from bridge.cab.desk import Desk
from bridge.cab.diagnosis import controller_states, holds
from bridge.cab.seat import SteppedSeat
from bridge.frame import CabFrame, Lamp
from bridge.game_state import Watching
from bridge.handles import Demand, Notches
from bridge.holds import most_urgent
from bridge.units import TICKS_PER_S

# An analog lever that is given other notches may take this long to settle into one of them.
RESCALING_TICKS = 15


class Source(Protocol):
    """A train that the desk drives and the gauges follow."""

    @property
    def notches(self) -> Notches:
        """A game's may change at any time."""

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
        self._had_driver, self._settled_tick = False, 0
        self.is_emulating = False  # the desk drives a game too, which the source's emergencies must not reach

    def start(self, source: Source) -> None:
        """Begins another run. The ticks count on, and the desk forgets no position."""
        self.source, self._had_driver = source, False
        self.desk.restart(source.notches)

    @property
    def has_driver(self) -> bool:
        """In this run, a person has moved a handle or pressed a stop button. Until then a game is watched."""
        desk = self.desk
        return (
            self._had_driver
            or (desk.moved and self.ticks >= self._settled_tick)
            or desk.is_pressing("emergency")
        )

    def _follow_notches(self) -> None:
        """A lever that settles into its new notches has not been moved by anyone."""
        desk = self.desk
        self._had_driver = desk.moved = self.has_driver
        if self.source.notches != desk.train:
            levers = {seat: seat.notches for seat in desk.seats.values() if not isinstance(seat, SteppedSeat)}
            desk.fit(self.source.notches)
            if any(seat.notches != notches for seat, notches in levers.items()):
                self._settled_tick = self.ticks + RESCALING_TICKS

    @property
    def time_s(self) -> float:
        """Of the latest tick. Unlike the railway's clock, it runs on through a pause."""
        return self.ticks / TICKS_PER_S

    def step(self) -> None:
        self._follow_notches()
        self.ticks += 1
        desk, source = self.desk, self.source
        if (automatic := source.automatic_handles()) is not None:
            desk.set_automatic(automatic)
        asked, self.pressed = desk.tick(self.ticks / TICKS_PER_S)
        source.step(asked, self.pressed)
        if source.forces_emergency and not self.is_emulating:
            desk.require_power_off()

    def frame(self) -> CabFrame:
        """The source's frame, with what the desk adds to it. A desk that drives nothing holds nothing."""
        frame, desk = self.source.frame(), self.desk
        lamps = frame.lamps | Lamp.HORN * ("horn" in self.pressed or desk.is_pressing("horn"))
        game, controllers = frame.game, controller_states(desk)
        if game and game.watching is None and not self.has_driver:
            game = replace(game, watching=Watching.UNMOVED)
        if game and not game.uses_desk:
            return replace(frame, tick=self.ticks, lamps=lamps, controllers=controllers, game=game)
        emergency = Lamp.EMERGENCY * bool(game and desk.fault)  # a game may not say that it has it
        return replace(
            frame,
            tick=self.ticks,
            lamps=lamps | emergency | Lamp.INTERLOCK * desk.interlocked,
            unknown_lamps=frame.unknown_lamps & ~emergency,
            fault=desk.fault or frame.fault,
            hold=most_urgent(frame.hold, *holds(desk, moving=bool(frame.speed_kmh))),
            controllers=controllers,
        )
