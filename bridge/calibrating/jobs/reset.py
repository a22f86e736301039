"""`cabbridge calibrate --reset`."""

from bridge.calibrating.device import Device, only_one_device
from bridge.calibrating.prompts import lever_name
from bridge.calibrating.store import Store
from bridge.controllers.notch_names import Role
from bridge.errors import say


def reset(device: Device, role: Role | None) -> Store:
    """Removes the device's own calibration or, if it has none, the one shared by its whole model."""
    stores = only_one_device(device.stores())
    shared = Store(device.profile, "")
    forgotten = [store for store in stores if store.reset(role)]
    if not forgotten and shared.reset(role):
        forgotten = [shared]
    for store in forgotten:
        say(f"Removed the {lever_name(role)} from {store.path}" if role else f"Removed {store.path}")
    if not forgotten:
        say(f"There is nothing to reset: {device.profile.model} has no such calibration.")
    elif not role and shared.path.exists():
        say(f"{shared.path} still applies. Reset again to remove that too.")
    return stores[-1]
