"""A keyboard that steps a game's handles. The game reports nothing back, so their places are counted."""

from math import inf

from bridge.emulation.emulator import Emulator, Shape, State, Target
from bridge.emulation.preset import KeysPreset
from bridge.handles import FORWARD

# Sent against the stop whenever the handles come to rest at off, to make up for keys that the game dropped.
SURPLUS_STEPS = 2


class _Count:
    """One of the game's levers, in notches from the end stop that it is safe to push against."""

    def __init__(self, top: int, up: str | None, down: str | None, off: str | None = None) -> None:
        self._top, self._up, self._down, self._off = top, up, down, off
        self._surplus = 0
        self.forget()

    def forget(self) -> None:
        """It could be anywhere. Enough steps down for the worst case will find it."""
        self.notch, self.known = self._top, False

    def put(self, notch: int) -> None:
        self.notch, self.known = notch, True

    def down_to(self, target: int) -> str | None:
        goal = target if self.known else 0
        if self.notch <= goal:
            return None
        if goal == 0 and self._off:
            self.put(0)
            return self._off
        self.notch -= 1
        self._surplus = SURPLUS_STEPS if self.known and self.notch == 0 else 0
        self.known |= self.notch == 0
        return self._down

    def up_to(self, target: int) -> str | None:
        if self.notch >= target:
            return None
        self.notch += 1
        return self._up

    def surplus(self) -> str | None:
        if not self._surplus:
            return None
        self._surplus -= 1
        return self._down


class Keyboard(Emulator):
    """One key at a time, each chosen for the newest target, so that no move is ever queued."""

    def __init__(self, preset: KeysPreset) -> None:
        super().__init__(preset.notches, preset.buttons, preset.hold_ms / 1000)
        self.shape = Shape(preset.name, tuple(preset.codes()))
        self._keys = keys = preset.keys
        self._gap_s = preset.gap_ms / 1000
        self._power = _Count(self.notches.power, keys.power_up, keys.power_down, keys.power_off)
        self._brake = _Count(self.notches.emergency, keys.brake_up, keys.brake_down, keys.brake_off)
        self._reverser = _Count(2, keys.reverser_back, keys.reverser_forward)
        self._key: str | None = None
        self._until_s = -inf

    def resync(self) -> None:
        for lever in self._power, self._brake, self._reverser:
            lever.forget()

    def stop(self) -> None:
        self._brake.forget()  # the game may have missed an earlier emergency

    def _handles(self, target: Target, now_s: float) -> State:
        self.settled = False
        if now_s >= self._until_s:
            if self._key:
                self._key, self._until_s = None, now_s + self._gap_s
            elif key := self._next_key(target):
                self._key, self._until_s = key, now_s + self._hold_s
            else:
                self.settled = True
        return {self._key: 1} if self._key else {}

    def _next_key(self, target: Target) -> str | None:
        power, brake, emergency = self._power, self._brake, self.notches.emergency
        # A brake that could be anywhere is found from its strong end, so that it is never weaker than asked.
        if (target.brake == emergency and brake.notch != emergency) or (target.brake and not brake.known):
            brake.put(emergency)
            if self._keys.one_handle:
                power.put(0)
            elif power.notch:
                power.known = False  # some trains drop their power handle in emergency
            return self._keys.emergency
        cut = target.brake == emergency or (target.brake and self._keys.one_handle)
        wanted_power, from_forward = 0 if cut else target.power, FORWARD - target.reverser
        if key := power.down_to(wanted_power):
            if brake.notch == emergency:
                brake.forget()  # on a one-handle train, that key may have eased the brake instead
            return key
        return (
            brake.up_to(target.brake)
            or brake.down_to(target.brake)
            or self._reverser.down_to(from_forward)
            or self._reverser.up_to(from_forward)
            or power.up_to(wanted_power)
            or (None if wanted_power or target.brake else power.surplus() or brake.surplus())
        )
