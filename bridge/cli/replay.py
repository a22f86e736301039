"""`cabbridge replay`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.cli.results import add_result_options, report
from bridge.engine import Engine
from bridge.errors import printable
from bridge.recording.reader import Recording, open_recording


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by run --record")
    add_result_options(parser)


def main(arguments: Namespace) -> None:
    with open_recording(arguments.file) as file:
        recording = Recording(file, arguments.file)
        engine = Engine(recording.scenario)
        report(engine, recording.play(engine), arguments)
    if recording.cut_short:
        print(printable(f"{recording.cut_short}. Replayed its first {engine.time_s:.1f} s."), file=sys.stderr)
