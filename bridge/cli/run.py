"""`cabbridge run`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from msgspec.structs import replace

from bridge.cli.options import add_controller_option, add_drive_options, settings
from bridge.daemon.assembly import run
from bridge.errors import UserError
from bridge.games.table import GAMES
from bridge.loop import Loop

OWN_TRAIN_OPTIONS = ("train", "route", "station", "set", "slack", "autodrive")


def add_arguments(parser: ArgumentParser) -> None:
    add_controller_option(parser)
    parser.add_argument("--display", action="append", metavar="[PROTOCOL:]PORT[@BAUD]", help="repeatable")
    parser.add_argument("--web", metavar="[HOST:]PORT", help="serve the cab panel to browsers")
    parser.add_argument("--game", metavar="NAME[:HOST[:PORT]]", help=f"follow a game: {', '.join(GAMES)}")
    parser.add_argument("--emulate", metavar="NAME", help="appear to games as another controller")
    parser.add_argument("--gadget", action=BooleanOptionalAction, help="emulate on the USB device port")
    parser.add_argument("--record", metavar="FILE", help="record the input, for replay")
    add_drive_options(parser)


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    if own := next((name for name in OWN_TRAIN_OPTIONS if getattr(arguments, name)), None):
        if arguments.game is not None:
            raise UserError(
                f"--{own} is for cabbridge's own train, and a game brings its own. Leave one out."
            )
        config = replace(config, game=None)  # the option overrides the config file's game
    run(config, Loop())
