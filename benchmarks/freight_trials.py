"""The experiments of the article "Run In", on the built-in freight train. The tests run them too."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import cast

import numpy as np
from msgspec.structs import replace

from bridge.handles import Demand
from bridge.simulation.physics.freight.air_brake import BITE, FULL_REDUCTION_PSI, reduction_psi, shoe_force
from bridge.simulation.physics.freight.model import FreightModel
from bridge.simulation.physics.freight.train import FreightTrain
from bridge.simulation.physics.loading import load_train
from bridge.simulation.physics.model import Slack, Start
from bridge.simulation.physics.track import Stretch, Track
from bridge.units import KM_PER_MILE, KMH_PER_MS, TICK_S, TICKS_PER_S

FREIGHT = cast(FreightTrain, load_train("freight"))
COAST, FULL_POWER, FULL_DYNAMIC, FULL_SERVICE = Demand(0, 0), Demand(8, 0), Demand(-8, 0), Demand(0, 8)
LOADED_KN = 50  # a coupler has felt the throttle once it pulls this hard
FEATHERED = [7, 6, 5, 4, 3, 2, 1, 0]
LEVEL = Track()


def grade(permille: float) -> Track:
    return Track([Stretch(-1e5, 1e5, permille)])


def rolling(
    mph: float, slack: Slack = "stretched", track: Track = LEVEL, train: FreightTrain = FREIGHT
) -> FreightModel:
    return FreightModel(train, track, Start(speed_kmh=mph * KM_PER_MILE, braked=False, slack=slack))


def ticks(model: FreightModel, demand: Demand, seconds: float) -> Iterator[float]:
    """Steps the model, and yields the time after each tick."""
    for tick in range(round(seconds * TICKS_PER_S)):
        model.step(demand)
        yield (tick + 1) * TICK_S


def hold(model: FreightModel, demand: Demand, seconds: float) -> FreightModel:
    for _ in ticks(model, demand, seconds):
        pass
    return model


def seconds_until(model: FreightModel, demand: Demand, happened: Callable[[], bool]) -> float:
    return next(time_s for time_s in ticks(model, demand, 120) if happened())


def peak_kn(model: FreightModel) -> float:
    return max(model.peak_draft_kn, model.peak_buff_kn)


def notch_for(reduction: float) -> float:
    return float(np.interp(reduction, [reduction_psi(1), reduction_psi(8)], [1, 8]))


def steady_climb() -> tuple[float, float]:
    """The mph and the pull behind the locomotives, after five minutes of notch 8 on 0.9 % from 20 mph."""
    model = hold(rolling(20, track=grade(9)), FULL_POWER, 300)
    return model.speed_kmh / KM_PER_MILE, model.chain.forces_kn[FREIGHT.locomotives - 1]


def brake_bites_s(vehicle: int) -> float:
    model = rolling(25)
    return seconds_until(model, FULL_SERVICE, lambda: shoe_force(model.brake.cylinders)[vehicle] > 0)


def impact_kn(mph: float) -> float:
    """One locomotive backs into the standing cars."""
    model = rolling(0, "bunched", train=replace(FREIGHT, locomotives=1))
    model.chain.speeds_ms[0] = -mph * KM_PER_MILE / KMH_PER_MS
    return hold(model, COAST, 2).peak_buff_kn


def throttle_arrives_s(slack: Slack) -> float:
    model = rolling(18, slack)
    return seconds_until(model, FULL_POWER, lambda: model.chain.forces_kn[-1] > LOADED_KN)


def full_service_stop(model: FreightModel) -> tuple[float, float]:
    """The peak force, and the most mph by which the tail outruns the head."""
    speeds_ms = model.chain.speeds_ms
    closing_ms = max(speeds_ms[-1] - speeds_ms[0] for _ in ticks(model, FULL_SERVICE, 60))
    return peak_kn(model), closing_ms * KMH_PER_MS / KM_PER_MILE


def dynamic_against_air() -> tuple[float, float]:
    """The peak forces when full dynamic brake, or an air brake of the same total force, slows the train."""
    full_service_kn = FREIGHT.mass_t * FREIGHT.service_kmhs / KMH_PER_MS
    cylinder = BITE + (1 - BITE) * FREIGHT.locomotives * FREIGHT.dynamic_kn / full_service_kn
    air = Demand(0, notch_for(cylinder * FULL_REDUCTION_PSI))
    return peak_kn(hold(rolling(25), FULL_DYNAMIC, 40)), peak_kn(hold(rolling(25), air, 40))


def stretch_braking(power: int) -> tuple[float, float]:
    """An 18 psi set on the 1.3 % descent: the run-in, and the mean pull behind the locomotives after it."""
    demand = Demand(power, notch_for(18))
    model = hold(rolling(25, track=grade(-13)), demand, 40)
    pull_kn = fmean(model.chain.forces_kn[FREIGHT.locomotives - 1] for _ in ticks(model, demand, 30))
    return model.peak_buff_kn, pull_kn


def summit_run_in_kn(notches: list[int]) -> float:
    """From notch 8, with 69 % of the train still climbing: each notch for 6 s, and the last for a minute."""
    summit_m = 500.0
    hill = Track([Stretch(-1e5, summit_m, 9), Stretch(summit_m, 1e5, -13)])
    model = rolling(18, track=hill)
    seconds_until(model, FULL_POWER, lambda: model.position_m > summit_m + 0.31 * FREIGHT.length_m)
    for notch in notches:
        hold(model, Demand(notch, 0), 6)
    return hold(model, Demand(notches[-1], 0), 54).peak_buff_kn


# A run-in, a squeeze, a run-out and a blow, for checking the integrator's step.
PEAK_FORCES: dict[str, Callable[[], float]] = {
    "air brake": lambda: peak_kn(hold(rolling(25), FULL_SERVICE, 15)),
    "dynamic brake": lambda: peak_kn(hold(rolling(25), FULL_DYNAMIC, 25)),
    "throttle": lambda: peak_kn(hold(rolling(25, "bunched"), FULL_POWER, 15)),
    "impact": lambda: impact_kn(2.24),
}
