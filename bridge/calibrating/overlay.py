"""Finds a device's calibration and lays it over the profile."""

from collections.abc import Iterable, Mapping
from os.path import realpath
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from msgspec import to_builtins
from msgspec.structs import asdict, replace

from bridge.controllers.curve import check_curve
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Controls, Lever, Profile, Switch
from bridge.errors import UserError
from bridge.files.places import config_folder, shipped_folder
from bridge.files.reading import load_toml

_ANY_BYTES = "surrogateescape"  # an identity may be a path, and a path need not be UTF-8
# A device has a combined handle, or power and brake levers.
_RIVALS: dict[Role, tuple[Role, ...]] = {
    "power": ("handle",),
    "brake": ("handle",),
    "handle": ("power", "brake"),
    "reverser": (),
}


def calibration_path(model: str, identity: str = "") -> Path:
    """One device's file; without an identity, the file for every device of the model."""
    name = f"{model}@{quote(identity, safe='', errors=_ANY_BYTES)}" if identity else model
    return config_folder() / "calibrations" / f"{name}.toml"


def stored_devices(model: str) -> list[str]:
    """The identities of the devices that have a file of their own."""
    names = (path.stem.partition("@") for path in calibration_path(model).parent.glob("*@*.toml"))
    return sorted(
        unquote(identity, errors=_ANY_BYTES) for owner, _, identity in names if owner == model and identity
    )


def stored_identity(model: str, identity: str) -> str:
    """The identity under which a device's file is stored, which may be another path to the same port."""
    stored = stored_devices(model)
    if not identity or identity in stored:
        return identity
    return next((other for other in stored if realpath(other) == realpath(identity)), identity)


def stored_calibration_paths(model: str, identity: str) -> list[Path]:
    """The files that apply to a device, the more particular last."""
    paths = dict.fromkeys(
        [calibration_path(model), calibration_path(model, stored_identity(model, identity))]
    )
    return [path for path in paths if path.exists()]


def controls_of(levers: Mapping[Role, Lever], buttons: Mapping[str, Switch] = {}) -> Controls:
    return Controls(
        power=levers.get("power"),
        brake=levers.get("brake"),
        handle=levers.get("handle"),
        reverser=levers.get("reverser"),
        buttons=dict(buttons),
    )


def _completed(lever: Lever, known: Lever | None) -> Lever:
    """Keys that a calibration leaves out are taken from the profile's lever."""
    if known is None:
        return lever
    if not lever.has_curve and not lever.codes:
        return replace(known, **{key: getattr(lever, key) for key in to_builtins(lever)})
    return replace(lever, at=known.at, invalid=known.invalid) if lever.at in (None, known.at) else lever


def with_calibration(profile: Profile, calibration: Controls) -> Profile:
    """The profile with a calibration laid over it.

    A lever or a button is dropped if the calibration has another use for its input.
    Raises ValueError if the two do not fit.
    """
    known = profile.levers()
    given = {role: _completed(lever, known.get(role)) for role, lever in calibration.levers().items()}
    for role, lever in given.items():
        if lever.has_curve:
            check_curve(role, lever)
    rivals = {rival for role in given for rival in _RIVALS[role]}
    taken = {lever.at for lever in given.values()} - {None}
    levers = {role: lever for role, lever in known.items() if role not in rivals and lever.at not in taken}
    buttons = {name: at for name, at in profile.buttons.items() if at not in calibration.buttons.values()}
    controls = controls_of(levers | given, buttons | calibration.buttons)
    return Profile(**asdict(profile) | asdict(controls) | settings_of(profile))


def settings_of(chosen: Controls, calibrations: Iterable[Controls] = ()) -> dict[str, Any]:
    """Merges the notch counts, `valve` and heartbeat of `chosen` (as in the config file) and of calibrations.

    What was chosen overrides what was learned, except for the heartbeat.
    """
    heartbeat_ms = chosen.heartbeat_ms
    power_notches = brake_notches = None
    valve = False
    for learned in calibrations:
        power_notches = learned.power_notches or power_notches
        brake_notches = learned.brake_notches or brake_notches
        heartbeat_ms = heartbeat_ms if learned.heartbeat_ms is None else learned.heartbeat_ms
        valve = learned.valve or (valve and not (learned.brake or learned.handle))  # a newer brake resets it
    return {
        "power_notches": chosen.power_notches or power_notches,
        "brake_notches": chosen.brake_notches or brake_notches,
        "valve": chosen.valve or valve,
        "heartbeat_ms": heartbeat_ms,
    }


def with_shipped_curves(profile: Profile) -> Profile:
    """Gives a curve to each analog lever that the profile leaves without."""
    bare = [role for role, lever in profile.levers().items() if not lever.codes and not lever.has_curve]
    if not bare:
        return profile
    curves = load_toml(shipped_folder("calibration") / f"{profile.calibration}.toml", Controls).levers()
    return with_calibration(profile, controls_of({role: curves[role] for role in bare if role in curves}))


def with_files(profile: Profile, paths: Iterable[Path]) -> Profile:
    calibrations = {path: load_toml(path, Controls) for path in paths}
    for path, calibration in calibrations.items():
        try:
            profile = with_calibration(profile, calibration)
        except ValueError as error:
            raise UserError(f"{path}: {error}") from error
    return replace(profile, **settings_of(profile, calibrations.values()))


def calibrated(profile: Profile, identity: str = "") -> Profile:
    """The profile with the shipped curves and this device's stored calibrations applied."""
    profile = with_files(with_shipped_curves(profile), stored_calibration_paths(profile.model, identity))
    brake = profile.brake
    if profile.valve and not (brake and brake.thresholds and "B4" not in brake.gives):
        raise UserError(
            f"{profile.model} is set to valve = true, which needs an analog brake with four thresholds "
            "and a lap. Calibrate one, or remove the setting."
        )
    return profile
