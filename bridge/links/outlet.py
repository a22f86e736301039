"""Where an emulated device's reports go: to games on this machine, or out of its USB device port."""

from typing import Protocol

from bridge.emulation.emulator import Shape
lazy from bridge.links.gadget import Gadget
lazy from bridge.links.uhid import UhidDevice
lazy from bridge.links.uinput import UinputDevice


class Outlet(Protocol):
    def send(self, report: bytes, answer: bytes) -> bool:
        """True if the report was taken. It never blocks. `answer` is for a host that asks for a report."""

    def close(self) -> None:
        """Unplugs the device."""


def open_outlet(shape: Shape, first_report: bytes, *, gadget: bool) -> Outlet:
    if gadget:
        return Gadget(shape, first_report)
    if shape.unmapped:
        return UinputDevice(shape, first_report)
    return UhidDevice(shape)
