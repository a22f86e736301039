"""Builds a train's tables from the figures on its data sheet."""

from typing import Annotated

from msgspec import Meta

from bridge.files.validation import Table
from bridge.simulation.physics.electric import resistance
from bridge.simulation.physics.electric.tables import (
    BRAKE_SHARES,
    LOAD_CLASSES,
    SHAPING,
    SPEED_SAMPLES,
    SPEED_STEP_KMH,
    TRACTION_FACTOR,
    Coefficient,
    Motor,
    Tables,
    Tonnes,
    Unit,
    load_factor,
)
from bridge.simulation.physics.model import Kmh
from bridge.units import TICKS_PER_S

Kmhs = Annotated[float, Meta(ge=0.3, le=12)]

# The scale of the first table. With the heaviest load it stays inside both shaping tables.
_STARTING_FORCE = 280.0


def _kgf_t(kmhs: float) -> float:
    return kmhs / resistance.KMHS_PER_KGF_T


class DataSheet(Table, frozen=True, kw_only=True):
    mass_t: Tonnes
    start_kmhs: Kmhs
    constant_force_to_kmh: Kmh
    constant_power_to_kmh: Kmh
    service_kmhs: Kmhs
    brake_build_s: Annotated[float, Meta(ge=0.05, le=10)] = 1.2
    tunnel_coefficient: Coefficient = 1.0

    def __post_init__(self) -> None:
        if self.constant_power_to_kmh < self.constant_force_to_kmh:
            raise ValueError("constant_power_to_kmh is below constant_force_to_kmh. Swap or correct them.")

    def _force(self, speed_kmh: float, load_class: int) -> float:
        """Level, then falling as 1/v, then as 1/v². A loaded train starts harder but has no more power."""
        level = load_factor(load_class) / load_factor(0)
        if speed_kmh == 0:
            return _STARTING_FORCE * level
        falling = self.constant_force_to_kmh / speed_kmh * min(1, self.constant_power_to_kmh / speed_kmh)
        return _STARTING_FORCE * min(level, falling)

    def tables(self, motor: Motor, cars: int, brake_notches: int, top_speed_kmh: float) -> Tables:
        # A data sheet's acceleration is what is left after rolling resistance.
        starting_kgf = (_kgf_t(self.start_kmhs) + resistance.rolling(0, cars, self.mass_t)) * self.mass_t
        kgf_per_force = starting_kgf / TRACTION_FACTOR / _STARTING_FORCE
        grid = SHAPING[motor]
        speeds = range(0, SPEED_SAMPLES * SPEED_STEP_KMH, SPEED_STEP_KMH)
        force = tuple(tuple(self._force(v, load) for v in speeds) for load in range(LOAD_CLASSES))
        unit = Unit(
            mass_t=self.mass_t,
            force=force,
            max_force=force[-1][0],
            shaping=(tuple(kgf_per_force * grid.step * (n + 1) for n in range(grid.samples)),) * grid.rows,
            shaping_kmh=tuple(top_speed_kmh * row / grid.rows for row in range(1, grid.rows)),
            tunnel_coefficient=self.tunnel_coefficient,
        )
        service_pressure = _kgf_t(self.service_kmhs) * self.mass_t / (cars / 2)
        return Tables(
            brake_power=service_pressure / load_factor(0) / BRAKE_SHARES[brake_notches],
            brake_rate=150 * service_pressure / (self.brake_build_s * TICKS_PER_S),
            units=(unit,),
        )
