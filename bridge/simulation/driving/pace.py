"""Passing a station on time: coast for a while on the way up to speed."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from bridge.errors import UserError
from bridge.frame import Call
from bridge.handles import Demand, combined
from bridge.results import ON_TIME_S
from bridge.simulation.driving.planner import Planner
from bridge.simulation.physics.loading import AnyTrain, build_model
from bridge.simulation.physics.model import PointMassModel, Start
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.route import Route
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.timetable import Timetable
from bridge.units import TICK_S, TICKS_PER_S

AIM_LATE_S = 0.25  # the early half of the second, since a driver can only lose time
LONGEST_RUN_S = 3600


class Pattern(NamedTuple):
    coast_kmh: float
    coast_s: float


def from_figures(pass_kmh: float, spare_s: float, coast_s: float, early_s: float = 0) -> Pattern:
    """Ignoring drag. Leaving early keeps the distance coasted, and so the time under power."""
    on_time_kmh = pass_kmh * (coast_s - spare_s) / coast_s
    return Pattern(on_time_kmh * coast_s / (coast_s + early_s), coast_s + early_s)


def usual_coast_s(spare_s: float) -> float:
    """Coasting a third longer than the spare time puts it at about a quarter of the passing speed."""
    return spare_s * 4 / 3


class Trial(NamedTuple):
    """Times count from leaving."""

    seconds: float
    pass_kmh: float
    coast_from_s: float = 0.0
    coast_s: float = 0.0
    coast_kmh: float = 0.0
    limited: bool = False  # a limit kept it from full power


class Advice(NamedTuple):
    leave_s: float
    due_s: float
    flat_out: Trial
    run: Trial

    @property
    def can_be_made(self) -> bool:
        return self.leave_s + self.flat_out.seconds < self.due_s + ON_TIME_S


def _run(train: AnyTrain, route: Route, timetable: Timetable, to: Call, coast_ticks: range) -> Trial:
    track = route.track()
    model = build_model(train, track, Start(timetable.origin.position_m, braked=False))
    if not isinstance(model, PointMassModel):
        raise UserError(f"pace cannot plan for {train.name}. Choose an electric train, or advtrains.")
    planner = Planner(model, track, Signalling(route, model.position_m, model.info.length_m))
    stops = Journey(timetable).stop_restrictions
    notch, coast_kmh, limited = 0, 0.0, False
    for tick in range(LONGEST_RUN_S * TICKS_PER_S):
        if tick == coast_ticks.start:
            coast_kmh = model.speed_kmh
        most = 0 if tick in coast_ticks else model.info.notches.power
        if tick % 6 == 0 or tick in (coast_ticks.start, coast_ticks.stop):
            allowed_kmhs = planner.allowed_kmhs(stops)
            held_back = allowed_kmhs < model.settled_kmhs(most, 0, model.speed_kmh, model.position_m)
            notch = min(planner.nearest_notch(notch, allowed_kmhs, 0.1), most) if held_back else most
            limited |= notch != most
        model.step(Demand(*combined(notch)))
        if model.position_m >= to.position_m:
            coasted = min(len(coast_ticks), max(tick + 1 - coast_ticks.start, 0))
            coast = coast_ticks.start * TICK_S, coasted * TICK_S, coast_kmh
            return Trial((tick + 1) * TICK_S, model.speed_kmh, *coast, limited)
    raise UserError(f"{train.name} does not reach {to.name} within an hour. Choose a nearer station.")


def _solve(run_from: Callable[[int], Trial], seconds: float, guess: int, last: int) -> Trial:
    """The later the coasting starts, the sooner the pass. Bisect, starting from the formula's guess."""
    low, high, tick = 0, last, min(guess, last)
    while abs((run := run_from(tick)).seconds - seconds) > TICK_S and high - low > 1:
        low, high = (tick, high) if run.seconds > seconds else (low, tick)
        tick = (low + high) // 2
    return run


def _passing_call(timetable: Timetable, name: str) -> tuple[Call, float]:
    for call in timetable.calls:
        if call.name.casefold() == name.casefold() and not call.stops and call.arrive_s is not None:
            return call, call.arrive_s
        if call.stops:
            break
    passed = (
        [each.name for each in timetable.calls[: timetable.calls.index(call)] if each.arrive_s]
        if timetable.calls
        else []
    )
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
    flat_out = _run(train, route, timetable, to, range(0))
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
    run = _solve(
        lambda tick: _run(train, route, timetable, to, range(tick, tick + ticks)), allowed_s, guess, last
    )
    if not 0 <= leave_s + run.seconds - due_s < ON_TIME_S:
        raise UserError(
            f"No coast of {coast_s:g} s passes {to.name} on time. Try another --coast, or leave later."
        )
    return Advice(leave_s, due_s, flat_out, run)
