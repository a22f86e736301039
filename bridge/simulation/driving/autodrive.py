"""Drives as a good driver would: follows a plan to the next stop or timed pass, and obeys the signals."""

from math import inf, sqrt

from bridge.handles import combined
from bridge.simulation.driving.handle import DECIDE_EVERY_S, Handle
from bridge.simulation.driving.plan import Plan
from bridge.simulation.driving.plan_keeper import RELEASING_S, PlanKeeper
from bridge.simulation.driving.planner import Planner
from bridge.simulation.driving.style import PAUSE_S, clearance_kmh
from bridge.simulation.physics.model import PointMassModel
from bridge.simulation.railway.journey import Journey
from bridge.simulation.railway.signalling import Signalling
from bridge.units import TICK_S

DECIDE_EVERY_TICKS = round(DECIDE_EVERY_S / TICK_S)
LONGEST_UNWATCHED_S = 0.4
ABRUPT_EVERY_TICKS = 3  # for Advtrains, whose levers are coarse and act at once
LAST_METRES = 2.0  # this close to a stop, autodrive decides on every tick
LAST_KMH, NEAR_ENOUGH_M = 2.0, 0.005  # below this speed, keep a brake notch that stops this near the mark
CREEPING_KMH, CREEPING_NEAR_ENOUGH_M = 0.9, 0.08  # releasing now would gain centimetres and lose seconds
ALL_BUT_STOPPED_KMH, ALL_BUT_THERE_M = 0.25, 0.02
UNPLANNED_S = 1.0  # this near the end of a plan, the next one should be ready
SHORT_OF_RED_M = 15.0
SIGNAL_WANDER_KMH = 2.5
STALLING_KMH = 4.0  # below this, power does not wait for the pause after a brake
WORTH_POWER_KMHS = 0.4  # a style with no pause skips coasting only if it needs at least this much power
HOLDING_KMHS = 1.2  # extra brake to hold at rest, beyond what the grade needs


