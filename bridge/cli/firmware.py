"""`cabbridge firmware`: build, flash, calibrate and test a board."""

import argparse
import re
from functools import partial
from pathlib import Path
from urllib.parse import quote

from bridge.boards import building, sources
from bridge.boards.board_file import read_board_file
from bridge.boards.calibration import calibrate_part
from bridge.boards.models import MODELS, BoardModel, board_model
from bridge.boards.picture import wiring_picture
from bridge.boards.port import open_port
from bridge.boards.sketch import sketch_text
from bridge.boards.sweep import Sweep
from bridge.boards.sweep_pattern import FULL_SCALE, sweep_frame, wire_units
from bridge.boards.wiring import next_commands, wiring_page
from bridge.cli.options import add_config_option, add_duration_option, number
from bridge.config import load_catalogue, load_config
from bridge.displays.kinds import display_kinds
from bridge.errors import say, suggest
from bridge.files.writing import write_atomically
from bridge.links.wiring import wire


def _reading(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    if name not in FULL_SCALE:
        raise argparse.ArgumentTypeError(f"there is no reading {name!r}. {suggest(name, FULL_SCALE)}")
    figure, unit = re.split(r"(?<=\d) ?(?=[A-Za-z/]+$)|$", value, maxsplit=1)
    try:
        return name, number(0, 9999)(figure) * wire_units(name, unit)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _board(text: str) -> BoardModel:
    try:
        return board_model(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    wiring, build, flash, calibrate, sweep, export, sketch = (
        actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for name, summary in {
            "wiring": "draw a board file's wiring picture and pin table",
            "build": "check and compile a board file, or a sketch",
            "flash": "compile it, and write it to a board",
            "calibrate": "put a needle on each printed mark, or learn a cam switch's notches",
            "sweep": "run every gauge up and down, with no controller",
            "export": "copy the library and the examples to an Arduino sketchbook",
            "sketch": "print a board file's sketch",
        }.items()
    )

    export.set_defaults(action=_export)
    export.add_argument(
        "sketchbook",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        default=sources.default_sketchbook(),
        help="default: ~/Arduino",
    )
    export.add_argument(
        "--overwrite", action="store_true", help="replace a library that differs from this one"
    )

    for parser_of_file, action in (wiring, _wiring), (calibrate, _calibrate), (sketch, _sketch):
        parser_of_file.set_defaults(action=action)
        parser_of_file.add_argument("file", metavar="FILE.toml", type=Path, help="a board file")
    calibrate.add_argument("part", metavar="PART", help="its name in the file")

    examples = ", ".join(sources.shipped_sketches())
    boards = f"{', '.join(MODELS)} or any FQBN; default: the board file's, or uno for a sketch"
    for compiling in build, flash:
        compiling.add_argument("source", metavar="FILE.toml|SKETCH", help=f"a path, or one of {examples}")
        compiling.add_argument("--board", type=_board, help=boards)
    build.set_defaults(action=_build)
    build.add_argument("--output", metavar="FILE", type=Path, help="keep the image; an AVR's is in Intel hex")
    flash.set_defaults(action=_flash)
    for connecting in flash, calibrate:
        connecting.add_argument("port", metavar="PORT", help="such as /dev/ttyACM0")

    sweep.set_defaults(action=_sweep)
    sweep.add_argument("display", metavar="[PROTOCOL:]PORT[@BAUD]")
    tops = ", ".join(f"{name}={top:g}" for name, top in FULL_SCALE.items())
    for option, summary in {
        "--top": f"how high a reading goes; default: {tops}",
        "--hold": "keep a reading still, and the others at zero; in km/h and kPa, or as in speed=50mph",
    }.items():
        sweep.add_argument(
            option, type=_reading, action="append", default=[], metavar="NAME=VALUE", help=summary
        )
    add_duration_option(sweep)
    add_config_option(sweep)


def main(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _export(arguments: argparse.Namespace) -> None:
    say(f"Wrote {sources.export_library(arguments.sketchbook, arguments.overwrite)}")
    for name, sketch in sources.shipped_sketches().items():
        folder = arguments.sketchbook / name
        if folder.exists():
            say(f"Kept {folder}, which was already there")
        else:
            sources.export_sketch(sketch, folder)
            say(f"Wrote {folder}")


def _build(arguments: argparse.Namespace) -> None:
    building.build(*building.find_source(arguments.source, arguments.board), arguments.output)


def _flash(arguments: argparse.Namespace) -> None:
    source, model = building.find_source(arguments.source, arguments.board)
    port = Path(arguments.port).absolute()  # avrdude reads some bare names as other than a file
    building.flash(source, model, port)
    if isinstance(source, Path):
        say(f"Flashed and verified. To test the gauges: cabbridge firmware sweep {port}")
    else:
        say("Flashed and verified. Next:", *(f"  {command}" for command in next_commands(source, str(port))))


def _calibrate(arguments: argparse.Namespace) -> None:
    calibrate_part(read_board_file(arguments.file), arguments.part, arguments.port)


def _wiring(arguments: argparse.Namespace) -> None:
    board = read_board_file(arguments.file)
    picture, page = (board.path.with_name(f"{board.path.stem}-wiring.{kind}") for kind in ("svg", "md"))
    text = wiring_page(board, quote(picture.name, errors="surrogateescape"))
    write_atomically(picture, wiring_picture(board).encode())
    write_atomically(page, text.encode())
    say(text, f"Wrote {page} and {picture}")


def _sketch(arguments: argparse.Namespace) -> None:
    print(sketch_text(read_board_file(arguments.file)), end="")


def _sweep(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config)
    (wanted,) = wire(
        (), [arguments.display], load_catalogue(config), display_kinds(config.bids, config.template)
    )
    assert wanted.display
    frame_at = partial(sweep_frame, tops=dict(arguments.top), held=dict(arguments.hold))
    with open_port(wanted.path, wanted.baud) as port:
        say(f"Sweeping {wanted.path}. Steppers first home against their stops. Ctrl-C ends it.")
        Sweep(port, wanted.baud, wanted.display.start, frame_at, say).run(arguments.duration)
