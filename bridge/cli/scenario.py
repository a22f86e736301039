"""The train and route that the settings name."""

from bridge.config import Config
from bridge.engine import Scenario
from bridge.errors import blamed_on
from bridge.physics.loading import load_train
from bridge.railway.layout import find_station
from bridge.railway.route import load_route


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
