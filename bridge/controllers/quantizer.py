"""An analog reading to a steady notch."""

from bisect import bisect_left
from math import inf

from bridge.controllers.curve import bands, emergency_position, holding_ranges
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Lever
from bridge.controllers.settler import Settler
from bridge.handles import Notches

# A little over the 20 ms between a Ryojohen's reports, so that one bad report cannot last long enough.
SPIKE_S = 0.025
# A reading this near the one before it is motion, and no spike. Between narrow bands it must be nearer.
SMOOTH_STEP = 6
SMOOTH_SHARE_OF_BAND = 1 / 3
BROKEN_WIRE_S = 0.1
# How far outside its travel a lever may read, as a share of the travel.
TRAVEL_MARGIN = 0.1


def sound_range(lever: Lever) -> tuple[float, float]:
    """The readings that a lever with all its wires can give."""
    low, high = lever.travel or (-inf, inf)
    margin = TRAVEL_MARGIN * (high - low) + lever.hysteresis
    return low - margin, high + margin


class Quantizer:
    """A broken lever has no position, and stays broken until it has settled within its travel again."""

    def __init__(self, role: Role, lever: Lever, notches: Notches) -> None:
        self._role, self._lever = role, lever
        self._gives_power = role in ("power", "handle")
        self._sound = sound_range(lever)
        self._settler = Settler(SPIKE_S)
        self._previous: float | None = None
        self._unsound_since_s = inf
        self.broken = False
        self._cut_bands(notches)

    def _cut_bands(self, notches: Notches) -> None:
        self.bands = bands(self._role, self._lever, notches)
        self._holding = holding_ranges(self._role, self._lever, notches)
        self._emergency = emergency_position(self._role, notches)

    def fit(self, notches: Notches) -> None:
        """Takes other notch counts. A settled lever goes to the band that has the middle of its old one."""
        band, centres, self._settler = self._settler.settled, self.bands.centres, Settler(SPIKE_S)
        self._cut_bands(notches)
        if band is not None:
            self._settler.take(bisect_left(self.bands.edges, centres[band]))

    @property
    def position(self) -> int | None:
        band = self._settler.settled
        return None if band is None else self.bands.positions[band]

    def read(self, reading: float | None, now_s: float) -> None:
        """`reading` is None where a board reports that it has no such lever."""
        if reading is None and self._previous is None:
            return
        if reading is not None and self._sound[0] <= reading <= self._sound[1]:
            self._unsound_since_s = inf
            self._follow(reading, now_s)
        else:
            self._unsound_since_s = min(self._unsound_since_s, now_s)
            self._distrust()
        self._previous = inf if reading is None else reading
        self.wait(now_s)

    def _distrust(self) -> None:
        """A change that had yet to settle was the wire giving way."""
        if (settled := self._settler.settled) is None:
            self._settler = Settler(SPIKE_S)
        else:
            self._settler.take(settled)

    def _follow(self, reading: float, now_s: float) -> None:
        settler = self._settler
        held = settler.seen if settler.settled is None else settler.settled
        if held is not None and self._holding[held][0] < reading <= self._holding[held][1]:
            settler.see(held, now_s)
        elif self._counts_at_once(band := bisect_left(self.bands.edges, reading), reading):
            settler.take(band)
        else:
            settler.see(band, now_s)

    def _counts_at_once(self, band: int, reading: float) -> bool:
        """A smooth move on through the hysteresis does, unless it concerns emergency or starts power."""
        settled, previous, (positions, edges, centres) = self._settler.settled, self._previous, self.bands
        if settled is None or previous is None or abs(band - settled) != 1:
            return False
        step = positions[settled], positions[band]
        if self._emergency in step or (self._gives_power and step == (0, 1)):
            return False
        smooth = min(SMOOTH_STEP, SMOOTH_SHARE_OF_BAND * abs(centres[band] - centres[settled]))
        return bisect_left(edges, previous) == band and abs(reading - previous) <= smooth

    def wait(self, now_s: float) -> None:
        if now_s - self._unsound_since_s >= BROKEN_WIRE_S:
            # The last position is forgotten: a stale "off" must not release the start interlock.
            self._settler, self.broken = Settler(SPIKE_S), True
        else:
            self._settler.wait(now_s)
            self.broken &= self._settler.settled is None
