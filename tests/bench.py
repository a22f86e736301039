"""The cab and our own train, on a fake clock."""

import msgspec

from bridge.cab.cab import Cab
from bridge.calibrating.overlay import calibrated
from bridge.controllers.catalogue import Catalogue
from bridge.handles import Demand
from bridge.simulation.engine import Engine, Scenario
from bridge.simulation.physics.loading import load_train
from bridge.simulation.railway.route import Route, load_route
from bridge.units import parse_units
from bridge.views.captions import captions

SHIPPED = Catalogue(with_users=False)


def profile(model):
    return calibrated(SHIPPED.get(model))


def scenario(train="commuter", route="flat", changes=None, **more):
    """`route` is a name, a Route, or the tables of a route file."""
    if isinstance(route, dict):
        route = msgspec.convert({"name": "Test"} | route, Route)
    route = load_route(route) if isinstance(route, str) else route
    return Scenario(train=load_train(train, changes or {}), route=route, **more)


def engine(*arguments, **more):
    return Engine(scenario(*arguments, **more))


class Bench(Cab):
    """It takes the arguments of `scenario`, and lends its engine's attributes, such as `judge`."""

    def __init__(self, *arguments, menu=None, units="kmh", **more):
        self.scenario = scenario(*arguments, **more)
        super().__init__(Engine(self.scenario), menu, parse_units(units))

    def __getattr__(self, name):
        return getattr(self.source, name)

    @property
    def says(self):
        return captions(self.frame())

    def plug(self, model, name=None):
        self.desk.connect(name or model, profile(model))
        return lambda data: self.desk.feed(name or model, data, self.time_s)

    def hold(self, power, brake, reverser=1):
        self.desk.set_automatic(Demand(power, brake, reverser))
        return self

    def run(self, seconds):
        for _ in range(round(seconds * 60)):
            self.step()
        return self.frame()

    def tick(self):
        return self.run(1 / 60)

    def until(self, done, most_s=5000):
        for _ in range(most_s * 60):
            self.step()
            if done():
                return self.frame()
        raise AssertionError(f"not within {most_s} s: {self.frame()}")

    def to_the_end(self):
        self.until(lambda: self.journey.lap_just_ended)
        return self.judge
