"""The numbers that a template's field or a BIDS panel slot can show, by name."""

import re
from collections.abc import Callable

from bridge.errors import suggest
from bridge.frame import LAMP_BITS, CabFrame, Lamp

Reading = Callable[[CabFrame], float | None]

DAY_MS = 86_400_000
# None of our own trains has a compressor, and a needle at zero would look like a failure.
MAIN_RESERVOIR_KPA = 780


def _lamp(bit: int) -> Reading:
    return lambda frame: None if frame.unknown_lamps & bit else bool(frame.lamps & bit)


def _clock(unit_ms: int, count: int) -> Reading:
    """A reading of the time of day, in units of `unit_ms`, that wraps round at `count`."""
    return lambda frame: None if frame.clock_s is None else round(frame.clock_s * 1000) // unit_ms % count


def _speed_percent(frame: CabFrame) -> float | None:
    return frame.speed_kmh and min(100 * abs(frame.speed_kmh) / frame.train.top_speed_kmh, 100)


def _read_back(frame: CabFrame) -> tuple[int | None, int | None]:
    """The brake and the reverser for a board that types keys until its line agrees with its levers.

    These are the board's own positions. If it were shown the train's, it would type against the ATC or
    another controller, and its levers' count would go wrong.
    """
    for each in frame.controllers:
        if each.read_back and not each.absence:
            return each.read_back
    return frame.brake, frame.reverser


READINGS: dict[str, Reading] = {
    "speed": lambda frame: frame.speed_kmh and abs(frame.speed_kmh),
    "speed_percent": _speed_percent,
    "limit": lambda frame: frame.limit_kmh,
    "atc": lambda frame: frame.atc_kmh,
    "next_limit": lambda frame: frame.next_limit_kmh,
    "permitted": lambda frame: frame.permitted_kmh,
    "next_limit_m": lambda frame: frame.next_limit_m,
    "braking_m": lambda frame: frame.braking_m,
    "stop_m": lambda frame: frame.stop_m,
    "position_m": lambda frame: frame.position_m,
    "power": lambda frame: frame.power,
    "brake": lambda frame: frame.brake,
    "reverser": lambda frame: frame.reverser,
    "own_brake": lambda frame: _read_back(frame)[0],
    "own_reverser": lambda frame: _read_back(frame)[1],
    "cylinder": lambda frame: frame.cylinder_kpa,
    "pipe": lambda frame: frame.pipe_kpa,
    "reservoir": lambda frame: frame.reservoir_kpa if frame.game else MAIN_RESERVOIR_KPA,
    "current": lambda frame: frame.current_a,
    "draft": lambda frame: frame.couplers.peak_draft_kn if frame.couplers else None,
    "buff": lambda frame: frame.couplers.peak_buff_kn if frame.couplers else None,
    "clock_ms": _clock(1, DAY_MS),
    "hour": _clock(3_600_000, 24),
    "minute": _clock(60_000, 60),
    "second": _clock(1000, 60),
    "fault": lambda frame: frame.fault,
    "alarm": lambda frame: bool(frame.fault or frame.lamps & (Lamp.ATS_WARNING | Lamp.ATS_BRAKE)),
    **{name: _lamp(bit) for name, bit in LAMP_BITS.items()},
}

_EXPRESSION = re.compile(r"(\w+)(?: *([*=]) *(-?[0-9]{1,6}(?:\.[0-9]{1,6})?))?")


def reading(expression: str) -> Reading:
    """Parses `speed`, `speed*10` or `atc=45` (which is 1 while true). Raises ValueError with the remedy."""
    found = _EXPRESSION.fullmatch(expression.strip())
    if found is None:
        raise ValueError(f"{expression!r:.60} will not do. Write a name, as in speed, speed*10 or atc=45.")
    name, operator, operand = found.groups()
    if name not in READINGS:
        raise ValueError(f"there is no reading {name!r:.60}. {suggest(name, READINGS)}")
    read = READINGS[name]
    if operator is None:
        return read
    number = float(operand)
    if operator == "*":
        return lambda frame: None if (value := read(frame)) is None else value * number
    return lambda frame: (value := read(frame)) is not None and round(value) == number


def blank_frame(last: CabFrame) -> CabFrame:
    """A frame of zeros to send last, so that a board with no timeout does not keep a believable speed."""
    return CabFrame(
        train=last.train,
        controllers=last.controllers,
        clock_s=0,
        position_m=0,
        speed_kmh=0,
        power=0,
        brake=0,
        reverser=0,
        cylinder_kpa=0,
        pipe_kpa=0,
        current_a=0,
    )
