"""`cabbridge firmware`: export, build, flash and sweep a dashboard."""

import argparse
import tempfile
from pathlib import Path

from bridge.errors import printable
from bridge.files.writing import write_atomically
from bridge.firmware import sources
from bridge.firmware.toolchain import BOARDS, Toolchain, flashable_port


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    export, build, flash = (
        actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for name, summary in {
            "export": "copy the library and the sketches to an Arduino sketchbook",
            "build": "compile a sketch",
            "flash": "compile a sketch and write it to a board",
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


def main(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _say(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", flush=True)


def _export(arguments: argparse.Namespace) -> None:
    _say(f"Wrote {sources.export_library(arguments.sketchbook, arguments.overwrite)}")
    for name, sketch in sources.shipped_sketches().items():
        folder = arguments.sketchbook / name
        if folder.exists():
            _say(f"Kept {folder}, which was already there")
        else:
            sources.export_sketch(sketch, folder)
            _say(f"Wrote {folder}")


def _compile(toolchain: Toolchain, sketch: Path) -> None:
    _say(f"Building {sketch}")
    _say(toolchain.build(sketch))


def _build(arguments: argparse.Namespace) -> None:
    sketch = sources.find_sketch(arguments.sketch)
    with tempfile.TemporaryDirectory() as folder:
        toolchain = Toolchain(BOARDS[arguments.board], Path(folder), flashing=False)
        _compile(toolchain, sketch)
        if arguments.output:
            write_atomically(arguments.output, toolchain.image(sketch).read_bytes())
            _say(f"Wrote {arguments.output}")


def _flash(arguments: argparse.Namespace) -> None:
    sketch, port = sources.find_sketch(arguments.sketch), flashable_port(arguments.port)
    with tempfile.TemporaryDirectory() as folder:
        toolchain = Toolchain(BOARDS[arguments.board], Path(folder), flashing=True)
        _compile(toolchain, sketch)
        _say(f"Flashing {port}")
        toolchain.flash(sketch, port)
    _say(f"Flashed and verified. To test the gauges: cabbridge firmware sweep {port}")
