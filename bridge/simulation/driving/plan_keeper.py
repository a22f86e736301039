"""Keeps a plan up to date while the train runs. Planning is done a little on each tick."""

from bridge.simulation.driving.plan import Plan
from bridge.simulation.driving.planner import Planner
from bridge.simulation.driving.timing import Outset
from bridge.simulation.driving.work import Work, finished
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.signals import Signals

RELEASING_S = 0.3  # what a start loses while the brake comes off
REVIEW_EVERY_S = 0.5
ADRIFT_S = 0.8  # a train this far off its plan's times gets a new plan
REPLAN_EVERY_S, REPLAN_SHARE = 4.0, 0.08  # least time between plans: seconds, or share of the time left
NEXT_LEG_AHEAD_S = 15.0
URGENT_S, URGENT_SLICES = 7.0, 5  # this close to a pass, each tick does this many slices of planning


class PlanKeeper:
    """Holds the current `plan`, and the next leg's. `plan` is None while none covers the train's position."""

    def __init__(self, model: PointMassModel, planner: Planner, signals: Signals, journey: Journey) -> None:
        self._model, self._planner, self._signals, self._journey = model, planner, signals, journey
        self._stop, self._aspects = journey.next_stop, signals.restrictions
        self._replan_s = journey.depart_s + REPLAN_EVERY_S
        self._review_s = journey.depart_s
        self.next_plan: Plan | None = None
        self._work: Work[None] | None = None
        # The first plan is made before the clock starts, since the train may be due to leave at once.
        self.plan: Plan | None = finished(planner.plan(self._outset(journey.depart_s, 0), journey.depart_s))

    def work_a_little(self, clock_s: float) -> None:
        if self._work:
            is_urgent = self.plan and not self.plan.stops and self.plan.ends_s < clock_s + URGENT_S
            for _ in range(URGENT_SLICES if is_urgent else 1):
                if next(self._work, True):
                    self._work = None
                    return

    def update(self, clock_s: float, pause_s: float) -> None:
        """`pause_s` is what is left of the pause after a brake."""
        model, journey = self._model, self._journey
        if journey.next_stop is not self._stop:
            self._stop = journey.next_stop
            self.plan = self.next_plan = self._work = None
        has_passed_end = self.plan and not self.plan.stops and model.position_m >= self.plan.to_m
        if has_passed_end and self.next_plan:
            self.plan, self.next_plan, self._work = self.next_plan, None, None
            self._review_s = clock_s
        elif self._work or journey.finished:
            return
        elif self.plan is None or has_passed_end:
            if not self._stop or model.position_m < self._planner.goal_at(self._stop).position_m:
                self._work = self._replan(self._outset(clock_s, pause_s), clock_s)
        elif clock_s >= self._review_s:
            self._review_s = clock_s + REVIEW_EVERY_S
            self._review(self.plan, clock_s, pause_s)

    def _review(self, plan: Plan, clock_s: float, pause_s: float) -> None:
        if clock_s >= self._replan_s and self._is_outdated(plan, clock_s):
            outset = self._outset(clock_s, pause_s)
            self._replan_s = clock_s + max(
                REPLAN_EVERY_S, REPLAN_SHARE * plan.left_s * bool(outset.speed_kmh)
            )
            self._work = self._replan(
                outset._replace(style=plan.style if outset.speed_kmh else None), clock_s
            )
        elif not plan.stops and not self.next_plan and plan.left_s < NEXT_LEG_AHEAD_S:
            self._work = self._plan_next_leg(plan, clock_s)

    def _outset(self, clock_s: float, pause_s: float) -> Outset:
        model = self._model
        if model.speed_kmh <= 0:
            return Outset(model.position_m, 0, max(clock_s, self._journey.may_leave_s) + RELEASING_S)
        return Outset(model.position_m, model.speed_kmh, clock_s, pause_s)

    def _replan(self, outset: Outset, clock_s: float) -> Work[None]:
        self._aspects = self._signals.restrictions
        self.plan, self.next_plan = (yield from self._planner.plan(outset, clock_s)), None

    def _plan_next_leg(self, plan: Plan, clock_s: float) -> Work[None]:
        passes_s = clock_s + plan.left_s if plan.due_s is None else plan.ends_s
        outset = Outset(plan.to_m, plan.profile.speeds_kmh[-1], passes_s, plan.profile.pause_s)
        self.next_plan = yield from self._planner.plan(outset, clock_s)

    def _is_outdated(self, plan: Plan, clock_s: float) -> bool:
        model = self._model
        if model.position_m < plan.from_m - 1:  # a person has reversed the train
            return True
        if plan.due_s is None or model.position_m >= plan.to_m:
            return False
        if clock_s < plan.begins_s:
            return not model.speed_kmh and plan.profile.speeds_kmh[0] > 0  # the plan assumed a moving train
        left_s = plan.left_s
        adrift_s = abs(clock_s + left_s - plan.ends_s)
        soon_m = model.position_m + REPLAN_EVERY_S * model.speed_kmh / model.kmh_per_ms
        if model.speed_kmh and (
            left_s < REPLAN_EVERY_S or (plan.is_stopping_at(soon_m) and adrift_s < 3 * ADRIFT_S)
        ):
            return False  # a new plan would come too late to help
        if clock_s > plan.due_s and self._aspects != self._signals.restrictions:
            return True
        return adrift_s > ADRIFT_S or plan.is_slipping(clock_s)
