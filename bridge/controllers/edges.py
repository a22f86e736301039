"""How each edge between two bands is kept steady: by hysteresis alone, or by averaging as well.

Distances are weighed in standard deviations of the noise. An average over a time T has
sqrt(noise_ms / T) times the deviation of one reading. So an edge with little room can have less
hysteresis, if it averages for longer. Each edge gets the shortest average that it needs.
"""

from math import inf, sqrt
from typing import NamedTuple

from bridge.controllers.curve import bands, emergency_position
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Lever
from bridge.handles import Notches

# Hysteresis takes at most this share of the way from an edge to the next centre, so no band is skipped.
MAX_HYSTERESIS_SHARE = 0.75
# An edge with this many deviations of hysteresis needs no average: two readings in a row seldom stray so far.
QUIET = 3
# No hysteresis guards the way into emergency, so there it takes this many deviations of room.
QUIET_EMERGENCY_ROOM = 5
# Where three reports out of four decide on emergency, this many deviations of room are enough. That method
# needs a report at least every MAJORITY_MS.
MAJORITY_ROOM, MAJORITY_MS = 2.8, 30

# The longest average, and so the longest that a move takes to count.
LONGEST_WINDOW_S = 0.4
# The fewest readings in an average. With fewer, one bad report could carry the lever across the edge.
FEWEST_READINGS = 3
# With this many deviations of hysteresis, a lever may rest on the very edge without flicker.
STEADY = 3.5
# To be seen in time, a lever should rest this many deviations of the longest average beyond the hysteresis.
# Where there is no room for that, the hysteresis still keeps a share of the room.
ARRIVAL, MIN_HYSTERESIS_SHARE = 4.2, 0.13
# A single reading this many deviations beyond a resting place did not come from there.
NOISE_DOUBT = 4


class Edge(NamedTuple):
    at: float
    room: float
    hysteresis_below: float
    hysteresis_above: float
    noise: float = 0.0  # the standard deviation of one reading
    window_s: float = 0.0  # how long it averages; an edge that does is called crowded

    @property
    def doubt(self) -> float:
        """Within this distance, a single reading does not tell which side the lever is on."""
        return self.room + NOISE_DOUBT * self.noise if self.window_s else 0


class EmergencyLine(NamedTuple):
    """The reading beyond which a lever's reports count toward emergency."""

    at: float
    direction: int  # 1 if emergency is above it, or -1
    band: int
    clearance: float  # how far from it full service must rest


def noise_at(lever: Lever, reading: float) -> float:
    """The noise's standard deviation at a reading, interpolated between the places where it was measured."""
    low, at_low = max((point for point in lever.noise if point[0] <= reading), default=min(lever.noise))
    high, at_high = min((point for point in lever.noise if point[0] >= reading), default=max(lever.noise))
    return at_low if low == high else at_low + (at_high - at_low) * (reading - low) / (high - low)


def averaged(lever: Lever, noise: float, window_s: float) -> float:
    """What is left of a standard deviation after averaging."""
    noise_s = lever.noise_ms / 1000
    return noise * sqrt(noise_s / max(window_s, noise_s))


def edges_of(role: Role, lever: Lever, notches: Notches) -> list[Edge]:
    positions, places, centres, rooms = bands(role, lever, notches)
    emergency, edges = emergency_position(role, notches), []
    for band, (at, room) in enumerate(zip(places, rooms, strict=True)):
        sides = positions[band : band + 2]
        noise = max(noise_at(lever, at - room), noise_at(lever, at + room)) if lever.noise else 0
        most = _most_hysteresis(lever, max(room, 0), noise)
        if noise and (most < QUIET * noise or (emergency in sides and room < QUIET_EMERGENCY_ROOM * noise)):
            readings = max((STEADY * noise / most) ** 2 if most else inf, FEWEST_READINGS)
            edges.append(
                Edge(at, room, most, most, noise, min(readings * lever.noise_ms / 1000, LONGEST_WINDOW_S))
            )
            continue
        # A curve that was stored without its noise has a limit of its own on each side.
        distances = at - centres[band], centres[band + 1] - at
        limits = (most if lever.noise else MAX_HYSTERESIS_SHARE * max(each, 0) for each in distances)
        below, above = (
            0 if side == emergency else min(lever.hysteresis, limit)
            for side, limit in zip(sides, limits, strict=True)
        )
        edges.append(Edge(at, room, below, above, noise))
    return edges


def arrival_margin(lever: Lever, noise: float) -> float:
    """How far beyond the hysteresis a lever should rest, for its move to count in time."""
    return ARRIVAL * averaged(lever, noise, LONGEST_WINDOW_S)


def _most_hysteresis(lever: Lever, room: float, noise: float) -> float:
    return min(
        max(room - arrival_margin(lever, noise), MIN_HYSTERESIS_SHARE * room), MAX_HYSTERESIS_SHARE * room
    )


def emergency_line(role: Role, lever: Lever, notches: Notches) -> EmergencyLine | None:
    """Where emergency begins: at its band's edge, or further on if noise at full service reaches that."""
    positions, emergency = bands(role, lever, notches).positions, emergency_position(role, notches)
    if emergency not in positions:
        return None
    band = positions.index(emergency)
    edge, direction = edges_of(role, lever, notches)[-1 if band else 0], 1 if band else -1
    by_majority = edge.window_s and lever.noise_ms <= MAJORITY_MS
    clearance = (MAJORITY_ROOM if by_majority else QUIET_EMERGENCY_ROOM) * edge.noise
    return EmergencyLine(edge.at + direction * max(clearance - edge.room, 0), direction, band, clearance)
