"""Runs a simulation as fast as the computer can, driven by a script or by autodrive."""

from collections.abc import Iterator
from enum import Enum, auto
from math import inf

from bridge.cab.cab import Cab
from bridge.frame import Fault
from bridge.handles import Demand
from bridge.simulation.driving.crew import Driver
from bridge.simulation.driving.script import MAX_TIME_S, Row
from bridge.simulation.engine import Engine
from bridge.units import TICKS_PER_S

RUN_OUT_S = 600  # without a duration, how long a run that does not end by itself goes on
SURE_AFTER_S = 10  # a train that cannot go on for this long has stalled
RELEASED = 0.05  # a brake pressure that holds nothing, in any model's unit
AT_SIGNAL_M = 100


class Stall(Enum):
    """Why a run cannot go on."""

    TRACTION = auto()
    RED_SIGNAL = auto()
    PARTED = auto()
    JACKKNIFED = auto()
    NO_PROGRESS = auto()


_BY_FAULT = {Fault.PARTED: Stall.PARTED, Fault.JACKKNIFED: Stall.JACKKNIFED}


class Batch:
    """Both kinds of run are generators that yield each tick. Afterward, `stall` says why one stalled."""

    def __init__(self, cab: Cab, engine: Engine, duration_s: float | None) -> None:
        self._cab, self._engine, self._duration_s = cab, engine, duration_s
        self.stall: Stall | None = None
        self.stalled_m = 0.0

    def scripted(self, rows: list[Row]) -> Iterator[None]:
        """Drives by a script. With no duration, the run ends once the train is at rest after the last row."""
        cab, engine, model = self._cab, self._engine, self._engine.model
        waiting = [(round(row.time_s * TICKS_PER_S), row.demand) for row in reversed(rows)]
        busy_s = 0.0
        gained_s, gained_m, onward_kmh = 0.0, model.position_m, 0.0
        cab.desk.set_automatic(Demand(0, 0))
        for tick in range(round((self._duration_s or rows[-1].time_s + RUN_OUT_S) * TICKS_PER_S)):
            while waiting and waiting[-1][0] <= tick:
                cab.desk.set_automatic(waiting.pop()[1])
            pressure = model.pressure
            cab.step()
            yield
            power, brake, reverser = engine.demand[:3]
            pulling = power > 0 and not brake
            if tick % TICKS_PER_S == 0:
                # Rolling the wrong way is no stall for as long as the power is slowing it.
                before_kmh, onward_kmh = onward_kmh, model.speed_kmh * reverser
                gains = onward_kmh > min(before_kmh, 0) and not self.stall
                if gains or not (pulling and reverser) or model.pressure > RELEASED:
                    gained_s, gained_m = engine.time_s, model.position_m
                    self.stall = None if waiting else self.stall
                elif engine.time_s >= gained_s + SURE_AFTER_S:
                    self.stall, self.stalled_m = Stall.TRACTION, gained_m
                    if not waiting and not self._duration_s:
                        return
            releasing = model.pressure < pressure  # the train may yet roll away
            if waiting or releasing or model.speed_kmh or pulling:
                busy_s = engine.time_s
            elif not self._duration_s and engine.time_s >= busy_s + model.settling_s:
                return

    def autodriven(self) -> Iterator[None]:
        """Drives by autodrive to the last station. With no duration, a full lap or a stall ends it too."""
        cab, engine, duration_s = self._cab, self._engine, self._duration_s
        journey, model, driver = engine.journey, engine.model, engine.crew.driver
        assert driver
        last_tick = round((duration_s or (MAX_TIME_S if journey.next_call else RUN_OUT_S)) * TICKS_PER_S)
        furthest_m, moved_s, free_s = -inf, engine.clock_s, engine.clock_s
        while engine.ticks < last_tick:
            cab.step()
            yield
            if journey.finished or (journey.lap_just_ended and not duration_s):
                self.stall, self.stalled_m = _BY_FAULT.get(model.fault), model.position_m
                return
            if engine.ticks % TICKS_PER_S:
                continue
            if model.position_m > furthest_m + 1 or self._may_wait(driver):
                furthest_m, moved_s = max(furthest_m, model.position_m), engine.clock_s
            self.stall, self.stalled_m = self._obstacle(driver), model.position_m
            if not self.stall and engine.clock_s > moved_s + RUN_OUT_S:
                self.stall = Stall.NO_PROGRESS
            if not self.stall or model.speed_kmh:
                free_s = engine.clock_s
            if not duration_s and (engine.clock_s > free_s + SURE_AFTER_S or self.stall is Stall.NO_PROGRESS):
                return
        if journey.next_call and not duration_s:
            self.stall = Stall.NO_PROGRESS

    def _may_wait(self, driver: Driver) -> bool:
        """Whether the train is waiting to depart, or at a red. `_obstacle` catches a permanent red."""
        engine = self._engine
        return engine.clock_s < driver.waits_until_s or engine.signalling.signals.next_is_red

    def _obstacle(self, driver: Driver) -> Stall | None:
        engine, signals = self._engine, self._engine.signalling.signals
        model, call = engine.model, engine.journey.next_call
        if model.fault:
            return _BY_FAULT[model.fault]
        if model.speed_kmh > 0:
            return None
        if driver.lacks_traction:
            return Stall.TRACTION
        red_m = signals.block_m[1]
        if call and signals.next_stays_red and red_m < min(call.position_m, model.position_m + AT_SIGNAL_M):
            return Stall.RED_SIGNAL
        return None
