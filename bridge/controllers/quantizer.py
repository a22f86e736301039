"""Turns an analog lever's readings into a steady notch."""

from bisect import bisect_left
from itertools import accumulate
from math import inf

from bridge.controllers.averaging import Averager, EmergencyWatch
from bridge.controllers.curve import bands, emergency_position
from bridge.controllers.drift import DriftWatch
from bridge.controllers.edges import edges_of, emergency_line
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Lever
from bridge.controllers.settler import Settler
from bridge.handles import Notches

# How long a jump must last to count. It is a little over the 20 ms between a Ryojohen's reports, so that one
# bad report cannot last long enough.
SPIKE_S = 0.025
# A reading this near the one before it is motion, and no spike. Between narrow bands it must be nearer.
SMOOTH_STEP = 6
SMOOTH_SHARE_OF_BAND = 1 / 3
# A reading that falls back into the hysteresis restarts a move's wait of SPIKE_S. So such readings are heeded
# only this often, or a very fast and noisy device would never complete the wait.
LOOK_EVERY_S = 0.004
BROKEN_WIRE_S = 0.1
# How far outside its travel a lever may read, as a share of the travel.
TRAVEL_MARGIN = 0.1


def sound_range(lever: Lever) -> tuple[float, float]:
    """The readings that a lever with all its wires can give."""
    low, high = lever.travel or (-inf, inf)
    margin = TRAVEL_MARGIN * (high - low) + lever.hysteresis
    return low - margin, high + margin


class Quantizer:
    """Follows an analog lever by single readings where they leave no doubt, and elsewhere by averages.

    A broken lever has no position, and stays broken until it has settled within its travel again.
    """

    def __init__(self, role: Role, lever: Lever, notches: Notches) -> None:
        self._role, self._lever = role, lever
        self._gives_power = role in ("power", "handle")
        self._sound = sound_range(lever)
        self._previous: float | None = None
        self._standing: float | None = None  # the latest reading, if it was within the travel
        self._unsound_since_s, self._next_look_s = inf, -inf
        self._drift = DriftWatch(role, lever) if lever.travel else None
        self.broken = self.drifted = False
        self._cut_bands(notches)
        self._forget_position()

    def _cut_bands(self, notches: Notches) -> None:
        self.bands = bands(self._role, self._lever, notches)
        self._emergency = emergency_position(self._role, notches)
        self._edges = edges = edges_of(self._role, self._lever, notches)
        # A band holds while a single reading is over the first number and up to the second.
        floors = [edge.at - (edge.doubt or edge.hysteresis_below) for edge in edges]
        ceilings = [edge.at + (edge.doubt or edge.hysteresis_above) for edge in edges]
        self._holding = list(zip([-inf, *floors], [*ceilings, inf], strict=True))
        # What a single reading must pass, on its way up or down, to be surely beyond each edge.
        self._rising = list(accumulate((edge.at + edge.doubt for edge in edges), max))
        self._falling = list(accumulate((edge.at - edge.doubt for edge in edges[::-1]), min))[::-1]
        line = emergency_line(self._role, self._lever, notches) if self._lever.noise else None
        self._emergency_watch = line and EmergencyWatch(line)

    def _forget_position(self) -> None:
        self._settler = Settler(SPIKE_S)
        self._start_averaging()

    def _start_averaging(self) -> None:
        self._averager = Averager(self._edges) if any(edge.window_s for edge in self._edges) else None
        self._is_placed = self._averager is None  # among crowded edges, a first band is only a guess

    def fit(self, notches: Notches) -> None:
        """Takes new notch counts. The lever moves to the band that holds its old band's middle."""
        centres, was_placed = self.bands.centres, self.position is not None
        self._cut_bands(notches)
        self._settler.renumber(lambda band: bisect_left(self.bands.edges, centres[band]))
        self._start_averaging()
        self._is_placed |= was_placed

    @property
    def position(self) -> int | None:
        band = self._settler.settled
        return self.bands.positions[band] if band is not None and self._is_placed else None

    def read(self, reading: float | None, now_s: float) -> None:
        """`reading` is None where a board reports that it has no such lever."""
        if reading is None and self._previous is None:
            return
        if self._averager:
            self._average(self._averager, now_s)
        if reading is not None and self._sound[0] <= reading <= self._sound[1]:
            self._unsound_since_s, self._standing = inf, reading
            self._follow(reading, now_s)
        else:
            self._unsound_since_s, self._standing = min(self._unsound_since_s, now_s), None
            self._settler.take(self._settler.settled)  # a move that had yet to count was the wire giving way
        if self._emergency_watch and self._emergency_watch.confirms(
            self._settler.settled, self._standing, now_s
        ):
            self._settler.take(self._emergency_watch.band)
        self._previous = inf if reading is None else reading
        self._settle(now_s)

    def wait(self, now_s: float) -> None:
        """Called on every tick."""
        self._settle(now_s)
        if self._averager:
            self._average(self._averager, now_s)
        if self._drift and self._standing is not None:
            self.drifted = self._drift.has_drifted(self._standing, now_s)

    def _follow(self, reading: float, now_s: float) -> None:
        settler = self._settler
        held = settler.seen if settler.settled is None else settler.settled
        if held is None:
            settler.see(bisect_left(self.bands.edges, reading), now_s)
            return
        floor, ceiling = self._holding[held]
        if reading > ceiling:
            band = max(bisect_left(self._rising, reading), held)
        elif reading <= floor:
            band = min(bisect_left(self._falling, reading), held)
        elif now_s < self._next_look_s and bisect_left(self.bands.edges, reading) != held:
            return
        else:
            band = held
        if self._lever.noise and now_s >= self._next_look_s:
            self._next_look_s = now_s + LOOK_EVERY_S
        if band != held and self._counts_at_once(band, reading):
            settler.take(band)
        else:
            settler.see(band, now_s)

    def _counts_at_once(self, band: int, reading: float) -> bool:
        """Whether a move can skip the wait for spikes.

        A smooth move on into the next band can, unless it enters or leaves emergency, or starts power.
        """
        settled, previous, (positions, edges, centres, _) = self._settler.settled, self._previous, self.bands
        if settled is None or previous is None or abs(band - settled) != 1:
            return False
        before, after = positions[settled], positions[band]
        if self._emergency in (before, after) or (self._gives_power and before <= 0 < after):
            return False
        smooth = min(SMOOTH_STEP, SMOOTH_SHARE_OF_BAND * abs(centres[band] - centres[settled]))
        return bisect_left(edges, previous) == band and abs(reading - previous) <= smooth

    def _average(self, averager: Averager, now_s: float) -> None:
        held = self._settler.settled
        band = averager.follow(held, inf if self._standing is None else self._standing, now_s)
        if band is not None:
            if band != held:
                self._settler.take(band)
            self._is_placed = self._is_placed or averager.is_sure_of(band)

    def _settle(self, now_s: float) -> None:
        if now_s - self._unsound_since_s >= BROKEN_WIRE_S:
            # The last position is forgotten: a stale "off" must not release the start interlock.
            self._forget_position()
            self.broken = True
        else:
            self._settler.wait(now_s)
            self.broken = self.broken and self.position is None
