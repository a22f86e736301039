"""`Dialogue`, which each game's module implements, and the helpers that those modules share."""

from collections.abc import Mapping
from math import ceil, inf
from typing import Any, ClassVar

from msgspec import Struct

from bridge.files.validation import validate
from bridge.frame import LAMP_BITS, Call, Couplers, Fault, Lamp, Marker
from bridge.game_state import Trouble
from bridge.games.setup import Endpoint, GameSettings, GameSetup
from bridge.games.train_map import TrainMap
from bridge.handles import Demand, Notches
from bridge.units import TICK_S

LARGEST_READING = 1e8


class Telemetry(Struct, frozen=True, kw_only=True):
    """All that a game has said of its train so far. Readings are named as in `CabFrame`; None is unknown."""

    train: str = ""
    notches: Notches | None = None
    top_speed_kmh: float | None = None
    cars: int = 0
    length_m: float = 0
    most_current_a: float | None = None
    route: str = ""
    clock_s: float | None = None
    position_m: float | None = None
    speed_kmh: float | None = None
    speed_is_new: bool = True  # False if the latest message carried no speed
    power: int | None = None
    brake: int | None = None
    reverser: int | None = None
    limit_kmh: float | None = None
    atc_kmh: float | None = None
    next_limit_kmh: float | None = None
    next_limit_m: float | None = None
    permitted_kmh: float | None = None
    braking_m: float | None = None
    stop_m: float | None = None
    stop_name: str | None = None
    cylinder_kpa: float | None = None
    pipe_kpa: float | None = None
    reservoir_kpa: float | None = None
    current_a: float | None = None
    lamps: Mapping[int, bool | None] = {}  # by each `Lamp`
    fault: Fault = Fault.NONE
    timetable: tuple[Call, ...] = ()
    ahead: tuple[Marker, ...] = ()
    couplers: Couplers | None = None
    paused: bool = False
    flaw: Trouble | None = None
    captions: tuple[str, str, str] = ("", "", "")
    controls: Mapping[str, float] = {}  # the game's own levers, by the names that a map uses
    has_all_controls: bool = True  # false while a survey is still listing them
    needles_kpa: Mapping[str, float] = {}  # pressure needles whose meaning differs by train, by name


class Dialogue[Settings: GameSettings]:
    """One conversation with one game, made anew for each connection. It touches no socket and no clock.

    A recording holds only what the game sent. So what `hear` returns must not depend on `ask` or `command`.
    """

    settings_shape: ClassVar[type[GameSettings]] = GameSettings
    takes_handles: ClassVar[bool] = True
    needs_map: ClassVar[bool] = False
    clock_shows_pause: ClassVar[bool] = True
    patience_s = 3.0  # a game that is silent for longer is lost

    def __init__(self, setup: GameSetup) -> None:
        self.setup = setup
        settings: Any = validate(setup.settings, self.settings_shape, f"games.{setup.name}")
        self.settings: Settings = settings

    @classmethod
    def endpoint(cls, settings: Any, is_addressed: bool) -> Endpoint:
        """How to reach the game. `is_addressed` is true if the user named a host or a port."""
        return Endpoint()

    @classmethod
    def check_map(cls, train_map: TrainMap) -> None:
        """Raises ValueError, with the remedy, for a lever or a reading that this game cannot have."""

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        """Takes a datagram, an HTTP reply or part of a stream. None means no news. May raise GameError."""
        raise NotImplementedError

    def ask(self, now_s: float) -> bytes:
        """The next request that is due, or nothing. Called again whenever the link is free."""
        return b""

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        """The next handle message that is due. The brake is a whole notch; `demand` is None when watching."""
        return b""

    @property
    def is_settled(self) -> bool:
        """False while something must still be sent before disconnecting from the game."""
        return True

    def map_of(self, train: str) -> TrainMap | None:
        return next((each for each in self.setup.maps if each.train == train), None)


class Pace:
    """Says when something that repeats is due."""

    def __init__(self, interval_s: float) -> None:
        self.interval_s, self._due_s = interval_s, -inf

    def take(self, now_s: float) -> bool:
        """True once in each interval."""
        if now_s < self._due_s - TICK_S / 4:  # slack, or an on-time tick after a late one would be missed
            return False
        self.restart(now_s)
        return True

    def restart(self, now_s: float) -> None:
        self._due_s = now_s + self.interval_s


def number(value: object, factor: float = 1) -> float | None:
    """A game's value as a reading. NaN, infinity and the huge floats that mean "none" become None."""
    if isinstance(value, int | float) and abs(value) < LARGEST_READING:
        return value * factor
    return None


def is_lit(*values: float | None) -> bool | None:
    """Whether any is above zero. None if none is known."""
    known = [value > 0 for value in values if value is not None]
    return any(known) if known else None


def negated(lit: bool | None) -> bool | None:
    return None if lit is None else not lit


def mapped_lamps(readings: Mapping[str, float | None]) -> dict[int, bool | None]:
    """The lamps among the readings that a train's map names."""
    lamps = {LAMP_BITS[name]: is_lit(value) for name, value in readings.items() if name in LAMP_BITS}
    if "doors_open" in readings:
        lamps[Lamp.DOORS_CLOSED] = negated(is_lit(readings["doors_open"]))
    return lamps


def notch_at(share: float | None, notches: int) -> int | None:
    """The notch for a lever at this share of its travel. Any real movement gives at least notch 1."""
    return None if share is None else ceil(min(max(share, 0), 1) * notches - 0.02)


def decimal(text: str) -> float:
    """A number as any locale writes it without grouping. Raises ValueError."""
    return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
