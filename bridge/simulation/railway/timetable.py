"""The stations of a run, from the one where it starts."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from msgspec.structs import replace

from bridge.errors import UserError, suggest
from bridge.files.names import without_controls
from bridge.frame import Call
from bridge.simulation.physics.packed import Packed, floats
from bridge.simulation.railway.route import Route

USUAL_START_S = 10 * 3600.0
GETTING_UNDER_WAY_S = 60
EASY_PACE_MS = 14
# A loop's timetable gives no dwell time at the station where it begins and ends, so this is used.
LOOP_JOIN_DWELL_S = 30.0


def find_station(route: Route, name: str | int) -> int:
    """A station's index, from its name or its index. Only an index can tell apart two of the same name."""
    if isinstance(name, int):
        if name and not 0 < name < len(route.stations):
            raise UserError(f"{route.name} has no station number {name + 1}. Choose another.")
        return name
    names = [station.name for station in route.stations]
    folded, wanted = [each.casefold() for each in names], without_controls(name).casefold()
    if wanted not in folded:
        remedy = suggest(name, names) if names else "It has none."
        raise UserError(f"There is no station '{name}' on {route.name}. {remedy}")
    return folded.index(wanted)


def _later(time_s: float | None, by_s: float | None) -> float | None:
    return None if time_s is None or by_s is None else time_s + by_s


def _times(calls: Iterable[Call]) -> Iterator[tuple[float, float]]:
    """Yields (position, time) for every arrival and departure time in these calls, in order."""
    return ((call.position_m, s) for call in calls for s in (call.arrive_s, call.depart_s) if s is not None)


def _start_clock_s(origin: Call, calls: Iterable[Call]) -> float:
    """When the run begins: at the origin's departure time, or else well before the first time given."""
    if origin.depart_s is not None:
        return origin.depart_s
    if not (first_time := next(_times(chain([origin], calls)), None)):
        return USUAL_START_S
    position_m, due_s = first_time
    return due_s - GETTING_UNDER_WAY_S - (position_m - origin.position_m) // EASY_PACE_MS


def _lap_s(calls: list[Call], lap_m: float) -> float | None:
    """How long a lap takes. Untimed ends are allowed the pace of the rest, plus time to get under way."""
    times = list(_times(calls))
    if not times or times[0][0] == times[-1][0]:
        return None
    (from_m, from_s), (to_m, to_s) = times[0], times[-1]
    untimed_ends = (from_m > calls[0].position_m) + (to_m < calls[-1].position_m)
    running_s = to_s - from_s
    if untimed_ends:
        running_s = running_s * lap_m // (to_m - from_m) + GETTING_UNDER_WAY_S * untimed_ends
    return running_s + LOOP_JOIN_DWELL_S * calls[-1].stops


class Timetable:
    """The calls of a run. Call 0 is the first after the origin; station 0 is the route's first station."""

    def __init__(self, route: Route, first_station: str | int | None = None) -> None:
        self._lap_m = route.lap_m if route.stations else 0
        self.first_station = first = find_station(route, first_station) if first_station else 0
        listed = [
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
        elif first and first == len(listed) - 1:
            raise UserError(f"{listed[-1].name} is the end of {route.name}. Start from an earlier station.")

        self._listed, self._boxes_m = Packed(Call, listed), floats(each.box_m for each in route.stations)
        self._stops = array("Q", (station for station, call in enumerate(listed) if station and call.stops))
        self.possible_starts = max(len(listed) - 1, 0)  # every station but the end of the line
        self.calls_in_lap = self.possible_starts - (0 if self._lap_m else first)  # a line is one lap
        self.origin = listed[first] if listed else Call("", 0.0, True, None, None)
        self.start_clock_s = _start_clock_s(self.origin, self.lap())

    def lap(self) -> Iterator[Call]:
        """The calls to the end of the line, or once round a loop."""
        return islice(self.calls_from(0), self.calls_in_lap)

    def calls_from(self, index: int) -> Iterator[Call]:
        """Yields the calls from `index` onward, without end on a loop."""
        listed, first = self._listed, self.first_station + index
        if not self._lap_m:
            yield from (listed[each] for each in range(first + 1, len(listed)))
            return
        for after_first in count(first):
            lap, within = divmod(after_first, len(listed) - 1)
            call, later_s = listed[within + 1], lap and self._lap_s and lap * self._lap_s
            times_s = _later(call.arrive_s, later_s), _later(call.depart_s, later_s)
            yield Call(call.name, call.position_m + lap * self._lap_m, call.stops, *times_s)

    def stop_from(self, index: int) -> int | None:
        """The index of the first call, from `index` onward, at which the train stops."""
        station = self.first_station + index + 1
        if self._lap_m:
            station = (station - 1) % self.possible_starts + 1
        if (found := bisect_left(self._stops, station)) < len(self._stops):
            return index + self._stops[found] - station
        if self._lap_m and self._stops:
            return index + self._stops[0] + self.possible_starts - station
        return None

    def station_of(self, index: int) -> int:
        """The station number of a call. Index -1 gives the origin's."""
        return (self.first_station + index + 1) % len(self._boxes_m)

    def station_name(self, station: int) -> str:
        return self._listed[station].name

    def box_m(self, index: int) -> float:
        return self._boxes_m[self.station_of(index)]
