"""The engine on a fake clock."""

import msgspec

from bridge.cab.demand import Demand
from bridge.controllers.calibrations import calibrated
from bridge.controllers.catalogue import Catalogue
from bridge.engine import Engine, Scenario
from bridge.physics.loading import load_train
from bridge.railway.route import Route, load_route

SHIPPED = Catalogue(with_users=False)


def profile(model):
    return calibrated(SHIPPED.get(model))


class Bench(Engine):
    """`route` is a name, a Route, or the tables of a route file."""

    def __init__(self, train="commuter", route="flat", changes=None, **scenario):
        if isinstance(route, dict):
            route = msgspec.convert({"name": "Test"} | route, Route)
        route = load_route(route) if isinstance(route, str) else route
        self.scenario = Scenario(train=load_train(train, changes or {}), route=route, **scenario)
        super().__init__(self.scenario)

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
        self.until(lambda: self.journey.finished)
        return self.judge
