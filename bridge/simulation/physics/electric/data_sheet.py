"""Builds a train's tables from the figures on its data sheet."""

from math import inf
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
from bridge.units import GRAVITY_MS2, KMH_PER_MS, TICKS_PER_S

Kmhs = Annotated[float, Meta(ge=0.3, le=12)]

# The starting value in an empty train's `force` table. Even fully loaded it is within both shaping tables.
_STARTING_FORCE = 280.0


def _kgf_t(kmhs: float) -> float:
    return kmhs / resistance.KMHS_PER_KGF_T


class DataSheet(Table, frozen=True, kw_only=True):
    mass_t: Tonnes
    start_kmhs: Kmhs
    service_kmhs: Kmhs
    emergency_kmhs: Annotated[float, Meta(ge=0.3, le=20)] | None = None
    motors: Annotated[int, Meta(ge=1, le=400)] | None = None
    motor_kw: Annotated[float, Meta(ge=1, le=20_000)] | None = None  # per motor
    motor_volts: Annotated[float, Meta(ge=12, le=25_000)] = 750  # affects only the ammeter
    constant_force_to_kmh: Kmh | None = None  # an alternative to `motors` and `motor_kw`
    constant_power_to_kmh: Kmh | None = None
    brake_build_s: Annotated[float, Meta(ge=0.05, le=10)] = 1.2
    tunnel_coefficient: Coefficient = 1.0

    def __post_init__(self) -> None:
        if self.constant_force_to_kmh is None:
            if self.motors is None or self.motor_kw is None:
                raise ValueError("give both motors and motor_kw: how many there are, and the power of each.")
        elif self.motors or self.motor_kw:
            raise ValueError("the motors decide where constant force ends, yet that is given too. Keep one.")
        elif (self.constant_power_to_kmh or inf) < self.constant_force_to_kmh:
            raise ValueError("constant power ends below constant force. Swap or correct the two speeds.")
        if (self.emergency_kmhs or inf) < self.service_kmhs:
            raise ValueError("the emergency brake is weaker than full service. Raise it, or lower the other.")

    @property
    def amperes_per_force(self) -> float:
        """The ammeter's scale: an empty train starts at one motor's rated current. Without motors, 1."""
        return self.motor_kw * 1000 / self.motor_volts / _STARTING_FORCE if self.motor_kw else 1.0

    def _full_power_kmh(self, starting_kgf: float) -> float:
        """The speed at which the starting force takes all the power that there is."""
        if self.motors and self.motor_kw:
            return self.motors * self.motor_kw * 1000 / (starting_kgf * GRAVITY_MS2) * KMH_PER_MS
        assert self.constant_force_to_kmh
        return self.constant_force_to_kmh

    def _force(self, speed_kmh: float, load_class: int, full_power_kmh: float) -> float:
        """Force is constant, then falls as 1/v, then 1/v². A loaded train starts harder, on equal power."""
        level = load_factor(load_class) / load_factor(0)
        if speed_kmh == 0:
            return _STARTING_FORCE * level
        falling = full_power_kmh / speed_kmh * min(1, (self.constant_power_to_kmh or inf) / speed_kmh)
        return _STARTING_FORCE * min(level, falling)

    def tables(self, motor: Motor, cars: int, brake_notches: int, top_speed_kmh: float) -> Tables:
        # A data sheet's acceleration is what is left after rolling resistance.
        starting_kgf = (_kgf_t(self.start_kmhs) + resistance.rolling(0, cars, self.mass_t)) * self.mass_t
        kgf_per_force = starting_kgf / TRACTION_FACTOR / _STARTING_FORCE
        full_power_kmh = self._full_power_kmh(starting_kgf)
        grid = SHAPING[motor]
        speeds = range(0, SPEED_SAMPLES * SPEED_STEP_KMH, SPEED_STEP_KMH)
        force = tuple(
            tuple(self._force(v, load, full_power_kmh) for v in speeds) for load in range(LOAD_CLASSES)
        )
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
