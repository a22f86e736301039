"""What is plugged in, and when that changes, from udev."""

import os
from pathlib import Path
from typing import Any

import pyudev

from bridge.controllers.matching import Node
from bridge.controllers.profile import LinkKind

# Set as the `phys` of the devices that --emulate makes, so that we never read our own.
OWN_DEVICE_PHYS = "cabbridge"

_LINKS: dict[str, LinkKind] = {"usb": "usb", "hidraw": "hid", "input": "evdev", "tty": "serial"}


def _attribute(device: Any, name: str) -> str:
    value = device.attributes.get(name) if device is not None else None
    return value.decode(errors="replace").strip() if value else ""


def _node(device: Any) -> Node | None:
    link, path = _LINKS.get(device.subsystem), device.device_node
    usb = device if device.device_type == "usb_device" else device.find_parent("usb", "usb_device")
    hid = device.find_parent("hid")
    if not link or not path or (link in ("usb", "serial") and usb is None):
        return None
    usb_id = f"{_attribute(usb, 'idVendor')}:{_attribute(usb, 'idProduct')}"
    product, release = _attribute(usb, "product"), _attribute(usb, "bcdDevice")
    if link == "hid" and hid is not None:
        _, vendor, model = hid.properties.get("HID_ID", "0:0:0").lower().split(":")
        usb_id, product = f"{vendor[-4:]}:{model[-4:]}", hid.properties.get("HID_NAME", "")
    elif link == "evdev":
        parent = device.parent
        if not device.sys_name.startswith("event") or _attribute(parent, "phys") == OWN_DEVICE_PHYS:
            return None
        usb_id = f"{_attribute(parent, 'id/vendor')}:{_attribute(parent, 'id/product')}"
        product = _attribute(parent, "name")
    whole = next(each for each in (usb, hid, device) if each is not None)
    return Node(
        link,
        path,
        usb_id,
        product,
        int(release, 16) if release else None,
        _attribute(usb, "serial"),
        whole.sys_path,
        device.properties.get("ID_INPUT_JOYSTICK") == "1",
    )


def scan() -> list[Node]:
    found = pyudev.Context().list_devices()
    for subsystem in _LINKS:
        found = found.match_subsystem(subsystem)
    return [node for device in found.match_property("DEVNAME", "*") if (node := _node(device))]


def node_at(kind: LinkKind, path: str) -> Node:
    """What udev knows of a path that the user named. A pseudo-terminal is only its name."""
    status = Path(path).stat()
    in_sysfs = Path(f"/sys/dev/char/{os.major(status.st_rdev)}:{os.minor(status.st_rdev)}")
    node = _node(pyudev.Devices.from_sys_path(pyudev.Context(), str(in_sysfs))) if in_sysfs.exists() else None
    return node._replace(path=path) if node else Node(kind, path)


class HotPlug:
    def __init__(self) -> None:
        self._monitor = pyudev.Monitor.from_netlink(pyudev.Context())
        for subsystem in _LINKS:
            self._monitor.filter_by(subsystem)
        self._monitor.start()

    def fileno(self) -> int:
        return int(self._monitor.fileno())

    def drain(self) -> None:
        while self._monitor.poll(0) is not None:
            pass
