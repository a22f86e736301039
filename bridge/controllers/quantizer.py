"""An analog reading to a steady notch."""

from bisect import bisect_left
from math import inf

from bridge.controllers.curve import bands
from bridge.controllers.notch_names import Role, position
from bridge.controllers.profile import Lever
from bridge.controllers.settler import Settler
from bridge.handles import Notches

# A little over the 20 ms between a Ryojohen's reports, so that one bad report cannot last long enough.
SPIKE_S = 0.025
# A reading this near the one before it is motion, and no spike.
SMOOTH_STEP = 6
BROKEN_WIRE_S = 0.1
# How far outside its travel a lever may read, as a share of the travel.
TRAVEL_MARGIN = 0.1


class Quantizer:
    def __init__(self, role: Role, lever: Lever, notches: Notches) -> None:
        self.bands = positions, edges, centres = bands(role, lever, notches)
        emergency = position(role, "EB", notches) if role in ("brake", "handle") else None
        self._guarded = {emergency, 1 if role in ("power", "handle") else None}

        # A band is left beyond these readings. The hysteresis never reaches a neighbour's centre.
        self._floors, self._ceilings = [-inf], []
        for band, edge in enumerate(edges):
            down = min(lever.hysteresis, 0.9 * max(edge - centres[band], 0))
            up = min(lever.hysteresis, 0.9 * max(centres[band + 1] - edge, 0))
            self._floors.append(edge if positions[band] == emergency else edge - down)
            self._ceilings.append(edge if positions[band + 1] == emergency else edge + up)
        self._ceilings.append(inf)

        low, high = lever.travel or (-inf, inf)
        margin = TRAVEL_MARGIN * (high - low) + lever.hysteresis
        self._sound = (low - margin, high + margin)
        self._settler = Settler(SPIKE_S)
        self._previous = inf
        self._unsound_since_s = inf
        self.broken = False

    @property
    def position(self) -> int | None:
        band = self._settler.settled
        return None if band is None else self.bands.positions[band]

    def read(self, reading: float | None, now_s: float) -> None:
        """`reading` is None where a board reports that it has no such lever."""
        settler = self._settler
        if reading is None and settler.seen is None:
            return
        if reading is None or not self._sound[0] <= reading <= self._sound[1]:
            self._unsound_since_s = min(self._unsound_since_s, now_s)
            if settler.settled is not None:
                settler.take(settler.settled)
        else:
            self._unsound_since_s = inf
            self._follow(reading, now_s)
        self.wait(now_s)

    def _follow(self, reading: float, now_s: float) -> None:
        settler = self._settler
        smooth, self._previous = abs(reading - self._previous) <= SMOOTH_STEP, reading
        held = settler.seen if settler.settled is None else settler.settled
        if held is not None and self._floors[held] < reading <= self._ceilings[held]:
            band = held
        else:
            band = bisect_left(self.bands.edges, reading)
        next_door = settler.settled is not None and abs(band - settler.settled) == 1
        if smooth and next_door and self.bands.positions[band] not in self._guarded:
            settler.take(band)
        else:
            settler.see(band, now_s)

    def wait(self, now_s: float) -> None:
        self._settler.wait(now_s)
        self.broken = now_s - self._unsound_since_s >= BROKEN_WIRE_S
