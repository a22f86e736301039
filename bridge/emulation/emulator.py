"""What every emulated device offers: a description of itself, and its reports."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bridge.handles import Notches


class Target(NamedTuple):
    """Where the game's handles should be, on its own scale."""

    power: int
    brake: int
    reverser: int
    held: frozenset[str] = frozenset()  # the functions of the buttons held, or the names of those with none

    @property
    def handle(self) -> int:
        """Power and brake as one lever, which is negative for brake. The brake wins, as on a train."""
        return -self.brake or self.power


class Shape(NamedTuple):
    """What a device declares to the computer that it is plugged into."""

    name: str
    descriptor: bytes  # the HID report descriptor, or nothing if the device has an `unmapped` code
    usb_id: str | None = None
    release: int = 0x0100  # bcdDevice
    maker: str = ""
    serial_number: str = ""
    packet_bytes: int = 64
    has_out_endpoint: bool = False
    is_keyboard: bool = False
    zeros_are_power: bool = False  # a game reads a report of all zeros as traction

    # A joystick's or a keyboard's axes and keys, by Linux's names.
    axes: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    unmapped: str = ""  # an axis or a key of the preset that a USB device of this kind cannot have

    @property
    def id_numbers(self) -> tuple[int, int]:
        """The USB vendor and product IDs. With no ID both are 0, and games on Linux then go by the name."""
        vendor, product = (self.usb_id or "0:0").split(":")
        return int(vendor, 16), int(product, 16)


class Emulator:
    """Turns the newest target into a report of the device's whole state."""

    shape: Shape

    def __init__(self, notches: Notches, buttons: Mapping[str, str], hold_s: float) -> None:
        """`buttons` gives the device's own key for each name that a target may hold."""
        self.notches, self._buttons, self._hold_s = notches, buttons, hold_s
        self._down_since_s: dict[str, float] = {}

    def report(self, target: Target, now_s: float) -> bytes:
        """The device's report for this target. Call `sent` if the host takes it."""
        return self._pack(target, self._keys_down(target, now_s))

    def passive_report(self, target: Target) -> bytes:
        """The target's brake with no power and no key down, which is safe to give a host at any time."""
        return self._pack(target._replace(power=0), ())

    def _keys_down(self, target: Target, now_s: float) -> list[str]:
        held = {key for name, key in self._buttons.items() if name in target.held}
        # A game looks once a frame, so the briefest press is stretched.
        self._down_since_s = dict.fromkeys(held, now_s) | {
            key: since_s
            for key, since_s in self._down_since_s.items()
            if key in held or now_s - since_s < self._hold_s
        }
        return sorted(self._down_since_s)

    def _pack(self, target: Target, down: Sequence[str]) -> bytes:
        raise NotImplementedError

    @property
    def settled(self) -> bool:
        """True if the reports that were sent have done all that the handles call for."""
        return True

    def sent(self) -> None:
        """Called when the host has taken the latest `report`."""

    def resync(self) -> None:
        """Called when the game's handles may no longer be where the emulator put them."""

    def interrupt(self) -> None:
        """Called when the host has stopped reading, so may never see the last few reports that it took."""

    def stop(self) -> None:
        """Called as the run ends, before the last target."""
        self._down_since_s = {}
