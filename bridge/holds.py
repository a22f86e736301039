"""Why a train is held, advice for its driver, and each controller's state. views/notices.py has the words."""

from collections.abc import Mapping
from enum import StrEnum, auto

from msgspec import Struct

from bridge.handles import Notches


class Reason(StrEnum):
    """Why the train is held. If several reasons apply, the one listed first is shown."""

    LOST = auto()
    BROKEN_WIRE = auto()
    PARTED = auto()
    JACKKNIFED = auto()
    IN_MENU = auto()
    PAUSED = auto()
    ATS_TRIPPED = auto()
    STOP_BUTTON = auto()
    UNREPORTED = auto()  # a lever has yet to say where it is
    POWER_NOT_OFF = auto()
    UNTOUCHED = auto()  # nobody has taken the handles in this run
    NO_BRAKE_HANDLE = auto()
    CLOCK_WAITS = auto()  # the handles are known, and nobody has moved one in this run
    BOARDING = auto()  # the conductor has opened the doors, and will close them
    DOORS_OPEN = auto()
    REVERSERS_DISAGREE = auto()
    STEPPED_BRAKE = auto()  # a keyboard's or pad's brake is stronger than every other
    BRAKE_AGAINST_POWER = auto()
    VALVE_AGAINST_POWER = auto()
    NEUTRAL = auto()
    AT_RED_SIGNAL = auto()  # the look-ahead has stopped the train short of the signal
    # The rest are advice, and do not hold the train. They stay last, so that they never hide a real hold.
    COUNTS_UNKNOWN = auto()  # a controller's notch counts are a setting that it does not report
    OFF_MARKS = auto()  # a calibrated lever keeps resting where none of its positions is


ADVICE = (Reason.COUNTS_UNKNOWN, Reason.OFF_MARKS)
_URGENCY = {reason: rank for rank, reason in enumerate(Reason)}


class Hold(Struct, frozen=True):
    reason: Reason
    controller: str = ""  # the name of the controller concerned
    lever: str = ""


def most_urgent(*holds: Hold | None) -> Hold | None:
    return min(filter(None, holds), key=lambda hold: _URGENCY[hold.reason], default=None)


class ControllerState(Struct, frozen=True):
    """One controller's state. Its handles are in its own notches, and None until it reports them."""

    name: str
    absence: str = ""  # why the controller is missing; empty if it is connected
    notches: Notches | None = None
    power: int | None = None
    brake: int | None = None
    reverser: int | None = None
    has_levers: bool = False  # False if it has only buttons that step the handles
    has_analog_brake: bool = False
    read_back: tuple[int, int] | None = None  # the brake and reverser that its board expects on its display
    functions: Mapping[str, str] = {}  # the function of each button, by the button's name


class Traffic(StrEnum):
    """What a serial port sends in place of the protocol that it was named with."""

    DASHBOARD = auto()  # the cab line, from a board with gauges
    LEVERS = auto()  # the cab line, from a board with levers
    BIDS = auto()
    MASTER_CONTROLLER = auto()
    NUMBERS = auto()
    UNKNOWN_NUMBERS = auto()  # on a `numbers` port, and no calibrated lever is among them
    TEXT = auto()
    NOISE = auto()  # as from another baud rate


class Mismatch(Struct, frozen=True):
    """A port whose incoming data is all unusable. A mismatch alone does not hold the train."""

    controller: str  # empty where the port is only a display
    path: str
    baud: int
    traffic: Traffic
    sample: str  # some of the data as printable text, or a cab-line board's name
