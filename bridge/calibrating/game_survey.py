"""Finds which of a game's controls is which lever, from what changes while the player moves it."""

from collections.abc import Generator, Mapping
from typing import NamedTuple

from bridge.games.dialogue import Telemetry
from bridge.games.train_map import MAX_NOTCHES, GameLever, LeverRole

LEAST_MOVE = 0.005  # of a lever whose travel is 0 to 1
LEAST_PRESSURE_CHANGE_KPA = 30


class Seen(NamedTuple):
    """What the user typed, and the game's state just after."""

    answer: str
    telemetry: Telemetry


type Steps[T] = Generator[str, Seen, T]  # it yields each prompt, and is sent a `Seen` in reply

_NAMES: dict[LeverRole, str] = {
    "handle": "combined handle",
    "power": "power lever",
    "brake": "brake lever",
    "dynamic": "dynamic brake",
    "reverser": "reverser",
}


def _confirm(question: str) -> Steps[bool]:
    while (answer := (yield f"{question} [y/n]").answer.lower()) not in ("y", "yes", "n", "no"):
        pass
    return answer.startswith("y")


class _Sweep:
    """The positions visited so far, and the controls that have followed every step."""

    def __init__(self, role: LeverRole, name: str, controls: Mapping[str, float]) -> None:
        self.lever, self.visits = _NAMES[role], {name: controls}
        self._directions: dict[str, float] | None = None  # by control; None before the first move

    def step(self, name: str, start: str, controls: Mapping[str, float], way: int) -> bool | None:
        """Records a move from `start` to `name`. False if nothing moved; None if it went the wrong way.

        `way` is -1 for the brake side of a combined handle.
        """
        before = self.visits[start]
        changes = {at: way * (controls[at] - before[at]) for at in before if at in controls}
        moved = {at: change for at, change in changes.items() if abs(change) >= LEAST_MOVE}
        if self._directions is not None:
            moved = {at: change for at, change in moved.items() if at in self._directions}
            onward = {at: change for at, change in moved.items() if change * self._directions[at] > 0}
            if moved and not onward:
                return None
            moved = onward
        if moved:
            self._directions, self.visits[name] = moved, controls
        return bool(moved)

    def choose(self) -> Steps[GameLever]:
        """Where several controls moved alike, the user says which is the lever."""
        found = sorted(self._directions or ())
        while len(found) > 1:
            listing = ", ".join(f"{number}: {at}" for number, at in enumerate(found, 1))
            answer = (yield f"These all moved. Type the number of the {self.lever}. {listing}").answer
            found = [at for number, at in enumerate(found, 1) if answer == str(number)] or found
        [at] = found
        positions = {name: round(controls[at], 4) for name, controls in self.visits.items()}
        return GameLever(int(at) if at.isdecimal() else at, positions)


def _must_move(sweep: _Sweep, name: str, start: str, where: str, way: int = 1) -> Steps[None]:
    prompt = f"Move the {sweep.lever} to {where}, then press Enter."
    seen = yield prompt
    while not sweep.step(name, start, seen.telemetry.controls, way):
        seen = yield f"The game shows no such move. {prompt}"


def _notches(sweep: _Sweep, letter: str, start: str, way: int = 1) -> Steps[None]:
    yield from _must_move(sweep, f"{letter}1", start, f"{letter}1, its first notch that way", way)
    count = 1
    while count < MAX_NOTCHES:
        last, name = f"{letter}{count}", f"{letter}{count + 1}"
        seen = yield f"Move it on to {name}, if it has one, then press Enter."
        while (has_moved := sweep.step(name, last, seen.telemetry.controls, way)) is None:
            seen = yield f"It went back. Move it to {name}, or to {last} if it has no more, then press Enter."
        if not has_moved:
            break
        count += 1
    if letter == "B" and count > 1 and (yield from _confirm("Is that last position the emergency brake?")):
        sweep.visits["EB"] = sweep.visits.pop(f"B{count}")


def survey_lever(role: LeverRole) -> Steps[GameLever]:
    """Learns one lever. The user first moves it a little, as some games report a lever only when it moves."""
    start, where = {"brake": ("B0", "release"), "reverser": ("R", "reverse")}.get(role, ("N", "off"))
    seen = yield f"In the game, move the {_NAMES[role]} a little, put it at {where}, then press Enter."
    sweep = _Sweep(role, start, seen.telemetry.controls)
    if role == "reverser":
        yield from _must_move(sweep, "N", "R", "neutral")
        yield from _must_move(sweep, "F", "N", "forward")
    else:
        yield from _notches(sweep, {"brake": "B", "dynamic": "D"}.get(role, "P"), start)
    if role == "handle":
        yield from _notches(sweep, "B", start, way=-1)
    return (yield from sweep.choose())


def survey_levers() -> Steps[dict[LeverRole, GameLever]]:
    combined = yield from _confirm("Does one handle work both the power and the train's brake?")
    roles: list[LeverRole] = ["handle"] if combined else ["power", "brake"]
    if not combined and (yield from _confirm("Has it a dynamic brake that you want to work?")):
        roles.append("dynamic")
    if (yield from _confirm("Should your controller work the reverser?")):
        roles.append("reverser")
    levers = {}
    for role in roles:
        levers[role] = yield from survey_lever(role)
    return levers


def survey_needles() -> Steps[dict[str, str]]:
    """Finds which of the game's pressure needles is which: braking fills the cylinder and empties the pipe.

    A needle is taken only if no other behaves as it does.
    """
    released = (yield "Release the brake, wait for the gauges to settle, then press Enter.").telemetry
    applied = (yield "Apply full service brake, wait for the gauges to settle, then press Enter.").telemetry
    before, after = released.needles_kpa, applied.needles_kpa
    changes = {at: after[at] - before[at] for at in before if at in after}
    found = {
        "cylinder": [at for at in changes if changes[at] >= LEAST_PRESSURE_CHANGE_KPA],
        # The main reservoir falls a little too, but it stays above any brake pipe.
        "pipe": [at for at in changes if changes[at] <= -LEAST_PRESSURE_CHANGE_KPA and after[at] < 600],
        "reservoir": [at for at in changes if min(before[at], after[at]) >= 650],
    }
    return {name: places[0] for name, places in found.items() if len(places) == 1}
