"""`cabbridge firmware`: export, build, flash and sweep a dashboard."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from bridge.boards import sources
from bridge.boards.port import open_port
from bridge.boards.sweep import Sweep
from bridge.boards.sweep_pattern import FULL_SCALE, sweep_frame
from bridge.boards.toolchain import BOARDS, Toolchain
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
    return name, number(0, 9999)(value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    export, build, flash, sweep = (
        actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for name, summary in {
            "export": "copy the library and the sketches to an Arduino sketchbook",
            "build": "compile a sketch",
            "flash": "compile a sketch and write it to a board",
            "sweep": "run every gauge up and down, with no controller",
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

    sketches = f"{', '.join(sources.shipped_sketches())}, or the path of your own"
    for compiling in build, flash:
        compiling.add_argument("sketch", metavar="SKETCH", help=sketches)
        compiling.add_argument(
            "--board", choices=BOARDS, default="uno", help="default: uno; nano-old has the old bootloader"
        )
    build.set_defaults(action=_build)
    build.add_argument("--output", metavar="FILE", type=Path, help="keep the image, in Intel hex")
    flash.set_defaults(action=_flash)
    flash.add_argument("port", metavar="PORT", help="such as /dev/ttyACM0")

    sweep.set_defaults(action=_sweep)
    sweep.add_argument("display", metavar="[PROTOCOL:]PORT[@BAUD]")
    tops = ", ".join(f"{name}={top:g}" for name, top in FULL_SCALE.items())
    for option, summary in {
        "--top": f"how high a reading goes; default: {tops}",
        "--hold": "keep a reading still, and the others at zero",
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


def _compile(toolchain: Toolchain, sketch: Path) -> None:
    say(f"Building {sketch}")
    say(toolchain.build(sketch))


def _build(arguments: argparse.Namespace) -> None:
    sketch = sources.find_sketch(arguments.sketch)
    with tempfile.TemporaryDirectory() as folder:
        toolchain = Toolchain(BOARDS[arguments.board], Path(folder), flashing=False)
        _compile(toolchain, sketch)
        if arguments.output:
            write_atomically(arguments.output, toolchain.image(sketch).read_bytes())
            say(f"Wrote {arguments.output}")


def _flash(arguments: argparse.Namespace) -> None:
    sketch, board = sources.find_sketch(arguments.sketch), BOARDS[arguments.board]
    port = Path(arguments.port).absolute()  # avrdude reads some bare names as other than a file
    with open_port(str(port), board.bootloader_baud):
        pass  # avrdude would ignore a running daemon's lock, and fail with no word of why
    with tempfile.TemporaryDirectory() as folder:
        toolchain = Toolchain(board, Path(folder), flashing=True)
        _compile(toolchain, sketch)
        say(f"Flashing {port}")
        toolchain.flash(sketch, port)
    say(f"Flashed and verified. To test the gauges: cabbridge firmware sweep {port}")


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
