"""Handle positions, and how they carry over from one notch scale to another."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from msgspec import Struct

FORWARD, NEUTRAL, REVERSE = 1, 0, -1
REVERSER_NAMES = {FORWARD: "forward", NEUTRAL: "neutral", REVERSE: "reverse"}

CabFunction = Literal["horn", "doors", "acknowledge", "pause", "resync", "restart", "menu"]


class Notches(Struct, frozen=True):
    """How many notches a controller or a train has. `brake` counts the service notches."""

    power: int
    brake: int
    dynamic: int = 0

    @property
    def emergency(self) -> int:
        return self.brake + 1


# The scale for a controller without counts of its own, where there is no train to take them from.
USUAL_NOTCHES = Notches(power=5, brake=8)


class Handles(NamedTuple):
    """A controller's state in its own notches. None is unknown; negative power is dynamic brake."""

    power: int | None = None
    brake: int | None = None
    reverser: int | None = None
    buttons: tuple[str, ...] = ()


class Demand(NamedTuple):
    """What is asked of a train, on its scale. Emergency is the top service notch plus one."""

    power: int  # negative is dynamic brake
    brake: float  # between notches only under an air-brake valve
    reverser: int = FORWARD
    faulted: bool = False  # the emergency brake is the desk's answer to a fault
    ats_emergency: bool = False


class Presence(Enum):
    """Where the driver is. Our own train and its clock run only while the driver is at the handles."""

    AWAITED = auto()  # nobody has moved a handle in this run
    AT_HANDLES = auto()
    IN_MENU = auto()


def _rescale(notch: int, have: int, want: int) -> int:
    """Converts a notch between scales: clamped to a shorter one, or spread over a longer one end to end."""
    if have >= want or notch == 0:
        return min(notch, want)
    if notch >= have:
        return want
    return 1 + int((notch - 1) * (want - 1) / (have - 1) + 0.5)


def rescale_power(power: int, have: Notches, want: Notches) -> int:
    if power < 0:
        return -_rescale(-power, have.dynamic, want.dynamic)
    return _rescale(power, have.power, want.power)


def rescale_brake(brake: int, have: Notches, want: Notches) -> int:
    return want.emergency if brake > have.brake else _rescale(brake, have.brake, want.brake)


def rescale_handles(handles: Handles, have: Notches, want: Notches) -> Handles:
    power, brake = handles[:2]
    return handles._replace(
        power=power and rescale_power(power, have, want), brake=brake and rescale_brake(brake, have, want)
    )


def power_label(power: int) -> str:
    return "N" if power == 0 else f"P{power}" if power > 0 else f"D{-power}"


def brake_label(brake: int, notches: Notches) -> str:
    return "EB" if brake > notches.brake else f"B{brake}"


def combined(position: int) -> tuple[int, int]:
    """Power and brake, from one handle that counts up for power and down for brake."""
    return (position, 0) if position > 0 else (0, -position)
