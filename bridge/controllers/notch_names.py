"""The names that files give a lever's positions, and the numbers that the code uses for them.

A power lever counts up from 0, or down for dynamic brake. A brake counts up to emergency. A combined
handle is a power lever whose negative side is the brake. A reverser is 1, 0 or -1.
"""

import re
from collections.abc import Iterable
from typing import Literal

from bridge.handles import FORWARD, NEUTRAL, REVERSE, Notches

Role = Literal["power", "brake", "handle", "reverser"]
ROLES: tuple[Role, ...] = ("power", "brake", "handle", "reverser")
Letter = Literal["P", "B", "D"]  # power, brake and dynamic brake
LETTERS: tuple[Letter, ...] = ("P", "B", "D")

_ALLOWED: dict[Role, tuple[str, str]] = {
    "power": (r"N|[PD]([1-9]\d?)?", "N, P1, P2..., D1, D2..."),
    "brake": (r"EB|B\d{0,2}", "B0, B1, B2..., EB"),
    "handle": (r"N|EB|[PB]([1-9]\d?)?", "EB, ...B2, B1, N, P1, P2..."),
    "reverser": (r"[FNR]", "F, N, R"),
}


def check_names(role: Role, names: Iterable[str]) -> None:
    pattern, examples = _ALLOWED[role]
    for name in names:
        if not re.fullmatch(pattern, name):
            raise ValueError(f"'{name}' is not a position of a {role} lever. Use {examples}")


def position(role: Role, name: str, notches: Notches) -> int:
    """The number of a named position. A bare P, B or D is the last notch, as is a number beyond the count."""
    if role == "reverser":
        return {"F": FORWARD, "N": NEUTRAL, "R": REVERSE}[name]
    if name == "N":
        return 0
    if name[0] == "P":
        return min(int(name[1:] or notches.power), notches.power)
    if name[0] == "D":
        return -min(int(name[1:] or notches.dynamic), notches.dynamic)
    brake = notches.emergency if name == "EB" else min(int(name[1:] or notches.brake), notches.brake)
    return -brake if role == "handle" else brake


def highest(letter: str, names: Iterable[str]) -> int | None:
    """The highest notch number of the names with this letter. None if there are none, or one is bare."""
    numbers = [name[1:] for name in names if name[0] == letter]
    return max(map(int, numbers), default=None) if all(numbers) else None
