"""Joins the desk to the source that it drives. This is the one place that knows the order of a tick."""

from typing import Protocol

from msgspec.structs import replace

from bridge.cab.desk import Desk
from bridge.cab.diagnosis import controller_states, holds
from bridge.cab.menu import Menu
from bridge.cab.menu_buttons import MenuButtons
from bridge.cab.seat import SteppedSeat
from bridge.frame import CabFrame, Lamp
from bridge.game_state import Watching
from bridge.handles import Demand, Handles, Notches, Presence
from bridge.holds import Hold, Reason, most_urgent
from bridge.menus import MenuSetup, RunState, Selection
from bridge.units import METRIC, TICKS_PER_S, Units

# When the train's notch counts change, an analog lever may take this long to settle into a new notch.
RESCALING_TICKS = 15
# A game runs on behind the menu, and its player may not be looking at our screens.
MENU_PATIENCE_TICKS = 20 * TICKS_PER_S


class Source(Protocol):
    """A train that the desk drives and the gauges follow."""

    @property
    def notches(self) -> Notches:
        """The train's notch counts. A game may change them at any time."""

    @property
    def forces_emergency(self) -> bool:
        """True while the source applies an emergency brake that the driver did not ask for."""

    def automatic_handles(self) -> Demand | None:
        """Where the source's automatic driver, if it has one, puts the handles for the coming tick."""

    def step(self, asked: Demand, pressed: list[str], presence: Presence) -> None:
        """Advances by one tick. `pressed` are the functions of the buttons pressed since the last tick."""

    def frame(self) -> CabFrame: ...

    def run_state(self) -> RunState | None:
        """For the menu. None for a game."""


