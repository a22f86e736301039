"""What the menu offers, asks for and shows. cab/menu.py works it, and views/sheets.py has the words."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct

from bridge.results import Results

Action = Literal["retry", "restart", "route", "station", "train", "autodrive", "game"]
Page = Literal["main", "route", "station", "train", "game", "results", "confirm", "loading"]


class Choice(Struct, frozen=True, omit_defaults=True):
    """A route, a train or a game. It goes into recordings, so it holds no path."""

    key: str
    title: str
    is_file: bool = False  # True for a user's own file, whose name is then `key`


class Library(Struct, frozen=True):
    routes: tuple[Choice, ...] = ()
    trains: tuple[Choice, ...] = ()
    games: tuple[Choice, ...] = ()


class Selection(Struct, frozen=True, omit_defaults=True):
    """The menu's current choices, by key. A chosen game overrides the rest, which are kept for later."""

    route: str
    train: str = ""  # empty means the route's own train
    station: int = 0  # where a restart begins
    autodrive: bool = False
    game: str = ""


class RunRequest(Struct, frozen=True):
    """A new run, for the daemon to load."""

    action: Action
    selection: Selection
    station: int  # where this run begins; only a retry makes it differ from the selection's


class MenuSetup(Struct, frozen=True):
    selection: Selection
    opens_by_holding: bool = True


class RunState(NamedTuple):
    """How far a run of our own train has come. Stations count from the route's first."""

    possible_starts: int
    station_name: Callable[[int], str]
    last_left: int
    is_under_way: bool
    results: Results


class MenuRow(Struct, frozen=True, omit_defaults=True):
    kind: Literal[Action, "resume", "results", "back", "no", "yes", "cancel"]
    name: str = ""  # of the station, route, train or game; "on" or "off" for autodrive
    file: str = ""
    is_current: bool = False


class MenuView(Struct, frozen=True, kw_only=True):
    page: Page
    rows: tuple[MenuRow, ...] = ()  # only those that a screen has room for
    first_row: int = 0
    row_count: int = 0
    cursor: int = 0  # an index among all the rows, shown or not
    chosen: MenuRow | None = None  # what is being confirmed or loaded
    results: Results | None = None
    problem: str = ""  # why the last choice did not load


class MenuKeys(Struct, frozen=True, kw_only=True):
    """How one controller's buttons open and work the menu."""

    controller: str
    opener: str  # empty for a lever board that has yet to show which switches it has
    hold_s: int  # how long to hold the opener; 0 if a press is enough
    next: tuple[str, ...] = ()
    previous: tuple[str, ...] = ()
    choose: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    has_one_button: bool = False  # a tap of the opener is "next", and holding it is "choose"
    restart: str = ""  # a restart button that has just been pressed, and has to be held
