"""Fits a leg to the time allowed, by choosing its style, its running speed and its entry speed.

The running speed is the speed to power up to and hold. A gate is the range of speeds at which one leg may end
so that the legs after it can keep their times. Time in hand is spare time, less a safety margin.
"""

from math import inf
from typing import NamedTuple

from bridge.simulation.driving.course import Course
from bridge.simulation.driving.leg import COAST_DOWN_TO, Leg, RunProfile, braking_curve
from bridge.simulation.driving.style import Style
from bridge.simulation.driving.work import Work, root
from bridge.simulation.physics.model import PointMassModel

# The safety margin on a run's time: IN_HAND_SHARE of it, plus as much again up to IN_HAND_S. A style is hard
# enough if its flat-out run leaves this margin.
IN_HAND_SHARE, IN_HAND_S = 0.02, 0.7
CALM_IN_HAND_SHARE = 0.005  # with any less in hand, it gives up the last style that holds a speed calmly
# When it will be later than this, and a share of the run more, hugging the limits is not worth a busy handle.
HOPELESS_S, HOPELESS_SHARE = 20.0, 0.1
LATE_FOR_A_PAUSE_S = 0.2  # lateness that is accepted rather than take power straight after braking
OVER_CURVE = 1.015  # a train this far above a style's braking curve can still follow it
# Rather than run slower than this, the train waits at the start.
DAWDLING_KMH, DAWDLING_SHARE = 25.0, 0.45  # the share is of the mean speed flat out
SLOWEST_KMH = 3.0  # the lowest running speed for a train that is already moving
ROOM_TO_WAIT_M = 50
FIRST_GUESSES = (1.15, 0.85, 0.5, 0)  # running speeds to try first, as shares of the mean speed


class Outset(NamedTuple):
    """Where a leg begins."""

    position_m: float
    speed_kmh: float
    clock_s: float
    pause_s: float = 0  # what is left of the pause after a brake
    style: Style | None = None  # the style in use, if the leg is already being driven


class Gate(NamedTuple):
    """The speeds at which a leg may end, if the later times are to be kept."""

    least_kmh: float
    most_kmh: dict[Style, float]  # for each style, gentlest first


def in_hand_s(seconds: float, allowed_s: float) -> float:
    return allowed_s - seconds * (1 + IN_HAND_SHARE) - min(IN_HAND_S, IN_HAND_SHARE * seconds)


def leg_to(gate: Gate, model: PointMassModel, course: Course, style: Style) -> Work[Leg]:
    return Leg(model, course, style, (yield from braking_curve(model, course, style, gate.most_kmh[style])))


def gentlest_leg(
    gate: Gate, model: PointMassModel, course: Course, outset: Outset, allowed_s: float
) -> Work[tuple[Leg, RunProfile]]:
    """The leg in the gentlest style that keeps time, and its flat-out run.

    The style is never gentler than the one already in use.
    """
    styles, speed_kmh = list(gate.most_kmh), outset.speed_kmh
    _, firm, last_calm, last_pausing, _ = styles
    for style in styles[styles.index(outset.style) if outset.style else 0 :]:
        leg = yield from leg_to(gate, model, course, style)
        fastest = yield from leg.drive(speed_kmh, pause_s=outset.pause_s)
        will_do = (
            in_hand_s(fastest.seconds, allowed_s) >= 0
            or (style == outset.style and fastest.seconds < allowed_s)
            or (style == last_calm and fastest.seconds * (1 + CALM_IN_HAND_SHARE) < allowed_s)
            or (style == last_pausing and fastest.seconds < allowed_s + LATE_FOR_A_PAUSE_S)
            or (style == firm and fastest.seconds * (1 - HOPELESS_SHARE) > allowed_s + HOPELESS_S)
        )
        if will_do and speed_kmh <= OVER_CURVE * leg.most_kmh[0] + style.wander_kmh(speed_kmh):
            break
    return leg, fastest


