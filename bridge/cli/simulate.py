"""`cabbridge simulate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.cli.options import add_drive_options, number, settings
from bridge.cli.results import add_result_options, report
from bridge.config import load_scenario
from bridge.errors import UserError
from bridge.simulation.batch import autodriven, scripted
from bridge.simulation.driving.script import read_script
from bridge.simulation.engine import Engine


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
    engine = Engine(
        replace(
            load_scenario(config), speed_kmh=arguments.speed, braked=braked, autodrive=not arguments.script
        )
    )
    cab = Cab(engine)
    if arguments.script:
        ticks = scripted(
            cab, engine, read_script(arguments.script, engine.model.info.notches), config.duration
        )
    else:
        ticks = autodriven(cab, engine, config.duration)
    report(cab, engine, ticks, arguments)
