"""A route's file. docs/routes.md explains each key."""

from collections.abc import Callable, Iterable
from datetime import time
from itertools import pairwise
from pathlib import Path
from typing import Annotated, TypeVar

from msgspec import Meta, field
from msgspec.structs import replace

from bridge.errors import UserError
from bridge.files.places import beside, built_in_or_file
from bridge.files.reading import MEGABYTE, load_toml
from bridge.files.validation import Table
from bridge.simulation.physics.loading import BUILT_IN_TRAINS
from bridge.simulation.physics.model import Kmh, Name
from bridge.simulation.physics.track import Bend, Stretch, Track

BUILT_IN_ROUTES = Path(__file__).with_name("routes")
MAX_ROUTE_BYTES = 20 * MEGABYTE
DAY_S = 24 * 3600

Km = Annotated[float, Meta(ge=-100, le=1_000_000)]


class Span(Table, frozen=True, kw_only=True):
    from_km: Km
    to_km: Km

    def __post_init__(self) -> None:
        if self.to_km <= self.from_km:
            raise ValueError(
                f"to_km {self.to_km:g} is not beyond from_km {self.from_km:g}. Swap or correct them."
            )


S = TypeVar("S", bound=Span)


class Grade(Span, frozen=True, kw_only=True):
    permille: Annotated[float, Meta(ge=-100, le=100)]


class Curve(Span, frozen=True, kw_only=True):
    radius_m: Annotated[float, Meta(ge=10, le=100_000)]
    cant_mm: Annotated[float, Meta(ge=0, le=250)] = 0


class Tunnel(Span, frozen=True, kw_only=True):
    name: str = ""


class Limit(Span, frozen=True, kw_only=True):
    kmh: Kmh


class Signal(Table, frozen=True, kw_only=True):
    km: Km
    red: bool = False  # for good, as at the end of a line


class TrainAhead(Table, frozen=True, kw_only=True):
    km: Km  # of its tail, when we leave the first station
    kmh: Annotated[float, Meta(ge=0, le=600)]


class Station(Table, frozen=True, kw_only=True):
    name: Name
    km: Km
    arrive: time | None = None
    depart: time | None = None
    passing: time | None = field(default=None, name="pass")
    stop: bool = True
    box_m: Annotated[float, Meta(ge=0.1, le=1000)] = 10  # centred on the mark

    def __post_init__(self) -> None:
        if not self.stops and (self.arrive or self.depart):
            raise ValueError(f"{self.name} is passed, yet has arrive or depart. Keep one or the other.")

    @property
    def stops(self) -> bool:
        return self.stop and self.passing is None


class Route(Table, frozen=True, kw_only=True):
    name: Name
    train: str = "commuter"
    loop_km: Annotated[float, Meta(gt=0, le=10_000)] | None = None
    limit_kmh: Kmh | None = None
    atc_kmh: Kmh | None = None
    stations: tuple[Station, ...] = ()
    grades: tuple[Grade, ...] = ()
    curves: tuple[Curve, ...] = ()
    tunnels: tuple[Tunnel, ...] = ()
    limits: tuple[Limit, ...] = ()
    atc: tuple[Limit, ...] = ()
    signals: tuple[Signal, ...] = ()
    train_ahead: TrainAhead | None = None

    def __post_init__(self) -> None:
        for key in ("grades", "curves", "tunnels"):
            for first, second in pairwise(sorted(getattr(self, key), key=lambda span: span.from_km)):
                if second.from_km < first.to_km:
                    raise ValueError(
                        f"{key}: the ones from km {first.from_km:g} and from km {second.from_km:g} overlap. "
                        "End the first where the second begins."
                    )
        for first, second in pairwise(self.stations):
            if second.km <= first.km:
                raise ValueError(
                    f"stations: {second.name} is not beyond {first.name}. List them by rising km."
                )
        if self.train_ahead and not any(signal.km <= self.train_ahead.km for signal in self.signals):
            raise ValueError("train_ahead has no signal behind it. Add one, or start it further along.")
        if self.loop_km:
            spans = [*self.grades, *self.curves, *self.tunnels, *self.limits, *self.atc]
            posts = [km for span in spans for km in (span.from_km, span.to_km)]
            points = [station.km for station in self.stations] + [signal.km for signal in self.signals]
            if not all(0 <= km <= self.loop_km for km in posts) or not all(
                0 <= km < self.loop_km for km in points
            ):
                raise ValueError(
                    f"something lies outside the loop. Keep every km between 0 and {self.loop_km:g}."
                )
        self.times()

    @property
    def laps_m(self) -> tuple[float, ...]:
        """Where each lap begins. A loop is unrolled, so that a run is one lap from any station."""
        lap_m = (self.loop_km or 0) * 1000
        return (-lap_m, 0, lap_m, 2 * lap_m) if lap_m else (0,)

    def _laid_out(self, spans: Iterable[S]) -> list[tuple[float, float, S]]:
        return [
            (span.from_km * 1000 + at, span.to_km * 1000 + at, span) for span in spans for at in self.laps_m
        ]

    def stretches(self, spans: Iterable[S], value: Callable[[S], float]) -> list[Stretch]:
        return sorted(Stretch(from_m, to_m, value(span)) for from_m, to_m, span in self._laid_out(spans))

    def track(self) -> Track:
        return Track(
            self.stretches(self.grades, lambda grade: grade.permille),
            sorted(Bend(a, b, curve.radius_m, curve.cant_mm) for a, b, curve in self._laid_out(self.curves)),
            self.stretches(self.tunnels, lambda tunnel: 1),
        )

    def times(self) -> list[tuple[Station, float | None, float | None]]:
        """Each call with its arrival (or passing) and departure, in seconds. A loop ends where it began."""
        calls = [(station, station.arrive or station.passing, station.depart) for station in self.stations]
        if self.loop_km and calls:
            first, arrive, depart = calls[0]
            calls = [(first, None, depart), *calls[1:], (first, arrive, None)]
        latest_s = 0.0

        def seconds(station: Station, clock: time | None) -> float | None:
            nonlocal latest_s
            if clock is None:
                return None
            of_day = clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6
            later_by_s = (of_day - latest_s) % DAY_S  # a run may cross midnight
            if latest_s and later_by_s > DAY_S / 2:
                raise ValueError(
                    f"stations: {station.name}'s time {clock} is before the one above it. Correct it."
                )
            latest_s = round(latest_s + later_by_s, 6)
            return latest_s

        return [
            (station, seconds(station, arrive), seconds(station, depart)) for station, arrive, depart in calls
        ]


def load_route(name: str) -> Route:
    path = built_in_or_file(name, BUILT_IN_ROUTES, "route")
    route = load_toml(path, Route, MAX_ROUTE_BYTES)
    if Path(route.train).suffix:
        return replace(route, train=beside(path, route.train))
    try:
        built_in_or_file(route.train, BUILT_IN_TRAINS, "train")
    except UserError as error:
        raise UserError(f"{path}: train: {error}") from error
    return route
