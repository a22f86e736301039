"""The USB gadget as the kernel shows it in configfs and sysfs, and why it may not work."""

import os
import re
import select
from contextlib import suppress
from pathlib import Path
from platform import release

from bridge.emulation.emulator import Shape
from bridge.emulation.usages import AXES, BUTTONS, KEYS
from bridge.errors import UserError, suggest

# udev/gadget.sh makes these two.
FOLDER = Path("/sys/kernel/config/usb_gadget/cabbridge")
NODE = Path("/dev/cabbridge-gadget")
PORTS = Path("/sys/class/udc")
UNIT_NAME = "cabbridge-gadget.service"

BOOT_SETTING = (
    "On a Raspberry Pi, put the line dtoverlay=dwc2,dr_mode=peripheral under [all] in "
    "/boot/firmware/config.txt, and reboot"
)
USUAL_ID = "1d6b:0104"  # the Linux Foundation's ID for multifunction composite gadgets
READING_WAIT_S = 0.2
_PRODUCT, _DESCRIPTOR = "strings/0x409/product", "functions/hid.0/report_desc"


def _content(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _text(path: Path) -> str:
    return _content(path).decode(errors="replace").strip()


def check_fit_for_usb(shape: Shape) -> None:
    if shape.unmapped:
        kind, codes = ("keyboard", [*KEYS]) if shape.is_keyboard else ("joystick", [*AXES, *BUTTONS])
        raise UserError(f"a USB {kind} has no '{shape.unmapped}'. {suggest(shape.unmapped, codes)}")


def attributes(shape: Shape) -> dict[str, str | bytes]:
    """What to write to each file under FOLDER, for the gadget to have this shape."""
    check_fit_for_usb(shape)
    vendor, product = (shape.usb_id or USUAL_ID).lower().split(":")
    values: dict[str, str | bytes] = {
        "idVendor": f"0x{vendor}",
        "idProduct": f"0x{product}",
        "bcdDevice": f"0x{shape.release:04x}",
        "max_speed": "full-speed",  # the host then polls every 10 ms, as it does a real Zuiki
        _PRODUCT: shape.name,
        "strings/0x409/manufacturer": shape.maker,
        "strings/0x409/serialnumber": shape.serial_number,
        "configs/c.1/MaxPower": "500",
        "functions/hid.0/subclass": str(int(shape.is_keyboard)),  # 1 and 1 make a boot keyboard
        "functions/hid.0/protocol": str(int(shape.is_keyboard)),
        "functions/hid.0/no_out_endpoint": str(int(not shape.has_out_endpoint)),
        "functions/hid.0/report_length": str(shape.packet_bytes),
        _DESCRIPTOR: shape.descriptor,
    }
    return {name: value for name, value in values.items() if value}


def built_id() -> str:
    return ":".join(_text(FOLDER / name).removeprefix("0x") for name in ("idVendor", "idProduct"))


def built_name() -> str:
    return _text(FOLDER / _PRODUCT)


def _is_built_as(shape: Shape) -> bool:
    """Whether the gadget has the shape's ID and descriptor. Names may differ, so key presets share it."""
    same_id = built_id() == (shape.usb_id or USUAL_ID).lower()
    return same_id and _content(FOLDER / _DESCRIPTOR) == shape.descriptor


def bound_port() -> Path | None:
    """The port that the gadget is on while a cab runs."""
    return PORTS / name if (name := _text(FOLDER / "UDC")) else None


def usable_port() -> Path | None:
    return bound_port() or next(
        (port for port in sorted(PORTS.glob("*")) if not _text(port / "function")), None
    )


def _linux_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]+", release())[:2]))


def obstacles(shape: Shape | None = None) -> list[str]:
    """Each cause, with its remedy, that keeps the gadget from being plugged in (as `shape`, if given)."""
    found = []
    if not FOLDER.exists():
        found.append(
            "the gadget is not built. Run `cabbridge setup --gadget` with the preset's name. "
            f"If you have, `systemctl status {UNIT_NAME}` says what failed"
        )
    elif shape and not _is_built_as(shape):
        found.append(
            f"the gadget is built as another device, {built_name()} [{built_id()}]. "
            "Run `cabbridge setup --gadget` with this preset's name"
        )
    elif not (os.access(FOLDER / "UDC", os.W_OK) and os.access(NODE, os.R_OK | os.W_OK)):
        found.append(f"no permission to use {NODE}. After `cabbridge setup --gadget`, log in again")
    if shape and shape.zeros_are_power and _linux_version() < (6, 12):
        found.append(
            "before Linux 6.12, a host that asks for a report gets zeros, which are full power on this "
            "controller. Update Linux, or emulate another"
        )
    if not (ports := sorted(PORTS.glob("*"))):
        found.append(f"this machine has no USB device port, or it is turned off. {BOOT_SETTING}")
    elif not usable_port():
        found.append(
            f"another gadget, {_text(ports[0] / 'function')}, has the USB device port. "
            "Turn it off where it is set up, such as in /boot/firmware/cmdline.txt, and reboot"
        )
    return found


def _has_room_for_a_report() -> bool:
    """Whether a host is reading: a running cab fills the gadget each tick, so only a reader makes room."""
    descriptor = os.open(NODE, os.O_WRONLY | os.O_NONBLOCK)
    try:
        return bool(select.select([], [descriptor], [], READING_WAIT_S)[1])
    finally:
        os.close(descriptor)


def host_problem(port: Path) -> str:
    """Why no host is reading the gadget, or "" if one is.

    The port's `state` can stay at "configured" when the cable is pulled, so it cannot show that.
    """
    if _text(port / "state") == "suspended" or _text(port / "gadget/suspended") == "1":
        return "the host is asleep, or has suspended the device until a game opens it"
    if not _has_room_for_a_report():
        return "no host is reading. Check that the cable carries data, turn the host on, and start the game"
    return ""


def is_own_gadget(usb_device: Path) -> bool:
    """Whether a device that is plugged into this machine is its own gadget, come back in by a cable.

    The gadget has a real controller's ID and strings. Only the name of its interface, which Linux gives
    and a real controller lacks, tells it from one that is plugged in beside it.
    """
    usb_id = f"{_text(usb_device / 'idVendor')}:{_text(usb_device / 'idProduct')}"
    interfaces = usb_device.glob("*:*/interface")
    return usb_id == built_id() and any(_text(name) == "HID Interface" for name in interfaces)
