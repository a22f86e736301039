"""`cabbridge replay`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.cab.cab import Cab
from bridge.cli.results import add_result_options, report, report_game
from bridge.errors import printable
from bridge.recording.reader import Recording, open_recording
from bridge.simulation.engine import Engine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by run --record")
    add_result_options(parser)


def main(arguments: Namespace) -> None:
    with open_recording(arguments.file) as file:
        recording = Recording(file, arguments.file)
        cab = Cab(source := recording.source)
        if isinstance(source, Engine):
            report(cab, source, recording.play(cab), arguments)
        else:
            report_game(cab, recording.play(cab), arguments)
    if recording.cut_short:
        print(printable(f"{recording.cut_short}. Replayed its first {cab.time_s:.1f} s."), file=sys.stderr)