def on_time(
    leg: Leg, outset: Outset, fastest: RunProfile, allowed_s: float, exit_kmh: float
) -> Work[tuple[RunProfile, float]]:
    """The run that takes `allowed_s` and ends at `exit_kmh` or more, and how long to wait before starting."""
    if fastest.seconds >= allowed_s:
        return fastest, 0
    least_kmh, length = (yield from leg.run_up(exit_kmh)), leg.course.length
    dawdling_kmh = min(DAWDLING_KMH, DAWDLING_SHARE * length / fastest.seconds)
    slowest_kmh = SLOWEST_KMH if outset.speed_kmh else dawdling_kmh
    # Run time is nearly proportional to slowness (1 / running speed), so the search is over slowness.
    early = COAST_DOWN_TO / max(SLOWEST_KMH, *fastest.speeds_kmh), fastest.seconds - allowed_s
    trials = {early[0]: fastest}

    def late_s(slowness: float) -> Work[float]:
        trials[slowness] = yield from leg.drive(outset.speed_kmh, 1 / slowness, least_kmh, outset.pause_s)
        return trials[slowness].seconds - allowed_s

    for share in FIRST_GUESSES:
        slowness = 1 / max(share * length / allowed_s, slowest_kmh)
        if slowness > early[0]:
            if (error_s := (yield from late_s(slowness))) >= 0:
                return trials[(yield from root(late_s, early, (slowness, error_s), within=0.04))], 0
            early = slowness, error_s
    slowest, has_room = trials[early[0]], length > ROOM_TO_WAIT_M * leg.model.kmh_per_ms
    if not outset.speed_kmh or (has_room and min(slowest.speeds_kmh[:-1]) <= SLOWEST_KMH):
        return slowest, -early[1]
    return (yield from _with_slower_exit(leg, outset, slowest, allowed_s, exit_kmh)), 0


def _with_slower_exit(
    leg: Leg, outset: Outset, slowest: RunProfile, allowed_s: float, exit_kmh: float
) -> Work[RunProfile]:
    """Lowers the exit speed until the run takes `allowed_s`.

    For a leg too short both to lose time and to end as fast as the next leg needs. This leg's time wins.
    """
    trials = {exit_kmh: slowest}

    def late_s(kmh: float) -> Work[float]:
        least_kmh = yield from leg.run_up(kmh)
        trials[kmh] = yield from leg.drive(outset.speed_kmh, SLOWEST_KMH, least_kmh, outset.pause_s)
        return trials[kmh].seconds - allowed_s

    if exit_kmh and (error_s := (yield from late_s(0))) > 0:
        early = exit_kmh, slowest.seconds - allowed_s
        return trials[(yield from root(late_s, early, (0, error_s), within=0.1))]
    return trials[0]


def gate_before(gate: Gate, model: PointMassModel, course: Course, allowed_s: float | None) -> Work[Gate]:
    """The gate at a course's start: entry speeds high enough to keep its time, and too low to be early."""
    legs = []
    for style in gate.most_kmh:
        legs.append((yield from leg_to(gate, model, course, style)))
    if allowed_s is None:
        return Gate(0, {leg.style: leg.most_kmh[0] for leg in legs})
    for leg in legs[1:-1]:  # skip the gentlest style: only a real need should decide the speed at a pass
        if (best_s := in_hand_s((yield from leg.drive(inf)).seconds, allowed_s)) >= 0:
            break
    top_kmh, run_up = leg.most_kmh[0], (yield from leg.run_up(gate.least_kmh))
    slow_kmh = max(DAWDLING_SHARE * course.length / max(allowed_s, 1), SLOWEST_KMH)

    def to_spare_s(entry_kmh: float) -> Work[float]:
        return in_hand_s((yield from leg.drive(entry_kmh)).seconds, allowed_s)

    def to_lose_s(entry_kmh: float) -> Work[float]:
        slowest = yield from leg.drive(entry_kmh, slow_kmh, run_up)
        return min(in_hand_s(allowed_s, slowest.seconds), allowed_s)

    least_kmh, most_kmh = top_kmh if best_s < 0 else run_up[0], inf
    if best_s >= 0 and (worst_s := (yield from to_spare_s(least_kmh))) < 0:
        least_kmh = yield from root(to_spare_s, (least_kmh, worst_s), (top_kmh, best_s), within=0.2)
    if (at_top_s := (yield from to_lose_s(top_kmh))) < 0:
        most_kmh = max(least_kmh, SLOWEST_KMH)
        if (at_least_s := (yield from to_lose_s(most_kmh))) > 0:
            most_kmh = yield from root(to_lose_s, (most_kmh, at_least_s), (top_kmh, at_top_s), within=0.2)
    return Gate(least_kmh, {each.style: min(max(each.most_kmh[0], top_kmh), most_kmh) for each in legs})
