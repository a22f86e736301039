"""Which key moves a game's handles toward a target. The game reports nothing back, so steps are counted."""

from copy import copy
from typing import Self

from bridge.emulation.emulator import Target
from bridge.emulation.preset import KeysPreset
from bridge.handles import FORWARD

# Extra steps toward off, typed whenever the handles come to rest there, in case the game dropped some keys.
SURPLUS_STEPS = 2


class _Count:
    """One of the game's levers, which stands somewhere from notch `lowest` to notch `highest`.

    Each method that returns a key counts that key as typed.
    """

    def __init__(self, top: int, up: str | None, down: str | None, off: str | None = None) -> None:
        self._top, self._up, self._down, self._off = top, up, down, off
        self._surplus = 0
        self.forget()

    @property
    def known(self) -> bool:
        return self.lowest == self.highest

    def forget(self) -> None:
        """Marks the lever's position as unknown. Enough steps toward either end stop will find it again."""
        self.lowest, self.highest = 0, self._top

    def put(self, notch: int) -> None:
        self.lowest = self.highest = notch

    def down_to(self, target: int) -> str | None:
        goal = target if self.known else 0
        if self.highest <= goal:
            return None
        if goal == 0 and self._off:
            self.put(0)
            return self._off
        self._surplus = SURPLUS_STEPS if self.known and self.highest == 1 else 0
        self.lowest, self.highest = max(self.lowest - 1, 0), self.highest - 1
        return self._down

    def up_to(self, target: int) -> str | None:
        if self.lowest >= target:
            return None
        self.lowest, self.highest = self.lowest + 1, min(self.highest + 1, self._top)
        return self._up

    def surplus(self) -> str | None:
        if not self._surplus:
            return None
        self._surplus -= 1
        return self._down


class GameHandles:
    """Where the keys typed so far have put the game's handles."""

    def __init__(self, preset: KeysPreset) -> None:
        self._keys = keys = preset.keys
        self._emergency = preset.notches.emergency
        self.power = _Count(preset.power_notches, keys.power_up, keys.power_down, keys.power_off)
        self.brake = _Count(self._emergency, keys.brake_up, keys.brake_down, keys.brake_off)
        self.reverser = _Count(2, keys.reverser_back, keys.reverser_forward)  # notch 0 is forward

    def copy(self) -> Self:
        twin = copy(self)
        twin.power, twin.brake, twin.reverser = copy(self.power), copy(self.brake), copy(self.reverser)
        return twin

    def forget(self) -> None:
        for lever in self.power, self.brake, self.reverser:
            lever.forget()

    def step_toward(self, target: Target) -> str | None:
        """The next key, which is counted as typed; or None if the handles are there."""
        power, brake, emergency = self.power, self.brake, self._emergency
        # A brake of unknown position is first driven to emergency, so that it is never weaker than asked.
        if brake.lowest < emergency and (target.brake == emergency or (target.brake and not brake.known)):
            return self._toward_emergency()
        cut = target.brake == emergency or (target.brake and self._keys.one_handle)
        wanted_power, from_forward = 0 if cut else target.power, FORWARD - target.reverser
        if key := power.down_to(wanted_power):
            if brake.highest == emergency and self._keys.emergency:
                brake.forget()  # on a one-handle train, that key may have eased the brake instead
            return key
        return (
            brake.up_to(target.brake)
            or brake.down_to(target.brake)
            or self.reverser.down_to(from_forward)
            or self.reverser.up_to(from_forward)
            or power.up_to(wanted_power)
            or (None if wanted_power or target.brake else power.surplus() or brake.surplus())
        )

    def _toward_emergency(self) -> str | None:
        if not self._keys.emergency:
            return self.brake.up_to(self._emergency)
        self.brake.put(self._emergency)
        if self._keys.one_handle:
            self.power.put(0)
        else:
            self.power.lowest = 0  # some trains drop their power handle in emergency
        return self._keys.emergency
