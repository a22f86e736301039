"""The config file, and what it names. Each key is the command-line option of the same name."""

import sys
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from bridge.displays.settings import BidsSettings, TemplateSettings
from bridge.errors import blamed_on, say
from bridge.files.places import beside, config_folder, refuse_nul
from bridge.files.reading import load_toml
from bridge.files.validation import Table
from bridge.games.setup import PATH_SETTINGS
from bridge.simulation.engine import Scenario
from bridge.simulation.physics.loading import load_train
from bridge.simulation.physics.model import Slack
from bridge.simulation.railway.route import load_route
from bridge.simulation.railway.timetable import find_station
from bridge.units import METRIC, Units, parse_units

MAX_DURATION_S = 10 * 365 * 24 * 3600


def _listed(value: str | tuple[str, ...]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value


def _units(value: str | tuple[str, ...]) -> Units:
    return METRIC if value == () else parse_units(",".join(_listed(value)))


class Config(Table, frozen=True, kw_only=True):
    controller: str | tuple[str, ...] = ()
    display: str | tuple[str, ...] = ()
    train: str | None = None  # None means the route's own train
    set: dict[str, Any] = {}
    route: str = "yamanote"
    station: str | None = None
    slack: Slack = "stretched"
    autodrive: bool = False
    web: str | int | None = None
    emulate: str | None = None
    game: str | None = None
    gadget: bool = False
    record: str | None = None
    units: str | tuple[str, ...] = ()
    duration: Annotated[float, Meta(gt=0, le=MAX_DURATION_S)] | None = None

    models: dict[str, Preferences] = {}
    games: dict[str, dict[str, Any]] = {}  # each game checks its own table
    bids: BidsSettings | None = None
    template: TemplateSettings | None = None

    def __post_init__(self) -> None:
        refuse_nul("controller", *self.controllers)
        refuse_nul("display", *self.displays)
        for key in ("train", "route", "game", "web", "emulate", "record"):
            refuse_nul(key, getattr(self, key))
        try:
            _units(self.units)
        except ValueError as error:
            raise ValueError(f"units: {error}") from None

    @property
    def shown_units(self) -> Units:
        return _units(self.units)

    @property
    def controllers(self) -> tuple[str, ...]:
        return _listed(self.controller)

    @property
    def displays(self) -> tuple[str, ...]:
        return _listed(self.display)


def config_path(named: Path | None) -> Path | None:
    """The named file, or else the user's own if there is one."""
    usual = config_folder() / "config.toml"
    return named or (usual if usual.exists() else None)


def load_config(named: Path | None) -> Config:
    """Reads the config file. Paths in it are taken relative to its folder."""
    if (path := config_path(named)) is None:
        return Config()
    config = load_toml(path, Config)
    files = {
        key: beside(path, name)
        for key in ("train", "route", "emulate", "record")
        if (name := getattr(config, key)) and (key == "record" or Path(name).suffix or "/" in name)
    }
    games = {
        game: table
        | {key: beside(path, table[key]) for key in PATH_SETTINGS if isinstance(table.get(key), str)}
        for game, table in config.games.items()
    }
    return replace(config, games=games, **files)


def load_scenario(config: Config) -> Scenario:
    with blamed_on("route"):
        route = load_route(config.route)
    with blamed_on("train"):
        train = load_train(config.train or route.train, config.set)
    with blamed_on("station"):
        if config.station:
            find_station(route, config.station)
    return Scenario(
        train=train, route=route, station=config.station, slack=config.slack, autodrive=config.autodrive
    )


def load_catalogue(config: Config) -> Catalogue:
    with blamed_on("models"):
        catalogue = Catalogue(config.models)
    for model, problem in catalogue.problems.items():
        say(f"The profile {model} is disabled. {problem}", file=sys.stderr)
    return catalogue
