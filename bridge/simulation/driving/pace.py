"""Passing a station on time: coast for a while on the way up to speed."""

from collections.abc import Callable
from itertools import takewhile
from math import ceil, inf, sqrt
from typing import NamedTuple

from bridge.errors import UserError
from bridge.frame import Call
from bridge.results import ON_TIME_S
from bridge.simulation.driving.leg import Leg
from bridge.simulation.driving.planner import Planner
from bridge.simulation.driving.timing import Outset
from bridge.simulation.driving.work import finished
from bridge.simulation.physics.loading import AnyTrain, build_model
from bridge.simulation.physics.model import PointMassModel, Start
from bridge.simulation.physics.track import Polyline
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.route import Route
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.timetable import Timetable
from bridge.units import TICK_S, TICKS_PER_S

AIM_LATE_S = 0.25  # aim early in the second that counts as on time, since a driver can only lose time
LONGEST_RUN_S = 3600
CELLS = 1000
# A trial run takes long steps, and shorter ones at the low speeds where resistance changes quickly.
STEP_TICKS, SLOW_STEP_TICKS, SLOW_KMH = 60, 12, 12


class Pattern(NamedTuple):
    coast_kmh: float
    coast_s: float


def from_figures(pass_kmh: float, spare_s: float, coast_s: float, early_s: float = 0) -> Pattern:
    """The coast that uses up `spare_s`, by a formula that ignores drag.

    Leaving `early_s` early makes the coast slower and longer, over the same distance. The time under power is
    therefore unchanged.
    """
    on_time_kmh = pass_kmh * (coast_s - spare_s) / coast_s
    return Pattern(on_time_kmh * coast_s / (coast_s + early_s), coast_s + early_s)


def usual_coast_s(spare_s: float) -> float:
    """A third longer than the spare time, so the train coasts at about a quarter of its passing speed."""
    return spare_s * 4 / 3


class Trial(NamedTuple):
    """The result of one trial run. Its times count from departure."""

    seconds: float
    pass_kmh: float
    coast_from_s: float = 0.0
    coast_s: float = 0.0
    coast_kmh: float = 0.0
    limited: bool = False  # whether a speed limit held the train back


class Advice(NamedTuple):
    leave_s: float
    due_s: float
    flat_out: Trial
    run: Trial

    @property
    def can_be_made(self) -> bool:
        return self.leave_s + self.flat_out.seconds < self.due_s + ON_TIME_S


def _flat_out_leg(train: AnyTrain, route: Route, timetable: Timetable, to: Call) -> Leg:
    track, from_m = route.track(), timetable.origin.position_m
    model = build_model(train, track, Start(from_m, braked=False))
    if not isinstance(model, PointMassModel):
        raise UserError(f"pace cannot plan for {train.name}. Choose an electric train, or advtrains.")
    planner = Planner(model, track, Signalling(route, from_m, model.info.length_m), Journey(timetable))
    leg, profile = finished(planner.flat_out(Outset(from_m, 0, 0), to.position_m, CELLS))
    if profile.seconds > LONGEST_RUN_S:
        raise UserError(f"{train.name} does not reach {to.name} within an hour. Choose a nearer station.")
    return leg


