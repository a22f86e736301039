"""Notices a calibrated lever that keeps resting off its marks, as when its potentiometer has slipped."""

from bisect import bisect
from collections import deque
from enum import Enum, auto
from math import inf

from msgspec.structs import replace

from bridge.controllers.curve import bands, own_notches
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Lever
from bridge.handles import USUAL_NOTCHES

# The lever counts as resting when two stretches of this length in a row read alike.
STRETCH_S = 0.5
# A rest is off its mark beyond this share of the way to the next mark.
OFF_SHARE = 0.25
# To count as off its mark, a rest must also miss it by more than the noise, this share of the travel, and
# this many counts.
MIN_OFF_SHARE_OF_TRAVEL, MIN_OFF = 0.01, 1.5
# A hand may hold a lever between two detents, but not beyond a stop. So fewer rests beyond one are enough.
RESTS_REMEMBERED, BEYOND_ENOUGH = 20, 2
LATEST_RESTS, OFF_ENOUGH = 5, 3


class _Rest(Enum):
    ON_A_MARK = auto()
    BETWEEN_MARKS = auto()
    BEYOND_A_STOP = auto()


class DriftWatch:
    """Checks that a lever rests at its marks if it has detents, and between its stops if it is smooth."""

    def __init__(self, role: Role, lever: Lever) -> None:
        assert lever.travel
        self._low, self._high = lever.travel
        curve = bands(role, replace(lever, gives={}), own_notches(lever, USUAL_NOTCHES.brake))
        self._has_detents = len(lever.marks) == len(curve.positions) and not lever.most_notches
        inner = sorted(lever.marks.values())[1:-1] if self._has_detents else curve.centres[1:-1]
        self._marks = [self._low, *inner, self._high]
        noise = max((deviation for _, deviation in lever.noise), default=lever.hysteresis / 5)
        self._least = max(noise, MIN_OFF_SHARE_OF_TRAVEL * (self._high - self._low), MIN_OFF)
        self._readings: list[float] = []
        self._stretch_ends_s = -inf
        self._last_stretch = self._last_rest = inf
        self._rests: deque[_Rest] = deque(maxlen=RESTS_REMEMBERED)
        self._drifted = False

    def has_drifted(self, reading: float, now_s: float) -> bool:
        """Takes the latest reading, once a tick, and says whether the lever keeps resting off its marks."""
        self._readings.append(reading)
        if now_s >= self._stretch_ends_s:
            place = sorted(self._readings)[len(self._readings) // 2]
            if abs(place - self._last_stretch) <= self._least:
                self._rest_at((place + self._last_stretch) / 2)
            self._readings, self._stretch_ends_s, self._last_stretch = [], now_s + STRETCH_S, place
        return self._drifted

    def _rest_at(self, place: float) -> None:
        if abs(place - self._last_rest) <= 2 * self._least:
            return  # the same rest goes on
        self._last_rest = place
        after = bisect(self._marks, place, 1, len(self._marks) - 1)
        below, above = self._marks[after - 1 : after + 1]
        if min(abs(place - below), abs(place - above)) <= max(OFF_SHARE * (above - below), self._least):
            self._rests.append(_Rest.ON_A_MARK)
        elif not self._low <= place <= self._high:
            self._rests.append(_Rest.BEYOND_A_STOP)
        elif self._has_detents:
            self._rests.append(_Rest.BETWEEN_MARKS)
        off = sum(rest is not _Rest.ON_A_MARK for rest in list(self._rests)[-LATEST_RESTS:])
        self._drifted = off >= OFF_ENOUGH or self._rests.count(_Rest.BEYOND_A_STOP) >= BEYOND_ENOUGH
