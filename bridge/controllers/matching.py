"""Which profile fits a device that is plugged in."""

from collections.abc import Iterable
from typing import NamedTuple

from bridge.controllers.profile import LinkKind, Profile, UsbId


class Node(NamedTuple):
    """One way in to a device. A USB gamepad has three: `usb`, `hid` and `evdev`."""

    link: LinkKind
    path: str
    usb_id: str = ""  # vendor:product, in lower case
    product: str = ""
    release: int | None = None
    serial_number: str = ""
    device: str = ""  # the same for all nodes of one physical device
    is_joystick: bool = False
    is_keyboard: bool = False
    driver: str = ""  # the kernel driver behind an evdev node

    @property
    def identity(self) -> str:
        """What a calibration is stored under. Serial ports without a serial number differ only by name."""
        if self.serial_number:
            return f"{self.usb_id}-{self.serial_number}".replace(":", "-")
        return self.usb_id.replace(":", "-") if self.usb_id and self.link != "serial" else self.path


def _fits(wanted: UsbId, node: Node) -> bool:
    return (
        wanted.id.lower() == node.usb_id
        and wanted.product.lower() in node.product.lower()
        and wanted.release in (None, node.release)
    )


def best_profile(node: Node, profiles: Iterable[Profile]) -> Profile | None:
    """The profile for a node that the user did not name. The closest match wins, then the last defined."""
    claims = [
        ((wanted.release is not None) + bool(wanted.product), order, profile)
        for order, profile in enumerate(profiles)
        if profile.link == node.link != "serial"
        for wanted in profile.ids
        if not wanted.shared and _fits(wanted, node)
    ]
    return max(claims)[2] if claims else None


def is_mascon(node: Node, profiles: Iterable[Profile]) -> bool:
    """Whether a node belongs to a known controller, even if the node for its profile has yet to appear."""
    return any(not wanted.shared and _fits(wanted, node) for profile in profiles for wanted in profile.ids)


def sharing_profiles(node: Node, profiles: Iterable[Profile]) -> list[Profile]:
    """The profiles that would take a node if the user named them."""
    return [
        profile
        for profile in profiles
        if profile.link == node.link and any(wanted.shared and _fits(wanted, node) for wanted in profile.ids)
    ]


def nodes_for(profile: Profile, nodes: list[Node], profiles: Iterable[Profile]) -> list[Node]:
    """The nodes that could be a model which the user named without a path, the likeliest first."""
    known = list(profiles)
    candidates = [node for node in nodes if node.link == profile.link]
    if profile.ids:
        fitting = [node for node in candidates if any(_fits(wanted, node) for wanted in profile.ids)]
        return sorted(fitting, key=lambda node: best_profile(node, known) not in (None, profile))
    return [node for node in candidates if node.is_joystick and not is_mascon(node, known)]
