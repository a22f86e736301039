"""A keyboard that steps a game's handles."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from bridge.emulation.descriptors import KEYBOARD_DESCRIPTOR, keyboard_report, plain_report
from bridge.emulation.emulator import Emulator, Shape, Target
from bridge.emulation.preset import KeysPreset
from bridge.emulation.steps import GameHandles
from bridge.emulation.usages import KEYS, first_unmapped


class _Stroke(NamedTuple):
    """A key that is down, or the pause after one."""

    key: str | None
    until_s: float
    handles: GameHandles  # with this key counted


_AT_REST = -inf


class Keyboard(Emulator):
    """Types one key at a time, each chosen for the newest target, so that no move is ever queued."""

    def __init__(self, preset: KeysPreset) -> None:
        super().__init__(preset.notches, preset.buttons, preset.hold_ms / 1000)
        keys = tuple(preset.codes())
        unmapped = first_unmapped(keys, KEYS)
        descriptor = b"" if unmapped else KEYBOARD_DESCRIPTOR
        self.shape = Shape(
            preset.name, descriptor, preset.usb_id, is_keyboard=True, keys=keys, unmapped=unmapped
        )
        self._gap_s = preset.gap_ms / 1000
        # The stroke that the host has taken, and the one in the latest report, which it may not take.
        self._taken = self._offered = _Stroke(None, _AT_REST, GameHandles(preset))

    def _keys_down(self, target: Target, now_s: float) -> list[str]:
        self._offered = self._next_stroke(target, now_s)
        buttons = super()._keys_down(target, now_s)
        return [self._offered.key, *buttons] if self._offered.key else buttons

    def _next_stroke(self, target: Target, now_s: float) -> _Stroke:
        if now_s < self._taken.until_s:
            return self._taken
        if self._taken.key:
            return _Stroke(None, now_s + self._gap_s, self._taken.handles)
        handles = self._taken.handles.copy()
        key = handles.step_toward(target)
        return _Stroke(key, now_s + self._hold_s if key else _AT_REST, handles)

    def _pack(self, target: Target, down: Sequence[str]) -> bytes:
        return plain_report((), self.shape.keys, down) if self.shape.unmapped else keyboard_report(down)

    @property
    def settled(self) -> bool:
        return self._taken.until_s == _AT_REST

    def sent(self) -> None:
        self._taken = self._offered

    def resync(self) -> None:
        self._taken.handles.forget()

    def interrupt(self) -> None:
        if not self.settled:  # the game may or may not have seen the last key
            self.resync()
            self._taken = _Stroke(None, _AT_REST, self._taken.handles)

    def stop(self) -> None:
        super().stop()
        self._taken.handles.brake.forget()  # the game may have missed an earlier emergency
