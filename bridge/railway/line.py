"""The limits and signals that one train meets."""

from math import inf

from bridge.physics.track import Stretch
from bridge.railway.layout import Layout
from bridge.railway.limits import Limits
from bridge.railway.route import Limit
from bridge.railway.signals import Signals


class Line:
    def __init__(self, layout: Layout, train_length_m: float) -> None:
        route = layout.route
        self.layout, self.track = layout, layout.track

        def laid_out(limits: tuple[Limit, ...], everywhere_kmh: float | None) -> list[Stretch]:
            return [
                Stretch(-inf, inf, everywhere_kmh or inf),
                *layout.stretches(limits, lambda limit: limit.kmh),
            ]

        atc = laid_out(route.atc, route.atc_kmh)
        self.atc = Limits(atc, train_length_m)
        self.limits = Limits(
            [*laid_out(route.limits, route.limit_kmh), *atc], train_length_m
        )  # track and ATC

        posts = sorted(
            (each.km * 1000 + shift, each.red) for each in route.signals for shift in layout.shifts_m
        )
        ahead = route.train_ahead
        # From a later station, the train ahead has the same lead.
        skipped_m = layout.origin.position_m - route.stations[0].km * 1000 if route.stations else 0
        self.signals = Signals(
            posts, ahead.km * 1000 + skipped_m if ahead else inf, ahead.kmh if ahead else 0
        )
        self.signals.update(layout.origin.position_m, 0)

    def limit_kmh(self, position_m: float) -> float:
        """The lowest of track, ATC and ATS, for the train where it is."""
        fixed, signalled = self.limits.at(position_m), self.signals.limit_kmh
        return fixed if fixed < signalled else signalled
