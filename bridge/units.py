"""The time step, and conversions. Everything is metric until a person reads it."""

from typing import Annotated

from msgspec import Meta, Struct

TICKS_PER_S = 60
TICK_S = 1 / TICKS_PER_S
KMH_PER_MS = 3.6
GRAVITY_MS2 = 9.80665
KM_PER_MILE = 1.609344  # exact, and so also the km/h in one mph
M_PER_FOOT = 0.3048
KPA_PER_PSI = 6.894757

# The last word of a key in a user's file is its unit. Each of these has a twin that counts in miles.
_IN_MILES = {"km": "miles", "kmh": "mph", "kmhs": "mphs"}


def key_in_miles(key: str) -> str | None:
    """`limit_mph` for `limit_kmh`, and None for a key that has no km in it."""
    stem, joint, unit = key.rpartition("_")
    return stem + joint + _IN_MILES[unit] if unit in _IN_MILES else None


class ShownUnit(Struct, frozen=True):
    symbol: str
    size: Annotated[float, Meta(gt=0)]  # in km/h, kPa or metres
    decimals: Annotated[int, Meta(ge=0, le=9)]

    def of(self, metric: float) -> float:
        return metric / self.size

    def figure(self, metric: float, decimals: int | None = None) -> str:
        return f"{metric / self.size:.{self.decimals if decimals is None else decimals}f}"

    def text(self, metric: float, decimals: int | None = None) -> str:
        return f"{self.figure(metric, decimals)} {self.symbol}"


class Units(Struct, frozen=True):
    """The units that the driver reads. Distances match the speed's unit: metres and km, or feet and miles."""

    speed: ShownUnit
    near: ShownUnit
    far: ShownUnit
    pressure: ShownUnit

    def distance_text(self, metres: float) -> str:
        if self.near.of(metres) >= 3000:
            return self.far.text(metres)
        return self.near.text(metres, None if abs(metres) < 10 else 0)


_SPEEDS_AND_DISTANCES = {
    "kmh": (ShownUnit("km/h", 1, 0), ShownUnit("m", 1, 2), ShownUnit("km", 1000, 1)),
    "mph": (
        ShownUnit("mph", KM_PER_MILE, 0),
        ShownUnit("ft", M_PER_FOOT, 1),
        ShownUnit("mi", 1000 * KM_PER_MILE, 2),
    ),
}
_PRESSURES = {
    "kpa": ShownUnit("kPa", 1, 0),
    "bar": ShownUnit("bar", 100, 1),
    "psi": ShownUnit("psi", KPA_PER_PSI, 0),
}


def parse_units(text: str) -> Units:
    """Parses text such as `mph,psi`, `mph` or `psi`. Raises ValueError with the remedy."""
    words = set(text.lower().replace("/", "").replace(",", " ").split())
    speeds, pressures = words & set(_SPEEDS_AND_DISTANCES), words & set(_PRESSURES)
    if len(speeds) > 1 or len(pressures) > 1 or not words or words - speeds - pressures:
        raise ValueError(f"{text!r:.60} will not do. Write kmh or mph, and kpa, bar or psi, as in mph,psi.")
    return Units(
        *_SPEEDS_AND_DISTANCES[min(speeds, default="kmh")], _PRESSURES[min(pressures, default="kpa")]
    )


METRIC = parse_units("kmh,kpa")


def clock_text(seconds_since_midnight: float) -> str:
    minutes, seconds = divmod(int(seconds_since_midnight), 60)
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}:{seconds:02}"
