"""`cabbridge calibrate --show` and `--plot`."""

from pathlib import Path

from bridge.calibrating.overlay import stored_devices
from bridge.calibrating.prompts import lever_name
from bridge.calibrating.store import Store
from bridge.calibrating.summary import (
    analog_levers,
    describe_buttons,
    describe_counts,
    describe_lever,
    describe_pace,
)
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Profile
from bridge.errors import UserError, say
lazy from bridge.calibrating.plot import draw_calibration
lazy from bridge.views.pictures import save_picture


def _roles(profile: Profile, only: Role | None) -> list[Role]:
    return [role for role in analog_levers(profile) if only in (None, role)]


def show(store: Store, only: Role | None) -> None:
    profile, files = store.current(), store.files()
    source = f"from {' and '.join(map(str, files))}" if files else "not calibrated"
    say(f"{profile.model}{f' ({store.identity})' if store.identity else ''}: {source}")
    for role in _roles(profile, only):
        say(*describe_lever(profile, role))
    if store.own().heartbeat_ms is not None:
        say(describe_pace(profile))
    if store.own().brake_notches:
        say(*describe_counts(store.own(), profile))
    if store.own().buttons:
        say("Buttons", *describe_buttons(profile, list(store.own().buttons)))


def plot(store: Store, only: Role | None, path: Path) -> None:
    profile = store.current()
    if not (roles := _roles(profile, only)):
        raise UserError(f"{profile.model} has no analog {lever_name(only) if only else 'lever'} to plot.")
    calibrated = [role for role in roles if role in store.own().levers()]
    save_picture(draw_calibration(profile, {role: store.visits(role) for role in calibrated or roles}), path)
    say(f"Drew {path}{'' if calibrated else ', with the default bands: the lever is not calibrated'}")


def stored(stores: list[Store]) -> list[Store]:
    return [store for store in stores if store.path.exists()] or stores[:1]


def everything_stored(catalogue: Catalogue) -> list[Store]:
    """Every stored calibration or, if there is none, the default curves, which the `levers` model has."""
    stores = [
        Store(profile, identity)
        for model, profile in catalogue.profiles.items()
        for identity in ["", *stored_devices(model)]
    ]
    return [store for store in stores if store.path.exists()] or [Store(catalogue.get("levers"), "")]
