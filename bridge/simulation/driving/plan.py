"""A plan is a leg's chosen run. It tells autodrive the range of acceleration that keeps the train to it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain
from math import inf, sqrt
from typing import NamedTuple

from bridge.simulation.driving.handle import Handle
from bridge.simulation.driving.leg import Leg, Phase, RunProfile
from bridge.simulation.driving.style import MOST_WANDER_KMH
from bridge.simulation.physics.track import Stretch

MOST_HURRY, MOST_DELAY = (
    0.05,
    0.12,
)  # the shares by which the speed may leave the plan's, to make up or lose time
OVER_STOPPING_CURVE = 1.015  # a late train may run this much above the curve that ends at the mark
SLIPPING_S = 0.35
NO_BRAKE_BEFORE_POWER_S = 7.0
NEAR_CURVE_KMH = 0.4
# The wander while braking, as a share of the speed still to be lost. style.py explains wander.
BRAKING_WANDER = 0.015
NOTCH_KMH, LAST_WANDER = 0.15, 0.06  # near a stop, a wander under NOTCH_KMH would make the handle dither
RESERVE_BELOW = 0.8  # share of full service; braking harder leaves no reserve for the wander near a stop
# A speed error is slow to correct while coasting, and there is no time to correct it when nearly due. The
# wander is then only FINE_WANDER of the speed, plus as much as would move the arrival by FINE_WANDER_S.
FINE_WANDER, FINE_WANDER_S, NEARLY_DUE_S = 0.008, 0.15, 40.0
# This soon before a coast, the speed may be above the plan's by only a share of the coast's own wander.
BEFORE_COAST_S, BEFORE_COAST_SHARE = 10.0, 0.75
# A brake this near to the plan's may be left alone. That is over a notch, so that the notches on both sides
# count: with only one, the handle would chatter between them.
NEAR_KMHS, NEAR_NOTCHES = 0.3, 1.1

_BRAKING = (Phase.BRAKE, Phase.HOLD_BACK)


class _Place(NamedTuple):
    cell: int
    into: float  # distance into the cell, in the unit of `Cell.length`
    left_s: float  # planned time from here to the end
    free_s: float  # the part of `left_s` in which the train is free to go faster


class Plan:
    def __init__(
        self, leg: Leg, profile: RunProfile, begins_s: float, due_s: float | None, cautions: list[Stretch]
    ) -> None:
        """`cautions` are the signals' speed limits that the plan allows for."""
        self.style, self.profile, self.cautions = leg.style, profile, cautions
        self.begins_s, self.ends_s, self.due_s = begins_s, begins_s + profile.seconds, due_s
        self._model, self._cells, self._edges_m = leg.model, leg.course.cells, leg.course.edges_m
        self.from_m, self.to_m, self.stops = self._edges_m[0], self._edges_m[-1], leg.course.ends_at_rest
        self._most_kmh = leg.most_kmh
        speeds_kmh, times_s, phases, _ = profile

        self._stopping_from = len(phases)  # the cell where braking for the stop begins
        while self.stops and self._stopping_from and phases[self._stopping_from - 1] is Phase.BRAKE:
            self._stopping_from -= 1
        free_s = (
            (times_s[edge] - times_s[edge - 1])
            * (phase is not Phase.POWER and speeds_kmh[edge] < leg.most_kmh[edge])
            for edge, phase in enumerate(phases, 1)
        )
        self._free_by_s = [0.0, *accumulate(free_s)]
        # For each cell: the speed at which its braking ends, and when power and a coast are next planned.
        self._brakes_to_kmh, self._powers_at_s = speeds_kmh[1:], [inf] * len(times_s)
        self._coasts_at_s = [inf] * len(times_s)
        for cell in reversed(range(len(phases))):
            self._coasts_at_s[cell] = (
                times_s[cell] if phases[cell] is Phase.COAST else self._coasts_at_s[cell + 1]
            )
            if phases[cell + 1 : cell + 2] == [Phase.BRAKE]:
                self._brakes_to_kmh[cell] = self._brakes_to_kmh[cell + 1]
            if phases[cell] not in _BRAKING:
                self._powers_at_s[cell] = (
                    self._powers_at_s[cell + 1] if phases[cell] is Phase.COAST else times_s[cell]
                )

    def _place(self) -> _Place:
        model, edges_m, times_s = self._model, self._edges_m, self.profile.times_s
        cell = max(bisect_right(edges_m, model.position_m, hi=len(self._cells)) - 1, 0)
        length, (entry, end) = self._cells[cell].length, self.profile.speeds_kmh[cell : cell + 2]
        into = min(max((model.position_m - edges_m[cell]) * model.kmh_per_ms, 0), length)
        here = sqrt(max(entry * entry + (end * end - entry * entry) * into / length, 0))
        crossed = into / length * (entry + end) / (entry + here) if entry + here else 0  # of the cell's time
        left_s = times_s[-1] - times_s[cell] - crossed * (times_s[cell + 1] - times_s[cell])
        return _Place(cell, into, left_s, self._free_by_s[-1] - self._free_by_s[cell])

    @property
    def left_s(self) -> float:
        """The planned time from the train's present position to the end."""
        return self._place().left_s

    def is_slipping(self, clock_s: float) -> bool:
        """Whether the train is later than a gentle change of speed can make up."""
        _, _, left_s, free_s = self._place()
        latest_s = inf if self.due_s is None else max(self.due_s, self.ends_s)
        return clock_s + left_s > latest_s + SLIPPING_S + MOST_HURRY / 2 * free_s

    def is_stopping_at(self, position_m: float) -> bool:
        return self.stops and position_m >= self._edges_m[self._stopping_from]

    def bounds_kmhs(
        self, handle: Handle, clock_s: float, following: Plan | None = None
    ) -> tuple[float, float]:
        """The least and most acceleration that keep to the plan. Between them, the handle need not move."""
        speed_kmh, times_s = self._model.speed_kmh, self.profile.times_s
        first, into, left_s, free_s = self._place()
        now_s, free_s = times_s[-1] - left_s, max(free_s, min(left_s, 20), 2)
        late_s = 0 if self.due_s is None else clock_s + left_s - self.due_s
        hurry = 1 + max(-MOST_DELAY, min(late_s / free_s, MOST_HURRY))

        phase, aim_kmh, kmhs = self._aim(first, into, hurry, handle)
        below_kmh, above_kmh = self._wander_kmh(first, phase, aim_kmh, kmhs, free_s, handle)
        least = kmhs - handle.closing_kmhs(speed_kmh - aim_kmh + below_kmh)
        most = kmhs + handle.closing_kmhs(aim_kmh + above_kmh - speed_kmh)
        # Any braking forces a pause before power, so if power is planned soon, brake only when necessary.
        powers_soon = phase not in _BRAKING and self._powers_at_s[first] < now_s + NO_BRAKE_BEFORE_POWER_S
        is_far_ahead = late_s < -SLIPPING_S - MOST_HURRY / 2 * left_s
        unbraked_kmhs = handle.coasting_kmhs if powers_soon and not is_far_ahead else -inf
        most = max(most, unbraked_kmhs)
        may_enter_curve = handle.notch < 0 and phase is not Phase.BRAKE

        # Look ahead: the first cell that brakes, and any that slows more than those before it, limit the
        # acceleration already.
        least_yet_kmhs, has_braked = kmhs, phase is Phase.BRAKE
        soon = self._soon(first + 1, into - self._cells[first].length, now_s + handle.preview_s)
        if following and left_s < handle.preview_s:
            to_end = (self._model.position_m - self.to_m) * self._model.kmh_per_ms
            soon = chain(soon, following._soon(0, to_end, handle.preview_s - left_s))
        for plan, cell, into in soon:
            phase, aim_kmh, kmhs = plan._aim(cell, into, hurry if plan is self else 1, handle)
            brakes, slows_more = phase is Phase.BRAKE, kmhs < least_yet_kmhs - 0.02
            if (brakes and not has_braked) or (slows_more and (brakes or plan is self)):
                least_yet_kmhs, has_braked = kmhs, has_braked or brakes
                _, above_kmh = plan._wander_kmh(cell, phase, aim_kmh, kmhs, free_s, handle)
                allowed_kmhs = kmhs + handle.closing_kmhs(max(aim_kmh + above_kmh - speed_kmh, 0))
                most = min(most, allowed_kmhs if phase in _BRAKING else max(allowed_kmhs, unbraked_kmhs))
                if may_enter_curve and brakes and aim_kmh - speed_kmh < NEAR_CURVE_KMH:
                    least = -inf  # no release just before the brake is needed
        return least, most

    def _soon(self, first: int, into: float, until_s: float) -> Iterator[tuple[Plan, int, float]]:
        """Yields the cells from `first` to `until_s`, each with the train's (negative) distance into it."""
        for cell in range(first, len(self._cells)):
            yield self, cell, into
            if self.profile.times_s[cell + 1] > until_s:
                return
            into -= self._cells[cell].length

    def _aim(self, cell: int, into: float, hurry: float, handle: Handle) -> tuple[Phase, float, float]:
        """A cell's phase, target speed and acceleration. A negative `into` extends its curve backward."""
        speeds_kmh, most_kmh, phases = self.profile.speeds_kmh, self._most_kmh, self.profile.phases
        stopping = self._stopping_from
        entry = min(
            speeds_kmh[cell] * hurry, most_kmh[cell] * (OVER_STOPPING_CURVE if cell > stopping else 1)
        )
        end = min(
            speeds_kmh[cell + 1] * hurry, most_kmh[cell + 1] * (1 if cell < stopping else OVER_STOPPING_CURVE)
        )
        phase, kmhs = phases[cell], (end * end - entry * entry) / (2 * self._cells[cell].length)
        # Where braking begins inside a cell, the train coasts until it meets the next cell's curve.
        meets_curve = phase is Phase.BRAKE and 0 < cell < len(phases) - 1
        if meets_curve and phases[cell - 1] is not Phase.BRAKE and phases[cell + 1] is Phase.BRAKE:
            kmhs = max(kmhs, min(handle.coasting_kmhs, 0))
            return Phase.COAST, sqrt(max(entry * entry + 2 * kmhs * into, 0)), kmhs
        aim_kmh = sqrt(max(entry * entry + 2 * kmhs * into, 0))
        return phase, aim_kmh, handle.coasting_kmhs if phase is Phase.COAST and into >= 0 else kmhs

    def _wander_kmh(
        self, cell: int, phase: Phase, aim_kmh: float, kmhs: float, free_s: float, handle: Handle
    ) -> tuple[float, float]:
        """How far below and above its aim the speed may go before the handle moves.

        While coasting or braking the plan expects one notch. If the handle has left that notch to correct the
        speed, the wander on that side is zero, so the correction lasts exactly until the speed is right.
        """
        fine_kmh = aim_kmh * (FINE_WANDER + FINE_WANDER_S / free_s)
        # Any speed that is taken into a coast above the plan's would have to be braked off again.
        coasts_soon = self._coasts_at_s[cell] < self.profile.times_s[cell] + BEFORE_COAST_S
        most_above_kmh = (
            min(fine_kmh * BEFORE_COAST_SHARE, MOST_WANDER_KMH) if coasts_soon else MOST_WANDER_KMH
        )
        if phase is Phase.POWER:
            return 0, most_above_kmh
        if phase is Phase.BRAKE:
            to_kmh = self._brakes_to_kmh[cell]
            has_reserve = handle.coasting_kmhs - kmhs < RESERVE_BELOW * self._model.service_kmhs
            near_stop_kmh = min(NOTCH_KMH, LAST_WANDER * aim_kmh) if has_reserve else 0
            at_end_kmh = self.style.wander_kmh(to_kmh) / 2 if to_kmh else near_stop_kmh
            wander = max(aim_kmh - to_kmh, 0) * BRAKING_WANDER + at_end_kmh
            near_kmhs = max(NEAR_KMHS, NEAR_NOTCHES * handle.notch_kmhs)
            return wander * (handle.kmhs > kmhs - near_kmhs), wander * (handle.kmhs < kmhs + near_kmhs)
        wander = self.style.wander_kmh(aim_kmh)
        is_nearly_due = (
            self.due_s is not None and self.profile.seconds - self.profile.times_s[cell] < NEARLY_DUE_S
        )
        if phase is Phase.COAST or is_nearly_due:
            wander = min(wander, fine_kmh)
        if phase is Phase.COAST:
            return wander * (handle.notch >= 0), wander * (handle.notch <= 0)
        return wander, min(wander, most_above_kmh)
