"""Which lever to calibrate, and which places to visit: from the options, the model, or the user's answers."""

from collections.abc import Mapping

from bridge.calibrating.jobs.job import Job, Kind
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import (
    LANDMARKS,
    detents,
    every_notch,
    lever_name,
    smooth_route,
    usual_positions,
)
from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers, takes_analog_levers
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import MAX_NOTCHES, Profile
from bridge.errors import UserError, say
from bridge.handles import USUAL_NOTCHES

_KINDS: dict[Kind, str] = {
    "smooth": "smooth: it stays wherever you put it",
    "detents": "with detents: it clicks into each notch",
    "valve": "an air-brake valve: release, lap and apply",
}


def chosen_role(store: Store, job: Job) -> Role:
    shipped, analog = store.shipped, analog_levers(store.shipped)
    if not takes_analog_levers(shipped):
        raise UserError(f"{shipped.model} has no analog lever, so it needs no calibration.")
    usual = analog_levers(store.current()) or analog
    if not analog and "handle" not in usual:  # the board may have levers that are yet to be found
        return job.lever or "brake"
    role: Role = job.lever or ("brake" if "brake" in usual else next(iter(usual)))
    if role not in analog and shipped.ids:
        raise UserError(
            f"{shipped.model} has no analog {lever_name(role)}. Use --lever {' or '.join(analog)}."
        )
    return role


def _is_set_as_valve(profile: Profile, role: Role) -> bool:
    return profile.valve and role in ("brake", "handle")


def kind_is_open(shipped: Profile, role: Role, job: Job) -> bool:
    """Whether the lever's kind is still unknown. That of a factory-made model, with a USB ID, is known."""
    return not (job.describes_lever or shipped.ids or role == "reverser" or _is_set_as_valve(shipped, role))


def with_answers(job: Job, shipped: Profile, role: Role) -> Job:
    """Asks the user at the terminal what the lever is."""
    kinds = [kind for kind in _KINDS if kind != "valve" or role == "brake"]
    say(f"What is this {lever_name(role)}?", *(f"  {n} {_KINDS[kind]}" for n, kind in enumerate(kinds, 1)))
    answers = {word: kind for n, kind in enumerate(kinds, 1) for word in (str(n), kind, kind[0])}
    kind = _ask("Type its number, and press Enter: ", answers)
    if kind != "detents":
        return job._replace(kind=kind)
    power, brake = shipped.power_notches or USUAL_NOTCHES.power, shipped.brake_notches or USUAL_NOTCHES.brake
    counts = {str(count): count for count in range(1, MAX_NOTCHES + 1)}
    if role != "power":
        brake = _ask(
            f"How many brake notches, without release and emergency? [{brake}] ", counts | {"": brake}
        )
    if role != "brake":
        power = _ask(f"How many power notches, without off? [{power}] ", counts | {"": power})
    return job._replace(positions=every_notch(role, power, brake))


def _ask[T](question: str, answers: Mapping[str, T]) -> T:
    while True:
        try:
            answer = input(question).strip().lower()
        except EOFError, UnicodeDecodeError:
            raise UserError("The question was not answered.") from None
        if answer in answers:
            return answers[answer]
        if answer in ("n", "q"):
            raise UserError("Stopped, as you asked.")
        say(f"Type a number from 1 to {max(int(word) for word in answers if word.isdigit())}.")


def lever_task(store: Store, role: Role, job: Job) -> LeverTask:
    shipped, current = store.shipped, store.current()
    if job.positions and job.kind not in (None, "detents"):
        raise UserError(f"--positions lists detents. Leave it out with --kind {job.kind}.")
    if job.kind == "valve" and role != "brake":
        raise UserError(f"Only a brake can be a valve, not the {lever_name(role)}. Use --lever brake.")
    has_marks = bool((lever := shipped.levers().get(role)) and lever.marks)
    if job.kind == "smooth" or (job.detents is False and role != "brake"):
        route = smooth_route(role)
    elif job.positions or job.detents or job.kind == "detents":
        route = detents(role, job.positions or usual_positions(role, shipped))
    elif role == "brake" and (job.describes_lever or shipped.valve or not has_marks):
        route = LANDMARKS
    else:
        route = detents(role, usual_positions(role, shipped))
    if route is not LANDMARKS and _is_set_as_valve(shipped, role):
        raise UserError(f"{shipped.model} is set to valve = true, which needs --lever brake --kind valve.")
    return LeverTask(current, role, route, is_valve=job.kind == "valve")
