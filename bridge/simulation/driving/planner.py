"""Chooses how to drive to the next stop or timed pass, so as to keep its time and the times after it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from math import inf
from typing import NamedTuple

from bridge.frame import Call
from bridge.simulation.driving import timing
from bridge.simulation.driving.course import Course, Cut, survey
from bridge.simulation.driving.leg import Leg, RunProfile
from bridge.simulation.driving.plan import Plan
from bridge.simulation.driving.style import Style, styles
from bridge.simulation.driving.timing import Gate, Outset, leg_to
from bridge.simulation.driving.work import Work
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.physics.track import Stretch, Track
from bridge.simulation.railway.journey import LEAST_DWELL_S, Journey
from bridge.simulation.railway.limits import Limits, Restriction
from bridge.simulation.railway.look_ahead import LookAhead
from bridge.simulation.railway.signalling import Signalling
from bridge.simulation.railway.supervision import STAND_OFF_M

AIM_LATE_S = 0.4  # aim early in the second that counts as on time, since errors tend to be late
USUAL_DWELL_S = 20.0  # assumed at a stop that has a departure time and no arrival time
UNTIMED_RUNNING = 1.1  # running speed as a multiple of the peak, which leaves a short coast before a stop
SURE_BRAKE_SHARE = 0.8  # of full service

CELL_S, USUAL_MOST_CELLS = 2.0, 300
PEAK_OVER_MEAN = 1.3  # a guess at a leg's speed, for cutting its cells
# These bound the work of one plan, on a line of any length.
UNTIMED_LEG_M = 30_000
LOOK_BEYOND_S, MOST_LEGS, MOST_CALLS = 240, 8, 500


class Goal(NamedTuple):
    """Where a leg ends."""

    position_m: float
    stops: bool
    due_s: float | None


class Planner:
    def __init__(self, model: PointMassModel, track: Track, signalling: Signalling, journey: Journey) -> None:
        self._model, self._signalling, self._journey = model, signalling, journey
        self._styles = styles(model)
        descent = max([0, *(-grade.value for grade in track.grades_permille)])
        on_descent_kmhs = SURE_BRAKE_SHARE * model.service_kmhs - descent * model.kmhs_per_permille
        # A deceleration that is gentle, and that the brake can give anywhere on this line.
        self.sure_kmhs = max(min(self._styles[0].brake_kmhs, on_descent_kmhs), 0.2)
        self._look_ahead = LookAhead(signalling.limits, self.sure_kmhs)

    def sure_kmh(self, position_m: float, signals: Iterable[Restriction] = ()) -> float:
        """The highest speed from which braking at `sure_kmhs` meets every limit ahead, and the next stop."""
        return self._look_ahead.permitted(position_m, (*self._journey.stop_restrictions, *signals))[0]

    def goal_at(self, call: Call) -> Goal:
        due_s = call.arrive_s
        if due_s is None and call.depart_s is not None:
            due_s = call.depart_s - USUAL_DWELL_S
        short_m = STAND_OFF_M if call.stops and self._model.obeys_look_ahead else 0  # the look-ahead's stop
        return Goal(call.position_m - short_m, call.stops, None if due_s is None else due_s + AIM_LATE_S)

    def _goals(self, from_m: float) -> Iterator[Goal]:
        """Yields the stops and timed passes ahead, then a point further on in case none is within range."""
        next_stop = [self._journey.next_stop] if self._journey.next_stop else []
        for goal in map(self.goal_at, chain(islice(self._journey.calls_ahead(), MOST_CALLS), next_stop)):
            if goal.due_s is None and goal.position_m > from_m + 2 * UNTIMED_LEG_M and goal.stops:
                break
            if goal.position_m > from_m and (goal.stops or goal.due_s is not None):
                yield goal
                from_m = goal.position_m
        yield Goal(from_m + UNTIMED_LEG_M, False, None)

    def _cautions(self, from_m: float, due_s: float | None, now_s: float) -> list[Stretch]:
        """The limits that signals will show at `due_s`. Until then they may be lower, but never higher."""
        if due_s is None:
            return []
        signals = self._signalling.signals.foreseen(from_m, max(due_s - now_s, 0))
        ahead = (Stretch(at_m, inf, kmh) for at_m, kmh in signals.restrictions if kmh)
        return [Stretch(-inf, signals.block_m[1], signals.limit_kmh), *ahead]

    def _survey(self, outset: Outset, goal: Goal, cautions: list[Stretch], cells: int = 0) -> Work[Course]:
        """Cuts the course to `goal`: finely by default, or coarsely into about `cells` cells."""
        model, span_m = self._model, (outset.position_m, goal.position_m)
        length, speed_kmh = (goal.position_m - outset.position_m) * model.kmh_per_ms, model.info.top_speed_kmh
        if goal.due_s is not None and goal.due_s > outset.clock_s:
            likely_kmh = PEAK_OVER_MEAN * length / (goal.due_s - outset.clock_s)
            speed_kmh = min(max(likely_kmh, timing.DAWDLING_KMH), speed_kmh)
        cut = Cut(max(CELL_S, length / speed_kmh / (cells or USUAL_MOST_CELLS)), speed_kmh, not cells)
        limits = self._signalling.limits, Limits(cautions, 0)
        return survey(model, limits, span_m, outset.speed_kmh, goal.stops, cut)

    def _open_gate(self, goal: Goal, cautions: list[Stretch]) -> Gate:
        """The gate for a goal with nothing planned after it: any speed that is safe for the line beyond."""
        signals = [Restriction(from_m, kmh) for from_m, _, kmh in cautions if from_m > goal.position_m]
        kmh = 0 if goal.stops else self.sure_kmh(goal.position_m, signals)
        return Gate(0, {style: style.under(kmh) for style in self._styles})

    def _gate(self, goals: list[Goal], cautions: list[Stretch], now_s: float) -> Work[Gate]:
        """The gate at the first goal, found by working backward from the goals of the next few minutes."""
        first_s, later = goals[0].due_s, []
        for start, goal in pairwise(goals):
            if start.stops or start.due_s is None or first_s is None or start.due_s > first_s + LOOK_BEYOND_S:
                break
            if goal.due_s is None and not goal.stops:
                break
            cautions = self._cautions(start.position_m, goal.due_s, now_s)
            later.append((Outset(start.position_m, inf, start.due_s), goal, cautions))
        gate = self._open_gate(goals[len(later)], cautions)
        for outset, goal, cautions in reversed(later):
            course = yield from self._survey(outset, goal, cautions)
            allowed_s = None if goal.due_s is None else goal.due_s - outset.clock_s
            gate = yield from timing.gate_before(gate, self._model, course, allowed_s)
        return gate

    def plan(self, outset: Outset, now_s: float) -> Work[Plan]:
        goals = list(islice(self._goals(outset.position_m), MOST_LEGS))
        due_s = goals[0].due_s
        cautions = self._cautions(outset.position_m, due_s, now_s)
        course = yield from self._survey(outset, goals[0], cautions)
        gate = yield from self._gate(goals, cautions, now_s)
        if due_s is None:
            return (yield from self._untimed_plan(outset, course, gate))
        allowed_s = due_s - outset.clock_s
        leg, fastest = yield from timing.gentlest_leg(gate, self._model, course, outset, allowed_s)
        profile, wait_s = yield from timing.on_time(leg, outset, fastest, allowed_s, gate.least_kmh)
        return Plan(leg, profile, outset.clock_s + wait_s, due_s, cautions)

    def _untimed_plan(self, outset: Outset, course: Course, gate: Gate) -> Work[Plan]:
        """Plans a leg that has no due time: gently and with a coast, unless a later time needs more haste."""
        for style in self._styles[:-1]:
            if (in_hand_s := (yield from self.in_hand_s(outset, style))) is None or in_hand_s >= 0:
                break
        leg = yield from leg_to(gate, self._model, course, style)
        profile = yield from leg.drive(outset.speed_kmh, pause_s=outset.pause_s)
        if in_hand_s is None:
            running_kmh = UNTIMED_RUNNING * max(timing.SLOWEST_KMH, *profile.speeds_kmh)
            profile = yield from leg.drive(outset.speed_kmh, running_kmh, pause_s=outset.pause_s)
        return Plan(leg, profile, outset.clock_s, None, [])

    def in_hand_s(self, outset: Outset, style: Style | None = None) -> Work[float | None]:
        """The time in hand at the next timed goal, flat out with any untimed stops. None if none is timed."""
        goals = list(islice(self._goals(outset.position_m), MOST_LEGS))
        timed = next((goal for goal in goals if goal.due_s is not None), None)
        if timed is None or timed.due_s is None:
            return None
        left_s = timed.due_s - outset.clock_s + LEAST_DWELL_S
        for goal in goals[: goals.index(timed) + 1]:
            course = yield from self._survey(outset, goal._replace(due_s=None), [])
            leg = yield from leg_to(self._open_gate(goal, []), self._model, course, style or self._styles[0])
            profile = yield from leg.drive(outset.speed_kmh)
            left_s = timing.in_hand_s(profile.seconds, left_s - LEAST_DWELL_S)
            outset = Outset(goal.position_m, 0, outset.clock_s)
        return left_s

    def flat_out(self, outset: Outset, to_m: float, cells: int) -> Work[tuple[Leg, RunProfile]]:
        """The fastest run that passes `to_m`, in the gentlest style and under the signals as they are now."""
        goal, cautions = Goal(to_m, False, None), self._cautions(outset.position_m, 0, 0)
        course = yield from self._survey(outset, goal, cautions, cells)
        leg = yield from leg_to(self._open_gate(goal, cautions), self._model, course, self._styles[0])
        return leg, (yield from leg.drive(outset.speed_kmh))
