"""An electric train's file."""

from typing import Annotated

from msgspec import Meta

from bridge.simulation.physics.electric.data_sheet import DataSheet
from bridge.simulation.physics.electric.tables import (
    SPEED_SAMPLES,
    SPEED_STEP_KMH,
    Coefficient,
    Motor,
    Tables,
)
from bridge.simulation.physics.model import Train


class ElectricTrain(Train, frozen=True, kw_only=True, tag="electric"):
    cars: Annotated[int, Meta(ge=1, le=100)]
    car_length_m: Annotated[float, Meta(ge=3, le=50)] = 20.0
    power_notches: Annotated[int, Meta(ge=1, le=31)] = 5
    brake_notches: Annotated[int, Meta(ge=1, le=8)] = 8
    motor: Motor = "dc"
    passengers: Annotated[float, Meta(ge=0, le=10_000)] = 0
    rolling_coefficient: Coefficient = 1.0
    boost: bool = False
    strong_emergency: bool = False
    data_sheet: DataSheet | None = None
    tables: Tables | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.data_sheet is None) == (self.tables is None):
            raise ValueError("give either a [data_sheet] table or a [tables] table.")
        if self.top_speed_kmh > (last_kmh := (SPEED_SAMPLES - 1) * SPEED_STEP_KMH):
            raise ValueError(
                f"the top speed is beyond the traction table, which ends at {last_kmh} km/h. Lower it."
            )
        for unit in self.tables.units if self.tables else ():
            unit.check(self.motor)

    def built_tables(self) -> Tables:
        if self.data_sheet:
            return self.data_sheet.tables(self.motor, self.cars, self.brake_notches, self.top_speed_kmh)
        assert self.tables
        return self.tables
