"""Turns `--controller` and `--display` into what is wanted on each port."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import LinkKind, Profile
from bridge.displays.kinds import DisplayKind
from bridge.errors import UserError, blamed_on, suggest
from bridge.wire import HIGHEST_BAUD, LOWEST_BAUD

MAX_PORTS = 32


@dataclass
class Wanted:
    """A controller, a display or both. Without a path, discovery finds the device."""

    path: str = ""
    profile: Profile | None = None
    display: DisplayKind | None = None
    baud: int = 0

    @property
    def link(self) -> LinkKind:
        return self.profile.link if self.profile else "serial"

    @property
    def types_keys(self) -> bool:
        return self.profile is not None and self.profile.protocol == "bve-keys"


def _split_baud(spec: str, option: str) -> tuple[str, int]:
    rest, at, baud = spec.rpartition("@")
    if not at or "/" in baud:
        return spec, 0
    if not re.fullmatch(r"[0-9]{1,7}", baud) or not LOWEST_BAUD <= int(baud) <= HIGHEST_BAUD:
        raise UserError(f"{option} {spec}: '{baud}' is no baud rate. Write one such as @115200.")
    return rest, int(baud)


def wanted_controller(spec: str, catalogue: Catalogue) -> Wanted:
    """Parses a `--controller` value: MODEL[:PATH][@BAUD]."""
    rest, baud = _split_baud(spec, "--controller")
    model, _, path = rest.partition(":")
    profile = catalogue.get(model)
    if profile.link == "serial" and not path:
        raise UserError(f"--controller {spec}: name its serial port, as in {profile.model}:/dev/ttyUSB0")
    return Wanted(path, profile, baud=baud)


def _wanted_display(spec: str, kinds: Mapping[str, DisplayKind]) -> Wanted:
    rest, baud = _split_baud(spec, "--display")
    named = re.fullmatch(r"([^/:]+):(.*)", rest, re.DOTALL)
    name, path = (named[1].lower(), named[2]) if named else ("cab", rest)
    if name not in kinds:
        raise UserError(f"--display {spec}: there is no protocol '{name}'. {suggest(name, kinds)}")
    if not path or (not named and path in kinds):
        raise UserError(f"--display {spec}: name its serial port, as in /dev/ttyACM0")
    return Wanted(path, display=kinds[name], baud=baud)


def _join(port: Wanted, other: Wanted) -> None:
    two_of_a_kind = (port.profile and other.profile) or (port.display and other.display)
    if two_of_a_kind or len({port.baud, other.baud} - {0}) > 1 or port.link != other.link:
        raise UserError(
            f"{other.path} is named twice. A port can be one controller and one display, at one baud rate."
        )
    port.profile, port.display = port.profile or other.profile, port.display or other.display
    port.baud = port.baud or other.baud


def wire(
    controllers: Sequence[str],
    displays: Sequence[str],
    catalogue: Catalogue,
    kinds: Mapping[str, DisplayKind],
) -> list[Wanted]:
    if len(controllers) + len(displays) > MAX_PORTS:
        raise UserError(f"That is over the limit of {MAX_PORTS} controllers and displays. Name fewer.")
    ports: dict[object, Wanted] = {}
    with blamed_on("controller"):
        named = [wanted_controller(spec, catalogue) for spec in controllers]
    with blamed_on("display"):
        named += [_wanted_display(spec, kinds) for spec in displays]
    for order, wanted in enumerate(named):
        key = (
            "terminal"
            if wanted.link == "terminal"
            else os.path.realpath(wanted.path)
            if wanted.path
            else order
        )
        if (port := ports.setdefault(key, wanted)) is not wanted:
            _join(port, wanted)
    for port in ports.values():
        # A board that asks and answers is a controller and a display in one, however it was named.
        if port.display and port.display.controller and not port.profile:
            port.profile = catalogue.get(port.display.controller)
        if port.profile and not port.display:
            port.display = next(
                (each for each in kinds.values() if each.controller == port.profile.model), None
            )
        port.baud = port.baud or (
            port.profile.baud if port.profile else port.display.usual_baud if port.display else 0
        )
    return list(ports.values())
