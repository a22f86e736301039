"""The limits and signals that one train meets."""

from math import inf

from bridge.simulation.physics.track import Stretch
from bridge.simulation.railway.limits import Limits
from bridge.simulation.railway.route import Limit, Route, stretches
from bridge.simulation.railway.signals import Signals


class Signalling:
    def __init__(self, route: Route, start_m: float, train_length_m: float) -> None:
        def laid_out(limits: tuple[Limit, ...], everywhere_kmh: float | None) -> list[Stretch]:
            return [
                Stretch(-inf, inf, everywhere_kmh or inf),
                *stretches(limits, lambda limit: limit.kmh),
            ]

        atc = laid_out(route.atc, route.atc_kmh)
        self.atc = Limits(atc, train_length_m, route.lap_m)
        track_and_atc = [*laid_out(route.limits, route.limit_kmh), *atc]
        self.limits = Limits(track_and_atc, train_length_m, route.lap_m)

        posts = sorted((each.km * 1000, each.red) for each in route.signals)
        ahead = route.train_ahead
        # When the run starts at a later station, the train ahead is moved on to keep the same lead.
        skipped_m = start_m - route.stations[0].km * 1000 if route.stations else 0
        self.signals = Signals(
            posts, ahead.km * 1000 + skipped_m if ahead else inf, ahead.kmh if ahead else 0, route.lap_m
        )
        self.signals.update(start_m, 0)

    def limit_kmh(self, position_m: float) -> float:
        """The lowest of the track, ATC and ATS limits at the train's present position."""
        fixed, signalled = self.limits.at(position_m), self.signals.limit_kmh
        return fixed if fixed < signalled else signalled
