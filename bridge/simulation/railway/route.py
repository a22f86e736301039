"""A route's file. docs/routes.md explains each key."""

from collections.abc import Callable, Iterable
from datetime import time
from itertools import pairwise
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from bridge.errors import UserError
from bridge.files.names import Name, clean_name
from bridge.files.places import beside, built_in_or_file, refuse_nul
from bridge.files.reading import MEGABYTE, load_toml
from bridge.files.validation import Table
from bridge.simulation.physics.loading import BUILT_IN_TRAINS
from bridge.simulation.physics.model import Kmh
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
            raise ValueError("its end is not beyond its start. Swap or correct them.")

    @property
    def span_m(self) -> tuple[float, float]:
        return self.from_km * 1000, self.to_km * 1000


def stretches[S: Span](spans: Iterable[S], value: Callable[[S], float]) -> list[Stretch]:
    return sorted(Stretch(*span.span_m, value(span)) for span in spans)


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
    red: bool = False  # always red, as at the end of a line


class TrainAhead(Table, frozen=True, kw_only=True):
    km: Km  # where its tail is when we leave the first station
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
        clean_name(self)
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
        clean_name(self)
        refuse_nul("train", self.train)
        # These messages give no distances, since the file may be in km or in miles.
        for key in ("grades", "curves", "tunnels"):
            numbered = sorted(enumerate(getattr(self, key), 1), key=lambda pair: pair[1].from_km)
            for (number, first), (next_number, second) in pairwise(numbered):
                if second.from_km < first.to_km:
                    raise ValueError(
                        f"{key}[{number}] and {key}[{next_number}] overlap. "
                        "End the first where the second begins."
                    )
        for first, second in pairwise(self.stations):
            if second.km <= first.km:
                raise ValueError(
                    f"stations: {second.name} is not beyond {first.name}. List them in the order of travel."
                )
        if self.train_ahead and not any(signal.km <= self.train_ahead.km for signal in self.signals):
            raise ValueError("train_ahead has no signal behind it. Add one, or start it further along.")
        if self.loop_km:
            self._check_within_loop(self.loop_km)
        self.times()

    def _check_within_loop(self, loop_km: float) -> None:
        for key in ("stations", "grades", "curves", "tunnels", "limits", "atc", "signals"):
            for number, each in enumerate(getattr(self, key), 1):
                is_span = isinstance(each, Span)
                if not (each.from_km >= 0 and each.to_km <= loop_km if is_span else 0 <= each.km < loop_km):
                    raise ValueError(
                        f"{key}[{number}] lies outside the loop. Keep it between 0 and the loop's length."
                    )

    @property
    def lap_m(self) -> float:
        """The length of one lap, or 0 if the route is not a loop."""
        return (self.loop_km or 0) * 1000

    def track(self) -> Track:
        bends = (Bend(*each.span_m, each.radius_m, each.cant_mm) for each in self.curves)
        grades = stretches(self.grades, lambda grade: grade.permille)
        return Track(grades, sorted(bends), stretches(self.tunnels, lambda tunnel: 1), self.lap_m)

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
