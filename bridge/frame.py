"""CabFrame: everything that a display or a view may show about one tick."""

from enum import IntEnum
from typing import Final, Literal

from msgspec import Struct

from bridge.game_state import GameState
from bridge.handles import Notches
from bridge.holds import ControllerState, Hold, Mismatch
from bridge.menus import MenuKeys, MenuView
from bridge.results import Penalty, Result, Results, Totals
from bridge.units import METRIC, Units


class Lamp:
    """The bits of `CabFrame.lamps`."""

    DOORS_CLOSED: Final = 1
    EMERGENCY: Final = 2
    ATS_WARNING: Final = 4
    ATS_BRAKE: Final = 8
    ATC_BRAKE: Final = 16
    OVERSPEED: Final = 32
    HORN: Final = 64
    REVERSE: Final = 128
    INTERLOCK: Final = 256


LAMP_BITS: dict[str, int] = {name.lower(): bit for name, bit in vars(Lamp).items() if name.isupper()}


class Fault(IntEnum):
    NONE = 0
    CONTROLLER_LOST = 1
    BROKEN_WIRE = 2
    PARTED = 3
    JACKKNIFED = 4
    GAME_LOST = 5


class TrainInfo(Struct, frozen=True):
    """What a display needs to draw its scales. `cars` and `length_m` are 0 where a game does not say."""

    name: str
    notches: Notches
    top_speed_kmh: float
    cars: int
    length_m: float
    most_current_a: float | None = None  # the most that its ammeter will read


class Call(Struct, frozen=True):
    """A station in the timetable. Times are seconds since midnight; a pass has only `arrive_s`."""

    name: str
    position_m: float
    stops: bool
    arrive_s: float | None
    depart_s: float | None


class Marker(Struct, frozen=True, omit_defaults=True):
    """A change of limit, or a signal, on the line ahead. No `kmh` means no limit, or a clear signal."""

    kind: Literal["limit", "signal"]
    position_m: float
    kmh: float | None
    caution: bool = False  # a game's signal that warns, and names no speed


class Couplers(Struct, frozen=True):
    """A freight train's hidden state, head first. Forces are positive in draft and negative in buff."""

    peak_draft_kn: float
    peak_buff_kn: float
    force_kn: list[int]
    slack_percent: list[int]  # -100 bunched to 100 stretched
    cylinder_percent: list[int]  # of emergency pressure, one a vehicle


class Pacing(Struct, frozen=True):
    """How to pass the next station on time."""

    advice: Literal["late", "on_time", "power", "coast", "brake"]
    station: str
    spare_s: float  # negative when late
    coast_from_kmh: float = 0.0
    coast_until_s: float = 0.0  # on the railway's clock


class Guidance(Struct, frozen=True):
    """The train beside a station's stop mark, and what the driver is to do there."""

    advice: Literal["approach", "draw_forward", "set_back", "depart", "end"]
    station: str
    error_m: float  # positive beyond the mark
    half_box_m: float
    depart_s: float | None = None  # by the timetable
    wait_s: float = 0.0  # until the train may leave

    @property
    def is_off_box(self) -> bool:
        return self.advice in ("draw_forward", "set_back")


class CabFrame(Struct, frozen=True, kw_only=True):
    """All that is shown for one tick. A reading is None if the train has none, or the source is not told."""

    train: TrainInfo
    route: str = ""
    tick: int = 0
    clock_s: float | None = None
    position_m: float | None = None  # without it, `timetable` and `ahead` count from the train
    speed_kmh: float | None = None  # negative while rolling backward
    power: int | None = None  # the displayed handles, on the train's scale
    brake: int | None = None
    reverser: int | None = None
    limit_kmh: float | None = None  # the lowest of track, ATS and ATC
    atc_kmh: float | None = None
    next_limit_kmh: float | None = None
    next_limit_m: float | None = None
    permitted_kmh: float | None = None  # the highest speed from which every restriction ahead can be met
    braking_m: float | None = None  # distance needed to slow for the most pressing restriction ahead
    stop_m: float | None = None  # negative past the mark
    stop_name: str | None = None  # the next stop may lie beyond the stations in `timetable`
    cylinder_kpa: float | None = None
    pipe_kpa: float | None = None
    reservoir_kpa: float | None = None
    current_a: float | None = None  # negative in dynamic brake
    lamps: int = 0
    unknown_lamps: int = 0  # lamps that a game does not report; their bits are clear in `lamps`
    fault: Fault = Fault.NONE
    hold: Hold | None = None
    controllers: tuple[ControllerState, ...] = ()
    mismatches: tuple[Mismatch, ...] = ()
    pacing: Pacing | None = None
    guidance: Guidance | None = None
    result: Result | None = None  # the judge's latest stop, pass or penalty
    penalties: tuple[Penalty, ...] = ()  # other penalties that came within moments of `result`
    totals: Totals | None = None  # at the end of the line, or of a lap
    results: Results | None = None  # at the end of the line or of a lap, once the train stands there
    timetable: tuple[Call, ...] = ()  # the next few stations
    ahead: tuple[Marker, ...] = ()
    couplers: Couplers | None = None
    game: GameState | None = None  # None for our own train
    menu: MenuView | None = None  # None while the menu is closed
    menu_keys: MenuKeys | None = None  # None if no button can open the menu
    units: Units = METRIC  # for display only; the readings in a frame are always metric

    @property
    def two_state_lamps(self) -> int:
        """`lamps`, for hardware that cannot show "unknown". An unknown door lamp is lit: dark means open."""
        return (
            self.lamps
            if self.game and self.game.loss
            else self.lamps | self.unknown_lamps & Lamp.DOORS_CLOSED
        )
