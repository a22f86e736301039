"""Builds a game's setup from `--game` and the user's files. None of this runs while a game is followed."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bridge.errors import UserError, blamed_on, suggest
from bridge.files.places import config_folder
from bridge.files.reading import load_toml
from bridge.files.validation import validate
from bridge.games.setup import PATH_SETTINGS, Endpoint, GameSetup
from bridge.games.table import GAMES
from bridge.games.train import dialogue_class
from bridge.games.train_map import TrainMap

LOOPBACK = "127.0.0.1"
_HOST = r"[\w.-]{1,253}"
_IPV6 = r"[0-9A-Fa-f:.]{2,45}(?:%\w+)?"
_ADDRESS = re.compile(rf"(?:\[(?P<ipv6>{_IPV6})\]|(?P<host>{_HOST}))?(?::(?P<port>[0-9]{{1,5}}))?", re.ASCII)


def maps_folder(game: str) -> Path:
    return config_folder() / "games" / game


def load_maps(game: str) -> dict[Path, TrainMap]:
    maps: dict[Path, TrainMap] = {}
    for path in sorted(maps_folder(game).glob("*.toml")):
        found = load_toml(path, TrainMap)
        try:
            dialogue_class(game).check_map(found)
        except ValueError as error:
            raise UserError(f"{path}: {error}") from None
        if twin := next((other for other in maps if maps[other].train == found.train), None):
            raise UserError(f"{path} and {twin.name} are both for the train {found.train}. Remove one.")
        maps[path] = found
    return maps


def _known(name: str) -> str:
    if name.lower() not in GAMES:
        raise UserError(f"There is no game '{name}'. {suggest(name, GAMES)}")
    return name.lower()


def _split(spec: str) -> tuple[str, str, int]:
    """Splits NAME[:HOST[:PORT]]. A missing host is empty, and a missing port is 0."""
    name, _, address = spec.strip().partition(":")
    name, parts = _known(name), _ADDRESS.fullmatch(address)
    if not parts or not 0 < int(parts["port"] or 1) < 65536:
        raise UserError(
            f"'{spec}' will not do. Write NAME[:HOST[:PORT]], as in {name}:192.168.1.20 or {name}:[::1]:4000"
        )
    if (parts["host"] or "").isdigit():
        raise UserError(f"'{spec}' has a port in place of the host. Write {name}:{LOOPBACK}:{parts['host']}")
    return name, parts["ipv6"] or parts["host"] or "", int(parts["port"] or 0)


def load_game(
    spec: str, tables: Mapping[str, dict[str, Any]], *, emulating: bool = False
) -> tuple[GameSetup, Endpoint]:
    """`spec` is NAME[:HOST[:PORT]], and `tables` are the config file's `[games]`."""
    with blamed_on("game"):
        name, host, port = _split(spec)
    dialogue = dialogue_class(name)
    with blamed_on("games"):
        table = {_known(each): tables[each] for each in tables}.get(name, {})
        settings = validate(table, dialogue.settings_shape, name)
        if settings.host and not re.fullmatch(f"{_HOST}|{_IPV6}", settings.host, re.ASCII):
            raise UserError(
                f"{name}: host: {settings.host!r:.60} will not do. Write a name or an IP address."
            )
    host, port = host or settings.host, port or settings.port or 0
    endpoint = dialogue.endpoint(settings, is_addressed=bool(host or port))
    setup = GameSetup(
        name=name,
        host=host or LOOPBACK,
        port=port or GAMES[name].port,
        by_local_socket=bool(endpoint.socket),
        settings={key: value for key, value in table.items() if key not in PATH_SETTINGS},
        maps=tuple(load_maps(name).values()) if dialogue.needs_map else (),
        emulating=emulating,
    )
    return setup, endpoint