class Cab:
    """A desk and its source. Input goes to `desk`; `step` runs a tick, and `frame` describes it."""

    def __init__(self, source: Source, menu: MenuSetup | None = None, units: Units = METRIC) -> None:
        self.source, self.desk, self.units = source, Desk(source.notches), units
        self.ticks = 0
        self.pressed: list[str] = []
        self._had_driver, self._settled_tick = False, 0
        self.is_emulating = False  # the desk drives a game too, which our own train must not affect
        self._is_restarted = False  # from the menu, so that the handles may stand anywhere
        self._keeps_notches = False
        self._handles_in_menu: Handles | None = None  # as they stood when it opened over a game
        self.menu: Menu | None = None
        self._buttons: MenuButtons | None = None
        if menu:
            self.menu = Menu(menu.selection, lambda: self.source.run_state(), lambda: self.is_emulating)
            self._buttons = MenuButtons(self.menu, self.desk, menu.opens_by_holding)

    def start(self, source: Source, selection: Selection | None = None) -> None:
        """Begins another run, braked. The ticks count on, and the desk forgets no position.

        An emulated game's run goes on, so there only our own train is braked. The desk then keeps its notch
        counts too: a pad or a lever that took the new train's would give the game another notch.
        """
        if self.menu and selection:
            self.menu.end_run(selection)
        self.source, self._had_driver, self._is_restarted = source, False, selection is not None
        self._keeps_notches = self.is_emulating and not (selection and selection.autodrive)
        levers = self._lever_notches()
        if self.is_emulating:
            self.desk.automatic, self.desk.moved = None, False
            self.desk.fit(self.desk.train if self._keeps_notches else source.notches)
        else:
            self.desk.restart(source.notches)
        self._let_levers_settle(levers)
        self._follow_menu()

    def refuse(self, problem: str) -> None:
        """The run that the menu asked for has not loaded, and this one stays."""
        if self.menu:
            self.menu.refuse(problem)

    @property
    def has_driver(self) -> bool:
        """In this run, a person has moved a handle or pressed a stop button.

        Until then a game is only watched, and our own railway's clock stands.
        """
        desk = self.desk
        return (
            self._had_driver
            or (desk.moved and self.ticks >= self._settled_tick)
            or desk.is_pressing("emergency")
        )

    def _lever_notches(self) -> list[Notches]:
        return [seat.notches for seat in self.desk.seats.values() if not isinstance(seat, SteppedSeat)]

    def _let_levers_settle(self, notches_before: list[Notches]) -> None:
        """Gives the desk the source's notch counts. A lever settling into them does not count as moved."""
        if self._lever_notches() != notches_before:
            self._settled_tick = self.ticks + RESCALING_TICKS

    def _follow_notches(self) -> None:
        desk = self.desk
        self._had_driver = desk.moved = self.has_driver
        if self.source.notches != desk.train and not self._keeps_notches:
            levers = self._lever_notches()
            desk.fit(self.source.notches)
            self._let_levers_settle(levers)

    def _follow_menu(self) -> None:
        if self._buttons:
            self._buttons.follow_menu()

    def _work_menu(self, menu: Menu, buttons: MenuButtons) -> None:
        """A game's player gets out of the menu by driving on, or by doing nothing."""
        buttons.tick()
        if not (menu.page and (self.is_emulating or menu.selection.game)):
            self._handles_in_menu = None
            return
        handles = self.desk.handles()
        self._handles_in_menu = self._handles_in_menu or handles
        has_lapsed = buttons.idle_ticks >= MENU_PATIENCE_TICKS and not menu.request
        if handles != self._handles_in_menu or has_lapsed:
            self._handles_in_menu = None
            menu.close()
            buttons.follow_menu()

    @property
    def time_s(self) -> float:
        """The time of the latest tick. Unlike the railway's clock, it runs on through a pause."""
        return self.ticks / TICKS_PER_S

    def step(self) -> None:
        self._follow_notches()
        self.ticks += 1
        desk, source, is_held = self.desk, self.source, False
        if self.menu and self._buttons:
            self._work_menu(self.menu, self._buttons)
            is_held = self._buttons.holds_train
        if not is_held and (automatic := source.automatic_handles()) is not None:
            desk.set_automatic(automatic)
        asked, self.pressed = desk.tick(self.ticks / TICKS_PER_S)
        if self._keeps_notches:
            asked = desk.demand(source.notches)
        is_driven = self.has_driver or desk.automatic is not None
        if self._is_restarted and not is_driven:
            asked = asked._replace(power=min(asked.power, 0), brake=max(asked.brake, source.notches.brake))
        presence = Presence.IN_MENU if is_held else Presence.AT_HANDLES if is_driven else Presence.AWAITED
        source.step(asked, self.pressed, presence)
        if source.forces_emergency and not self.is_emulating:
            desk.require_power_off()

    def frame(self) -> CabFrame:
        """The source's frame, with the desk's state added.

        While a game does not use the desk, the desk's faults, holds and interlock are left out.
        """
        frame, desk = self.source.frame(), self.desk
        is_sounding = "horn" in self.pressed or (desk.is_pressing("horn") and "horn" in desk.held())
        lamps = frame.lamps | Lamp.HORN * is_sounding
        game, menu = frame.game, self.menu.view() if self.menu else None
        if game and game.watching is None and not self.has_driver:
            game = replace(game, watching=Watching.UNMOVED)
        frame = replace(
            frame,
            tick=self.ticks,
            lamps=lamps,
            controllers=controller_states(desk),
            game=game,
            menu=menu,
            menu_keys=self._buttons.keys() if self._buttons else None,
            units=self.units,
        )
        if game and not game.uses_desk:
            return frame
        emergency = Lamp.EMERGENCY * bool(game and desk.fault)  # a game may not report its emergency brake
        in_menu = Hold(Reason.IN_MENU) if menu and not game else None
        return replace(
            frame,
            lamps=lamps | emergency | Lamp.INTERLOCK * desk.interlocked,
            unknown_lamps=frame.unknown_lamps & ~emergency,
            fault=desk.fault or frame.fault,
            hold=most_urgent(frame.hold, in_menu, *holds(desk, moving=bool(frame.speed_kmh))),
        )
