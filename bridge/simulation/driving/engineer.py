"""Drives a freight train by the four rules of the article "Run In", and never uses the dynamic brake.

1. Never set the air while the train is draped over a summit.
2. Never set the air on a climb: the hill is the brake.
3. The drawbar is a budget, which the throttle spends faster the slower the train goes.
4. Release on the far side of a sag, and do not drag the brakes up the hill.

The first two give way only to a limit, a red or a stop that cannot be met otherwise.

Once a second the engineer runs the train forward as one body, and asks whether easing the handles back a
notch at a time would still meet everything ahead. If not, they are eased now.
"""

from math import ceil, inf

from bridge.handles import combined
from bridge.simulation.driving.freight_forecast import FreightForecast
from bridge.simulation.physics.freight.air_brake import settled_cylinder, shoe_force
from bridge.simulation.physics.freight.model import FreightModel, resistance_ms2
from bridge.simulation.physics.freight.train import NOTCHES, FreightTrain
from bridge.simulation.physics.model import TrainModel
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.signalling import Signalling
from bridge.units import KMH_PER_MS, TICKS_PER_S

USUAL_BUDGET = 0.75  # as a share of the force that breaks a coupler's knuckle
STALLING_BUDGET = 0.9
HILL_RESERVE = 1.15

OPEN_EVERY_S = 4
WORTH_OPENING_S = 8
WORTH_RELEASING_S = 45
SHORT_OF_RED_M = 30.0
ARRIVING_MS = 1.0
ROLLING_BACK_MS = -0.3


def affordable_notch(model: FreightModel) -> int:
    """The highest throttle notch that keeps every coupler within its budget of force.

    The budget is raised on a hill that would otherwise stall the train.
    """
    train, masses_t = model.train, model.chain.masses_t
    # From each vehicle to the tail: the share of the train's mass, and how hard the hill pulls it back.
    shares = masses_t[::-1].cumsum() / train.mass_t
    hanging_kn = -(masses_t * model.gravity_ms2)[::-1].cumsum()
    hill_kn = hanging_kn[-1]
    climbing_kn = HILL_RESERVE * (hill_kn + train.mass_t * resistance_ms2(0.0)) * shares[train.cars - 1]
    budget_kn = min(max(USUAL_BUDGET * train.knuckle_kn, climbing_kn), STALLING_BUDGET * train.knuckle_kn)

    for notch in range(NOTCHES.power, 0, -1):
        spare_kn = train.locomotives * train.effort_kn(notch, model.speed_kmh / KMH_PER_MS) - hill_kn
        if (hanging_kn + shares * spare_kn)[: train.cars].max(initial=0) <= budget_kn:
            return notch
    return 0


def holding_notch(train: FreightTrain, hill_ms2: float) -> int:
    """A brake notch that just holds the train on a hill. Any more air would take longer to release."""
    needed = HILL_RESERVE * abs(hill_ms2) / (train.service_kmhs / KMH_PER_MS)
    enough = (notch for notch in range(2, NOTCHES.brake) if shoe_force(settled_cylinder(notch)) >= needed)
    return next(enough, NOTCHES.brake)


class Engineer:
    """Works one lever, up for power and down for air, and thinks once a second."""

    def __init__(self, model: TrainModel, signalling: Signalling, journey: Journey) -> None:
        assert isinstance(model, FreightModel)
        self._model, self._signalling, self._journey = model, signalling, journey
        self._lever = self._ticks = 0
        self._open_again_s = -inf
        self.lacks_traction = False

    @property
    def waits_until_s(self) -> float:
        return self._journey.depart_s

    def drive(self, clock_s: float) -> tuple[int, int]:
        if self._ticks % TICKS_PER_S == 0:
            lever = self._decide(clock_s)
            if lever != self._lever:
                self._lever, self._open_again_s = lever, clock_s + OPEN_EVERY_S
        self._ticks += 1
        return combined(self._lever)

    def _decide(self, clock_s: float) -> int:
        model = self._model
        stop_m, box_from_m = self._next_stop()
        forecast = FreightForecast(model, self._signalling, stop_m)
        affordable = affordable_notch(model)
        lever = min(self._lever, affordable)
        if lever < 0:  # ATC may have set more air than we did, and the air brake cannot partly release
            lever = max(min(lever, -ceil(model.brake.notch)), -NOTCHES.brake)

        must_stand = self._must_stand(clock_s, forecast, box_from_m, affordable)
        if must_stand:
            lever = min(lever, -holding_notch(model.train, forecast.hill_ms2))
        if not forecast.can_hold(lever, 1, by_the_rules=lever > 0 or forecast.may_set_air):
            return max(lever - 1, -NOTCHES.brake)
        if must_stand:
            return lever

        # Changes that would soon be undone are not worth making, unless the train would stand for ever.
        standing = forecast.speed_ms < 0.1
        if lever < 0:
            nearly_there = model.position_m + forecast.speed_ms * WORTH_RELEASING_S >= box_from_m
            hold_s = 2 if standing or forecast.on_climb else WORTH_RELEASING_S
            return 0 if not nearly_there and forecast.can_hold(0, hold_s) else lever
        may_open = lever < affordable and clock_s >= self._open_again_s
        return lever + (may_open and forecast.can_hold(lever + 1, 2 if standing else WORTH_OPENING_S))

    def _next_stop(self) -> tuple[float, float]:
        """Where the head should next stop, and the position from which a stop counts as close enough."""
        stops = [(inf, inf)]
        if call := self._journey.next_stop:
            stops.append((call.position_m, call.position_m - self._journey.half_box_m))
        for signal in self._signalling.signals.restrictions:
            if signal.kmh == 0:
                stops.append((signal.position_m - SHORT_OF_RED_M, signal.position_m - 2 * SHORT_OF_RED_M))
        return min(stops)

    def _must_stand(
        self, clock_s: float, forecast: FreightForecast, box_from_m: float, affordable: int
    ) -> bool:
        train, journey = self._model.train, self._journey
        most_ms2 = train.locomotives * train.effort_kn(affordable, 0) / train.mass_t
        self.lacks_traction = most_ms2 <= forecast.hill_ms2 + resistance_ms2(0.0)
        if forecast.speed_ms > ARRIVING_MS:
            return False
        waiting = journey.doors_open or journey.finished or clock_s < journey.depart_s
        return (
            waiting
            or self.lacks_traction
            or self._model.position_m >= box_from_m
            or forecast.speed_ms < ROLLING_BACK_MS
        )
