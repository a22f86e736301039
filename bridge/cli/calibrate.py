"""`cabbridge calibrate`."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from bridge.calibrating.jobs.dispatch import calibrate
from bridge.calibrating.jobs.job import KINDS, Job
from bridge.cli.options import add_config_option, number, settings
from bridge.config import load_config
from bridge.controllers.curve import FULL_SCALE
from bridge.controllers.notch_names import ROLES
from bridge.errors import UserError
lazy from bridge.daemon.game_calibration import calibrate_game
lazy from bridge.views.pictures import picture_format


def _thresholds(text: str) -> list[float]:
    if len(words := text.split(",")) != 4:
        raise ArgumentTypeError(f"{text!r} will not do. Write four numbers, as in 40,100,137,216")
    return list(map(number(0, FULL_SCALE), words))


def add_arguments(parser: ArgumentParser) -> None:
    device = parser.add_mutually_exclusive_group()
    device.add_argument(
        "device",
        nargs="?",
        metavar="MODEL[:PATH][@BAUD]",
        help="by default, the analog controller that is plugged in",
    )
    device.add_argument("--controller", metavar="MODEL[:PATH][@BAUD]", help="the same")
    device.add_argument("--game", metavar="NAME[:HOST[:PORT]]", help="map a train's levers in tsw or zusi")
    parser.add_argument(
        "--lever",
        choices=(*ROLES, "dynamic"),
        help="by default the brake; a handle has power and brake; dynamic is for --game",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--kind", choices=KINDS, help="what the lever is; without it, a terminal is asked")
    kind.add_argument(
        "--detents",
        action=BooleanOptionalAction,
        help="the same as --kind detents; --no-detents gives a brake the Ryojohen's eight levels",
    )
    parser.add_argument("--positions", metavar="LIST", help="the detents, as in N,P1-P4 or B0-B7,EB")
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--refit", action="store_true", help="correct a lever that has drifted, from its two ends"
    )
    action.add_argument("--buttons", action="store_true", help="learn a classic controller's adapter")
    action.add_argument(
        "--thresholds",
        type=_thresholds,
        default=(),
        metavar="T1,T2,T3,T4",
        help="set a brake's, from 0 to 255",
    )
    action.add_argument(
        "--from", dest="recording", type=Path, metavar="RECORDING", help="use a sweep made under run --record"
    )
    action.add_argument("--reset", action="store_true", help="forget the calibration, or that of one --lever")
    parser.add_argument(
        "--reversed", action=BooleanOptionalAction, help="with --thresholds: readings fall toward emergency"
    )
    parser.add_argument("--show", action="store_true", help="print the calibration")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE",
        help="draw its samples, bands and hysteresis (.png, .svg or .pdf)",
    )
    add_config_option(parser)


def main(arguments: Namespace) -> None:
    if arguments.game is not None:
        if any(getattr(arguments, name) for name in Job._fields if name != "lever"):
            raise UserError(
                "--game takes only --lever. A train's map is a plain file, to read, edit or delete."
            )
        config = load_config(arguments.config)
        calibrate_game(config, arguments.game, arguments.lever)
        return
    if arguments.lever == "dynamic":
        raise UserError(
            "--lever dynamic goes with --game. A controller's dynamic brake is part of its power lever: "
            "use --lever power --positions D1-D4,N,P1-P4 with your own counts."
        )
    if arguments.reversed is not None and not arguments.thresholds:
        raise UserError("--reversed goes with --thresholds. A guided calibration finds the direction itself.")
    if arguments.plot:
        picture_format(arguments.plot)
    options = {name: getattr(arguments, name) for name in Job._fields}
    calibrate(settings(arguments), Job(**options)._replace(device=arguments.device or arguments.controller))