class Autodrive:
    def __init__(
        self, model: PointMassModel, planner: Planner, signalling: Signalling, journey: Journey
    ) -> None:
        self._model, self._signalling, self._journey = model, signalling, journey
        self._planner, self._sure_kmhs = planner, planner.sure_kmhs
        self._keeper = PlanKeeper(model, planner, signalling.signals, journey)
        self._handle, self._handles = Handle(model), (0, 0)
        self._usual_ticks = DECIDE_EVERY_TICKS if model.judged_on_comfort else ABRUPT_EVERY_TICKS
        self._ticks, self._every_ticks = 0, 1
        self._pause_ends_s = -inf

    @property
    def waits_until_s(self) -> float:
        return self._keeper.plan.begins_s if self._keeper.plan else -inf

    @property
    def lacks_traction(self) -> bool:
        model = self._model
        pull_kmhs = model.traction_kmhs(model.info.notches.power, 0)
        return pull_kmhs + model.coasting_kmhs(0, model.ground(model.position_m)) <= 0

    def drive(self, clock_s: float) -> tuple[int, int]:
        self._keeper.work_a_little(clock_s)
        self._ticks += 1
        if self._ticks >= self._every_ticks:
            self._handle.look(self._ticks * TICK_S)
            self._ticks, self._every_ticks = 0, self._usual_ticks
            self._keeper.update(clock_s, max(self._pause_ends_s - clock_s, 0))
            plan = self._keeper.plan
            self._decide(plan if plan and clock_s >= plan.begins_s - RELEASING_S else None, clock_s)
            self._handles = combined(self._handle.notch)
            if self._handle.notch < 0:
                self._pause_ends_s = clock_s + self._every_ticks * TICK_S + PAUSE_S
        return self._handles

    def _decide(self, plan: Plan | None, clock_s: float) -> None:
        """Moves the handle to follow the plan and the signals. With no plan, stops the train and holds it."""
        model, handle = self._model, self._handle
        if model.speed_kmh <= 0:
            if (
                not plan
                or model.speed_kmh < 0
                or self._journey.doors_open
                or self._to_red_m() < SHORT_OF_RED_M / 3
            ):
                handle.move_to(-self._holding_notch())
                return
            handle.move_to(max(handle.notch, 0))
            self._pause_ends_s = -inf
        if not plan:
            least_kmhs, most_kmhs = -self._sure_kmhs - 1, -self._sure_kmhs
        elif plan.stops and plan.to_m - model.position_m < LAST_METRES:
            self._every_ticks = 1
            least_kmhs, most_kmhs = self._last_metres_kmhs(plan, clock_s)
        else:
            least_kmhs, most_kmhs = plan.bounds_kmhs(handle, clock_s, self._keeper.next_plan)
            if not plan.stops and not self._keeper.next_plan and plan.left_s < UNPLANNED_S:
                # What follows is still being planned, so keep to a curve that is safe anywhere.
                gap_kmh = self._planner.sure_kmh(model.position_m) - SIGNAL_WANDER_KMH - model.speed_kmh
                most_kmhs = min(most_kmhs, handle.closing_kmhs(gap_kmh) - self._sure_kmhs)
        worth_kmhs, signalled_kmhs = self._signals_kmhs(plan)
        least_kmhs, most_kmhs = min(least_kmhs, worth_kmhs), min(most_kmhs, signalled_kmhs)
        if (stay_s := handle.can_stay_s(least_kmhs, most_kmhs)) <= 0:
            handle.keep_within(least_kmhs, most_kmhs, self._may_power(plan, least_kmhs, clock_s))
        elif self._every_ticks > 1:  # looking less often while nothing is near makes a simulation much faster
            self._every_ticks = max(round(min(stay_s / 2, LONGEST_UNWATCHED_S) / TICK_S), self._usual_ticks)

    def _last_metres_kmhs(self, plan: Plan, clock_s: float) -> tuple[float, float]:
        model, kmhs = self._model, self._handle.kmhs
        is_all_but_there = (
            model.speed_kmh < ALL_BUT_STOPPED_KMH and plan.to_m - model.position_m < ALL_BUT_THERE_M
        )
        if model.position_m >= plan.to_m or is_all_but_there:
            return -inf, -max(self._sure_kmhs, min(model.speed_kmh, model.service_kmhs))
        if model.speed_kmh < LAST_KMH and kmhs < -0.5:
            rests_m = model.position_m - model.speed_kmh**2 / (2 * kmhs * model.kmh_per_ms)
            is_creeping = model.speed_kmh < CREEPING_KMH and not model.obeys_look_ahead
            if abs(rests_m - plan.to_m) < (CREEPING_NEAR_ENOUGH_M if is_creeping else NEAR_ENOUGH_M):
                return -inf, inf
        return plan.bounds_kmhs(self._handle, clock_s)

    def _may_power(self, plan: Plan | None, least_kmhs: float, clock_s: float) -> bool:
        """Whether power is allowed now. After braking, the train coasts first unless that makes it late."""
        handle = self._handle
        if plan is None or handle.notch < 0:
            return False
        if handle.notch > 0 or clock_s >= self._pause_ends_s or self._model.speed_kmh < STALLING_KMH:
            return True
        cannot_pause = not plan.style.pause_s and least_kmhs > handle.coasting_kmhs + WORTH_POWER_KMHS
        return cannot_pause or plan.is_slipping(clock_s)

    def _holding_notch(self) -> int:
        """The lightest brake notch that holds the train here. A heavier one would be slower to release."""
        model = self._model
        needed_kmhs = HOLDING_KMHS + abs(model.ground(model.position_m).permille) * model.kmhs_per_permille
        notches = range(1, model.info.notches.brake + 1)
        return next((notch for notch in notches if model.brake_kmhs(notch) >= needed_kmhs), notches[-1])

    def _to_red_m(self) -> float:
        """The distance to our stopping point for the next red; `inf` if none, or if a stop comes first."""
        restrictions, stop = self._signalling.signals.restrictions, self._journey.next_stop
        if not restrictions or (stop and stop.position_m < restrictions[-1].position_m):
            return inf
        return restrictions[-1].position_m - SHORT_OF_RED_M - self._model.position_m

    def _signals_kmhs(self, plan: Plan | None) -> tuple[float, float]:
        """Two accelerations that obey the limit in force and any signal that the plan did not foresee.

        The first caps the plan's lower bound, so that the handle is not moved up only to come back down. The
        second is the highest acceleration allowed.
        """
        model, signals, closing_kmhs = self._model, self._signalling.signals, self._handle.closing_kmhs
        position_m, speed_kmh = model.position_m, model.speed_kmh
        limit_kmh = self._signalling.limit_kmh(position_m)
        gap_kmh = limit_kmh - clearance_kmh(limit_kmh) / 2 - speed_kmh
        worth, most = inf, closing_kmhs(gap_kmh) if gap_kmh > 0 else gap_kmh
        if not signals.restrictions and signals.limit_kmh == inf:
            return worth, most
        foreseen = [(from_m, kmh) for from_m, _, kmh in plan.cautions] if plan else []
        if signals.limit_kmh < min((kmh for from_m, kmh in foreseen if from_m <= position_m), default=inf):
            worth = -closing_kmhs(speed_kmh - signals.limit_kmh + SIGNAL_WANDER_KMH)
        for at_m, kmh in signals.restrictions:
            distance_m = at_m - position_m if kmh else self._to_red_m()
            if distance_m < inf and (at_m, kmh) not in foreseen:
                curve_kmh = sqrt(
                    max(max(kmh - 1, 0) ** 2 + 2 * self._sure_kmhs * distance_m * model.kmh_per_ms, 0)
                )
                wander_kmh = min(SIGNAL_WANDER_KMH, curve_kmh / 5)
                most = min(most, closing_kmhs(curve_kmh - speed_kmh) - self._sure_kmhs)
                worth = min(worth, -closing_kmhs(speed_kmh - curve_kmh + wander_kmh) - self._sure_kmhs)
        return worth, most
