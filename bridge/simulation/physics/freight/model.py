"""The freight train in motion: the chain, with the locomotives, the brake and the hill acting on it."""

from math import copysign

import numpy as np

from bridge.frame import Couplers, Fault, TrainInfo
from bridge.handles import Demand
from bridge.simulation.physics.freight.air_brake import (
    BUILD_S,
    EMERGENCY,
    PIPE_SPEED_MS,
    AirBrake,
    shoe_force,
)
from bridge.simulation.physics.freight.chain import Chain, Floats, OneOrEach, substeps_for
from bridge.simulation.physics.freight.grades import RoundedGrades
from bridge.simulation.physics.freight.train import NOTCHES, FreightTrain
from bridge.simulation.physics.model import Start, TrainModel
from bridge.simulation.physics.track import Track
from bridge.units import GRAVITY_MS2, KMH_PER_MS, KPA_PER_PSI, TICK_S

DAVIS_N_T = (16.0, 0.69, 0.03)  # constant, per m/s and per (m/s)²: 23.5 N/t at 18 mph
DYNAMIC_BUILD_S = 10.0  # from off to full; every other change of effort is at once
SURVEY_TICKS = 6  # grade and resistance change slowly, so they are looked up ten times a second

FULL_SERVICE_KPA = 64 * KPA_PER_PSI
AMPS_AT_ADHESION = 950.0  # a stand-in, chosen to fit the three digits of the cab line


def resistance_ms2(speeds_ms: OneOrEach) -> OneOrEach:
    constant, linear, square = DAVIS_N_T
    return (constant + (linear + square * abs(speeds_ms)) * abs(speeds_ms)) / 1000


class FreightModel(TrainModel):
    """A freight train. Position, speed and `pressure` (1 at full service) are the leading locomotive's."""

    settling_s = 5.0

    def __init__(self, train: FreightTrain, track: Track, start: Start) -> None:
        self.train = train
        counts = (train.locomotives, train.cars)
        self.info = TrainInfo(
            train.name, NOTCHES, train.top_speed_kmh, sum(counts), train.length_m, AMPS_AT_ADHESION
        )
        self.service_kmhs = train.service_kmhs
        self.brake_delay_s = BUILD_S + train.length_m / 2 / PIPE_SPEED_MS
        self.position_m, self.speed_kmh = start.position_m, start.speed_kmh

        masses_t = np.repeat(np.array([train.locomotive_t, train.car_t], float), counts)
        self.chain = Chain(masses_t, train.slack_mm / 1000, train.knuckle_kn, substeps_for(masses_t.min()))
        self.chain.speeds_ms[:] = start.speed_kmh / KMH_PER_MS
        self.chain.stretches_m[:] = self.chain.play_m * (1 if start.slack == "stretched" else -1)

        lengths_m = np.repeat([train.locomotive_m, train.car_m], counts)
        self.behind_head_m: Floats = lengths_m.cumsum() - lengths_m / 2  # of each vehicle's middle
        self.brake = AirBrake(self.behind_head_m, start.braked)
        self.pressure = self.brake.cylinders.item(0)
        self.grades = RoundedGrades(track)

        self.peak_draft_kn = self.peak_buff_kn = 0.0  # of the whole run
        self._notch = self._effort_kn = 0.0
        self._tears = self._ticks = 0
        self._survey()

    def step(self, demand: Demand) -> None:
        chain, brake, train = self.chain, self.brake, self.train
        self._ticks += 1
        if self._ticks % SURVEY_TICKS == 0:
            self._survey()
        brake.step(demand.brake)

        speed_ms = chain.speeds_ms.item(0)
        wanted = demand.power if demand.reverser else 0
        if brake.in_emergency:  # emergency cuts traction, but not the dynamic brake
            wanted = min(wanted, 0)
        self._notch = max(wanted, min(self._notch, 0) - NOTCHES.dynamic * TICK_S / DYNAMIC_BUILD_S)
        self._effort_kn = train.effort_kn(self._notch, speed_ms)
        direction = demand.reverser if wanted > 0 else copysign(1, speed_ms)
        push_ms2 = self.gravity_ms2.copy()
        push_ms2[: train.locomotives] += direction * self._effort_kn / train.locomotive_t
        friction_ms2 = shoe_force(brake.cylinders) * (train.service_kmhs / KMH_PER_MS) + self._resistance_ms2

        self.position_m += chain.advance(push_ms2, friction_ms2)
        self.speed_kmh = chain.speeds_ms.item(0) * KMH_PER_MS
        self.pressure = brake.cylinders.item(0)
        self._note_damage()

    def _survey(self) -> None:
        middles_m = self.position_m - self.behind_head_m
        middles_m[1:] -= self.chain.stretches_m.cumsum()
        self.gravity_ms2 = self.grades.permille_at(middles_m) * (-GRAVITY_MS2 / 1000)
        self._resistance_ms2 = resistance_ms2(self.chain.speeds_ms)

    def _note_damage(self) -> None:
        """Records peak forces. Parting or jackknifing tears the brake pipe; the first sets the fault."""
        chain = self.chain
        self.peak_draft_kn = max(self.peak_draft_kn, chain.peak_draft_kn)
        self.peak_buff_kn = max(self.peak_buff_kn, chain.peak_buff_kn)
        for coupler in chain.broken[self._tears :]:
            self.brake.tear(coupler)
            self._tears += 1
            self.fault = self.fault or Fault.PARTED
        if chain.peak_buff_kn > self.train.jackknife_kn:
            self.brake.tear(int(chain.forces_kn.argmin()))
            self.fault = self.fault or Fault.JACKKNIFED

    def gauges(self) -> tuple[float, float, float]:
        current_a = AMPS_AT_ADHESION * self._effort_kn / self.train.adhesion_kn
        return self.pressure * FULL_SERVICE_KPA, self.brake.pipe_psi * KPA_PER_PSI, current_a

    def couplers(self) -> Couplers:
        chain = self.chain
        slack = np.minimum(np.maximum(chain.stretches_m / chain.play_m, -1.0), 1.0)
        return Couplers(
            peak_draft_kn=chain.peak_draft_kn,
            peak_buff_kn=chain.peak_buff_kn,
            force_kn=_whole(chain.forces_kn),
            slack_percent=_whole(slack * 100),
            cylinder_percent=_whole(self.brake.cylinders * (100 / EMERGENCY)),
        )

    def summary(self) -> dict[str, float | bool]:
        return {
            "peak_draft_kn": self.peak_draft_kn,
            "peak_buff_kn": self.peak_buff_kn,
            "parted": bool(self.chain.broken),
            "jackknifed": self.peak_buff_kn > self.train.jackknife_kn,
        }


def _whole(values: Floats) -> list[int]:
    rounded: list[int] = np.rint(values).astype(int).tolist()
    return rounded
