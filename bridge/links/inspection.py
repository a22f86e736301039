"""What stands between a program and a device, found out without opening the device."""

import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyudev

from bridge.controllers.matching import Node
from bridge.errors import UserError
from bridge.links.discovery import udev
lazy from bridge.links.usb import load_libusb

_PROC = Path("/proc")


def _programs() -> Iterator[tuple[Path, str]]:
    for process in _PROC.glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            yield process, (process / "comm").read_text(errors="replace").strip()


def is_running(program: str) -> bool:
    return any(name == program for _, name in _programs())


def _locking_processes(path: str) -> list[str]:
    status = Path(path).stat()
    file = f"{os.major(status.st_dev):02x}:{os.minor(status.st_dev):02x}:{status.st_ino}"
    locks = map(str.split, (_PROC / "locks").read_text().splitlines())
    return [lock[-4] for lock in locks if lock[-3] == file]


def holders(path: str) -> list[str]:
    """The programs that have a node open. Those of other users show only if they lock it."""
    found, locking = [], []
    with suppress(OSError):
        locking = _locking_processes(path)
    for process, name in _programs():
        holds = process.name in locking
        for descriptor in process.glob("fd/*"):
            with suppress(OSError):
                holds |= str(descriptor.readlink()) == path
        if holds:
            found.append(f"{name} (process {process.name})")
    return found


def is_claimed(node: Node) -> bool:
    """Whether a program has taken the USB device for itself, as libusb does."""
    return any(driver.resolve().name == "usbfs" for driver in Path(node.device).glob("*:*/driver"))


def is_hub(node: Node) -> bool:
    return any(driver.resolve().name == "hub" for driver in Path(node.device).glob("*:*/driver"))


def modem_manager_probes(node: Node) -> bool:
    properties = pyudev.Devices.from_device_file(udev(), node.path).properties
    return "ID_MM_DEVICE_IGNORE" not in properties and is_running("ModemManager")


def check_access(node: Node) -> None:
    """Raises the OSError that opening the node would."""
    if not os.access(node.path, os.R_OK if node.link == "evdev" else os.R_OK | os.W_OK):
        raise OSError(errno.EACCES if Path(node.path).exists() else errno.ENOENT, "")
    if node.link == "usb":
        load_libusb()


def cannot_emulate(path: str) -> UserError:
    """The error for a /dev/uhid or /dev/uinput that did not open. `setup` loads and grants both."""
    is_closed = Path(path).exists() and not os.access(path, os.R_OK | os.W_OK)
    why = f"no permission to open {path}" if is_closed else f"{path} is not available"
    return UserError(f"{why}. Run `cabbridge setup --emulate`, then log in again.")


def lasting_name(node: Node) -> str:
    """A path that stays the same when the node's number does not, if udev made one."""
    links = pyudev.Devices.from_device_file(udev(), node.path).device_links
    return min((link for link in links if "/by-id/" in link), default=node.path)
