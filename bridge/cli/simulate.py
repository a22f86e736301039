"""`cabbridge simulate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.cli.options import add_drive_options, number, settings
from bridge.cli.results import add_result_options, report
from bridge.config import load_scenario
from bridge.errors import UserError
from bridge.simulation.batch import Batch, Stall
from bridge.simulation.driving.script import read_script
from bridge.simulation.engine import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("script", nargs="?", type=Path, metavar="SCRIPT", help="CSV: time_s,power,brake")
    add_drive_options(parser)
    parser.add_argument("--speed", type=number(0, 600), default=0.0, metavar="KMH", help="at the start")
    add_result_options(parser)


def _stall_text(engine: Engine, stall: Stall, position_m: float) -> str:
    info, height_mm = engine.model.info, engine.track.height_mm()
    permille = (height_mm.at(position_m) - height_mm.at(position_m - info.length_m)) / info.length_m
    hill = f"on a grade of {abs(permille):.1f} per mille" if abs(permille) >= 0.05 else "on level track"
    cause = {
        Stall.TRACTION: f"it cannot pull its weight {hill}. Lighten it, or give it more power",
        Stall.RED_SIGNAL: "the signal ahead will never clear. Check the route's reds and its train_ahead",
        Stall.PARTED: "a coupler has broken. Shorten the train, or start it with --slack stretched",
        Stall.JACKKNIFED: "it has jackknifed. Shorten the train, or ease the route's grades",
        Stall.NO_PROGRESS: f"it makes too little progress {hill} to arrive. Check the train and the route",
    }[stall]
    return f"{info.name} stalled at km {position_m / 1000:.3f}: {cause}."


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
    batch = Batch(cab, engine, config.duration)
    if arguments.script:
        ticks = batch.scripted(read_script(arguments.script, engine.model.info.notches))
    else:
        ticks = batch.autodriven()
    report(cab, engine, ticks, arguments)
    if batch.stall:
        raise UserError(_stall_text(engine, batch.stall, batch.stalled_m))
