"""Traction and brake tables, and how they are read."""

from bisect import bisect_right
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from bridge.files.validation import Table
from bridge.simulation.physics.model import Kmh

Motor = Literal["dc", "ac"]
Force = Annotated[float, Meta(ge=0, le=1e7)]
Tonnes = Annotated[float, Meta(ge=1, le=20_000)]
Coefficient = Annotated[float, Meta(ge=0, le=100)]

LOAD_CLASSES = 3
SPEED_SAMPLES = 36
SPEED_STEP_KMH = 10
TRACTION_FACTOR = 1.3
# Released, B1 to B8, emergency.
BRAKE_SHARES = (0.0, 0.1857, 0.3429, 0.5, 0.6429, 0.8286, 1.0, 1.1714, 1.3286, 1.6)


class ShapingGrid(NamedTuple):
    rows: int
    samples: int
    step: float  # the force between samples, and that of the first sample


SHAPING: dict[Motor, ShapingGrid] = {"dc": ShapingGrid(1, 15, 50), "ac": ShapingGrid(7, 16, 25)}


def load_factor(load_class: int) -> float:
    return (load_class + 5) / 6


def sample(row: tuple[float, ...], index: float) -> float:
    """Interpolates `row` at a fractional index. Beyond the end, gives the last value."""
    whole = int(index)
    if whole >= len(row) - 1:
        return row[-1]
    return row[whole] + (row[whole + 1] - row[whole]) * (index - whole)


class Unit(Table, frozen=True, kw_only=True):
    """The front or the rear part of a train."""

    mass_t: Tonnes
    force: tuple[tuple[Force, ...], ...]  # by load class, then speed
    max_force: Force
    shaping: tuple[tuple[Force, ...], ...]  # converts `force` to kgf: one row for DC, seven for AC
    shaping_kmh: tuple[Kmh, ...] = ()  # the speeds at which the next row takes over
    traction_weight: Coefficient = 1.0
    tunnel_coefficient: Coefficient = 1.0

    def check(self, motor: Motor) -> None:
        grid = SHAPING[motor]
        for key, rows, samples in (
            ("force", LOAD_CLASSES, SPEED_SAMPLES),
            ("shaping", grid.rows, grid.samples),
        ):
            if [len(row) for row in getattr(self, key)] != [samples] * rows:
                raise ValueError(f"tables.units: give {key} as {rows} list(s) of {samples} numbers each.")
        if len(self.shaping_kmh) != grid.rows - 1 or list(self.shaping_kmh) != sorted(self.shaping_kmh):
            raise ValueError(f"tables.units: give shaping_kmh as {grid.rows - 1} rising speeds for {motor}.")

    def table_force(self, load_class: int, speed_kmh: float, notch_share: float) -> float:
        """The value from the `force` table, before shaping. The ammeter shows it as amperes."""
        return min(sample(self.force[load_class], speed_kmh / SPEED_STEP_KMH) * notch_share, self.max_force)

    def shaped_kgf(self, force: float, speed_kmh: float, step: float) -> float:
        row = self.shaping[bisect_right(self.shaping_kmh, speed_kmh)]
        return row[0] * force / step if force < step else sample(row, force / step - 1)


class Tables(Table, frozen=True, kw_only=True):
    brake_power: Annotated[float, Meta(gt=0, le=1e7)]
    brake_rate: Annotated[float, Meta(gt=0, le=1e8)]
    units: Annotated[tuple[Unit, ...], Meta(min_length=1, max_length=2)]
