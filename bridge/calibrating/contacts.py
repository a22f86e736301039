"""Learning which of an adapter's inputs each contact and button of a classic controller closes."""

from bridge.calibrating.fitting.statistics import median
from bridge.calibrating.overlay import with_calibration
from bridge.calibrating.prompts import Prompt, detent_prompt, lever_name
from bridge.calibrating.sampler import Sample, readings_at
from bridge.controllers.notch_names import Role
from bridge.controllers.notched import NotchedLever
from bridge.controllers.profile import Controls, Lever, Profile, Switch
from bridge.errors import UserError
from bridge.handles import USUAL_NOTCHES

HOLD_S = 0.3
# Adapters report a direction pad as two axes, so a reading in one of these ranges is a closed switch.
AXIS_ENDS = ((0, 63), (192, 255))


def has_contacts(profile: Profile) -> bool:
    return profile.link == "evdev" and any(lever.contacts for lever in profile.levers().values())


def closed_switches(samples: list[Sample]) -> set[Switch]:
    """The switches that were closed for most of the time. Some adapters flash a wrong state for a moment."""
    closed = set()
    for place in {str(place) for sample in samples for place in sample}:
        value = median(readings_at(place, samples))
        if place.startswith("axis"):
            closed |= {Switch(at=place, between=end) for end in AXIS_ENDS if end[0] <= value <= end[1]}
        elif place.startswith("key") and value:
            closed.add(Switch(at=place))
    return closed


def _best(switches: set[Switch]) -> Switch:
    """Picks a key rather than an axis: a pressure-sensitive button is both, and its key is surer."""
    return min(switches, key=lambda switch: (switch.between is not None, str(switch.at)))


def _telling_positions(role: Role, lever: Lever) -> list[str]:
    """A few lever positions that tell the contacts apart: no two contacts open and close alike over them.

    Off is not among them: it closes left and right together, which adapters show in different ways.
    """
    chosen: list[str] = []

    def patterns(names: list[str]) -> int:
        constant = {(False,) * len(names), (True,) * len(names)}
        return len(constant | {_pattern(lever, bit, names) for bit in range(len(lever.contacts))})

    for name in lever.codes:
        if (role, name) != ("power", "N") and patterns([*chosen, name]) > patterns(chosen):
            chosen.append(name)
    return chosen


def _pattern(lever: Lever, bit: int, names: list[str]) -> tuple[bool, ...]:
    return tuple(bool(lever.codes[name] >> bit & 1) for name in names)


class ContactTask:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._levers = {role: lever for role, lever in profile.levers().items() if lever.contacts}
        self._positions = {role: _telling_positions(role, lever) for role, lever in self._levers.items()}
        self.steps = [
            detent_prompt(role, name)._replace(name=f"{role} {name}", seconds=HOLD_S)
            for role, names in self._positions.items()
            for name in ([*names, "N"] if role == "power" else names)
        ]
        contacts = {name for lever in self._levers.values() for name in lever.contacts}
        self._buttons = [name for name in profile.buttons if name not in contacts]
        self._last_handle_step = self.steps[-1].name
        self.steps += [
            Prompt(name, f"Hold down button {name}, or nothing if there is none.", seconds=HOLD_S)
            for name in self._buttons
        ]
        self._closed: dict[str, set[Switch]] = {}
        self._learned: dict[str, Switch] = {}

    def review(self, holds: list[list[Sample]]) -> str:
        name = self.steps[len(holds) - 1].name
        self._closed[name] = closed = closed_switches(holds[-1])
        if name in self._buttons:
            if not (new := closed - self._closed[self._last_handle_step] - set(self._learned.values())):
                return "none"
            self._learned[name] = _best(new)
            return str(self._learned[name].at)
        if name == self._last_handle_step:
            for role, lever in self._levers.items():
                self._learn_contacts(role, lever)
            if "power" in self._levers:
                self._check_off(self._levers["power"])
        return "noted"

    def _learn_contacts(self, role: Role, lever: Lever) -> None:
        names = self._positions[role]
        states = [self._closed[f"{role} {name}"] for name in names]
        if all(state == states[0] for state in states):
            raise UserError(
                f"The {lever_name(role)} did not move. Check the adapter with `cabbridge monitor`."
            )
        for bit, contact in enumerate(lever.contacts):
            pattern = _pattern(lever, bit, names)
            fitting = {
                switch
                for switch in set().union(*states) - set(self._learned.values())
                if tuple(switch in state for state in states) == pattern
            }
            if not fitting:
                where = ", ".join(name for name, closed in zip(names, pattern, strict=True) if closed)
                raise UserError(
                    f"No input follows the contact {contact}, which of {', '.join(names)} closes in {where}. "
                    "Try again; if it stays so, this adapter cannot pass that contact on."
                )
            self._learned[contact] = _best(fitting)

    def _check_off(self, lever: Lever) -> None:
        profile = with_calibration(self._profile, self.result())
        closed = [self._learned[contact] in self._closed["power N"] for contact in lever.contacts]
        decoder = NotchedLever("power", lever, profile, profile.notches(USUAL_NOTCHES))
        decoder.read(sum(is_closed << bit for bit, is_closed in enumerate(closed)), 0)
        decoder.wait(1)
        if decoder.position != 0:
            raise UserError(
                "Through this adapter the power lever's N does not read as off, which would be unsafe. "
                "Try again; if it stays so, use another adapter."
            )

    def result(self) -> Controls:
        return Controls(buttons=dict(self._learned))

    def remarks(self) -> list[str]:
        return []
