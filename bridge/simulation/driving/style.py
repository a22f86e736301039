"""A style is how hard a driver tries: from gentle braking well under the limits to nearly all the train has.

A style's wander is how far the speed may drift from its aim before the handle moves. Its pause is how long
the train coasts between braking and taking power.
"""

from typing import NamedTuple

from bridge.simulation.physics.model import PointMassModel

COMFORTABLE_KMHS = 2.05
HARDEST_SHARE = 0.94  # of full service; the rest is for corrections
# Wanders, as shares of the speed.
CALM_WANDER, TIGHT_WANDER = 0.03, 0.004
LEAST_WANDER_KMH, MOST_WANDER_KMH = 0.12, 1.5
# ATC brakes for any excess at all, so even the top of a wander stays under a limit, by a clearance.
CLEAR_KMH, CLEAR_SHARE = 0.15, 0.005  # the clearance is the smaller of these
PAUSE_S = 5.1


def clearance_kmh(limit_kmh: float) -> float:
    return min(CLEAR_KMH, CLEAR_SHARE * limit_kmh)


class Style(NamedTuple):
    brake_kmhs: float
    wander: float
    pause_s: float  # of coasting, between a brake and power

    def wander_kmh(self, speed_kmh: float) -> float:
        return min(max(self.wander * speed_kmh, LEAST_WANDER_KMH), MOST_WANDER_KMH)

    def under(self, limit_kmh: float) -> float:
        """The speed to hold, so that wandering about it stays under a limit."""
        return max(limit_kmh - clearance_kmh(limit_kmh) - self.wander_kmh(limit_kmh), limit_kmh / 2)


def styles(model: PointMassModel) -> list[Style]:
    """The train's styles, gentlest first. The first two brake at one exact notch, so the handle can rest."""
    hardest = HARDEST_SHARE * model.service_kmhs
    notches = [model.brake_kmhs(notch) for notch in range(1, model.info.notches.brake + 1)]
    usable = [kmhs for kmhs in notches if kmhs <= 0.85 * hardest]
    gentle = min(usable, key=lambda kmhs: abs(kmhs - COMFORTABLE_KMHS), default=hardest / 2)
    firm = max(usable, default=gentle)
    return [
        Style(gentle, CALM_WANDER, PAUSE_S),
        Style(firm, CALM_WANDER / 2, PAUSE_S),
        Style(hardest, CALM_WANDER / 3, PAUSE_S),
        Style(hardest, TIGHT_WANDER, PAUSE_S),
        Style(hardest, TIGHT_WANDER, 0),
    ]
