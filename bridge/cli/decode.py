"""`cabbridge decode`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from itertools import count

from bridge.calibrating.overlay import calibrated
from bridge.cli.options import add_config_option, settings
from bridge.config import load_catalogue
from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import HAT_BUTTONS, parser, report_length
from bridge.controllers.profile import Profile
from bridge.controllers.protocols import make_decoder
from bridge.errors import UserError
from bridge.handles import REVERSER_NAMES

MAX_LINE_BYTES = 4096


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a controller model, such as zuiki-mascon")
    add_config_option(parser)
    parser.epilog = (
        "Each input line is one report: hex for HID and USB models, the word or line itself for serial ones, "
        "and for evdev ones what is pressed (POWER2 BRAKE1, or button numbers) and axes such as axis0=128. "
        "Each output line is JSON: the state held after that report."
    )


def _snapshot_token(word: str, profile: Profile) -> str:
    if switch := profile.buttons.get(word.upper()):
        return f"{switch.at}={switch.between[0]}" if switch.between else str(switch.at)
    return f"button{word}" if word.isdigit() else word


def _report(line: str, profile: Profile) -> bytes:
    """The raw report that a line of input stands for. Raises ValueError with the remedy."""
    if profile.link in ("serial", "terminal"):
        return line.encode()
    if profile.link == "evdev":
        report = " ".join(_snapshot_token(word, profile) for word in line.replace(",", " ").split()).encode()
        if parser(profile)(report) is None:
            raise ValueError("List the buttons pressed by name or number, and axes as in axis0=128")
        return report
    remedy = f"Write {report_length(profile)} or more bytes in hex"
    try:
        report = bytes.fromhex(line)
    except ValueError:
        raise ValueError(remedy) from None
    if parser(profile)(report) is None:
        raise ValueError(remedy)
    return report


def _state(decoder: Decoder) -> dict[str, object]:
    power, brake, reverser, buttons = decoder.handles
    return {
        "power": power,
        "brake": brake,
        "emergency": brake == decoder.notches.emergency,
        "reverser": None if reverser is None else REVERSER_NAMES[reverser],
        "buttons": [name for name in buttons if name not in HAT_BUTTONS],
        "hat": "-".join(name.lower() for name in HAT_BUTTONS if name in buttons) or None,
    }


def main(arguments: Namespace) -> None:
    profile = calibrated(load_catalogue(settings(arguments)).get(arguments.model))
    decoder = make_decoder(profile)
    # The wait after each report: long enough to settle or average, too short for a held button to repeat.
    is_averaged = any(lever.noise for lever in profile.levers().values())
    settling_s = max(0.9 if is_averaged else 0.2, profile.settle_ms / 999)
    for number in count(1):
        if not (raw := sys.stdin.buffer.readline(MAX_LINE_BYTES + 1)):
            return
        if len(raw) > MAX_LINE_BYTES:
            raise UserError(f"Line {number} is over {MAX_LINE_BYTES} bytes. Give one report a line.")
        line = raw.decode("utf-8-sig", "replace").strip()
        if not line and profile.link != "evdev":  # for evdev, an empty line means nothing is pressed
            continue
        try:
            report = _report(line, profile)
        except ValueError as remedy:
            raise UserError(f"Line {number}: '{line:.40}' is no {profile.model} report. {remedy}.") from None
        decoder.read(report, number)
        decoder.wait(number + settling_s)
        print(json.dumps(_state(decoder)), flush=True)
