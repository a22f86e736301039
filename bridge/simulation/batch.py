"""Runs at full speed, by a script or by autodrive. Each yields after every tick."""

from collections.abc import Iterator

from bridge.cab.cab import Cab
from bridge.handles import Demand
from bridge.simulation.driving.script import MAX_TIME_S, Row
from bridge.simulation.engine import Engine
from bridge.units import TICKS_PER_S

# Without a duration, how long a run that does not end by itself goes on.
RUN_OUT_S = 600


def scripted(cab: Cab, engine: Engine, rows: list[Row], duration_s: float | None) -> Iterator[None]:
    """Without a duration, it ends once the train is at rest after the last row."""
    waiting = [(round(row.time_s * TICKS_PER_S), row.demand) for row in reversed(rows)]
    model, busy_s = engine.model, 0.0
    cab.desk.set_automatic(Demand(0, 0))
    for tick in range(round((duration_s or rows[-1].time_s + RUN_OUT_S) * TICKS_PER_S)):
        while waiting and waiting[-1][0] <= tick:
            cab.desk.set_automatic(waiting.pop()[1])
        pressure = model.pressure
        cab.step()
        yield
        releasing = model.pressure < pressure  # it may yet roll away
        if waiting or releasing or model.speed_kmh or (engine.demand.power > 0 and not engine.demand.brake):
            busy_s = engine.time_s
        elif not duration_s and engine.time_s >= busy_s + model.settling_s:
            return


def autodriven(cab: Cab, engine: Engine, duration_s: float | None) -> Iterator[None]:
    """It ends at the last station. Without a duration, it also ends if no station is in prospect."""
    journey, model = engine.journey, engine.model
    last_tick = round((duration_s or (MAX_TIME_S if journey.next_call else RUN_OUT_S)) * TICKS_PER_S)
    moved_s = engine.clock_s
    while engine.ticks < last_tick and not journey.finished:
        cab.step()
        yield
        if model.speed_kmh:
            moved_s = engine.clock_s
        elif not duration_s and engine.clock_s > max(moved_s, journey.depart_s) + RUN_OUT_S:
            return
