"""One controller's place at the desk, and the safety rules that apply to it alone."""

from bridge.cab.valve import valve_share
from bridge.controllers.profile import Profile
from bridge.controllers.protocols import make_decoder
from bridge.frame import Fault
from bridge.handles import Handles, Notches, rescale_brake, rescale_power


class Seat:
    """It outlives the connection, so that a fault holds until the controller is back with power off."""

    def __init__(self, name: str, profile: Profile, train: Notches) -> None:
        self.name, self._train = name, train
        self.fault, self.fault_text = Fault.NONE, ""
        self.reset(profile)

    def reset(self, profile: Profile) -> None:
        self.profile, self.decoder = profile, make_decoder(profile, self._train)
        self.handles = Handles()
        self.heard_s: float | None = None
        self._stop_button = False
        self.forget_off()
        self._valve_share = 1.0

    def lose(self, why: str) -> None:
        if self.in_use:
            self.fault, self.fault_text = Fault.CONTROLLER_LOST, f"{self.name} lost: {why}"
        self.reset(self.profile)

    @property
    def in_use(self) -> bool:
        return self.handles[:3] != (None, None, None)

    @property
    def ready(self) -> bool:
        """The start interlock: the power handle, if there is one, has been seen at off."""
        return self.in_use and (self._seen_off or not self.decoder.has_power_lever)

    @property
    def tripped(self) -> bool:
        return bool(self.fault) or self._stop_button

    def forget_off(self) -> None:
        """From now on, only a power handle that is at off counts as seen there."""
        power = self.handles.power
        self._seen_off = self.profile.type == 0 if power is None else power <= 0  # steps begin at off

    def recover(self) -> None:
        if self.ready and not self.decoder.broken_lever:
            self.fault, self.fault_text = Fault.NONE, ""

    def update(self, handles: Handles) -> list[str]:
        """Take in the next state. Returns the functions of the buttons newly pressed."""
        before, self.handles = self.handles, handles
        # On a pad, emergency is a step of the brake handle. Elsewhere it is a stop button.
        self._stop_button = self.profile.type != 0 and self.holds("emergency")
        if self.decoder.broken_lever:
            self.fault = Fault.BROKEN_WIRE
            self.fault_text = f"{self.name}: {self.decoder.broken_lever} lever out of range (a broken wire?)"
        if self.tripped or not self._seen_off:
            self.forget_off()
        functions = self.profile.functions
        return [
            functions[name]
            for name in self.handles.buttons
            if name in functions and name not in before.buttons
        ]

    def holds(self, function: str) -> bool:
        return any(self.profile.functions.get(name) == function for name in self.handles.buttons)

    def work_valve(self) -> None:
        if (level := self.handles.brake) is not None:
            self._valve_share = valve_share(self._valve_share, level, level > self.decoder.notches.brake)

    def power(self, scale: Notches) -> int:
        return rescale_power(self.handles.power or 0, self.decoder.notches, scale) if self._seen_off else 0

    def brake(self, scale: Notches) -> float | None:
        if self._stop_button:
            return scale.emergency
        if self.handles.brake is None:
            return None
        brake = rescale_brake(self.handles.brake, self.decoder.notches, scale)
        return self._valve_share * scale.brake if self.profile.valve and brake <= scale.brake else brake
