"""Progress along the timetable: stops, passes, departures and the doors."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Literal, NamedTuple

from bridge.frame import Call, Guidance
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.timetable import Timetable

SHOWN_CALLS = 4
MISSED_BEYOND_M = 100
LEFT_BEYOND_M = 10  # past the stop box, so that creeping out of the box is not yet a departure
GUIDED_FROM_M = 50  # before the box
LEAST_DWELL_S = 10.0
DOORS_CLOSE_BEFORE_S = 3.0
EARLY_TOLERANCE_S = 0.1


class Arrival(NamedTuple):
    call: Call
    outcome: Literal["stopped", "overran", "missed", "passed"]
    error_m: float  # positive beyond the mark
    late_s: float | None
    half_box_m: float


class EarlyDeparture(NamedTuple):
    call: Call
    early_s: float


class _Platform(NamedTuple):
    """Where the train last stopped, or else where it started."""

    call: Call
    station: int
    half_box_m: float

    def has_in_box(self, position_m: float) -> bool:
        return abs(position_m - self.call.position_m) <= self.half_box_m


class Journey:
    """Tracks the train's calls. A conductor opens the doors at a stop in the box, and shuts them to leave."""

    def __init__(self, timetable: Timetable) -> None:
        self._timetable = timetable
        self._index = self._stop_index = -1
        self.next_stop: Call | None = None
        self.doors_open = False
        self.depart_s = timetable.start_clock_s  # the earliest that the timetable lets us leave
        self._close_s = inf
        self.last_left = timetable.first_station
        self._platform = None
        if timetable.calls_in_lap:
            self._platform = _Platform(timetable.origin, self.last_left, timetable.box_m(-1) / 2)
        self.is_at_platform = bool(self._platform)  # until the train has left it behind
        self.has_overrun = False  # stopped beyond the platform's box, and has yet to reverse into it
        self._free_s = -inf  # when the conductor lets the train go, whoever closes the doors
        self._rested_s = self.depart_s  # the last time that the train stood at the platform
        self._advance()

    def _advance(self) -> None:
        self._index += 1
        timetable = self._timetable
        self._upcoming = tuple(islice(self.calls_ahead(), SHOWN_CALLS))
        self.next_call = self._upcoming[0] if self._upcoming else None
        if self._stop_index < self._index:
            stop_index = timetable.stop_from(self._index)
            self.next_stop = None if stop_index is None else next(timetable.calls_from(stop_index))
            self._stop_index = stop_index or self._index
        self.stop_restrictions = (Restriction(self.next_stop.position_m, 0),) if self.next_stop else ()
        self.half_box_m = timetable.box_m(self._index) / 2 if self.next_call else 0.0
        self.finished = bool(timetable.calls_in_lap) and self.next_call is None  # never, on a loop
        # True from the end of a lap until the next station. A whole line counts as one lap.
        self.lap_just_ended = self._index > 0 and self._index % timetable.calls_in_lap == 0

    def calls_ahead(self) -> Iterator[Call]:
        return self._timetable.calls_from(self._index)

    @property
    def shown_stop(self) -> Call | None:
        """The stop whose distance the driver needs: a station that was overrun, or else the next stop."""
        return self._platform.call if self._platform and self.has_overrun else self.next_stop

    @property
    def shown_calls(self) -> tuple[Call, ...]:
        if self._platform and self.has_overrun:
            return (self._platform.call, *self._upcoming[: SHOWN_CALLS - 1])
        return self._upcoming

    @property
    def boarding(self) -> bool:
        return self._close_s < inf

    @property
    def may_leave_s(self) -> float:
        """The departure time, or after a late arrival the time at which the doors will close."""
        return max(self.depart_s, self._close_s) if self.boarding else self.depart_s

    def work_doors(self, position_m: float, speed_kmh: float) -> bool:
        """Toggles the doors, which open only at rest. Returns True if they open outside the stop box."""
        self.doors_open, self._close_s = not self.doors_open and speed_kmh == 0, inf
        return self.doors_open and self._platform is not None and not self._platform.has_in_box(position_m)

    def _board(self, clock_s: float) -> None:
        self.doors_open, self.has_overrun = True, False
        self._free_s = self._close_s = max(clock_s + LEAST_DWELL_S, self.depart_s - DOORS_CLOSE_BEFORE_S)

    def update(self, clock_s: float, position_m: float, speed_kmh: float) -> Arrival | EarlyDeparture | None:
        if clock_s >= self._close_s:
            self.doors_open, self._close_s = False, inf
        if self._platform and self.is_at_platform:
            if self._has_left(self._platform, position_m):
                if early := self._leave(self._platform):
                    return early
            elif speed_kmh == 0:
                self._rested_s = clock_s
                if self.has_overrun and self._platform.has_in_box(position_m):
                    self._board(clock_s)
        return self._arrive(clock_s, position_m, speed_kmh)

    def _has_left(self, platform: _Platform, position_m: float) -> bool:
        beyond_m = platform.half_box_m + (MISSED_BEYOND_M if self.has_overrun else LEFT_BEYOND_M)
        is_at_next = self.next_call is not None and position_m >= self.next_call.position_m - self.half_box_m
        return is_at_next or position_m > platform.call.position_m + beyond_m

    def _leave(self, platform: _Platform) -> EarlyDeparture | None:
        self.is_at_platform = self.has_overrun = False
        if self.finished:
            return None
        self.last_left = platform.station
        if self._rested_s < self._free_s - EARLY_TOLERANCE_S:
            return EarlyDeparture(platform.call, max(self.depart_s, self._free_s) - self._rested_s)
        return None

    def _arrive(self, clock_s: float, position_m: float, speed_kmh: float) -> Arrival | None:
        call, half_box_m = self.next_call, self.half_box_m
        if call is None or (error_m := position_m - call.position_m) < -half_box_m:
            return None
        late_s = None if call.arrive_s is None else clock_s - call.arrive_s
        arrival = Arrival(call, "passed", error_m, late_s, half_box_m)
        if not call.stops:
            if error_m < 0:
                return None
        elif error_m > half_box_m + MISSED_BEYOND_M:
            arrival = arrival._replace(outcome="missed")
        elif speed_kmh == 0:
            self._platform = _Platform(call, self._timetable.station_of(self._index), half_box_m)
            self.is_at_platform, self.has_overrun = True, error_m > half_box_m
            self.depart_s, self._rested_s = call.depart_s or clock_s, clock_s
            self._free_s = self.depart_s - DOORS_CLOSE_BEFORE_S
            arrival = arrival._replace(outcome="overran" if self.has_overrun else "stopped")
            if not self.has_overrun:
                self._board(clock_s)
        else:
            return None
        self._advance()
        return arrival

    def guidance(self, clock_s: float, position_m: float, speed_kmh: float, red_m: float) -> Guidance | None:
        """What to tell the driver near a stop. No advice leads past `red_m`, the position of a red signal."""
        platform, call, half_box_m = self._platform, self.next_call, self.half_box_m
        if platform and self.has_overrun:
            call, half_box_m = platform.call, platform.half_box_m
        elif (
            platform and self.is_at_platform and position_m >= platform.call.position_m - platform.half_box_m
        ):
            wait_s = max(self.depart_s - clock_s, self._free_s - clock_s, 0)
            if wait_s or speed_kmh == 0:
                name, error_m = platform.call.name, position_m - platform.call.position_m
                if self.finished:
                    return Guidance("end", name, error_m, platform.half_box_m)
                return Guidance("depart", name, error_m, platform.half_box_m, platform.call.depart_s, wait_s)
        if call is None or not call.stops:
            return None
        error_m = position_m - call.position_m
        if error_m < -half_box_m - GUIDED_FROM_M:
            return None
        if self.has_overrun and error_m > half_box_m:
            return Guidance("set_back", call.name, error_m, half_box_m)
        is_short = speed_kmh == 0 and error_m < -half_box_m and red_m > call.position_m - half_box_m
        return Guidance("draw_forward" if is_short else "approach", call.name, error_m, half_box_m)
