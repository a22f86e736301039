"""Which of a controller's buttons open and work the menu. They follow from the buttons' functions."""

from collections.abc import Mapping

from bridge.cab.diagnosis import known_functions
from bridge.cab.menu import Move
from bridge.cab.seat import Seat
from bridge.controllers.inputs import HAT_BUTTONS
from bridge.menus import MenuKeys

HOLD_S = 1
# For a button that a driver or a game may have reason to hold.
LONG_HOLD_S = 3
# The menu never takes the buttons that have these functions.
ALWAYS_PERFORMED = ("emergency", "power_off", "quit")

# The first of these that a controller has opens the menu. All but `menu` have to be held.
_OPENERS = ("menu", "pause", "resync", "acknowledge")
_MOVES_BY_NAME: dict[str, Move] = {
    **dict.fromkeys(("UP", "DPAD_UP", "up"), "previous"),
    **dict.fromkeys(("DOWN", "DPAD_DOWN", "down"), "next"),
    **dict.fromkeys(("RIGHT", "DPAD_RIGHT", "SOUTH", "right", "enter"), "choose"),
    **dict.fromkeys(("LEFT", "DPAD_LEFT", "EAST", "left"), "back"),
}
_MOVES_BY_FUNCTION: dict[str, Move] = {
    "horn": "next",
    "doors": "previous",
    "acknowledge": "choose",
    "pause": "back",
    "resync": "back",
    "menu": "back",
}


def move_of(seat: Seat, button: str) -> Move | None:
    """The menu move for a button. A lever board's arrow keys are its reverser, so are not directions."""
    function = seat.profile.functions.get(button, "none")
    if function in ALWAYS_PERFORMED:
        return None
    by_name = None if seat.profile.protocol == "bve-keys" else _MOVES_BY_NAME.get(button)
    return by_name or _MOVES_BY_FUNCTION.get(function)


def _is_keyboard(seat: Seat) -> bool:
    return seat.profile.link == "terminal" and seat.profile.type == 0


def is_typed(seat: Seat, button: str) -> bool:
    """Whether the button is an arrow or Enter on the terminal's keyboard."""
    return _is_keyboard(seat) and button in _MOVES_BY_NAME


def reports_release(seat: Seat, button: str) -> bool:
    """Whether the controller reports this button's release. If not, a tap looks like an endless hold."""
    return seat.profile.words is None or button in seat.profile.words.release.values()


def _opener(seat: Seat, functions: Mapping[str, str]) -> str:
    usable = (
        button
        for wanted in _OPENERS
        for button, function in functions.items()
        if function == wanted and (wanted == "menu" or reports_release(seat, button))
    )
    return next(usable, "")


def _short_list(buttons: list[str]) -> tuple[str, ...]:
    """The buttons to name in a hint: a direction key, and one other, since some units lack the pad."""
    by_name = sorted((each for each in buttons if each in _MOVES_BY_NAME), key=list(_MOVES_BY_NAME).index)
    return (*by_name[:1], *[each for each in buttons if each not in _MOVES_BY_NAME][:1])


def menu_keys(seat: Seat, is_emulating: bool) -> MenuKeys:
    profile, functions = seat.profile, known_functions(seat)
    buttons = dict.fromkeys((*functions, *(HAT_BUTTONS if profile.hat else ())))
    buttons |= dict.fromkeys(each for each in profile.buttons if each in _MOVES_BY_NAME)
    opener = _opener(seat, functions)
    next_, previous, choose, back = (
        _short_list([button for button in buttons if move_of(seat, button) == move])
        for move in ("next", "previous", "choose", "back")
    )
    does = functions.get(opener, "pause")
    hold_s = 0 if does == "menu" else HOLD_S if does == "pause" and not is_emulating else LONG_HOLD_S
    if _is_keyboard(seat):  # every keyboard has these, whatever their functions
        next_, previous, choose, back = ("down",), ("up",), ("enter",), ("left",)
    if not ((next_ or previous) and choose):
        return MenuKeys(controller=seat.name, opener=opener, hold_s=hold_s, has_one_button=True)
    return MenuKeys(
        controller=seat.name,
        opener=opener,
        hold_s=hold_s,
        next=next_,
        previous=previous,
        choose=choose,
        back=back,
    )
