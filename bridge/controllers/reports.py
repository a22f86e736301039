"""Controllers that report their whole state at once: HID and USB reports, evdev snapshots and `$L` lines."""

from collections.abc import Iterable
from typing import Any

from bridge.controllers.decoder import Decoder
from bridge.controllers.inputs import Buttons, Inputs, Report, parser
from bridge.controllers.notched import NotchedLever
from bridge.controllers.profile import Profile
from bridge.controllers.quantizer import Quantizer
from bridge.handles import Handles, Notches, combined
from bridge.wire import LineSplitter


class ReportDecoder(Decoder):
    tells_whole_state = True

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._parse = parser(profile)
        self._lines = LineSplitter() if profile.link == "serial" else None
        self._buttons = Buttons(profile)
        levers = profile.levers()
        self._levers = {
            role: NotchedLever(role, lever, profile, self.notches)
            if lever.codes
            else Quantizer(role, lever, self.notches)
            for role, lever in levers.items()
        }
        self._sources = [(self._levers[role], lever.at, lever.contacts) for role, lever in levers.items()]
        self._invalid = [(lever.at, lever.invalid) for lever in levers.values() if lever.invalid is not None]
        self._contacts = {name for lever in levers.values() for name in lever.contacts}
        self._power = profile.power or profile.handle
        self.has_power_lever = self._power is not None
        self.has_analog_brake = any(lever and lever.has_curve for lever in (profile.brake, profile.handle))

    def fit(self, train: Notches) -> None:
        before = self.notches
        super().fit(train)
        if self.notches != before:
            for lever in self._levers.values():
                lever.fit(self.notches)
            self._gather(self.handles.buttons)

    def split(self, data: Any) -> Iterable[Report]:
        return self._lines.split(data) if self._lines else (data,)

    def read(self, report: Any, now_s: float) -> bool:
        inputs = self._parse(report)
        if inputs is None:
            return False
        for place, value in self._invalid:
            if inputs[place] == value:
                return False
        self._take(inputs, now_s)
        return True

    def _take(self, inputs: Inputs, now_s: float) -> None:
        closed = self._buttons.closed(inputs)
        for lever, place, contacts in self._sources:
            if contacts:
                lever.read(sum(1 << bit for bit, name in enumerate(contacts) if name in closed), now_s)
            else:
                lever.read(inputs[place], now_s)
        if self._power and self._power.at is not None:  # a board may be a brake valve alone
            self.has_power_lever = inputs[self._power.at] is not None
        if self._contacts:
            closed = tuple(name for name in closed if name not in self._contacts)
        self._gather(closed)

    def wait(self, now_s: float) -> None:
        self.drifted_lever = ""
        for role, lever in self._levers.items():
            lever.wait(now_s)
            if lever.drifted:
                self.drifted_lever = role
        self._gather(self.handles.buttons)

    def _gather(self, buttons: tuple[str, ...]) -> None:
        power = brake = reverser = None
        self.broken_lever = ""
        for role, lever in self._levers.items():
            position = lever.position
            if lever.broken:
                self.broken_lever = role
            if role == "power":
                power = position
            elif role == "brake":
                brake = position
            elif role == "reverser":
                reverser = position
            elif position is not None:
                power, brake = combined(position)
        self.handles = Handles(power, brake, reverser, buttons)
