"""The stations of one run, from the one where it starts."""

from bridge.errors import UserError, suggest
from bridge.frame import Call
from bridge.simulation.railway.route import Route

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


class Timetable:
    """On a loop, a run is one lap from any station."""

    def __init__(self, route: Route, first_station: str | None = None) -> None:
        lap_m = (route.loop_km or 0) * 1000
        first = find_station(route, first_station) if first_station else 0
        timetable = route.times()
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
