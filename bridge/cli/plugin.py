"""`cabbridge plugin`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.errors import say
from bridge.games.plugin import BUILD_LINES, export_plugin


def add_arguments(parser: ArgumentParser) -> None:
    summary = "default: this one; best is OpenBVE's own, which has OpenBveApi.dll"
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path, default=Path(), help=summary)
    parser.add_argument("--overwrite", action="store_true", help="replace a copy that differs from this one")


def main(arguments: Namespace) -> None:
    say(f"Wrote {export_plugin(arguments.folder, arguments.overwrite)}")
    say("Put it in OpenBVE's folder, beside OpenBveApi.dll, and build it there.")
    for system, line in BUILD_LINES.items():
        say("", f"{system}:", f"  {line}")
    say("", "Then tick CabBridge in OpenBVE's Options, and run: cabbridge run --game openbve")
