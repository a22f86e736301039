"""`cabbridge setup`."""

import os
import pwd
import shlex
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.config import Config, load_catalogue
from bridge.errors import UserError, say
from bridge.files.places import config_folder
from bridge.files.writing import write_atomically
from bridge.system.installation import Installation


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--service", action="store_true", help="also start cabbridge now and at every boot")
    parser.add_argument("--emulate", action="store_true", help="also allow `run --emulate` on this machine")
    parser.add_argument("--gadget", metavar="NAME", help="also make the USB device port this emulated device")
    parser.add_argument("--user", help="who will drive; default: whoever called sudo")
    parser.add_argument("--root", type=Path, metavar="DIR", help="write under DIR, and run no command")
    parser.add_argument("--dry-run", action="store_true", help="show each file in full, and change nothing")


def _driver(name: str | None) -> pwd.struct_passwd | None:
    """The user who is to drive, unless that is root."""
    try:
        user = pwd.getpwnam(name) if name else pwd.getpwuid(os.getuid())
    except KeyError:
        raise UserError(f"There is no user '{name or os.getuid()}'. Name one with --user.") from None
    return user if user.pw_uid else None


def _failure(command: list[str]) -> str:
    try:
        status = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    return f"`{shlex.join(command)}` ended with status {status}" if status else ""


def _sudo_line(arguments: Namespace) -> str:
    """The command to rerun as root. It gives full paths, since sudo resets PATH and the config folder."""
    moved = [f"XDG_CONFIG_HOME={config_folder().parent}"] if "XDG_CONFIG_HOME" in os.environ else []
    options = [f"--{flag}" for flag in ("service", "emulate") if getattr(arguments, flag)]
    for option in "gadget", "user":
        if value := getattr(arguments, option):
            options += [f"--{option}", value]
    return shlex.join(["sudo", *moved, sys.executable, "-m", "bridge", "setup", *options])


def main(arguments: Namespace) -> None:
    driver = _driver(arguments.user or (None if os.geteuid() else os.environ.get("SUDO_USER")))
    if arguments.service and not driver:
        raise UserError("The service does not run as root. Name the user who will drive with --user.")
    if driver and driver.pw_uid != os.getuid():
        os.environ["HOME"] = driver.pw_dir  # the profiles that count are the driver's, not root's
    user = driver.pw_name if driver else None
    plan = Installation(arguments.root or Path("/"))
    plan.grant_access(load_catalogue(Config()).profiles.values(), user, emulate=arguments.emulate)
    plan.add_units(user if arguments.service else None, arguments.gadget)

    say(f"The rules cover the shipped profiles and those in {config_folder() / 'profiles'}.", "To write:")
    for path, content in plan.files.items():
        say(f"  {path}{', in place of the one there' if path.exists() else ''}")
        if arguments.dry_run:
            say(*(f"    {line}".rstrip() for line in content.splitlines()))
    say("For you to run on that system:" if arguments.root else "To run:")
    say(*(f"  {shlex.join(command)}" for command in plan.commands))
    if arguments.dry_run:
        return say(*plan.notes, "Nothing was changed.")
    if os.geteuid() and not arguments.root:
        raise UserError(f"Nothing was changed, because that needs root. Run:\n  {_sudo_line(arguments)}")

    os.umask(0o022)
    for path, content in plan.files.items():
        write_atomically(path, content.encode())
    if arguments.root:
        return say("Written.", *plan.notes)
    if failures := [failure for command in plan.commands if (failure := _failure(command))]:
        raise UserError(
            "\n  ".join(["The files are written, but put this right and run setup again:", *failures])
        )
    done = "Done. At this machine's own screen, controllers work now. Over SSH, log in again first."
    return say(done, *plan.notes)
