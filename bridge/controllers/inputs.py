"""A device's raw input as values that can be looked up by a profile's `at`."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from bridge.controllers.profile import Place, Profile, Switch
from bridge.wire import sealed_body, unseal

# Bytes by index, or a mapping that has None at each of the profile's places that the device lacks.
Inputs = Any


class Snapshot(dict[str, float]):
    """An evdev device's whole state: each axis on a byte's scale, and each held key by code and by number.

    Recordings, `monitor` and `decode` have it as text, which `bytes` gives: `axis0=127.5 key304 button1`.
    """

    def __bytes__(self) -> bytes:
        return " ".join(f"{at}={self[at]:g}" if at.startswith("axis") else at for at in self).encode()


type Report = bytes | Snapshot

# Comes in place of a snapshot where the kernel has dropped a keyboard's events.
KEYS_LOST = b"lost"

HAT_BUTTONS = ("UP", "DOWN", "LEFT", "RIGHT")
HAT_DIRECTIONS = {
    0: ("UP",),
    1: ("UP", "RIGHT"),
    2: ("RIGHT",),
    3: ("DOWN", "RIGHT"),
    4: ("DOWN",),
    5: ("DOWN", "LEFT"),
    6: ("LEFT",),
    7: ("UP", "LEFT"),
}

_LEVER_FIELDS = re.compile(r"L,(\d{0,4}),(\d{0,4}),(\d{0,4}),([0-9A-Fa-f]{0,8})(,.*)?")
# In `$M`, a lever may be a cam switch. The notch counts follow, and then the functions that are held.
_LONG_LEVER_FIELDS = re.compile(
    "M" + r",(?:(\d{0,4})|=-?\d\d?|[?!])" * 3 + r",([0-9A-Fa-f]{0,8})" + r",\d\d?" * 3 + "(,.*)?"
)
_EVENT_TOKEN = re.compile(rb"(axis\d{1,3})=(\d{1,3}(?:\.\d*)?)|((?:key|button)\d{1,3})")


def long_lever_fields(line: bytes) -> list[str] | None:
    """The fields after the kind, if this is a well-formed `$M` line."""
    fields = unseal(line)
    return fields[1:] if fields and _LONG_LEVER_FIELDS.fullmatch(",".join(fields)) else None


def _lever_inputs(lacking: dict[Place, None], line: bytes) -> Inputs | None:
    """The potentiometers and the button mask, of `$L` or `$M`."""
    body = sealed_body(line) or ""
    fields = _LEVER_FIELDS.fullmatch(body) or _LONG_LEVER_FIELDS.fullmatch(body)
    if fields is None:
        return None
    inputs: dict[Place, float | None] = {**lacking}
    for place in 0, 1, 2:
        if field := fields[place + 1]:
            if (reading := int(field)) > 1023:
                return None
            inputs[place] = reading / 4
    inputs[3] = int(fields[4] or "0", 16)
    return inputs


def _parse_snapshot(text: bytes) -> Snapshot | None:
    snapshot = Snapshot()
    for token in text.split():
        if (found := _EVENT_TOKEN.fullmatch(token)) is None:
            return None
        snapshot[(found[1] or found[3]).decode()] = float(found[2] or 1)
    return snapshot


def _event_inputs(lacking: dict[Place, None], report: Report) -> Inputs | None:
    snapshot = report if isinstance(report, Snapshot) else _parse_snapshot(report)
    return None if snapshot is None else lacking | snapshot


def parser(profile: Profile) -> Callable[[Any], Inputs | None]:
    """What turns one of this device's reports into inputs, or into None if it is malformed."""
    lacking = dict.fromkeys(profile.places())
    if profile.protocol == "levers":
        return partial(_lever_inputs, lacking)
    if profile.link == "evdev":
        return partial(_event_inputs, lacking)
    length = report_length(profile)
    return lambda report: report if len(report) >= length else None


def report_length(profile: Profile) -> int:
    return max((place + 1 for place in profile.places() if isinstance(place, int)), default=0)


def _is_closed(switch: Switch, value: float | None) -> bool:
    if value is None:
        return False
    if switch.bit is not None:
        return bool(int(value) >> switch.bit & 1)
    return switch.between[0] <= value <= switch.between[1] if switch.between else value != 0


class Buttons:
    """Reads which switches are closed. Most reports only move a handle, so it keeps its last answer."""

    def __init__(self, profile: Profile) -> None:
        self._switches, self._hat = profile.buttons, profile.hat
        self._places = tuple({part.at for part in [*profile.buttons.values(), profile.hat] if part})
        self._values: list[Any] | None = None
        self._closed: tuple[str, ...] = ()

    def closed(self, inputs: Inputs) -> tuple[str, ...]:
        values = [inputs[place] for place in self._places]
        if values != self._values:
            self._values = values
            self._closed = tuple(name for name, at in self._switches.items() if _is_closed(at, inputs[at.at]))
            if self._hat and (hat := inputs[self._hat.at]) is not None:
                self._closed += HAT_DIRECTIONS.get(int(hat) & self._hat.mask, ())
        return self._closed
