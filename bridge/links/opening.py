"""Opens any kind of link, and says why when it cannot. Opening may block, so the loop does it in a thread."""

import errno
from collections.abc import Sequence
from typing import Any, NamedTuple

from bridge.controllers.inputs import Snapshot
from bridge.controllers.profile import LinkKind
from bridge.links.link import Link
lazy from bridge.links.events import EventDevice
lazy from bridge.links.hid import HidDevice
lazy from bridge.links.serial_port import SerialPort
lazy from bridge.links.terminal import TerminalKeys
lazy from bridge.links.usb import UsbDevice


class Opened(NamedTuple):
    link: Link[Any]  # of bytes, or on evdev of snapshots
    first_reports: Sequence[Snapshot] = ()
    remembered: Snapshot | None = (
        None  # a state that the kernel kept, and that the device may since have left
    )


def open_link(kind: LinkKind, path: str, baud: int, is_keyboard: bool = False) -> Opened:
    if kind == "serial":
        return Opened(SerialPort(path, baud))
    if kind == "hid":
        return Opened(HidDevice(path))
    if kind == "usb":
        return Opened(UsbDevice(path))
    if kind == "evdev":
        device = EventDevice(path, is_keyboard)
        return (
            Opened(device, [device.snapshot()])
            if device.has_spoken
            else Opened(device, remembered=device.remembered())
        )
    return Opened(TerminalKeys())


def explain(error: OSError, kind: LinkKind, path: str) -> str:
    """Why a device did not open, and the remedy, in words for the user."""
    if error.errno in (errno.EACCES, errno.EPERM):
        if kind == "serial":
            return f"no permission to open {path}. Join the dialout group, then log in again"
        remedy = "Run `cabbridge setup`, then log in again"
        if kind == "evdev":  # the rules leave devices alone that no profile names
            remedy += ". For a device without a profile, join the input group"
        return f"no permission to open {path}. {remedy}"
    if error.errno == errno.EBUSY:
        return f"{path} is busy. Close the program that has it; `cabbridge devices` names it"
    if error.errno == errno.ELIBACC:
        return "libusb is not installed. Install it: sudo apt install libusb-1.0-0"
    if error.errno in (errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO):
        return f"{path} is not there. Plug it in, or check the name"
    if kind == "terminal":
        return "standard input is no terminal. Run it from one"
    return f"{path} does not open as a {kind} device ({error.strerror or error}). Check the name"
