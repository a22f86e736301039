"""Drives a simulated lever from position to position, and scores each way of reading it."""

from bisect import bisect_left
from collections import Counter, deque
from math import ceil, inf
from statistics import median
from typing import NamedTuple

from bridge.controllers.curve import bands, emergency_position
from bridge.controllers.edges import edges_of
from bridge.controllers.quantizer import Quantizer
from bridge.units import TICKS_PER_S

EMERGENCY_MS, OTHER_MS = 60, 400


class Stay(NamedTuple):
    wanted: int
    reports: list[float]
    is_emergency: bool = False  # and not a detent too near it, which gives emergency too


class CalibratedLever(Quantizer):
    has_drifted = False

    def tick(self, now_s):
        self.wait(now_s)
        self.has_drifted |= self.drifted


class MinMax:
    """Equal bands with no hysteresis. It is told the true ends; a real one would learn them from a spike."""

    tick = None

    def __init__(self, first, last, start, end):
        self._first, self._last, self._start, self._end = first, last, start, end

    def read(self, reading, now_s):
        share = (reading - self._start) / (self._end - self._start)
        self.position = min(
            max(self._first + int(share * (self._last - self._first + 1)), self._first), self._last
        )


class MovingAverage:
    """Our bands and hysteresis, behind a median of three reports and a mean of twenty, on every lever."""

    tick = None

    def __init__(self, role, lever, notches):
        self._curve, edges = bands(role, lever, notches), edges_of(role, lever, notches)
        self._floors = [-inf, *(edge.at - edge.hysteresis_below for edge in edges)]
        self._ceilings = [*(edge.at + edge.hysteresis_above for edge in edges), inf]
        self._reports, self._medians, self._band = deque(maxlen=3), deque(maxlen=20), 0

    def read(self, reading, now_s):
        self._reports.append(reading)
        self._medians.append(sorted(self._reports)[len(self._reports) // 2])
        mean = sum(self._medians) / len(self._medians)
        if not self._floors[self._band] < mean <= self._ceilings[self._band]:
            self._band = bisect_left(self._curve.edges, mean)
        self.position = self._curve.positions[self._band]


class Score:
    def __init__(self):
        self.levers = 0
        self.faults = Counter()
        self.emergency_ms, self.other_ms = [], []

    def figures(self):
        figures = {"Levers": self.levers}
        for fault in ("gives a wrong level", "changes at rest", "gives power or emergency unasked"):
            figures[f"... that {fault}"] = self.faults[fault]
        for name, times_ms, limit_ms in (
            ("Moves to emergency", self.emergency_ms, EMERGENCY_MS),
            ("Other moves", self.other_ms, OTHER_MS),
        ):
            figures |= {
                name: len(times_ms),
                f"{name}: median, ms": median(times_ms),
                f"{name}: worst, ms": max(times_ms),
                f"{name}: over {limit_ms} ms": sum(each > limit_ms for each in times_ms),
            }
        return figures


class Trial:
    """A move is a step, timed from its first report until the notch is first right."""

    def __init__(self, role, notches, stays, reports_per_s, arrival_reports):
        self._stays, self._reports_per_s = stays, reports_per_s
        self._arrival_s = arrival_reports / reports_per_s
        self._emergency = emergency_position(role, notches)
        self._off = 0 if role in ("power", "handle") else inf

    def _changes(self, reader):
        """For each stay, the notches that it went through, each with the time since the stay began."""
        reports = ticks = 0
        notch = None
        for stay in self._stays:
            start_s, changes = reports / self._reports_per_s, [(0, notch)]
            for reading in stay.reports:
                reader.read(reading, now_s := reports / self._reports_per_s)
                reports += 1
                while True:
                    if reader.position != notch:
                        changes.append((now_s - start_s, notch := reader.position))
                    if not reader.tick or ticks >= ceil(reports * TICKS_PER_S / self._reports_per_s):
                        break
                    reader.tick(now_s := ticks / TICKS_PER_S)
                    ticks += 1
            yield changes

    def score(self, reader, score):
        """Power or emergency is unasked even for a moment, unless the lever was there before the move."""
        faults = set()
        for stay, changes in zip(self._stays, self._changes(reader), strict=True):
            wanted, before = stay.wanted, changes[0][1]
            if changes[-1][1] != wanted:
                faults.add("gives a wrong level")
            if changes[-1][0] > self._arrival_s:
                faults.add("changes at rest")
            for _, notch in changes[1:]:
                is_power = notch is not None and notch > self._off >= max(wanted, before or 0)
                if is_power or (notch == self._emergency != wanted and notch is not None):
                    faults.add("gives power or emergency unasked")
            right_s = next((at_s for at_s, notch in changes if notch == wanted), None)
            if before not in (None, wanted) and right_s is not None:
                times_ms = score.emergency_ms if stay.is_emergency else score.other_ms
                times_ms.append(round(1000 * right_s))
        score.levers += 1
        score.faults.update(faults)
