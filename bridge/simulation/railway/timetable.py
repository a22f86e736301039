"""The stations of a run, from the one where it starts."""

from collections.abc import Iterator
from itertools import count, islice

from msgspec.structs import replace

from bridge.errors import UserError, suggest
from bridge.files.names import without_controls
from bridge.frame import Call
from bridge.simulation.railway.route import Route

USUAL_START_S = 10 * 3600.0
GETTING_UNDER_WAY_S = 60
EASY_PACE_MS = 14
# A loop's timetable gives no stop at the station where it begins and ends.
LOOP_JOIN_DWELL_S = 30.0


def find_station(route: Route, name: str) -> int:
    names = [station.name for station in route.stations]
    folded, wanted = [each.casefold() for each in names], without_controls(name).casefold()
    if wanted not in folded:
        remedy = suggest(name, names) if names else "It has none."
        raise UserError(f"There is no station '{name}' on {route.name}. {remedy}")
    return folded.index(wanted)


def _later(time_s: float | None, by_s: float | None) -> float | None:
    return None if time_s is None or by_s is None else time_s + by_s


def _times(calls: list[Call]) -> list[tuple[float, float]]:
    """Every time that these calls give, in order, each after its position."""
    return [(call.position_m, s) for call in calls for s in (call.arrive_s, call.depart_s) if s is not None]


def _start_clock_s(origin: Call, calls: list[Call]) -> float:
    """Without a departure time, well before the next time that there is."""
    if origin.depart_s is not None:
        return origin.depart_s
    if not (times := _times([origin, *calls])):
        return USUAL_START_S
    position_m, due_s = times[0]
    return due_s - GETTING_UNDER_WAY_S - (position_m - origin.position_m) // EASY_PACE_MS


def _lap_s(calls: list[Call], lap_m: float) -> float | None:
    """Any part of the lap that has no times is allowed the pace of the rest, and time to get under way."""
    times = _times(calls)
    if not times or times[0][0] == times[-1][0]:
        return None
    (from_m, from_s), (to_m, to_s) = times[0], times[-1]
    untimed_ends = (from_m > calls[0].position_m) + (to_m < calls[-1].position_m)
    running_s = to_s - from_s
    if untimed_ends:
        running_s = running_s * lap_m // (to_m - from_m) + GETTING_UNDER_WAY_S * untimed_ends
    return running_s + LOOP_JOIN_DWELL_S * calls[-1].stops


class Timetable:
    """`calls` go to the end of the line, or once round a loop."""

    def __init__(self, route: Route, first_station: str | None = None) -> None:
        self._stations, self._lap_m = route.stations, route.lap_m if route.stations else 0
        self._first = find_station(route, first_station) if first_station else 0
        self._listed = listed = [
            Call(each.name, each.km * 1000, each.stops, arrive_s, depart_s)
            for each, arrive_s, depart_s in route.times()
        ]
        if self._lap_m:
            listed[-1] = end = replace(listed[-1], position_m=listed[-1].position_m + self._lap_m)
            self._lap_s = _lap_s(listed, self._lap_m)
            leaves_s = _later(listed[0].depart_s, self._lap_s)
            listed[-1] = replace(
                end, depart_s=leaves_s or _later(end.arrive_s, LOOP_JOIN_DWELL_S if end.stops else None)
            )
        elif self._first and self._first == len(listed) - 1:
            raise UserError(f"{listed[-1].name} is the end of {route.name}. Start from an earlier station.")

        self.origin = listed[self._first] if listed else Call("", 0.0, True, None, None)
        self.calls = list(islice(self.calls_from(0), max(len(listed) - 1, 0)))
        self.start_clock_s = _start_clock_s(self.origin, self.calls)

    def calls_from(self, index: int) -> Iterator[Call]:
        """They count from 0, which is the first after the origin. On a loop they never end."""
        listed = self._listed
        if not self._lap_m:
            yield from (listed[each] for each in range(self._first + index + 1, len(listed)))
            return
        for after_first in count(self._first + index):
            lap, within = divmod(after_first, len(listed) - 1)
            call, later_s = listed[within + 1], lap and self._lap_s and lap * self._lap_s
            times_s = _later(call.arrive_s, later_s), _later(call.depart_s, later_s)
            yield Call(call.name, call.position_m + lap * self._lap_m, call.stops, *times_s)

    def box_m(self, index: int) -> float:
        return self._stations[(self._first + index + 1) % len(self._stations)].box_m
