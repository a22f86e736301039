"""What to tell a user about each device that is plugged in."""

import shlex
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import Literal, NamedTuple

from bridge.calibrating.overlay import calibrated
from bridge.controllers.matching import Node, best_profile, is_mascon, sharing_profiles
from bridge.controllers.profile import Profile
from bridge.errors import UserError
from bridge.links import inspection
from bridge.links.opening import explain
from bridge.system.rules import SERIAL_IDS

Kind = Literal["controller", "joystick", "serial", "unknown"]


class Finding(NamedTuple):
    kind: Kind
    name: str
    node: Node
    problems: Sequence[str] = ()
    advice: Sequence[str] = ()


def _busy(node: Node) -> str:
    holders = ", ".join(inspection.holders(node.path)) or "another user's program"
    return f"{node.path} is busy: {holders} has it. Close that program"


def _obstacles(node: Node) -> list[str]:
    problems = []
    try:
        inspection.check_access(node)
    except OSError as error:
        problems.append(explain(error, node.link, node.path))
    if node.link == "usb" and inspection.is_claimed(node):
        problems.append(_busy(node))
    return problems


def _controller(node: Node, profile: Profile, profiles: list[Profile]) -> Finding:
    problems = _obstacles(node)
    try:
        calibrated(profile, node.identity)
    except UserError as error:
        problems.append(str(error))
    advice = [] if problems else ["Ready: `cabbridge run` finds it"]
    advice += _if_shared(node, profiles, "another model")
    return Finding("controller", f"{profile.model}: {profile.title}", node, problems, advice)


def _if_shared(node: Node, profiles: list[Profile], others: str) -> list[str]:
    return [
        f"Its ID is shared with {others}. If this is a {profile.title}, add --controller {profile.model}"
        for profile in sharing_profiles(node, profiles)
    ]


def _joystick(node: Node, profiles: list[Profile]) -> Finding:
    advice = _if_shared(node, profiles, "ordinary gamepads") or [_no_profile(node, profiles)]
    path = shlex.quote(inspection.lasting_name(node))
    advice.append(f"To drive with its buttons, add --controller gamepad:{path}")
    advice.append("For an axis as the handle, write joystick for gamepad; for a console controller, classic")
    return Finding("joystick", node.product, node, _obstacles(node), advice)


def _no_profile(node: Node, profiles: list[Profile]) -> str:
    near = [
        profile.model for profile in profiles if any(each.id.lower() == node.usb_id for each in profile.ids)
    ]
    if not near:
        return (
            f"No profile has the ID {node.usb_id}. If it is a train controller, add one as the manual shows"
        )
    release = "" if node.release is None else f" (0x{node.release:04X})"
    return (
        f"It has the ID of {', '.join(near)}, but another name or release{release}. "
        "If it is a train controller, add it to a profile as the manual shows"
    )


def _serial_port(node: Node) -> Finding:
    problems = _obstacles(node)
    if inspection.holders(node.path):
        problems.append(_busy(node))
    if inspection.modem_manager_probes(node):
        problems.append(
            "ModemManager may take it for a modem and write to it. Run `cabbridge setup`; "
            "if this stays, sudo systemctl disable --now ModemManager"
        )
    path = shlex.quote(inspection.lasting_name(node))
    advice = [
        f"It is opened only when named: --display {path}",
        "For a controller, put that path after --controller levers:, numbers:, master-controller: or bids:",
    ]
    return Finding("serial", node.product, node, problems, advice)


def _without_its_node(usb: Node, kind: Kind) -> Finding:
    """A known device for which the kernel made no port or HID node."""
    if kind == "serial" and inspection.is_running("brltty"):
        problem = (
            "it has no serial port, because brltty takes such adapters for braille displays. "
            "Unless you use one: sudo apt remove brltty, then plug it in again"
        )
    elif inspection.is_claimed(usb):
        problem = _busy(usb)
    else:
        problem = "the kernel has no driver on it. Plug it in again, and see what `sudo dmesg` says"
    return Finding(kind, usb.product, usb, [problem])


def _findings(nodes: list[Node], profiles: list[Profile]) -> list[Finding]:
    """What to tell the user about one physical device, given all its nodes."""
    found = []
    for node in nodes:
        if profile := best_profile(node, profiles):
            found.append(_controller(node, profile, profiles))
        elif node.link == "serial":
            found.append(_serial_port(node))
        elif is_mascon(node, profiles):
            continue
        elif node.is_joystick:
            found.append(_joystick(node, profiles))
        elif advice := _if_shared(node, profiles, "other devices"):
            found.append(Finding("joystick", node.product, node, _obstacles(node), advice))
    usb = next((node for node in nodes if node.link == "usb"), None)
    if found or usb is None or inspection.is_hub(usb):
        return found
    if is_mascon(usb, profiles):
        return [_without_its_node(usb, "controller")]
    if len(nodes) == 1 and any(fnmatch(usb.usb_id, pattern) for pattern in SERIAL_IDS):
        return [_without_its_node(usb, "serial")]
    shown = next((node for node in nodes if node.link == "hid"), usb)
    return [Finding("unknown", usb.product, shown, advice=[_no_profile(usb, profiles)])]


def survey(nodes: list[Node], profiles: list[Profile]) -> list[Finding]:
    devices: dict[str, list[Node]] = {}
    for node in nodes:
        devices.setdefault(node.device, []).append(node)
    return [finding for its_nodes in devices.values() for finding in _findings(its_nodes, profiles)]
