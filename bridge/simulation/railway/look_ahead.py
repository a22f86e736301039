"""The look-ahead (LZB): works backward from every restriction ahead, and keeps the lowest braking curve.

Braking from v to a restriction's u takes (v² - u²) / 2a metres. So each restriction has a constant,
u² + 2ax, and the lowest curve is the one with the least. That is found once for all fixed restrictions,
so a look-up costs the same on any route. A grade adds 2g times the height to the same sum.
"""

from bisect import bisect_right
from collections.abc import Iterable
from math import inf, sqrt

from bridge.simulation.physics.packed import floats
from bridge.simulation.physics.track import Polyline
from bridge.simulation.railway.limits import Limits, Restriction
from bridge.units import GRAVITY_MS2, KMH_PER_MS

NO_RESTRICTION = Restriction(inf, inf)


class LookAhead:
    def __init__(
        self, limits: Limits, braking_kmhs: float, height_mm: Polyline | None = None, length_m: float = 0
    ) -> None:
        """`braking_kmhs` is the net deceleration or, if `height_mm` gives grades, that of the brake alone."""
        self._per_m = 2 * braking_kmhs * KMH_PER_MS  # in (km/h)², like every sum here
        self._height_mm, self._middle_m, self._lap_m = height_mm, length_m / 2, limits.lap_m
        restrictions = [each for each in limits.changes() if each.kmh < inf]
        self._positions_m = floats(each.position_m for each in restrictions)
        if self._lap_m:  # a restriction on the next lap may bind, but none beyond that lap
            restrictions += [Restriction(at_m + self._lap_m, kmh) for at_m, kmh in restrictions]
        lowest = [(inf, *NO_RESTRICTION)]
        for each in reversed(restrictions):
            lowest.append(min(lowest[-1], (each.kmh**2 + self._work(each.position_m), *each)))
        # From each restriction onward: the least constant, and the restriction that has it.
        self._least, self._binding_m, self._binding_kmh = map(floats, zip(*reversed(lowest), strict=True))
        self._lap_work = self._work(self._lap_m) - self._work(0)

    def _work(self, position_m: float) -> float:
        work = self._per_m * position_m
        if self._height_mm:
            work += 2 * GRAVITY_MS2 * KMH_PER_MS**2 * self._height_mm.at(position_m - self._middle_m) / 1000
        return work

    def permitted(self, position_m: float, more: Iterable[Restriction] = ()) -> tuple[float, Restriction]:
        """The fastest speed from which everything ahead can be met, and the restriction that binds.

        `more` are those that come and go: signals and the next stop.
        """
        laps, within_m = divmod(position_m, self._lap_m) if self._lap_m else (0, position_m)
        index = bisect_right(self._positions_m, within_m)
        least = self._least[index] + laps * self._lap_work
        binding = Restriction(self._binding_m[index] + laps * self._lap_m, self._binding_kmh[index])
        for each in more:
            if (constant := each.kmh**2 + self._work(max(each.position_m, position_m))) < least:
                least, binding = constant, each
        return sqrt(max(least - self._work(position_m), 0)), binding

    def braking_m(self, position_m: float, speed_kmh: float, target: Restriction) -> float:
        """The distance needed to slow to the target's speed, on the mean grade between here and there."""
        if speed_kmh <= target.kmh:
            return 0.0
        distance_m = target.position_m - position_m
        work = self._work(target.position_m) - self._work(position_m)
        per_m = work / distance_m if distance_m > 0 and work > 0 else self._per_m
        return (speed_kmh**2 - target.kmh**2) / per_m
