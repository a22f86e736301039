"""What is plugged in, and when that changes, from udev."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pyudev

from bridge.controllers.matching import Node
from bridge.controllers.profile import LinkKind
from bridge.links.gadget_files import is_own_gadget

# Set as the `phys` of the devices that --emulate makes on this machine, so that we never read our own.
OWN_DEVICE_PHYS = "cabbridge"

_LINKS: dict[str, LinkKind] = {"usb": "usb", "hidraw": "hid", "input": "evdev", "tty": "serial"}
# The device names to scan. They leave out the many consoles and root hubs, which would take most of the time.
_NAMES = ("[0-9]*-*", "hidraw*", "event*", "tty*USB*", "tty*ACM*")
_UDEV_CONTROL = Path("/run/udev/control")


@cache
def udev() -> Any:
    """The one shared udev context. Making a context runs ldconfig to find libudev."""
    return pyudev.Context()


def _attribute(device: Any, name: str) -> str:
    value = device.attributes.get(name) if device is not None else None
    return value.decode(errors="replace").strip() if value else ""


def _usb_id(usb: Any) -> str:
    return f"{_attribute(usb, 'idVendor')}:{_attribute(usb, 'idProduct')}"


def _hid_property(hid: Any, name: str) -> str:
    return _attribute(hid, "uevent").partition(f"{name}=")[2].partition("\n")[0]


def _usb_device(device: Any) -> Any:
    return device if device.device_type == "usb_device" else device.find_parent("usb", "usb_device")


def _is_emulated_by_us(device: Any) -> bool:
    if OWN_DEVICE_PHYS in (_attribute(device.parent, "phys"), _hid_property(device.parent, "HID_PHYS")):
        return True
    return (usb := _usb_device(device)) is not None and is_own_gadget(Path(usb.sys_path))


def _node(device: Any) -> Node | None:
    link, path = _LINKS.get(device.subsystem), device.device_node
    usb, hid = _usb_device(device), device.find_parent("hid")
    if not link or not path or (link in ("usb", "serial") and usb is None):
        return None
    usb_id, product = _usb_id(usb), _attribute(usb, "product")
    if link == "hid" and hid is not None:
        usb_id = hid.sys_name[5:14].lower()  # BUS:VENDOR:PRODUCT.NUMBER
        product = _hid_property(hid, "HID_NAME")
    elif link == "evdev":
        parent = device.parent
        if not device.sys_name.startswith("event"):
            return None
        usb_id = f"{_attribute(parent, 'id/vendor')}:{_attribute(parent, 'id/product')}"
        product = _attribute(parent, "name")
    if usb_id != _usb_id(usb):  # the USB device above it is only a Bluetooth adapter or a receiver
        usb = None
    release = _attribute(usb, "bcdDevice")
    whole = next(each for each in (usb, hid, device) if each is not None)
    return Node(
        link,
        path,
        usb_id,
        product,
        int(release, 16) if release else None,
        _attribute(usb, "serial"),
        whole.sys_path,
        is_joystick=device.properties.get("ID_INPUT_JOYSTICK") == "1",
        is_keyboard=device.properties.get("ID_INPUT_KEYBOARD") == "1",
        driver=next(filter(None, (each.driver for each in device.ancestors)), "") if link == "evdev" else "",
    )


def scan() -> list[Node]:
    found = udev().list_devices().match_property("DEVNAME", "*")
    for subsystem in _LINKS:
        found = found.match_subsystem(subsystem)
    for pattern in _NAMES:
        found = found.match_sys_name(pattern)
    # Until udev is done with a node, it has neither its permissions nor its labels.
    if _UDEV_CONTROL.exists():
        found = found.match_is_initialized()
    nodes = [node for device in found if not _is_emulated_by_us(device) and (node := _node(device))]
    # A joystick may be a keyboard or a motion sensor too, under the same ID.
    joysticks = {node.device for node in nodes if node.is_joystick}
    return [
        node for node in nodes if node.link != "evdev" or node.is_joystick or node.device not in joysticks
    ]


def node_at(kind: LinkKind, path: str) -> Node:
    """The node at a path that the user named, with what udev knows of it: nothing, for a pseudo-terminal."""
    status = Path(path).stat()
    in_sysfs = Path(f"/sys/dev/char/{os.major(status.st_rdev)}:{os.minor(status.st_rdev)}")
    node = _node(pyudev.Devices.from_sys_path(udev(), str(in_sysfs))) if in_sysfs.exists() else None
    return node._replace(path=path) if node else Node(kind, path)


class HotPlug:
    def __init__(self) -> None:
        self._monitor = pyudev.Monitor.from_netlink(udev())
        for subsystem in _LINKS:
            self._monitor.filter_by(subsystem)
        self._monitor.start()

    def fileno(self) -> int:
        return int(self._monitor.fileno())

    def drain(self) -> None:
        """Discards waiting events by reading the socket: pyudev cannot get past an overflowed queue."""
        with suppress(OSError):
            while os.read(self.fileno(), 1):
                pass
