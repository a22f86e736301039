"""Turns a config, or a choice in the menu, into a run that is ready to start."""

from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import astuple, replace

from bridge.config import Config, load_scenario
from bridge.daemon.bests import Contest
from bridge.daemon.builder import (
    Builder,
    Built,
    Failure,
    LoadedRoute,
    LoadedTrain,
    Order,
    loaded_route,
    loaded_train,
    without_own_train,
)
from bridge.daemon.library import ROUTES, TRAINS, Stock, game_key
from bridge.errors import UserError, printable
from bridge.games.loading import load_game
from bridge.games.setup import Endpoint
from bridge.games.train import GameTrain
from bridge.menus import RunRequest, Selection
from bridge.simulation.engine import Duty, Engine, Scenario
from bridge.simulation.railway.route import load_route


class OwnRun(NamedTuple):
    source: Engine
    route: LoadedRoute
    train: LoadedTrain
    duty: Duty
    built: Built | None = None  # kept so that the same run can be restarted at once

    @property
    def contest(self) -> Contest:
        changes = ", ".join(sorted(f"{key}={value}" for key, value in self.train.changes.items()))
        return Contest(
            route=self.source.route_name,
            route_file=ROUTES.file_name(self.route.path),
            train=self.duty.train.name,
            train_file=TRAINS.file_name(self.train.path),
            set=printable(changes),
        )


class GameRun(NamedTuple):
    source: GameTrain
    endpoint: Endpoint


class FirstRun(NamedTuple):
    run: OwnRun | GameRun
    selection: Selection
    scenario: Scenario | None  # with local paths removed, for the recording


def _game_run(config: Config, spec: str) -> GameRun:
    setup, endpoint = load_game(spec, config.games, emulating=bool(config.emulate))
    return GameRun(GameTrain(setup), endpoint)


def first_run(config: Config) -> FirstRun:
    """Builds the first run in this process, which is safe because nothing is ticking yet."""
    selection = Selection(
        ROUTES.key_of(config.route), TRAINS.key_of(config.train), autodrive=config.autodrive
    )
    if config.game is not None:
        return FirstRun(_game_run(config, config.game), replace(selection, game=game_key(config.game)), None)
    scenario = replace(load_scenario(config), awaits_driver=True)
    engine = Engine(scenario)
    station = engine.timetable.first_station
    run = OwnRun(
        engine,
        loaded_route(config.route, scenario.route),
        loaded_train(config.train or scenario.route.train, config.set, scenario.train),
        Duty(scenario.train, station, scenario.slack, scenario.autodrive),
    )
    recorded = replace(scenario, route=without_own_train(scenario.route))
    return FirstRun(run, replace(selection, station=station), recorded)


def changed_train(config: Config, first: OwnRun | GameRun) -> str:
    """The name of the train that `--set` was written for."""
    if isinstance(first, OwnRun):
        return str(first.train.path.absolute())
    with suppress(UserError):
        return config.train or (load_route(config.route).train if config.set else "")
    return ""


class Loading:
    """Loads the run that the menu asked for. `load` blocks, and `cancel` may be called from any thread."""

    def __init__(
        self, request: RunRequest, config: Config, stock: Stock, set_on: str, last: OwnRun | None
    ) -> None:
        self.request, self._config, self._stock, self._set_on, self._last = (
            request,
            config,
            stock,
            set_on,
            last,
        )
        self._builder = Builder()

    def cancel(self) -> None:
        self._builder.cancel()

    def load(self) -> OwnRun | GameRun | Failure:
        try:
            if game := self.request.selection.game:
                return _game_run(self._config, self._stock.games[game])
            return self._own_run()
        except UserError as error:
            return Failure(str(error), [])

    def _order(self) -> Order:
        """What to build. A file is reread only when chosen, so one being edited cannot spoil a retry."""
        config, last = self._config, self._last
        action, selection, station = astuple(self.request)
        route: str | LoadedRoute = self._stock.routes.get(selection.route, selection.route or config.route)
        train: str | LoadedTrain = selection.train and self._stock.trains.get(
            selection.train, selection.train
        )
        if last and action != "route":
            route, train = last.route, train if action == "train" else last.train
        return Order(route, train, station, config.slack, selection.autodrive, config.set, self._set_on)

    def _own_run(self) -> OwnRun | Failure:
        order, earlier = self._order(), self._last.built if self._last else None
        built = earlier if earlier and earlier.order == order else self._builder.build(order)
        if isinstance(built, Failure):
            return built
        route, train = built.order[:2]
        assert isinstance(route, LoadedRoute) and isinstance(train, LoadedTrain)
        return OwnRun(
            built.engine(),
            route,
            train,
            Duty(train.train, order.station, order.slack, order.autodrive),
            built,
        )
