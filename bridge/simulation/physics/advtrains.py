"""The train of Advtrains, the Luanti mod: a fixed acceleration for each lever, with no drag or grade."""

from typing import Annotated

from msgspec import Meta

from bridge.frame import TrainInfo
from bridge.handles import Demand, Notches
from bridge.simulation.physics.model import Ground, PointMassModel, Start, Train
from bridge.units import KMH_PER_MS, TICK_S

NOTCHES = Notches(power=5, brake=8)
EMERGENCY_MS2, BRAKE_MS2, ROLL_MS2 = 10.0, 3.0, 0.5
BASE_MS2, PER_ENGINE_MS2 = 0.5, 1.5


class AdvtrainsTrain(Train, frozen=True, kw_only=True, tag="advtrains"):
    vehicles: Annotated[int, Meta(ge=1, le=1000)]
    engines: Annotated[int, Meta(ge=0, le=1000)]
    vehicle_length_m: Annotated[float, Meta(ge=1, le=50)] = 6.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.engines > self.vehicles:
            raise ValueError("there are more engines than vehicles. Count the engines among the vehicles.")


def _slowing_ms2(brake: float) -> float:
    return EMERGENCY_MS2 if brake > NOTCHES.brake else BRAKE_MS2 if brake > 1 else ROLL_MS2 if brake else 0.0


class AdvtrainsModel(PointMassModel):
    kmhs_per_permille = 0.0
    obeys_look_ahead = True
    service_kmhs = BRAKE_MS2 * KMH_PER_MS
    brake_delay_s = 3 * TICK_S  # the look-ahead's flag acts a tick after it is raised

    def __init__(self, train: AdvtrainsTrain, start: Start) -> None:
        length_m = train.vehicles * train.vehicle_length_m
        self.info = TrainInfo(train.name, NOTCHES, train.top_speed_kmh, train.vehicles, length_m)
        self._power_kmhs = (BASE_MS2 + PER_ENGINE_MS2 * train.engines / train.vehicles) * KMH_PER_MS
        self.position_m, self.speed_kmh = start.position_m, start.speed_kmh

    def step(self, demand: Demand) -> None:
        before = speed = self.speed_kmh
        self.pressure = _slowing_ms2(demand.brake)
        if demand.brake:
            slowing = self.pressure * KMH_PER_MS * TICK_S
            speed = max(speed - slowing, 0.0) if speed > 0 else min(speed + slowing, 0.0)
        elif demand.power > 0:
            fastest = max(self.info.top_speed_kmh, abs(speed))
            speed = max(-fastest, min(speed + self._power_kmhs * demand.reverser * TICK_S, fastest))
        self.speed_kmh = speed
        self.position_m += (before + speed) / 2 / KMH_PER_MS * TICK_S

    def brake_kmhs(self, brake: int) -> float:
        return _slowing_ms2(brake) * KMH_PER_MS

    def ground(self, position_m: float) -> Ground:
        return Ground()

    def coasting_kmhs(self, speed_kmh: float, ground: Ground) -> float:
        return 0.0

    def traction_kmhs(self, power: int, speed_kmh: float) -> float:
        return self._power_kmhs if power and speed_kmh < self.info.top_speed_kmh else 0.0

    def gauges(self) -> tuple[float, float, float]:
        """The mod has no air, so the cylinder gauge shows the lever."""
        return min(self.pressure * 100, 440), 490, 0
