"""Progress along the timetable: stops, passes and the doors."""

from math import inf
from typing import Literal, NamedTuple

from bridge.frame import Call
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.timetable import Timetable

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
        self._calls, self._boxes_m = timetable.calls, timetable.boxes_m
        self._index = self._stop_index = -1
        self.doors_open = False
        self.depart_s = timetable.start_clock_s  # the earliest that the timetable lets us leave
        self._close_s = inf
        self._advance()

    def _advance(self) -> None:
        self._index += 1
        calls = self._calls
        self.next_call = calls[self._index] if self._index < len(calls) else None
        if self._stop_index < self._index:
            ahead = range(self._index, len(calls))
            self._stop_index = next((index for index in ahead if calls[index].stops), len(calls))
        self.next_stop = calls[self._stop_index] if self._stop_index < len(calls) else None
        self.stop_restrictions = (Restriction(self.next_stop.position_m, 0),) if self.next_stop else ()
        self.upcoming = tuple(calls[self._index : self._index + 4])
        self.finished = bool(calls) and self.next_call is None
        self.half_box_m = self._boxes_m[self._index] / 2 if self.next_call else 0.0

    @property
    def boarding(self) -> bool:
        return self._close_s < inf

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
