"""A made-up run that exercises every gauge and lamp, for a dashboard with no controller."""

from collections.abc import Mapping

from bridge.boards.readings import NUMBERS
from bridge.frame import LAMP_BITS, CabFrame, Couplers, TrainInfo
from bridge.handles import FORWARD, Notches
from bridge.units import TICKS_PER_S

# The time for a reading to rise and fall. A stepper needs 2.5 s to cross its dial, so it keeps up with ease.
PERIOD_S = 12

FULL_SCALE: dict[str, float] = {
    "speed": 160,  # km/h
    "limit": 160,
    "atc": 160,
    "distance": 999,  # m
    "cylinder": 500,  # kPa
    "pipe": 500,
    "current": 999,  # A
    "coupler": 2000,  # kN
}
_NOTCHES = Notches(power=5, brake=8)


def wire_units(name: str, unit: str) -> float:
    """How many of a reading's usual unit make one of `unit`. Raises ValueError with the remedy."""
    units = NUMBERS[name][1] if name in NUMBERS else {}
    if (spelled := unit.lower().replace("/", "")) in units:
        return units[spelled].wire_units
    if unit:
        remedy = f"Choose from: {', '.join(units)}" if units else "Write only the number"
        raise ValueError(f"{name} cannot be given in {unit!r:.20}. {remedy}")
    return 1


def sweep_frame(tick: int, tops: Mapping[str, float], held: Mapping[str, float]) -> CabFrame:
    """One frame of the sweep, in which each reading rises and falls while the lamps take turns.

    If `held` fixes any readings, the others are zero and the lamps are off.
    """
    time_s = tick / TICKS_PER_S
    share = 0.0 if held else 1 - abs(1 - 2 * (time_s % PERIOD_S) / PERIOD_S)
    tops = {**FULL_SCALE, **tops}
    reading = {name: held.get(name, top * share) for name, top in tops.items()}
    lamps = list(LAMP_BITS.values())
    return CabFrame(
        train=TrainInfo("sweep", _NOTCHES, tops["speed"], cars=1, length_m=20),
        tick=tick,
        clock_s=0,
        position_m=0,
        reverser=FORWARD,
        speed_kmh=reading["speed"],
        power=round(_NOTCHES.power * share),
        brake=round(_NOTCHES.emergency * share),
        limit_kmh=reading["limit"],
        atc_kmh=reading["atc"],
        next_limit_kmh=reading["limit"],
        next_limit_m=reading["distance"],
        permitted_kmh=reading["limit"],
        braking_m=reading["distance"],
        stop_m=reading["distance"],
        cylinder_kpa=reading["cylinder"],
        pipe_kpa=reading["pipe"],
        current_a=reading["current"],
        lamps=0 if held else lamps[int(time_s) % len(lamps)],
        couplers=Couplers(reading["coupler"], reading["coupler"], [], [], []),
    )
