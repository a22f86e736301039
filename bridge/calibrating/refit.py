"""Moving a lever's whole calibration to where its two ends now read.

A potentiometer that slips on its shaft, or a changed supply, shifts and stretches every reading alike.
That holds for an audio taper too.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import asdict, replace

from bridge.calibrating.fitting.marks import is_steady_curve
from bridge.calibrating.fitting.visits import DECIMALS, Visit
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import detent_prompt, lever_name
from bridge.controllers.curve import EVERY_NOTCH, FULL_SCALE, bands, check_curve
from bridge.controllers.notch_names import Role, position
from bridge.controllers.numbers import spans_of
from bridge.controllers.profile import Lever, Profile
from bridge.errors import UserError

# A travel that has grown or shrunk by more than this factor was not measured from end to end.
MAX_STRETCH = 1.5
# A curve that only just held must not be refused for a small error in measuring its ends.
LENIENCE = 0.95
_AFRESH = "Calibrate it afresh, without --refit."
_ENDS: dict[Role, tuple[str, str]] = {
    "power": ("N", "P"),
    "brake": ("B0", "EB"),
    "handle": ("EB", "P"),
    "reverser": ("R", "F"),
}


def refittable_role(profile: Profile, named: Role | None) -> Role:
    measured = [role for role, lever in profile.levers().items() if lever.travel and lever.has_curve]
    if not (fitting := [role for role in measured if named in (None, role)]):
        subject = f"The {lever_name(named)}" if named else profile.model
        raise UserError(
            f"{subject} has no measured calibration to refit. Calibrate it first, without --refit."
        )
    return "brake" if "brake" in fitting else fitting[0]


def _moved(lever: Lever, moved: Callable[[float], float], travel: tuple[float, float]) -> Lever:
    """The lever with every calibrated reading put through `moved`. Raises ValueError if it is invalid."""

    def on_curve(reading: float) -> float:
        if not lever.reversed:
            return moved(reading)
        return round(max(FULL_SCALE - moved(FULL_SCALE - reading), 0), DECIMALS)

    changes: dict[str, Any] = {
        "marks": {name: moved(reading) for name, reading in lever.marks.items()},
        "thresholds": lever.thresholds and tuple(map(on_curve, lever.thresholds)),
        "equal_bands": lever.equal_bands and tuple(map(on_curve, lever.equal_bands)),
        "travel": travel,
        "half_way": lever.half_way and moved(lever.half_way),
        "noise": tuple((moved(reading), deviation) for reading, deviation in lever.noise),
    }
    return Lever(**asdict(lever) | changes)


class RefitTask(LeverTask):
    def __init__(self, profile: Profile, role: Role, earlier: Sequence[Visit], is_valve: bool) -> None:
        self._lever, self._earlier = profile.levers()[role], earlier
        assert self._lever.travel
        if self._lever.marks:
            low, *_, high = sorted(self._lever.marks, key=self._lever.marks.__getitem__)
        else:
            positions = bands(role, self._lever, EVERY_NOTCH).positions
            low, high = _ENDS[role] if positions[0] < positions[-1] else _ENDS[role][::-1]
        ends = sorted(
            zip((low, high), self._lever.travel, strict=True),
            key=lambda end: position(role, end[0], EVERY_NOTCH),
        )
        self._was = [reading for _, reading in ends]
        route = [detent_prompt(role, name) for name, _ in ends]
        super().__init__(profile, role, route, is_valve and role == "brake")
        self._fixed_spans = spans_of(profile)

    def _mapping(self) -> Callable[[float], float]:
        """A function from a reading before the drift to the reading at the same place now."""
        if self.at != self._lever.at:
            raise UserError(f"That was not the {lever_name(self.role)}. Name the lever with --lever.")
        ends = [(was, visit.centre) for was, visit in zip(self._was, self.visits, strict=True)]
        stretch = (ends[1][1] - ends[0][1]) / (ends[1][0] - ends[0][0])
        if not 1 / MAX_STRETCH <= stretch <= MAX_STRETCH:
            raise UserError(
                f"The ends read {ends[0][0]:.1f} and {ends[1][0]:.1f} before, which is too different for "
                f"drift. Move the lever to each end as asked, or else {_AFRESH.lower()}"
            )
        # An end that lies beyond the converter's range reads the same however far it has drifted.
        noise = max(visit.spread for visit in self.visits)
        telling = [end for end in ends if all(noise < reading < FULL_SCALE - noise for reading in end)]
        if not telling:
            raise UserError(f"Both ends are at the limits of the scale, so they show no drift. {_AFRESH}")
        was, now = telling[0]
        stretch = stretch if len(telling) == 2 else 1
        return lambda reading: round(min(max(now + stretch * (reading - was), 0), FULL_SCALE + 1), DECIMALS)

    def _fit(self) -> Lever:
        low, high = sorted(visit.centre for visit in self.visits)
        with suppress(ValueError):  # positions have run together, or out of reach
            lever = _moved(self._lever, self._mapping(), (low, high))
            check_curve(self.role, lever)
            if is_steady_curve(self.role, lever, LENIENCE) or not is_steady_curve(self.role, self._lever):
                return lever
        raise UserError(f"The {lever_name(self.role)} has drifted too far to keep all its notches. {_AFRESH}")

    def remarks(self) -> list[str]:
        first, last = (visit.centre - was for was, visit in zip(self._was, self.visits, strict=True))
        return [f"Its ends have moved by {first:+.1f} and {last:+.1f}."]

    def samples_to_keep(self) -> list[Visit]:
        """The full calibration's visits, moved along with its curve."""
        moved = self._mapping()
        return [
            replace(each, readings=list(map(moved, each.readings))) for each in self._earlier
        ] or self.visits
