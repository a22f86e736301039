"""Lays a route out in metres for one run, from the station where it starts."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from bridge.errors import UserError, suggest
from bridge.frame import Call
from bridge.physics.electric import resistance
from bridge.physics.track import Stretch, Track
from bridge.railway.route import Route, Span

S = TypeVar("S", bound=Span)

USUAL_START_S = 10 * 3600.0
GETTING_UNDER_WAY_S = 60
EASY_PACE_MS = 14
# A loop's timetable gives no stop at the station where it begins and ends.
LOOP_JOIN_DWELL_S = 30.0


def find_station(route: Route, name: str) -> int:
    names = [station.name for station in route.stations]
    folded = [each.casefold() for each in names]
    if name.casefold() not in folded:
        remedy = suggest(name, names) if names else "It has none."
        raise UserError(f"There is no station '{name}' on {route.name}. {remedy}")
    return folded.index(name.casefold())


def _later(time_s: float | None, by_s: float) -> float | None:
    return None if time_s is None else time_s + by_s


def _start_clock_s(origin: Call, calls: list[Call]) -> float:
    """Without a departure time, early enough to keep the next time that there is."""
    if origin.depart_s is not None:
        return origin.depart_s
    for call in (origin, *calls):
        if (due_s := call.depart_s if call.arrive_s is None else call.arrive_s) is not None:
            return due_s - GETTING_UNDER_WAY_S - (call.position_m - origin.position_m) // EASY_PACE_MS
    return USUAL_START_S


class Layout:
    """A loop is unrolled, so that a run is one lap from any station."""

    def __init__(self, route: Route, first_station: str | None = None) -> None:
        self.route = route
        lap_m = (route.loop_km or 0) * 1000
        self.shifts_m = (-lap_m, 0, lap_m, 2 * lap_m) if lap_m else (0,)
        first = find_station(route, first_station) if first_station else 0
        timetable = route.timetable()
        calls = [
            Call(each.name, each.km * 1000, each.stops, arrive, depart) for each, arrive, depart in timetable
        ]
        boxes_m = [station.box_m for station, _, _ in timetable]
        if lap_m and calls:
            origin, end = calls[0], calls.pop()
            leaves_s = _later(end.arrive_s, LOOP_JOIN_DWELL_S)
            lap_s = leaves_s - origin.depart_s if leaves_s and origin.depart_s is not None else None
            calls.append(Call(end.name, end.position_m + lap_m, end.stops, end.arrive_s, leaves_s))
            for call in calls[1 : first + 1]:
                times = (
                    (_later(call.arrive_s, lap_s), _later(call.depart_s, lap_s)) if lap_s else (None, None)
                )
                calls.append(Call(call.name, call.position_m + lap_m, call.stops, *times))
            boxes_m += boxes_m[1 : first + 1]
        elif first and first == len(calls) - 1:
            raise UserError(f"{calls[first].name} is the end of {route.name}. Start from an earlier station.")

        self.origin = calls[first] if calls else Call("", 0.0, True, None, None)
        self.calls, self.boxes_m = calls[first + 1 :], boxes_m[first + 1 :]
        self.start_clock_s = _start_clock_s(self.origin, self.calls)
        self.track = Track(
            self.stretches(route.grades, lambda grade: grade.permille),
            self.stretches(route.curves, lambda curve: resistance.curve(curve.radius_m, curve.cant_mm)),
            self.stretches(route.tunnels, lambda tunnel: 1),
        )

    def stretches(self, spans: Iterable[S], value: Callable[[S], float]) -> list[Stretch]:
        return sorted(
            Stretch(span.from_km * 1000 + shift, span.to_km * 1000 + shift, value(span))
            for span in spans
            for shift in self.shifts_m
        )
