"""The routes, trains and games that the menu offers: the built-in ones, and the user's own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bridge.config import Config
from bridge.errors import UserError, printable
from bridge.files.names import without_controls
from bridge.files.places import built_in_or_file, config_folder
from bridge.files.reading import parse_toml
from bridge.games.table import GAMES
from bridge.menus import Choice, Library
from bridge.simulation.physics.loading import BUILT_IN_TRAINS
from bridge.simulation.railway.route import BUILT_IN_ROUTES

MAX_FILES = 500  # in one folder
HEAD_BYTES = 16_000  # a file is listed by its beginning, and read whole only when it is chosen
_NAME = re.compile(r"^[ \t]*name[ \t]*=.*", re.MULTILINE)


class Shelf(NamedTuple):
    """Where the files of one kind are."""

    kind: str
    built_in: Path
    own_keys: str  # a regex of the keys that mark a file in the config folder as this kind

    def find(self, name: str) -> Path:
        return built_in_or_file(name, self.built_in, self.kind)

    def file_name(self, path: Path) -> str:
        return "" if path.parent == self.built_in else printable(path.name)

    def key(self, path: Path) -> str:
        """A unique name for a file in the menu. It reveals no folder name other than cabbridge's own."""
        folder = path.parent.resolve()
        if folder == (config_folder() / f"{self.kind}s").resolve():
            return f"{self.kind}s/{self.file_name(path)}"
        return (
            f"./{self.file_name(path)}"
            if folder == config_folder().resolve()
            else self.file_name(path) or path.stem
        )

    def key_of(self, name: str | None) -> str:
        """The key for a `--route` or `--train` value, or empty if there is no such file."""
        with suppress(UserError):
            return self.key(self.find(name or ""))
        return ""


ROUTES = Shelf("route", BUILT_IN_ROUTES, "stations|grades|curves|limits|signals|loop_|limit_|atc")
TRAINS = Shelf("train", BUILT_IN_TRAINS, "top_speed_")


class Stock(NamedTuple):
    """The library, and for each of its keys what `--route`, `--train` or `--game` would take."""

    library: Library
    routes: dict[str, str]
    trains: dict[str, str]
    games: dict[str, str]


def _head(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(HEAD_BYTES).decode("utf-8-sig", "replace")
    return ""


def _title(path: Path, head: str) -> str:
    with suppress(ValueError):
        if (
            (line := _NAME.search(head))
            and isinstance(name := parse_toml(line[0].strip())["name"], str)
            and name
        ):
            return without_controls(name[:80])
    return printable(path.stem)


def _toml_files(folder: Path) -> list[Path]:
    with suppress(OSError):
        files = (path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.name[0] != ".")
        return sorted(files, key=lambda path: path.name.casefold())[:MAX_FILES]
    return []


def _files(shelf: Shelf, named: str | None) -> Iterator[tuple[Path, str]]:
    """Yields each file on offer, and its first bytes. Any in `routes` or `trains` counts, even if broken."""
    for path in _toml_files(shelf.built_in) + _toml_files(config_folder() / f"{shelf.kind}s"):
        yield path, _head(path)
    for path in _toml_files(config_folder()):
        head = _head(path)
        is_of_kind = re.search(rf"^[ \t\[]*({shelf.own_keys})", head, re.MULTILINE) and _NAME.search(head)
        if is_of_kind and path.name != "config.toml":
            yield path, head
    with suppress(UserError):
        path = shelf.find(named or "")
        yield path, _head(path)


def _choices(shelf: Shelf, named: str | None) -> tuple[tuple[Choice, ...], dict[str, str]]:
    files = {shelf.key(path): (path, head) for path, head in _files(shelf, named)}
    choices = (Choice(key, _title(*file), bool(shelf.file_name(file[0]))) for key, file in files.items())
    return tuple(choices), {key: str(path) for key, (path, _) in files.items()}


def game_key(spec: str) -> str:
    return spec.strip().partition(":")[0].lower()


def take_stock(config: Config) -> Stock:
    """Lists what the menu offers, and may block. A game needs `--game`, `game` or a `[games.NAME]` table."""
    routes, route_names = _choices(ROUTES, config.route)
    trains, train_names = _choices(TRAINS, config.train)
    specs = {game_key(spec): spec for spec in (*config.games, config.game or "") if game_key(spec) in GAMES}
    games = tuple(Choice(key, GAMES[key].title) for key in specs)
    return Stock(Library(routes, trains, games), route_names, train_names, specs)
