"""`cabbridge replay`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.cli.options import add_units_option
from bridge.cli.results import Report, add_result_options
from bridge.errors import printable
from bridge.recording.reader import Recording, open_recording
from bridge.units import parse_units


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by run --record")
    add_result_options(parser)
    add_units_option(parser)


def main(arguments: Namespace) -> None:
    with open_recording(arguments.file) as file:
        recording = Recording(file, arguments.file)
        cab = recording.cab
        units = parse_units(arguments.units) if arguments.units else cab.units
        Report(cab, lambda: recording.route, arguments, units).print(recording.play())
    if recording.cut_short:
        print(printable(f"{recording.cut_short}. Replayed its first {cab.time_s:.1f} s."), file=sys.stderr)