def _run(leg: Leg, coast_ticks: range) -> Trial:
    """Simulates the leg at full power, coasting during `coast_ticks`, and never above its braking curve."""
    model, edges_m = leg.model, leg.course.edges_m
    most_squared = Polyline([(at_m, kmh * kmh) for at_m, kmh in zip(edges_m, leg.most_kmh, strict=True)])
    position_m, speed_kmh, kmhs, tick = edges_m[0], 0.0, 0.0, 0
    coast_kmh, limited = 0.0, False
    while tick < 2 * LONGEST_RUN_S * TICKS_PER_S:
        if tick == coast_ticks.start:
            coast_kmh = speed_kmh
        ticks = SLOW_STEP_TICKS if speed_kmh < SLOW_KMH else STEP_TICKS
        ticks = min([ticks, *(edge - tick for edge in (coast_ticks.start, coast_ticks.stop) if edge > tick)])
        step_s, power = ticks * TICK_S, 0 if tick in coast_ticks else model.info.notches.power
        middle_kmh, middle_m = speed_kmh, position_m + speed_kmh * step_s / 2 / model.kmh_per_ms
        for _ in range(2):  # the second pass uses the speed in the middle of the step
            kmhs = model.coasting_kmhs(middle_kmh, model.ground(middle_m)) + model.traction_kmhs(
                power, middle_kmh
            )
            middle_kmh = max(speed_kmh + kmhs * step_s / 2, 0)
        most_kmh = sqrt(most_squared.at(2 * middle_m - position_m))
        end_kmh = min(max(speed_kmh + kmhs * step_s, 0), most_kmh)
        limited |= end_kmh == most_kmh
        step_m = (speed_kmh + end_kmh) / 2 * step_s / model.kmh_per_ms
        if position_m + step_m >= edges_m[-1]:
            share = (edges_m[-1] - position_m) / step_m
            coasted = min(len(coast_ticks), max(tick + ticks - coast_ticks.start, 0))
            coast = coast_ticks.start * TICK_S, coasted * TICK_S, coast_kmh
            return Trial(
                tick * TICK_S + share * step_s, speed_kmh + share * (end_kmh - speed_kmh), *coast, limited
            )
        position_m, speed_kmh, tick = position_m + step_m, end_kmh, tick + ticks
    return Trial(inf, 0)


def _solve(run_from: Callable[[int], Trial], seconds: float, guess: int, last: int) -> Trial:
    """Bisects for the tick at which to start coasting, so that the run takes `seconds`. Later is quicker."""
    low, high, tick = 0, last, min(guess, last)
    while abs((run := run_from(tick)).seconds - seconds) > TICK_S and high - low > 1:
        low, high = (tick, high) if run.seconds > seconds else (low, tick)
        tick = (low + high) // 2
    return run


def _passing_call(timetable: Timetable, name: str) -> tuple[Call, float]:
    before_stop = takewhile(lambda call: not call.stops, timetable.lap())
    timed = [(call, call.arrive_s) for call in before_stop if call.arrive_s is not None]
    for call, due_s in timed:
        if call.name.casefold() == name.casefold():
            return call, due_s
    passed = [call.name for call, _ in timed]
    remedy = f"Choose from: {', '.join(passed)}." if passed else "It passes none before its next stop."
    raise UserError(f"From {timetable.origin.name}, the timetable has no passing time at {name}. {remedy}")


def advise(
    train: AnyTrain, route: Route, timetable: Timetable, to_name: str, early_s: float, coast_s: float | None
) -> Advice:
    if timetable.origin.depart_s is None:
        raise UserError(
            f"The timetable has no departure from {timetable.origin.name}. Start from a timed stop."
        )
    to, due_s = _passing_call(timetable, to_name)
    leg = _flat_out_leg(train, route, timetable, to)
    flat_out = _run(leg, range(0))
    leave_s = timetable.origin.depart_s - early_s
    allowed_s = due_s + AIM_LATE_S - leave_s
    spare_s = allowed_s - flat_out.seconds
    if spare_s <= AIM_LATE_S:
        return Advice(leave_s, due_s, flat_out, flat_out)
    spare_on_time_s = max(spare_s - early_s, 0)
    coast_s = (coast_s or ceil(usual_coast_s(spare_on_time_s) + 0.5)) + min(early_s, spare_s)
    if coast_s <= spare_s:
        raise UserError(f"There are {spare_on_time_s:.1f} s to spare. Give --coast more than that.")
    ticks, last = round(coast_s * TICKS_PER_S), round(flat_out.seconds * TICKS_PER_S)
    guess = round(last * from_figures(1, spare_s, coast_s).coast_kmh)
    run = _solve(lambda tick: _run(leg, range(tick, tick + ticks)), allowed_s, guess, last)
    if not 0 <= leave_s + run.seconds - due_s < ON_TIME_S:
        raise UserError(
            f"No coast of {coast_s:g} s passes {to.name} on time. Try another --coast, or leave later."
        )
    return Advice(leave_s, due_s, flat_out, run)
