"""Whether a curve's edges will hold against the noise, and still be crossed in time."""

from collections.abc import Sequence

from bridge.controllers.curve import bands
from bridge.controllers.edges import LONGEST_WINDOW_S, Edge, averaged, edges_of, emergency_line
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Lever
from bridge.handles import Notches

# The least margins, in standard deviations of an edge's averaged reading.
# HOLDING: from where the lever rests to where its notch changes. ARRIVING: from there to the next resting
# place. ANYWHERE: the hysteresis for a lever that rests on the edge itself.
HOLDING, ARRIVING, ANYWHERE = 4.3, 3.3, 3.3
# The least distance from the emergency line to the lever's stop, in standard deviations of one reading.
INTO_EMERGENCY = 2.4
_ROUNDING = 1e-6


def unsteady_edges(
    role: Role, lever: Lever, notches: Notches, places: Sequence[tuple[int, float]]
) -> list[int]:
    """The indexes of edges that would flicker or be crossed late. `places` are visited (position, reading).

    Beside a band with no visited position, nothing guides the hand, so the lever must be able to rest
    anywhere.
    """
    curve, edges = bands(role, lever, notches), edges_of(role, lever, notches)
    line = emergency_line(role, lever, notches)
    unsteady = []
    for index, edge in enumerate(edges):
        below, above = (
            [reading for notch, reading in places if notch == curve.positions[band]]
            for band in (index, index + 1)
        )
        highest, lowest = max(below, default=edge.at - edge.room), min(above, default=edge.at + edge.room)
        is_steady = _holds_and_is_crossed(lever, edge, highest, lowest)
        if edge.window_s and not (below and above):
            is_steady &= edge.hysteresis_below >= ANYWHERE * averaged(lever, edge.noise, edge.window_s)
        if line and line.band in (index, index + 1):
            service, stop = highest if line.direction > 0 else lowest, curve.centres[line.band]
            is_steady &= line.direction * (line.at - service) >= line.clearance - _ROUNDING
            is_steady &= line.direction * (stop - line.at) >= INTO_EMERGENCY * edge.noise
        if not is_steady:
            unsteady.append(index)
    return unsteady


def _holds_and_is_crossed(lever: Lever, edge: Edge, highest_below: float, lowest_above: float) -> bool:
    floor, ceiling = edge.at - edge.hysteresis_below, edge.at + edge.hysteresis_above
    holding = min(ceiling - highest_below, lowest_above - floor)
    arriving = min(lowest_above - ceiling, floor - highest_below)
    return holding >= HOLDING * averaged(
        lever, edge.noise, edge.window_s
    ) and arriving >= ARRIVING * averaged(lever, edge.noise, LONGEST_WINDOW_S)
