"""Averages a noisy lever's readings, to find its notch where a single reading cannot tell.

A reading weighs as much as the time for which it stood. So the rate of reports does not matter, and a
device that reports only changes needs no further report to be believed.
"""

from collections import deque
from math import inf

from bridge.controllers.edges import LONGEST_WINDOW_S, Edge, EmergencyLine

# Readings are clipped before averaging, since a spike may land near an edge. The limit is one standard
# deviation beyond a resting place or, where those are close together, this many deviations beyond the edge.
LEAST_CLIP = 3
# An average also takes in readings this many deviations beyond the point where single readings take over.
# Otherwise a lever resting at that point would give each method half its readings, and be seen late by both.
OVERLAP = 2
# Emergency is confirmed once readings have been past its line for EMERGENCY_S of the last EMERGENCY_WINDOW_S.
# At 50 reports a second, that is two of the three reports before the latest.
EMERGENCY_WINDOW_S, EMERGENCY_S = 0.065, 0.035


class _Window:
    """The area under a stepped signal, over the last so many seconds."""

    def __init__(self, length_s: float) -> None:
        self._length_s = length_s
        self._steps: deque[tuple[float, float, float]] = deque()  # start, end and height
        self._area = 0.0

    def add(self, start_s: float, end_s: float, height: float) -> None:
        self._steps.append((start_s, end_s, height))
        self._area += (end_s - start_s) * height
        self.area(end_s)  # called to drop the steps that have left the window

    def area(self, now_s: float) -> float:
        steps, opens_s = self._steps, now_s - self._length_s
        while steps and steps[0][0] < opens_s:
            start_s, end_s, height = steps.popleft()
            self._area -= (min(end_s, opens_s) - start_s) * height
            if end_s > opens_s:
                steps.appendleft((opens_s, end_s, height))
        return self._area


class _CrowdedEdge:
    """A moving average of how far the lever has come toward this edge, from its resting place on one side.

    Readings far from the edge count as no progress, so no average overshoots. Such readings are spikes, or
    date from before a fast move, or are far enough past the edge to change the notch by themselves.
    """

    def __init__(self, edge: Edge) -> None:
        self._edge, self._doubt, self._near = edge, edge.doubt, edge.doubt + OVERLAP * edge.noise
        self._clip = max(edge.room + edge.noise, LEAST_CLIP * edge.noise)
        self._enough = (edge.room + edge.hysteresis_above) * edge.window_s
        self._direction = 0
        self._progress = _Window(edge.window_s)

    def is_crossed(self, direction: int, reading: float, start_s: float, end_s: float) -> bool:
        """`direction` is 1 while the notch is below the edge, and -1 while it is above."""
        if direction != self._direction:
            self._direction, self._progress = direction, _Window(self._edge.window_s)
        beyond = direction * (reading - self._edge.at)
        if -self._doubt <= beyond <= self._near:
            self._progress.add(start_s, end_s, self._edge.room + min(max(beyond, -self._clip), self._clip))
        return self._progress.area(end_s) > self._enough


class Averager:
    """Averages at all crowded edges (see edges.py) at once, so crossing several takes no longer than one."""

    def __init__(self, edges: list[Edge]) -> None:
        self._edges = {index: _CrowdedEdge(edge) for index, edge in enumerate(edges) if edge.window_s}
        self._opening_s = LONGEST_WINDOW_S
        self._until_s = inf

    def follow(self, band: int | None, reading: float, now_s: float) -> int | None:
        """The band to hold in place of `band`, given that `reading` has stood since the last call."""
        since_s, self._until_s = self._until_s, now_s
        if band is None or now_s <= since_s:
            return band
        self._opening_s -= now_s - since_s
        crossed = [
            index
            for index, edge in self._edges.items()
            if edge.is_crossed(1 if index >= band else -1, reading, since_s, now_s)
        ]
        if band in crossed:
            while band in crossed:
                band += 1
        else:
            while band - 1 in crossed:
                band -= 1
        return band

    def is_sure_of(self, band: int) -> bool:
        """Whether a first band can be believed. A wrong "off" would release the start interlock."""
        return self._opening_s <= 0 or not (band in self._edges or band - 1 in self._edges)


class EmergencyWatch:
    """Confirms emergency when most of the latest reports show it.

    Emergency cannot wait for an average, and one spike must not restart its count.
    """

    def __init__(self, line: EmergencyLine) -> None:
        self._at, self._direction, self.band, _ = line
        self._beyond = _Window(EMERGENCY_WINDOW_S)
        self._beyond_since_s: float | None = None

    def confirms(self, held: int | None, reading: float | None, now_s: float) -> bool:
        """Whether this reading confirms a move into emergency.

        Time already spent in emergency is not counted, or a spike could bring back a lever that had just
        left.
        """
        if self._beyond_since_s is not None:
            self._beyond.add(self._beyond_since_s, now_s, 1)
        if reading is None or held == self.band or (reading - self._at) * self._direction <= 0:
            self._beyond_since_s = None
            return False
        self._beyond_since_s = now_s
        return self._beyond.area(now_s) >= EMERGENCY_S
