"""The `cabbridge` command. Each subcommand is a module with `add_arguments` and `main`."""

import argparse
import os
import sys
from importlib import import_module

from bridge import __version__
from bridge.errors import SettingError, UserError, say

COMMANDS = {
    "demo": "watch a short run, with a simulated controller and dashboard",
    "run": "drive: controllers in, dashboards out",
    "devices": "list what is plugged in, and why anything is unusable",
    "monitor": "show a controller's raw input beside its decoded handles",
    "decode": "turn reports on standard input into handle positions",
    "calibrate": "calibrate an analog lever, or learn an adapter's buttons",
    "simulate": "run the engine at full speed, from a script or by autodrive",
    "replay": "run a recording through the engine",
    "pace": "work out how to pass a station on time",
    "firmware": "export, build, flash and test a dashboard's firmware",
    "plugin": "export the source of the plug-in for OpenBVE",
    "setup": "install the udev rules and, if asked, the service",
}


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="cabbridge", description="Drive a simulated train with a real controller and a replica cab."
    )
    parser.add_argument("--version", action="version", version=f"cabbridge {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if words[:1] == [name]:  # the other commands' imports would only slow the start
            command = import_module(f"bridge.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(main=command.main)
    return parser.parse_args(words or ["--help"])


def _fill_closed_streams() -> None:
    """Opens /dev/null for closed standard streams, or a serial port could become stderr and get the log."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115


def main(words: list[str] | None = None) -> int:
    _fill_closed_streams()
    try:
        arguments = _parse(sys.argv[1:] if words is None else words)
        status: int | None = arguments.main(arguments)
        sys.stdout.flush()
    except UserError as error:
        message = str(error)
        if isinstance(error, SettingError) and (path := getattr(arguments, "set_in", {}).get(error.key)):
            message = f"{path}: {error.key}: {message}"
        say(f"cabbridge: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would try standard output again at exit, and complain in a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if not isinstance(error, BrokenPipeError):
            say(f"cabbridge: {error}", file=sys.stderr)
        return 1
    return status or 0
