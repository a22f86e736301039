"""A freight train's file. Every command loads this module, so it must not import numpy."""

from typing import Annotated

from msgspec import Meta

from bridge.handles import Notches
from bridge.simulation.physics.model import Train
from bridge.units import GRAVITY_MS2

NOTCHES = Notches(power=8, brake=8, dynamic=8)

# The dynamic brake fades toward a stand, and at speed its resistors can take no more power.
FULL_DYNAMIC_FROM_MS = 3.0
FULL_DYNAMIC_TO_MS = 12.0

Tonnes = Annotated[float, Meta(ge=10, le=500)]
Metres = Annotated[float, Meta(ge=3, le=100)]
Kilonewtons = Annotated[float, Meta(ge=100, le=10_000)]


class FreightTrain(Train, frozen=True, kw_only=True, tag="freight"):
    """Locomotives at the head, then the cars. Masses, lengths, power and forces are of one vehicle."""

    cars: Annotated[int, Meta(ge=0, le=5000)]
    car_t: Tonnes
    car_m: Metres
    locomotives: Annotated[int, Meta(ge=1, le=100)]
    locomotive_t: Tonnes
    locomotive_m: Metres
    locomotive_kw: Annotated[float, Meta(ge=10, le=20_000)]
    adhesion: Annotated[float, Meta(ge=0.05, le=0.5)]
    dynamic_kn: Annotated[float, Meta(ge=0, le=1000)]
    service_kmhs: Annotated[float, Meta(ge=0.3, le=6)]
    slack_mm: Annotated[float, Meta(ge=1, le=300)]
    knuckle_kn: Kilonewtons
    jackknife_kn: Kilonewtons

    @property
    def mass_t(self) -> float:
        return self.locomotives * self.locomotive_t + self.cars * self.car_t

    @property
    def length_m(self) -> float:
        return self.locomotives * self.locomotive_m + self.cars * self.car_m

    @property
    def adhesion_kn(self) -> float:
        return self.adhesion * self.locomotive_t * GRAVITY_MS2

    def effort_kn(self, notch: float, speed_ms: float) -> float:
        """One locomotive's force at the rail: tractive, or negative in a dynamic-brake notch."""
        speed_ms = max(abs(speed_ms), 1e-9)
        if notch >= 0:
            return notch / NOTCHES.power * min(self.adhesion_kn, self.locomotive_kw / speed_ms)
        available = min(speed_ms / FULL_DYNAMIC_FROM_MS, 1.0, FULL_DYNAMIC_TO_MS / speed_ms)
        return notch / NOTCHES.dynamic * self.dynamic_kn * available
