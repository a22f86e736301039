"""The line ahead, as displays show it."""

from itertools import islice
from math import inf

from bridge.frame import Marker
from bridge.railway.limits import Restriction
from bridge.railway.line import Line

SHOWN = 5


def finite(kmh: float) -> float | None:
    return kmh if kmh < inf else None


class Outlook:
    """After `update`: the `markers` ahead, and the `next_limit` of track, ATC and ATS together."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._key: object = None
        self.markers: tuple[Marker, ...] = ()
        self.next_limit: Restriction | None = None

    def update(self, position_m: float) -> None:
        limits, signals = self._line.limits, self._line.signals
        key = limits.next_change_m(position_m), signals.restrictions, signals.block_m, signals.limit_kmh
        if key == self._key:
            return
        self._key = key
        markers = [
            Marker("limit", at, finite(kmh)) for at, kmh in islice(limits.changes_after(position_m), SHOWN)
        ]
        markers += [Marker("signal", at, finite(kmh)) for at, kmh in islice(signals.ahead(), SHOWN)]
        self.markers = tuple(sorted(markers, key=lambda marker: marker.position_m))

        in_force = {"limit": limits.at(position_m), "signal": signals.limit_kmh}
        now_kmh, self.next_limit = min(in_force.values()), None
        for marker in self.markers:
            in_force[marker.kind] = inf if marker.kmh is None else marker.kmh
            if (kmh := min(in_force.values())) != now_kmh:
                self.next_limit = Restriction(marker.position_m, kmh)
                break
