"""Progress along the timetable: stops, passes and the doors."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Literal, NamedTuple

from bridge.frame import Call
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.timetable import Timetable

SHOWN_CALLS = 4
MISSED_BEYOND_M = 100
LEAST_DWELL_S = 10.0
DOORS_CLOSE_BEFORE_S = 3.0


class Arrival(NamedTuple):
    call: Call
    outcome: Literal["stopped", "overran", "missed", "passed"]
    error_m: float  # positive beyond the mark
    late_s: float | None


class Journey:
    """A conductor opens the doors at a stop inside the box, and closes them for departure."""

    def __init__(self, timetable: Timetable) -> None:
        self._timetable = timetable
        self._has_stops = any(call.stops for call in timetable.calls)
        self._index = self._stop_index = -1
        self.next_stop: Call | None = None
        self.doors_open = False
        self.depart_s = timetable.start_clock_s  # the earliest that the timetable lets us leave
        self._close_s = inf
        self._advance()

    def _advance(self) -> None:
        self._index += 1
        timetable = self._timetable
        self.upcoming = tuple(islice(self.calls_ahead(), SHOWN_CALLS))
        self.next_call = self.upcoming[0] if self.upcoming else None
        if self._stop_index < self._index and self._has_stops:
            stops = (
                (index, call) for index, call in enumerate(self.calls_ahead(), self._index) if call.stops
            )
            self._stop_index, self.next_stop = next(stops, (len(timetable.calls), None))
        self.stop_restrictions = (Restriction(self.next_stop.position_m, 0),) if self.next_stop else ()
        self.half_box_m = timetable.box_m(self._index) / 2 if self.next_call else 0.0
        self.finished = bool(timetable.calls) and self.next_call is None  # never, on a loop
        # From the end of a lap until the next station. A whole line counts as one lap.
        self.lap_just_ended = self._index > 0 and self._index % len(timetable.calls) == 0

    def calls_ahead(self) -> Iterator[Call]:
        return self._timetable.calls_from(self._index)

    @property
    def boarding(self) -> bool:
        return self._close_s < inf

    @property
    def may_leave_s(self) -> float:
        """The departure time, or after a late arrival the time at which the doors will close."""
        return max(self.depart_s, self._close_s) if self.boarding else self.depart_s

    def work_doors(self, speed_kmh: float) -> None:
        """The driver's door switch, which opens them only at rest."""
        self.doors_open, self._close_s = not self.doors_open and speed_kmh == 0, inf

    def update(self, clock_s: float, position_m: float, speed_kmh: float) -> Arrival | None:
        if clock_s >= self._close_s:
            self.doors_open, self._close_s = False, inf
        call = self.next_call
        if call is None or (error_m := position_m - call.position_m) < -self.half_box_m:
            return None
        late_s = None if call.arrive_s is None else clock_s - call.arrive_s
        if not call.stops:
            if error_m < 0:
                return None
            arrival = Arrival(call, "passed", error_m, late_s)
        elif error_m > self.half_box_m + MISSED_BEYOND_M:
            arrival = Arrival(call, "missed", error_m, late_s)
        elif speed_kmh == 0:
            arrival = Arrival(call, "stopped" if error_m <= self.half_box_m else "overran", error_m, late_s)
            self.depart_s = call.depart_s or clock_s
            if arrival.outcome == "stopped":
                self.doors_open = True
                self._close_s = max(clock_s + LEAST_DWELL_S, self.depart_s - DOORS_CLOSE_BEFORE_S)
        else:
            return None
        self._advance()
        return arrival
