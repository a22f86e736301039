"""The positions that a user is asked to visit."""

import re
from typing import NamedTuple

from bridge.controllers.curve import EVERY_NOTCH, check_essential
from bridge.controllers.notch_names import Role, check_names, position
from bridge.controllers.profile import MAX_NOTCHES, Profile
from bridge.errors import UserError
from bridge.handles import USUAL_NOTCHES, Notches, brake_label, power_label


class Prompt(NamedTuple):
    name: str
    instruction: str
    position: str = ""  # what the lever must give there; nothing, where only its noise is wanted
    resting: bool = True  # against a stop or let go, so that no hand adds to the noise
    seconds: float = 2.0  # long enough to place a noisy lever to a tenth of its noise


# The places that fix a brake's four thresholds, in the order of its travel. Each of the four in the middle is
# the last place that gives its level.
LANDMARKS = (
    Prompt("release", "Move the brake to full release, against its stop.", "B0"),
    Prompt("end of B0", "Hold it at the last place that should give no brake.", "B0", resting=False),
    Prompt(
        "end of B3", "Hold it where B3 ends and lap begins, about a third of the way.", "B3", resting=False
    ),
    Prompt("end of lap", "Hold it where lap (B4) ends and apply begins, over half way.", "B4", resting=False),
    Prompt("full service", "Hold it at full service (B6), a little short of emergency.", "B6", resting=False),
    Prompt("emergency", "Move it to emergency, against the other stop.", "EB"),
)
# A reading half way shows a potentiometer's taper, and also its full noise: at a stop the converter may clip,
# which hides half of the noise.
HALF_WAY = Prompt("half way", "Move it half way between the two ends, by eye, and let go.")

_IN_WORDS = {
    "N": "neutral",
    "B0": "release",
    "EB": "emergency",
    "P": "full power",
    "B": "full service",
    "D": "full dynamic brake",
    "F": "forward",
    "R": "reverse",
}


def detent_prompt(role: Role, name: str) -> Prompt:
    words = f"{name} ({_IN_WORDS[name]})" if name in _IN_WORDS else name
    return Prompt(name, f"Move the {lever_name(role)} to {words}.", name)


def lever_name(role: Role) -> str:
    return "power lever" if role == "power" else role


def label(role: Role, notch: int, notches: Notches) -> str:
    if role == "reverser":
        return "RNF"[notch + 1]
    if role == "brake" or (role == "handle" and notch < 0):
        return brake_label(abs(notch), notches)
    return power_label(notch)


def smooth_route(role: Role) -> tuple[Prompt, ...]:
    """The few places that fix a lever without detents. The train's notches are spread between them."""
    if role == "brake":
        release, *_, emergency = LANDMARKS
        instruction = "Hold it where full service should be, a little short of emergency."
        return release, HALF_WAY, Prompt("full service", instruction, "B", resting=False), emergency
    if role == "power":
        return detent_prompt(role, "N"), HALF_WAY, detent_prompt(role, "P")
    return detents(role, "EB,B,B1,N,P1,P" if role == "handle" else "R,N,F")


def every_notch(role: Role, power_notches: int, brake_notches: int) -> str:
    power, brake = f"N,P1-P{power_notches}", f"B1-B{brake_notches},EB"
    return {"power": power, "brake": f"B0,{brake}", "handle": f"{brake},{power}", "reverser": "R,N,F"}[role]


def usual_positions(role: Role, profile: Profile) -> str:
    """The marks that the profile's lever has, or else every notch."""
    if (lever := profile.levers().get(role)) and lever.marks:
        return ",".join(lever.marks)
    return every_notch(
        role, profile.power_notches or USUAL_NOTCHES.power, profile.brake_notches or USUAL_NOTCHES.brake
    )


def detents(role: Role, positions: str) -> tuple[Prompt, ...]:
    """The prompts for a list of positions such as `N,P1-P4`, in the order of the lever's travel."""
    names: list[str] = []
    try:
        if any(int(number) > MAX_NOTCHES for number in re.findall(r"[0-9]{1,9}", positions)):
            raise ValueError(f"a notch is over the limit of {MAX_NOTCHES}.")
        for word in positions.upper().replace(",", " ").split():
            if span := re.fullmatch(r"([PBD])([0-9]+)-\1?([0-9]+)", word):
                low, high = sorted(map(int, span.groups()[1:]))
                names += [f"{span[1]}{number}" for number in range(low, high + 1)]
            else:
                names.append(word)
        check_names(role, names)
        by_notch = {position(role, name, EVERY_NOTCH): name for name in names}
        check_essential(role, list(by_notch.values()))
        if len(by_notch) < 2:
            raise ValueError("name two or more.")
    except ValueError as error:
        raise UserError(f"--positions {positions:.80}: {error}") from error
    return tuple(detent_prompt(role, by_notch[notch]) for notch in sorted(by_notch))
