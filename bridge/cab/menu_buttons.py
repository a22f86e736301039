"""Turns presses and long presses into the menu's moves. While the menu is open, it takes the buttons."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from bridge.cab.desk import Desk
from bridge.cab.menu import Menu, Move
from bridge.cab.menu_keys import ALWAYS_PERFORMED, HOLD_S, is_typed, menu_keys, move_of, reports_release
from bridge.cab.seat import Seat
from bridge.menus import MenuKeys
from bridge.units import TICKS_PER_S

FIRST_REPEAT_TICKS, REPEAT_TICKS = 30, 8
RESTART_HINT_TICKS = 3 * TICKS_PER_S


@dataclass
class _Press:
    """A button that is down, and whose meaning depends on how long it stays so."""

    seat: Seat
    button: str
    long_ticks: int
    if_long: Callable[[], None]
    if_short: Callable[[], None] = lambda: None
    repeats: bool = False
    freezes: bool = False
    ticks: int = 0


class MenuButtons:
    """Works the menu. The desk calls `press` at once, since the next key may arrive in the same read."""

    def __init__(self, menu: Menu, desk: Desk, opens_by_holding: bool) -> None:
        self._menu, self._desk, self._opens_by_holding = menu, desk, opens_by_holding
        self._press: _Press | None = None
        self._last_used = ""
        self._keys: dict[str, tuple[object, MenuKeys]] = {}
        self._restart_button, self._restart_hint_ticks = "", 0
        self._taken: set[tuple[Seat, str]] = set()  # held down since the menu last opened or closed
        self._was_open = False
        self.idle_ticks = 0
        desk.intercept, desk.is_taken = self.press, self.is_taken

    def is_taken(self, seat: Seat, button: str) -> bool:
        """Whether the menu has this button, which then steps no handle and reaches no emulated game."""
        function = seat.profile.functions.get(button)
        if function in ALWAYS_PERFORMED:
            return False
        return self._menu.page is not None or function in ("menu", "restart") or (seat, button) in self._taken

    @property
    def holds_train(self) -> bool:
        """True while the menu is open, or a pause button is down and may yet be a tap or a long press."""
        return self._menu.page is not None or (self._press is not None and self._press.freezes)

    def _keys_of(self, seat: Seat) -> MenuKeys:
        basis = seat.decoder, len(seat.buttons_seen)
        if seat.name not in self._keys or self._keys[seat.name][0] != basis:
            self._keys[seat.name] = basis, menu_keys(seat, self._menu.is_emulating())
        return self._keys[seat.name][1]

    def keys(self) -> MenuKeys | None:
        """The menu keys to show: the last-pressed controller's, or else preferably not the keyboard's."""
        present = (seat for seat in self._desk.seats.values() if seat.name not in self._desk.absences)
        for seat in sorted(
            present, key=lambda seat: (seat.name != self._last_used, seat.profile.link == "terminal")
        ):
            keys = self._keys_of(seat)
            if self._restart_hint_ticks:
                return replace(keys, restart=self._restart_button)
            can_open = (keys.opener or seat.profile.protocol == "levers") and (
                self._opens_by_holding or not keys.hold_s
            )
            if can_open or (self._menu.page and not keys.has_one_button):
                return keys
        return None

    def press(self, seat: Seat, button: str) -> bool:
        """Handles a press. Returns True if the button's usual function is not to be performed."""
        function = seat.profile.functions.get(button)
        # The terminal's keys have no functions while we emulate a keyboard, since they may be our own.
        if function in ALWAYS_PERFORMED or not seat.profile.functions:
            return False
        if self._press and not self._is_down(self._press):
            self._let_go()
        self._last_used, self.idle_ticks = seat.name, 0
        if self._menu.page:
            self._work_menu(seat, button)
        elif function == "menu":
            self._menu.open()
        elif function == "restart":
            self._ask_to_restart(seat, button)
        else:
            return self._watch_for_hold(seat, button)
        self.follow_menu()
        return True

    def _begin(self, press: _Press) -> None:
        """Starts timing a press. Only one is timed at a time, so any earlier one counts as released."""
        self._let_go()
        self._press = press

    def _watch_for_hold(self, seat: Seat, button: str) -> bool:
        """Starts timing a button that opens the menu when held. Returns True for a pause button.

        A pause then acts on release, or holding it to open the menu would set a paused train going.
        """
        keys, functions = self._keys_of(seat), seat.profile.functions
        is_pause = functions.get(button) == functions.get(keys.opener) == "pause"
        if not (
            self._opens_by_holding and (button == keys.opener or is_pause) and reports_release(seat, button)
        ):
            return False
        press = _Press(seat, button, keys.hold_s * TICKS_PER_S, self._menu.open, freezes=is_pause)
        if is_pause:
            press.if_short = lambda: self._desk.perform("pause")
        self._begin(press)
        return is_pause

    def _ask_to_restart(self, seat: Seat, button: str) -> None:
        if seat.profile.link == "terminal" or not reports_release(seat, button):
            self._menu.restart(is_sure=False)
        elif not self._menu.selection.game:
            self._restart_button, self._restart_hint_ticks = button, RESTART_HINT_TICKS
            self._begin(_Press(seat, button, HOLD_S * TICKS_PER_S, self._restart))

    def _restart(self) -> None:
        self._restart_hint_ticks = 0
        self._menu.restart(is_sure=True)

    def _work_menu(self, seat: Seat, button: str) -> None:
        keys, move = self._keys_of(seat), move_of(seat, button)
        if keys.has_one_button and button == keys.opener:
            self._begin(
                _Press(seat, button, HOLD_S * TICKS_PER_S, self._mover("choose"), self._mover("next"))
            )
        elif move:
            self._let_go()
            self._mover(move)()
            if is_typed(seat, button):  # a terminal reports no release, so the key's next report is a press
                seat.decoder.handles = seat.decoder.handles._replace(buttons=())
                return
            # No auto-repeat on the confirm page, where it could leave the cursor on either answer.
            if (
                move in ("next", "previous")
                and self._menu.page != "confirm"
                and reports_release(seat, button)
            ):
                self._press = _Press(seat, button, FIRST_REPEAT_TICKS, self._mover(move), repeats=True)

    def _mover(self, move: Move) -> Callable[[], None]:
        return lambda: self._menu.move(move) if self._menu.page else None

    def _is_down(self, press: _Press) -> bool:
        return press.button in press.seat.handles.buttons

    def _let_go(self) -> None:
        press, self._press = self._press, None
        if press:
            press.if_short()

    def tick(self) -> None:
        self.idle_ticks += 1
        if self._taken:
            self._taken &= self._buttons_down()
        self._restart_hint_ticks = max(self._restart_hint_ticks - 1, 0)
        if (press := self._press) is None:
            return
        press.ticks, self.idle_ticks = press.ticks + 1, 0
        if not self._is_down(press):
            self._let_go()
        elif press.ticks >= press.long_ticks:
            press.long_ticks += REPEAT_TICKS
            self._press = press if press.repeats else None
            press.if_long()
        self.follow_menu()

    def follow_menu(self) -> None:
        """Notes whether the menu is open. Call this after anything that may have opened or closed it."""
        is_open = self._menu.page is not None
        if is_open != self._was_open:
            self._was_open, self._press, self._taken = is_open, None, self._buttons_down()

    def _buttons_down(self) -> set[tuple[Seat, str]]:
        return {(seat, each) for seat in self._desk.seats.values() for each in seat.decoder.handles.buttons}
