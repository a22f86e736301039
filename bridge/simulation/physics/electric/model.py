"""An electric train in motion."""

from math import inf

from bridge.frame import TrainInfo
from bridge.handles import Demand, Notches
from bridge.simulation.physics.electric import resistance
from bridge.simulation.physics.electric.resistance import KMH_PER_TICK, KMHS_PER_KGF_T, METRES_PER_TICK
from bridge.simulation.physics.electric.tables import (
    BRAKE_SHARES,
    LOAD_CLASSES,
    SHAPING,
    TRACTION_FACTOR,
    load_factor,
    sample,
)
from bridge.simulation.physics.electric.train import ElectricTrain
from bridge.simulation.physics.model import Ground, PointMassModel, Start
from bridge.simulation.physics.track import Stretch, Track, averaged_along
from bridge.units import TICK_S

PASSENGER_T = 100 * 0.0007  # Densha de GO! Final counts in hundredths of a person
ATS_BRAKE_FACTOR = 4
RELEASE_FACTOR = 1.5
# Stand-ins for the gauges, from OpenBVE's defaults: the model's own pressure has no unit.
EMERGENCY_CYLINDER_KPA = 440
BRAKE_PIPE_KPA = 490


class ElectricModel(PointMassModel):
    judged_on_comfort = True
    kmhs_per_permille = KMHS_PER_KGF_T
    kmh_per_ms = TICK_S / METRES_PER_TICK

    def __init__(self, train: ElectricTrain, track: Track, start: Start) -> None:
        tables = train.built_tables()
        length_m = train.cars * train.car_length_m
        notches = Notches(train.power_notches, train.brake_notches)
        self._train, self._units, sheet = train, tables.units, train.data_sheet
        empty_t = sum(unit.mass_t for unit in tables.units)
        self.mass_t = empty_t + train.passengers * PASSENGER_T
        # Each load class adds a fifth of an empty train's braking, so take the class that matches the load.
        self.load_class = min(round((self.mass_t / empty_t - 1) * 5), LOAD_CLASSES - 1)
        self._amperes_per_force, front = sheet.amperes_per_force if sheet else 1.0, tables.units[0]
        most_a = min(max(front.force[self.load_class]), front.max_force) * self._amperes_per_force
        self.info = TrainInfo(train.name, notches, train.top_speed_kmh, train.cars, length_m, most_a)

        # Explicit tables define where traction ends. With a data sheet, it fades out just past top speed.
        self._governed_kmh = train.top_speed_kmh if sheet else inf
        self._shaping_step = SHAPING[train.motor].step
        self._traction_per_kgf = TRACTION_FACTOR * (2 if train.boost else 1) / self.mass_t
        shares = [*BRAKE_SHARES[: train.brake_notches + 1], BRAKE_SHARES[-1]]
        if sheet and sheet.emergency_kmhs:
            shares[-1] = shares[-2] * sheet.emergency_kmhs / sheet.service_kmhs
        self._targets = tuple(load_factor(self.load_class) * share * tables.brake_power for share in shares)
        self._rise = tables.brake_rate / 150
        self._brake_per_pressure = train.cars / 2 / self.mass_t
        service_pressure = self._targets[train.brake_notches]
        self.service_kmhs = self.brake_kmhs(train.brake_notches)
        self.brake_delay_s = service_pressure / self._rise * TICK_S / 2

        self._grade = averaged_along(track.grades_permille, length_m, track.lap_m)
        curves_kgf_t = (
            Stretch(bend.from_m, bend.to_m, resistance.curve(bend.radius_m, bend.cant_mm))
            for bend in track.bends
        )
        self._curve = averaged_along(curves_kgf_t, length_m, track.lap_m)
        self._share_in_tunnel = averaged_along(track.tunnels, length_m, track.lap_m)
        coefficients = [unit.tunnel_coefficient for unit in tables.units]
        self._tunnel_kgf_t = resistance.TUNNEL_KGF_T * sum(coefficients) / len(coefficients)

        self.position_m, self.speed_kmh = start.position_m, start.speed_kmh
        self.pressure = service_pressure if start.braked else 0.0
        self._demand = Demand(0, 0)

    def _share(self, power: int, speed_kmh: float) -> float:
        share = power / self._train.power_notches
        return share if speed_kmh < self._governed_kmh else share * max(self._governed_kmh + 1 - speed_kmh, 0)

    def _traction_kgf_t(self, power: int, speed_kmh: float) -> float:
        share, kgf = self._share(power, speed_kmh), 0.0
        for unit in self._units:
            force = unit.table_force(self.load_class, speed_kmh, share)
            kgf += unit.traction_weight * unit.shaped_kgf(force, speed_kmh, self._shaping_step)
        return kgf * self._traction_per_kgf

    def _running_kgf_t(self, speed_kmh: float) -> float:
        rolling = resistance.rolling(speed_kmh, self._train.cars, self.mass_t)
        return rolling * self._train.rolling_coefficient + resistance.starting(speed_kmh)

    def step(self, demand: Demand) -> None:
        power, brake, reverser, _, ats_emergency = self._demand = demand
        speed, position = self.speed_kmh, self.position_m

        target = sample(self._targets, brake) if brake else 0.0
        if target > self.pressure:
            self.pressure = min(self.pressure + self._rise, target)
        elif target < self.pressure:
            self.pressure = max(self.pressure - self._rise * RELEASE_FACTOR, target)
        braking = self.pressure * self._brake_per_pressure
        if ats_emergency:
            braking *= ATS_BRAKE_FACTOR
        if self._train.strong_emergency and brake > self._train.brake_notches:
            braking *= 2

        traction = self._traction_kgf_t(power, abs(speed)) * reverser if power > 0 and not brake else 0.0
        drag = self._running_kgf_t(abs(speed)) + self._curve.at(position)
        slowing = (drag + self._share_in_tunnel.at(position) * self._tunnel_kgf_t + braking) * KMH_PER_TICK
        speed += (traction - resistance.grade(self._grade.at(position), speed)) * KMH_PER_TICK
        # Resistance and the brake never reverse the train: they stop it, exactly, and hold it.
        self.speed_kmh = speed - slowing if speed > slowing else speed + slowing if speed < -slowing else 0.0
        self.position_m = position + self.speed_kmh * METRES_PER_TICK

    def brake_kmhs(self, brake: int) -> float:
        return self._targets[brake] * self._brake_per_pressure * KMHS_PER_KGF_T

    def ground(self, position_m: float) -> Ground:
        tunnel_kgf_t = self._share_in_tunnel.at(position_m) * self._tunnel_kgf_t
        return Ground(self._grade.at(position_m), self._curve.at(position_m) + tunnel_kgf_t)

    def coasting_kmhs(self, speed_kmh: float, ground: Ground) -> float:
        against = self._running_kgf_t(speed_kmh) + resistance.grade(ground.permille, speed_kmh)
        return -(against + ground.drag_kgf_t) * KMHS_PER_KGF_T

    def traction_kmhs(self, power: int, speed_kmh: float) -> float:
        return self._traction_kgf_t(power, speed_kmh) * KMHS_PER_KGF_T

    def gauges(self) -> tuple[float, float, float]:
        power, brake, reverser = self._demand[:3]
        share = self._share(power, abs(self.speed_kmh)) if power > 0 and reverser and not brake else 0
        return (
            self.pressure / self._targets[-1] * EMERGENCY_CYLINDER_KPA,
            0.0 if brake > self._train.brake_notches else BRAKE_PIPE_KPA,
            self._units[0].table_force(self.load_class, abs(self.speed_kmh), share) * self._amperes_per_force,
        )
