"""Calibrating one analog lever: which input it is, and its curve."""

from collections.abc import Container, Mapping, Sequence
from typing import cast

from msgspec.structs import replace

from bridge.calibrating.fitting.landmarks import fit_landmarks
from bridge.calibrating.fitting.marks import fit_marks
from bridge.calibrating.fitting.shortfall import shortfall
from bridge.calibrating.fitting.statistics import centre, spread
from bridge.calibrating.fitting.visits import Visit, measure_noise
from bridge.calibrating.overlay import controls_of
from bridge.calibrating.printed import PrintedHolds, Printout
from bridge.calibrating.prompts import HALF_WAY, LANDMARKS, Prompt, lever_name
from bridge.calibrating.sampler import Sample, analog_places, place_name, readings_at
from bridge.controllers.notch_names import Role
from bridge.controllers.numbers import Span
from bridge.controllers.profile import Controls, Lever, Place, Profile
from bridge.errors import UserError

MIN_TRAVEL = 3


class LeverTask:
    """`route` is the places to visit, in the order of travel: `LANDMARKS`, detents, or a smooth lever's few.

    The two ends are asked for first, because they show which input moves.
    """

    def __init__(self, profile: Profile, role: Role, route: Sequence[Prompt], is_valve: bool = False) -> None:
        self.profile, self.role, self.route, self._is_valve = profile, role, route, is_valve
        self.steps = [route[0], route[-1], *([HALF_WAY] if route is LANDMARKS else []), *route[1:-1]]
        known = profile.levers().get(role)
        self.at: Place | None = known.at if known else None
        self.visits: list[Visit] = []
        self._fixed_spans: dict[Place, Span] = {}
        self._printed: PrintedHolds | None = None

    def on_one_scale(self, holds: list[list[Sample]]) -> list[list[Sample]]:
        """Puts a `numbers` board's samples on one scale, which is known only once both ends are seen."""
        if self.profile.protocol != "numbers":
            return holds
        self._printed = PrintedHolds(cast(list[list[Printout]], holds), self._fixed_spans)
        return self._printed.holds

    def choose_input(self, travels: Mapping[Place, float]) -> Place:
        """Picks the input that moved, preferring the usual one: a loose pin follows its neighbour."""
        furthest = max(travels.values(), default=0)
        if furthest < MIN_TRAVEL:
            raise UserError(self._why_nothing_moved(travels))
        if self.at is None or travels.get(self.at, 0) < furthest / 2:
            self.at = max(travels, key=travels.__getitem__)
        return self.at

    def _why_nothing_moved(self, inputs: Container[Place]) -> str:
        """For a cam switch, a lever board sends no reading. A combined handle is in the power field."""
        name, levers = lever_name(self.role), self.profile.levers()
        usual = levers.get(self.role) or levers.get("power")
        if self.profile.protocol == "levers" and usual and usual.at not in inputs:
            return (
                f"The board sends no potentiometer reading for the {name}. If it is a cam switch, "
                "run `cabbridge firmware calibrate FILE PART PORT` with its board file. "
                "If not, see what the board sends with `cabbridge monitor`."
            )
        return (
            f"The {name} did not move: no input changed by more than its noise. "
            "Move it from end to end, and check its wiring with `cabbridge monitor`."
        )

    def review(self, holds: list[list[Sample]]) -> str:
        if len(holds) == 1:
            return "noted"
        holds = self.on_one_scale(holds)
        if len(holds) == 2:
            self.choose_input({at: _travel(at, *holds) for at in analog_places(self.profile, holds[1])})
        assert self.at is not None
        self.visits = [
            Visit(step.name, step.position, step.resting, readings_at(self.at, hold))
            for step, hold in zip(self.steps, holds, strict=False)
        ]
        first, last = self.visits[0].centre, self.visits[-1].centre
        if len(holds) == 2:
            way = "rises" if last > first else "falls"
            return f"{place_name(self.at, self.profile)} {way} from {first:.1f} to {last:.1f}"
        if self.visits[-1].position:
            return f"{last:.1f}"
        return f"{last:.1f}, with noise of {measure_noise(self.visits).deviation:.1f}"

    def _fit(self) -> Lever:
        order = [step.name for step in (*self.route, HALF_WAY)]
        visits = sorted(self.visits, key=lambda visit: order.index(visit.name))
        if self.route is LANDMARKS:
            return fit_landmarks(visits, needs_lap=self._is_valve or self.profile.valve)
        return fit_marks(self.role, visits)

    def result(self) -> Controls:
        lever, heartbeat_ms = replace(self._fit(), at=self.at), None
        if self._printed and self.at:
            lever = replace(lever, span=self._printed.spans[self.at])
            heartbeat_ms = self._printed.heartbeat_ms(self.at)
        return replace(controls_of({self.role: lever}), valve=self._is_valve, heartbeat_ms=heartbeat_ms)

    def remarks(self) -> list[str]:
        remarks = shortfall(self._fit(), self.visits)
        if self._printed and not {"power", "handle"} & {self.role, *self.profile.levers()}:
            remarks.append("If the board has a power lever, run this again with --lever power.")
        return remarks

    def samples_to_keep(self) -> list[Visit]:
        """The visits to store for `calibrate --plot`."""
        return self.visits


def _travel(place: Place, start: list[Sample], end: list[Sample]) -> float:
    first, last = readings_at(place, start), readings_at(place, end)
    distance = abs(centre(last) - centre(first))
    if _only_rises(first) and _only_rises(last):  # a clock or a line counter
        return 0
    return distance if distance > 2 * max(spread(first), spread(last)) else 0


def _only_rises(readings: list[float]) -> bool:
    return readings == sorted(readings) and len(set(readings)) > 2
