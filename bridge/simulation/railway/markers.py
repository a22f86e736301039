"""The limit boards and signals ahead, as displays show them."""

from itertools import islice
from math import inf

from bridge.frame import Marker
from bridge.simulation.railway.limits import Restriction
from bridge.simulation.railway.signalling import Signalling

SHOWN = 5


def finite(kmh: float) -> float | None:
    return kmh if kmh < inf else None


class Markers:
    """`update` refreshes the markers `ahead`, and `next_limit`: the next change in the overall limit."""

    def __init__(self, signalling: Signalling) -> None:
        self._signalling = signalling
        self._key: object = None
        self.ahead: tuple[Marker, ...] = ()
        self.next_limit: Restriction | None = None

    def update(self, position_m: float) -> None:
        limits, signals = self._signalling.limits, self._signalling.signals
        key = limits.next_change_m(position_m), signals.restrictions, signals.block_m, signals.limit_kmh
        if key == self._key:
            return
        self._key = key
        markers = [
            Marker("limit", at, finite(kmh)) for at, kmh in islice(limits.changes_after(position_m), SHOWN)
        ]
        markers += [Marker("signal", at, finite(kmh)) for at, kmh in islice(signals.ahead(), SHOWN)]
        self.ahead = tuple(sorted(markers, key=lambda marker: marker.position_m))

        in_force = {"limit": limits.at(position_m), "signal": signals.limit_kmh}
        now_kmh, self.next_limit = min(in_force.values()), None
        for marker in self.ahead:
            in_force[marker.kind] = inf if marker.kmh is None else marker.kmh
            if (kmh := min(in_force.values())) != now_kmh:
                self.next_limit = Restriction(marker.position_m, kmh)
                break
