"""A recording is lines of JSON: a header, then entries in order. `tick` counts the ticks made before each."""

from typing import Annotated

from msgspec import Meta, Struct

from bridge.controllers.profile import Profile
from bridge.game_state import Trouble
from bridge.games.setup import GameSetup
from bridge.menus import Library, MenuSetup, Selection
from bridge.results import Best
from bridge.simulation.engine import Duty, Scenario
from bridge.simulation.railway.route import Route
from bridge.units import METRIC, Units

Tick = Annotated[int, Meta(ge=0)]
Hex = Annotated[str, Meta(pattern=r"^([0-9a-f]{2})*\Z")]


class Header(Struct, frozen=True, tag="cabbridge recording", omit_defaults=True):
    format: int
    scenario: Scenario | None = None
    game: GameSetup | None = None
    menu: MenuSetup | None = None  # None means that no button opens the menu
    bests: tuple[Best, ...] | None = None  # None if the run does not count toward personal bests
    emulating: bool = False
    units: Units = METRIC


class Connect(Struct, frozen=True, tag="connect"):
    tick: Tick
    controller: str
    profile: Profile  # calibrated, so that a replay needs none of the owner's files
    identity: str = ""  # the device's name, under which `calibrate --from` stores its result


class Input(Struct, frozen=True, tag="input"):
    tick: Tick
    controller: str
    time_s: float
    data: Hex


class Recall(Struct, frozen=True, tag="recall"):
    """A state that the kernel remembered, and that the device did not itself send."""

    tick: Tick
    controller: str
    data: Hex


class Disconnect(Struct, frozen=True, tag="disconnect"):
    tick: Tick
    controller: str
    why: str


class FromGame(Struct, frozen=True, tag="game", omit_defaults=True):
    """A datagram, an HTTP reply or part of a stream. Text is stored as text, so that a person can read it."""

    tick: Tick
    text: str = ""
    data: Hex = ""


class GameLost(Struct, frozen=True, tag="game lost"):
    tick: Tick
    trouble: Trouble


class Listing(Struct, frozen=True, tag="listing"):
    """What the menu offers from now on."""

    tick: Tick
    library: Library


class NewRoute(Struct, frozen=True, tag="route"):
    """The route for all runs that start from now on."""

    tick: Tick
    route: Route


class NewRun(Struct, frozen=True, tag="run", omit_defaults=True):
    tick: Tick
    selection: Selection
    duty: Duty | None = None
    game: GameSetup | None = None
    bests: tuple[Best, ...] | None = None


class Refusal(Struct, frozen=True, tag="refusal"):
    """The run that the menu asked for did not load."""

    tick: Tick
    problem: str


class Progress(Struct, frozen=True, tag="progress", omit_defaults=True):
    """Written four times a second, so that a recording cut short still says how far the run got."""

    tick: Tick
    end: bool = False


Entry = (
    Connect
    | Input
    | Recall
    | Disconnect
    | FromGame
    | GameLost
    | Listing
    | NewRoute
    | NewRun
    | Refusal
    | Progress
)
