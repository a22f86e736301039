"""Which device a calibration is for, and so which files hold it."""

from dataclasses import dataclass

from bridge.calibrating.contacts import has_contacts
from bridge.calibrating.overlay import stored_devices, stored_identity
from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers, takes_analog_levers
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node, best_profile, nodes_for
from bridge.controllers.profile import Profile
from bridge.errors import UserError
from bridge.links.discovery import node_at, scan
from bridge.links.opening import explain
from bridge.links.wiring import wanted_controller


@dataclass
class Device:
    profile: Profile
    node: Node | None = None
    absence: str = ""  # why there is no node, and the remedy
    path: str = ""  # as the user named it
    baud: int = 0

    def stores(self) -> list[Store]:
        """The calibration files that may belong to this device.

        A device that is plugged in has one. For an absent device, the model's file comes first, and then each
        file that could be its own, unless the path that the user named settles which.
        """
        model = self.profile.model
        if self.node:
            return [Store(self.profile, self.node.identity)]
        identities = stored_devices(model)
        if stored_identity(model, self.path) in identities:
            return [Store(self.profile, self.path)]
        # A device that is known by another path is another device.
        possible = [identity for identity in identities if not (self.path and "/" in identity)]
        return [Store(self.profile, identity) for identity in ["", *possible]]


def only_one_device(stores: list[Store]) -> list[Store]:
    """Refuses to choose between the files of two devices that are not plugged in."""
    if len(identities := [store.identity for store in stores if store.identity]) > 1:
        raise UserError(
            f"{stores[0].shipped.model} is calibrated for {', '.join(identities)}. "
            "Plug in the one you mean, or name its path."
        )
    return stores


def named_device(spec: str, catalogue: Catalogue) -> Device:
    """Finds the device that the user named as MODEL[:PATH][@BAUD]."""
    if (profile := catalogue.profiles.get(spec.lower())) and profile.link == "serial":
        return Device(profile, absence=f"Name its serial port, as in {profile.model}:/dev/ttyUSB0")
    wanted = wanted_controller(spec, catalogue)
    profile = wanted.profile
    assert profile
    device = Device(profile, path=wanted.path, baud=wanted.baud or profile.baud)
    if wanted.path:
        try:
            device.node = node_at(profile.link, wanted.path)
        except OSError as error:
            device.absence = explain(error, profile.link, wanted.path)
    elif found := nodes_for(profile, scan(), catalogue.profiles.values()):
        device = _only([Device(profile, node) for node in found])
    else:
        device.absence = f"No {profile.model} is plugged in. Plug it in; `cabbridge devices` lists what is"
    return device


def plugged_in_device(catalogue: Catalogue) -> Device | None:
    """The plugged-in known controller that has an analog lever. Raises UserError if there are several."""
    claims = [(best_profile(node, catalogue.profiles.values()), node) for node in scan()]
    found = [Device(profile, node) for profile, node in claims if profile and analog_levers(profile)]
    return _only(found) if found else None


def configured_device(specs: tuple[str, ...], catalogue: Catalogue) -> Device | None:
    """The config file's controller, if just one can be calibrated.

    One with levers or contacts to calibrate is preferred to one with only notch counts to learn.
    """
    devices = [named_device(spec, catalogue) for spec in specs]
    fitting = [each for each in devices if takes_analog_levers(each.profile) or has_contacts(each.profile)]
    fitting = fitting or [each for each in devices if each.profile.fewest_notches]
    return fitting[0] if len(fitting) == 1 else None


def _only(devices: list[Device]) -> Device:
    if len(devices) > 1:
        names = ", ".join(f"{each.profile.model}:{each.node.path}" for each in devices if each.node)
        raise UserError(f"More than one controller fits. Name one of {names}")
    return devices[0]
