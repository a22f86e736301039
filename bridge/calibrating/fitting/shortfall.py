"""Tells the user which notches a calibration had to give up, and the likely cause."""

from collections.abc import Sequence

from bridge.calibrating.fitting.statistics import median
from bridge.calibrating.fitting.visits import Visit, measure_noise
from bridge.controllers.curve import FULL_SCALE, bands
from bridge.controllers.notch_names import Letter
from bridge.controllers.profile import Lever
from bridge.errors import UserError
from bridge.handles import USUAL_NOTCHES

# At half its swing a linear potentiometer reads half its travel, and an audio taper under this share.
TAPERED_SHARE = 1 / 3
# Fewer positions than this say too little about the middle of the swing.
ENOUGH_POSITIONS = 5
SHORT_TRAVEL = FULL_SCALE / 4
NOISY_SHARE_OF_TRAVEL = 0.003
_KINDS: dict[Letter, tuple[str, int]] = {
    "P": ("power", USUAL_NOTCHES.power),
    "B": ("brake", USUAL_NOTCHES.brake),
    "D": ("dynamic brake", USUAL_NOTCHES.brake),
}


class Inseparable(UserError):
    def __init__(self, first: Visit, second: Visit, visits: Sequence[Visit]) -> None:
        super().__init__(
            f"'{first.name}' and '{second.name}' are too close: they read {first.centre:.1f} and "
            f"{second.centre:.1f}, and the lever cannot do without a notch there.\n{likely_cause(visits)}"
        )


def likely_cause(visits: Sequence[Visit]) -> str:
    centres = [visit.centre for visit in visits]
    low, travel = min(centres), max(centres) - min(centres)
    half_way = [visit.centre for visit in visits if not visit.position]
    middle = (median(half_way or centres) - low) / travel if travel else 0.5
    if (half_way or len(visits) >= ENOUGH_POSITIONS) and min(middle, 1 - middle) < TAPERED_SHARE:
        return (
            f"The likely cause is an audio-taper (logarithmic) potentiometer: half the swing gives only "
            f"{min(middle, 1 - middle):.0%} of the change. A linear one cures it."
        )
    if travel < SHORT_TRAVEL:
        return (
            f"The likely cause is a short travel: the lever uses {travel / FULL_SCALE:.0%} of the scale. "
            "Make it turn its potentiometer further."
        )
    if (noise := measure_noise(visits).deviation) > NOISY_SHARE_OF_TRAVEL * travel:
        return (
            f"The likely cause is noise, of {noise:.1f} either way. "
            "Try shorter wires, or a 100 nF capacitor from the wiper to ground."
        )
    return "The likely cause is that the lever was not moved far enough between two steps. Try again."


def losses(lever: Lever) -> list[str]:
    """A phrase for each loss in a calibration: positions that were merged, or fewer notches than usual."""
    found = []
    for given in dict.fromkeys(lever.gives.values()):
        *others, last = [name for name in lever.gives if lever.gives[name] == given]
        names = f"{', '.join(others)} and {last} give" if others else f"{last} gives"
        found.append(f"{names} {'emergency' if given == 'EB' else given}")
    for letter, most in lever.most_notches.items():
        kind, usual = _KINDS[letter]
        if most < usual:
            found.append(f"it has {most} {kind} notch{'es' * (most > 1)}, spread over the train's")
    return found


def shortfall(lever: Lever, visits: Sequence[Visit]) -> list[str]:
    """Lines for the user, if the lever gives less than was asked of it."""
    lines = []
    if losses(lever):
        lines += ["Some notches are too close to tell apart, so this is the most that the lever can give."]
        lines += [likely_cause(visits)]
    if _full_service_moved(lever, visits):
        lines += ["Full service was too near emergency, so it now lies a little further back."]
    return lines


def _full_service_moved(lever: Lever, visits: Sequence[Visit]) -> bool:
    if lever.marks:
        return any(visit.position == "B" and visit.centre != lever.marks.get("B") for visit in visits)
    positions, edges, _, _ = bands("brake", lever, USUAL_NOTCHES)
    [full_service] = (visit.centre for visit in visits if visit.position == "B6")
    return full_service > edges[-1] if positions[0] == 0 else full_service < edges[0]
