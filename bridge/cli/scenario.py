"""The train and route that the settings name."""

from bridge.config import Config
from bridge.engine import Scenario
from bridge.physics.loading import load_train
from bridge.railway.route import load_route


def load_scenario(config: Config) -> Scenario:
    route = load_route(config.route)
    train = load_train(config.train or route.train, config.set)
    return Scenario(
        train=train, route=route, station=config.station, slack=config.slack, autodrive=config.autodrive
    )
