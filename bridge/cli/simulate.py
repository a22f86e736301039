"""`cabbridge simulate`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from bridge.cab.demand import Demand
from bridge.cli.options import add_drive_options, number, settings
from bridge.cli.results import add_result_options, report
from bridge.cli.scenario import load_scenario
from bridge.engine import Engine
from bridge.errors import UserError
from bridge.railway.script import MAX_TIME_S, Row, read_script
from bridge.units import TICKS_PER_S

# Without --duration, how long a run that does not end by itself goes on.
RUN_OUT_S = 600


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", type=Path, metavar="SCRIPT", help="CSV: time_s,power,brake")
    add_drive_options(parser)
    parser.add_argument("--speed", type=number(0, 600), default=0.0, metavar="KMH", help="at the start")
    add_result_options(parser)


def scripted(engine: Engine, rows: list[Row], duration_s: float | None) -> Iterator[None]:
    """Without a duration, it ends once the train is at rest after the last row."""
    waiting = [(round(row.time_s * TICKS_PER_S), row.demand) for row in reversed(rows)]
    model, busy_s = engine.model, 0.0
    engine.desk.set_automatic(Demand(0, 0))
    for tick in range(round((duration_s or rows[-1].time_s + RUN_OUT_S) * TICKS_PER_S)):
        while waiting and waiting[-1][0] <= tick:
            engine.desk.set_automatic(waiting.pop()[1])
        pressure = model.pressure
        engine.step()
        yield
        releasing = model.pressure < pressure  # it may yet roll away
        if waiting or releasing or model.speed_kmh or (engine.demand.power > 0 and not engine.demand.brake):
            busy_s = engine.time_s
        elif not duration_s and engine.time_s >= busy_s + model.settling_s:
            return


def autodriven(engine: Engine, duration_s: float | None) -> Iterator[None]:
    """It ends at the last station. Without a duration, it also ends if no station is in prospect."""
    journey, model = engine.journey, engine.model
    last_tick = round((duration_s or (MAX_TIME_S if journey.next_call else RUN_OUT_S)) * TICKS_PER_S)
    moved_s = engine.clock_s
    while engine.ticks < last_tick and not journey.finished:
        engine.step()
        yield
        if model.speed_kmh:
            moved_s = engine.clock_s
        elif not duration_s and engine.clock_s > max(moved_s, journey.depart_s) + RUN_OUT_S:
            return


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    if bool(arguments.script) == bool(arguments.autodrive or (config.autodrive and not arguments.script)):
        raise UserError("Give either a SCRIPT (CSV: time_s,power,brake) or --autodrive.")
    braked = not arguments.script and not arguments.speed
    engine = Engine(
        replace(
            load_scenario(config), speed_kmh=arguments.speed, braked=braked, autodrive=not arguments.script
        )
    )
    if arguments.script:
        ticks = scripted(engine, read_script(arguments.script, engine.model.info.notches), config.duration)
    else:
        ticks = autodriven(engine, config.duration)
    report(engine, ticks, arguments)
