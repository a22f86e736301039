"""What every emulated device offers."""

from collections.abc import Mapping
from typing import NamedTuple

from bridge.handles import Notches

Code = str | int  # of an axis or a key: the kernel's name for it, or else a key's number
State = dict[Code, int]


class Target(NamedTuple):
    """Where the game's handles should be, on its own scale."""

    power: int
    brake: int
    reverser: int
    held: frozenset[str] = frozenset()  # the functions of the buttons held, or the names of those with none


class Shape(NamedTuple):
    """What the device declares to the kernel."""

    name: str
    keys: tuple[Code, ...]
    axes: Mapping[Code, tuple[int, int]] = {}  # each with its lowest and highest value
    usb_id: str = "0000:0000"


class Emulator:
    """Turns the newest target into the device's whole state. What the state leaves out is zero."""

    shape: Shape
    settled = True  # the latest state was the last that the handles call for

    def __init__(self, notches: Notches, buttons: Mapping[str, Code], hold_s: float) -> None:
        self.notches, self._buttons, self._hold_s = notches, buttons, hold_s
        self._down_since_s: dict[Code, float] = {}

    def state(self, target: Target, now_s: float) -> State:
        held = {code for name, code in self._buttons.items() if name in target.held}
        # A game looks once a frame, so the briefest press is stretched.
        self._down_since_s = dict.fromkeys(held, now_s) | {
            code: since_s
            for code, since_s in self._down_since_s.items()
            if code in held or now_s - since_s < self._hold_s
        }
        return dict.fromkeys(self._down_since_s, 1) | self._handles(target, now_s)

    def _handles(self, target: Target, now_s: float) -> State:
        raise NotImplementedError

    def resync(self) -> None:
        """The game's handles may not be where they were put."""

    def stop(self) -> None:
        """The run is ending, and the next target is the last."""
