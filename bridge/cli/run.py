"""`cabbridge run`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from bridge.cli.options import add_controller_option, add_drive_options, settings
from bridge.daemon.assembly import run
from bridge.loop import Loop


def add_arguments(parser: ArgumentParser) -> None:
    add_controller_option(parser)
    parser.add_argument("--display", action="append", metavar="[PROTOCOL:]PORT[@BAUD]", help="repeatable")
    parser.add_argument("--web", metavar="[HOST:]PORT", help="serve the cab panel to browsers")
    parser.add_argument("--emulate", metavar="NAME", help="appear to games as another controller")
    parser.add_argument("--gadget", action=BooleanOptionalAction, help="emulate on the USB device port")
    parser.add_argument("--record", metavar="FILE", help="record the input, for replay")
    add_drive_options(parser)


def main(arguments: Namespace) -> None:
    run(settings(arguments), Loop())
