"""Which device a calibration is for, and so which files hold it."""

from dataclasses import dataclass

from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers
from bridge.controllers.calibrations import stored_devices, stored_identity
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node, best_profile, nodes_for
from bridge.controllers.profile import Profile
from bridge.daemon.wiring import wanted_controller
from bridge.errors import UserError
from bridge.links.discovery import node_at, scan
from bridge.links.opening import explain


@dataclass
class Target:
    profile: Profile
    node: Node | None = None
    absence: str = ""  # why there is no node, and the remedy
    path: str = ""  # as the user named it
    baud: int = 0

    def stores(self) -> list[Store]:
        """The device's own. If it is not there to say which it is: the model's, then each it may be."""
        model = self.profile.model
        if self.node:
            return [Store(self.profile, self.node.identity)]
        devices = stored_devices(model)
        if stored_identity(model, self.path) in devices:
            return [Store(self.profile, self.path)]
        # A device that is known by another path is another device.
        possible = [identity for identity in devices if not (self.path and "/" in identity)]
        return [Store(self.profile, identity) for identity in ["", *possible]]


def named_target(spec: str, catalogue: Catalogue) -> Target:
    """From MODEL[:PATH][@BAUD]."""
    if (profile := catalogue.profiles.get(spec.lower())) and profile.link == "serial":
        return Target(profile, absence=f"Name its serial port, as in {profile.model}:/dev/ttyUSB0")
    wanted = wanted_controller(spec, catalogue)
    profile = wanted.profile
    assert profile
    target = Target(profile, path=wanted.path, baud=wanted.baud or profile.baud)
    if wanted.path:
        try:
            target.node = node_at(profile.link, wanted.path)
        except OSError as error:
            target.absence = explain(error, profile.link, wanted.path)
    elif found := nodes_for(profile, scan(), catalogue.profiles.values()):
        target = _only([Target(profile, node) for node in found])
    else:
        target.absence = f"No {profile.model} is plugged in. Plug it in; `cabbridge devices` lists what is"
    return target


def plugged_in_target(catalogue: Catalogue) -> Target | None:
    """The one known controller with an analog lever."""
    claims = [(best_profile(node, catalogue.profiles.values()), node) for node in scan()]
    found = [Target(profile, node) for profile, node in claims if profile and analog_levers(profile)]
    return _only(found) if found else None


def _only(targets: list[Target]) -> Target:
    if len(targets) > 1:
        names = ", ".join(f"{each.profile.model}:{each.node.path}" for each in targets if each.node)
        raise UserError(f"More than one controller fits. Name one of {names}")
    return targets[0]
