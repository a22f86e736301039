"""Options that several commands share, and how they override the config file."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from bridge.config import MAX_DURATION_S, Config, config_path, load_config
from bridge.errors import blamed_on, quoted
from bridge.files.reading import parse_toml
from bridge.simulation.physics.loading import is_same_train
from bridge.simulation.railway.route import load_route
from bridge.units import parse_units


def number(lowest: float, highest: float) -> Callable[[str], float]:
    """An argparse type."""

    def parse(text: str) -> float:
        try:
            if lowest <= float(text) <= highest:
                return float(text)
        except ValueError:
            pass
        raise ArgumentTypeError(f"{text!r} will not do. Write a number from {lowest:g} to {highest:g}")

    return parse


def _train_setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{quoted(text)} will not do. Write KEY=VALUE, as in passengers=1500")
    try:
        return key.strip(), parse_toml(f"value = {value}")["value"]
    except ValueError:  # take it as unquoted text; the train's own check refuses it if it is wrong
        return key.strip(), value


def add_config_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="in place of ~/.config/cabbridge/config.toml"
    )


def add_duration_option(parser: ArgumentParser) -> None:
    seconds = number(0.01, MAX_DURATION_S)
    parser.add_argument("--duration", type=seconds, metavar="SECONDS", help="stop after this")


def add_controller_option(parser: ArgumentParser) -> None:
    summary = "repeatable; without it, controllers are found"
    parser.add_argument("--controller", action="append", metavar="MODEL[:PATH][@BAUD]", help=summary)


def _units(text: str) -> str:
    try:
        parse_units(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return text


def add_units_option(parser: ArgumentParser) -> None:
    summary = "kmh or mph, and kpa, bar or psi; wires, CSV and JSON stay metric"
    parser.add_argument("--units", type=_units, metavar="SPEED,PRESSURE", help=summary)


def add_railway_options(parser: ArgumentParser) -> None:
    parser.add_argument("--train", help="commuter, express, shinkansen, tram, advtrains, freight, or a file")
    parser.add_argument("--route", help="yamanote, hokuhoku, flat, climb, sag, yard, or a file")
    parser.add_argument(
        "--set",
        type=_train_setting,
        action="append",
        metavar="KEY=VALUE",
        help="change a key of the train's file, as in data_sheet.mass_t=40",
    )
    add_units_option(parser)
    add_config_option(parser)


def add_drive_options(parser: ArgumentParser) -> None:
    add_railway_options(parser)
    parser.add_argument("--station", help="where to start")
    parser.add_argument("--slack", choices=("stretched", "bunched"), help="of a freight train at the start")
    parser.add_argument("--autodrive", action=BooleanOptionalAction, help="let the computer work the handles")
    add_duration_option(parser)


def _keeps_train(config: Config, given: dict[str, Any]) -> bool:
    """Whether the options leave us with the train that the config file was written for."""
    if config.train:
        return is_same_train(given.get("train", config.train), config.train)
    if given.get("route", config.route) != config.route:
        return False
    with blamed_on("route"):
        return "train" not in given or is_same_train(given["train"], load_route(config.route).train)


def settings(arguments: Namespace) -> Config:
    """The config file, overridden by the options.

    Also notes in `arguments.set_in` which settings came from the file, so that an error can name the file.
    """
    config, usual = load_config(arguments.config), Config()
    keys = Config.__struct_fields__
    given = {key: value for key in keys if (value := getattr(arguments, key, None)) is not None}
    from_file = [key for key in keys if key not in given and getattr(config, key) != getattr(usual, key)]
    arguments.set_in = dict.fromkeys(from_file, config_path(arguments.config))
    # The config file's `station` and `set` may mean nothing on another route or train, so are then dropped.
    if given.get("route", config.route) != config.route:
        config = replace(config, station=None)
    changes = dict(config.set) if config.set and _keeps_train(config, given) else {}
    for key, value in given.get("set", ()):
        changes.pop(key, None)  # changes apply in order, so the option has to come after the file's
        changes[key] = value
    return replace(config, **given | {"set": changes})
