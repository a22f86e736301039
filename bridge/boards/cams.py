"""A cam switch's positions, and the code that its contacts give at each."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from bridge.controllers.notch_names import Role, check_names, highest, position
from bridge.handles import Notches

CamHandle = Literal["power", "brake", "reverser", "combined"]  # in the order of the library's CamHandle
# Each position's name and code, in the order of travel. A code has a digit a pin: 1 where it is closed.
CamCodes = tuple[tuple[str, str], ...]

MAX_WIRES = 31
MAX_POSITIONS = 32
SENSE_WIRE = (
    "Add a wire from a spare pin to the contacts' common, inside the controller, and list it in `pins`."
)

_ROLES: dict[CamHandle, Role] = {
    "power": "power",
    "brake": "brake",
    "reverser": "reverser",
    "combined": "handle",
}
# Without a position for each of these patterns, a handle could not drive a train.
_ESSENTIAL: dict[CamHandle, dict[str, str]] = {
    "power": {"N": "N", r"P\d+": "power notch"},
    "brake": {"B0": "B0", r"B[1-9]\d?": "service notch"},
    "combined": {"N": "N", r"P\d+": "power notch", r"B\d+": "service notch"},
    "reverser": {"F": "F"},
}


def notch_counts(codes: CamCodes) -> Notches:
    """Counts the power, brake and dynamic brake notches in `codes`: 0 for a kind that the handle lacks."""
    return Notches(*(highest(letter, [name for name, _ in codes]) or 0 for letter in "PBD"))


def notch_positions(handle: CamHandle, codes: CamCodes) -> list[int]:
    return [position(_ROLES[handle], name, notch_counts(codes)) for name, _ in codes]


def position_names(handle: CamHandle, counts: Notches) -> list[str]:
    """The names of the handle's positions, from one end of its travel to the other."""
    power = ["N", *(f"P{notch + 1}" for notch in range(counts.power))]
    brake = [*(f"B{notch + 1}" for notch in range(counts.brake)), "EB"]
    dynamic = [f"D{notch + 1}" for notch in range(counts.dynamic)]
    return {
        "power": [*reversed(dynamic), *power],
        "brake": ["B0", *brake],
        "combined": [*reversed(brake), *power],
        "reverser": ["F", "N", "R"],
    }[handle]


def missing_position(handle: CamHandle, names: Sequence[str]) -> str:
    lacking = (
        what for form, what in _ESSENTIAL[handle].items() if not any(re.fullmatch(form, n) for n in names)
    )
    return next(lacking, "")


def check_code(name: str, code: str, earlier: CamCodes) -> None:
    """Raises ValueError if the code repeats an earlier one, or is a power notch with every contact open."""
    if twin := next((other for other, its_code in earlier if its_code == code), None):
        raise ValueError(
            f"{name} has the same code as {twin}, {code}. Check that every contact has its wire."
        )
    if name[0] == "P" and "1" not in code:
        raise ValueError(
            f"every contact is open at {name}, so a pulled connector would be power. {SENSE_WIRE}"
        )


def check_codes(handle: CamHandle, wire_count: int, codes: CamCodes) -> None:
    if not 1 <= wire_count <= MAX_WIRES or len(codes) > MAX_POSITIONS:
        raise ValueError(f"a cam takes from 1 to {MAX_WIRES} pins, and at most {MAX_POSITIONS} positions.")
    if not codes:
        return
    names = [name for name, _ in codes]
    check_names(_ROLES[handle], names)
    for index, (name, code) in enumerate(codes):
        if name in ("P", "B", "D") or int(name[1:] if name[1:].isdigit() else 0) >= MAX_POSITIONS:
            raise ValueError(f"codes: give {name} a number below {MAX_POSITIONS}, as in {name[0]}3.")
        if not re.fullmatch(f"[01]{{{wire_count}}}", code):
            raise ValueError(
                f"codes: {name} is {code!r:.40}. Write a 0 or a 1 for each of the {wire_count} pins, "
                "or remove `codes` and calibrate the part again."
            )
        check_code(name, code, codes[:index])
    if missing := missing_position(handle, names):
        raise ValueError(f"codes has no {missing}. Add it.")
    positions = notch_positions(handle, codes)
    ways = {after > before for before, after in pairwise(positions)}
    if len(set(positions)) < len(positions) or (len(ways) > 1 and handle != "reverser"):
        raise ValueError(
            "codes are out of order. List each position once, from one end of the travel to the other."
        )
