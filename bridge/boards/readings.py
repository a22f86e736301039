"""The readings that a part can show: each one's name in templates, and its name in the Arduino library."""

from typing import NamedTuple

from bridge.errors import suggest
from bridge.frame import LAMP_BITS


class DialUnit(NamedTuple):
    label: str
    conversion: str = ""  # the Arduino library's converter, for a unit that the protocol does not use
    wire_units: float = 1


_SPEED = {"kmh": DialUnit("km/h"), "mph": DialUnit("mph", "inMph", 1.609344)}
_PRESSURE = {
    "kpa": DialUnit("kPa"),
    "bar": DialUnit("bar", "inBar", 100),
    "psi": DialUnit("psi", "inPsi", 6.894757),
}
_METRES, _KILONEWTONS, _PLAIN = {"m": DialUnit("m")}, {"kn": DialUnit("kN")}, {"": DialUnit("")}

# For each number: its `Value` in the Arduino library, and its units with the usual one first.
NUMBERS: dict[str, tuple[str, dict[str, DialUnit]]] = {
    "speed": ("Speed", _SPEED),
    "limit": ("Limit", _SPEED),
    "atc": ("Atc", _SPEED),
    "next_limit": ("NextLimit", _SPEED),
    "permitted": ("PermittedSpeed", _SPEED),
    "speed_percent": ("SpeedPercent", _PLAIN),
    "position_m": ("Position", _METRES),
    "next_limit_m": ("NextLimitDistance", _METRES),
    "stop_m": ("StopDistance", _METRES),
    "braking_m": ("BrakingDistance", _METRES),
    "power": ("Power", _PLAIN),
    "brake": ("Brake", _PLAIN),
    "reverser": ("TrainReverser", _PLAIN),
    "cylinder": ("BrakeCylinder", _PRESSURE),
    "pipe": ("BrakePipe", _PRESSURE),
    "reservoir": ("Reservoir", _PRESSURE),
    "current": ("Current", {"a": DialUnit("A")}),
    "draft": ("PeakDraft", _KILONEWTONS),
    "buff": ("PeakBuff", _KILONEWTONS),
    "clock_ms": ("ClockMs", _PLAIN),
    "hour": ("Hour", _PLAIN),
    "minute": ("Minute", _PLAIN),
    "second": ("Second", _PLAIN),
    "fault": ("Fault", _PLAIN),
    "handle_power": ("HandlePower", _PLAIN),
    "handle_brake": ("HandleBrake", _PLAIN),
    "handle_reverser": ("Reverser", _PLAIN),
}

# For each lamp: its `Signal`s in the Arduino library, any one of which lights it.
LAMPS: dict[str, tuple[str, ...]] = {
    **{name: (name.title().replace("_", ""),) for name in LAMP_BITS},
    "fault": ("AnyFault",),
    "alarm": ("AnyFault", "AtsWarning", "AtsBrake"),
}


def suggest_number(name: str) -> str:
    """Suggests readings for an unknown name, by the words in it.

    By spelling alone, brake_pipe would be taken for `brake`, which is the notch.
    """
    meant = [repr(word) for word in dict.fromkeys(name.split("_")) if word in NUMBERS]
    return f"Did you mean {' or '.join(meant)}?" if len(meant) > 1 else suggest(name, NUMBERS)
