"""`cabbridge simulate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.cli.options import add_drive_options, number, settings
from bridge.cli.results import Report, add_result_options
from bridge.config import load_scenario
from bridge.errors import UserError
from bridge.simulation.batch import Batch
from bridge.simulation.driving.script import read_script
from bridge.simulation.engine import Engine
from bridge.views.stalls import stall_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", type=Path, metavar="SCRIPT", help="CSV: time_s,power,brake")
    add_drive_options(parser)
    parser.add_argument("--speed", type=number(0, 600), default=0.0, metavar="KMH", help="at the start")
    add_result_options(parser)


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    if bool(arguments.script) == bool(arguments.autodrive or (config.autodrive and not arguments.script)):
        raise UserError("Give either a SCRIPT (CSV: time_s,power,brake) or --autodrive.")
    braked = not arguments.script and not arguments.speed
    scenario = replace(
        load_scenario(config), speed_kmh=arguments.speed, braked=braked, autodrive=not arguments.script
    )
    engine, units = Engine(scenario), config.shown_units
    cab = Cab(engine)
    batch = Batch(cab, engine, config.duration)
    if arguments.script:
        ticks = batch.scripted(read_script(arguments.script, engine.model.info.notches))
    else:
        ticks = batch.autodriven()
    Report(cab, lambda: scenario.route, arguments, units).print(ticks)
    if batch.stall:
        raise UserError(stall_text(engine.model.info, scenario.route, batch.stall, batch.stalled_m, units))
