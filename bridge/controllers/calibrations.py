"""Finds a device's calibration and lays it over the profile."""

from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from bridge.controllers.profile import Controls, Profile
from bridge.errors import UserError
from bridge.files.places import config_folder, shipped_folder
from bridge.files.reading import load_toml


def calibration_path(model: str, identity: str = "") -> Path:
    """One device's file; without an identity, the file for every device of the model that has none."""
    name = f"{model}@{quote(identity, safe='')}" if identity else model
    return config_folder() / "calibrations" / f"{name}.toml"


def stored_calibration_paths(model: str, identity: str) -> list[Path]:
    """The files that apply to a device, the more particular last."""
    paths = dict.fromkeys([calibration_path(model), calibration_path(model, identity)])
    return [path for path in paths if path.exists()]


def with_calibration(profile: Profile, calibration: Controls) -> Profile:
    """Raises ValueError if the two do not fit."""
    levers = profile.levers()
    for role, lever in calibration.levers().items():
        if (known := levers.get(role)) and lever.at in (None, known.at):
            lever = replace(lever, at=known.at, invalid=known.invalid)
        # A calibration may say that one axis is a combined handle after all, or that it is not.
        for displaced in {"handle": ("power", "brake"), "reverser": ()}.get(role, ("handle",)):
            levers.pop(displaced, None)  # type: ignore[call-overload]
        levers[role] = lever
    given = calibration.levers()
    taken = {levers[role].at for role in given} - {None}
    levers = {role: lever for role, lever in levers.items() if role in given or lever.at not in taken}
    return replace(
        profile,
        power=levers.get("power"),
        brake=levers.get("brake"),
        handle=levers.get("handle"),
        reverser=levers.get("reverser"),
        buttons=profile.buttons | calibration.buttons,
    )


def with_shipped_curves(profile: Profile) -> Profile:
    """Gives a curve to each analog lever that the profile leaves without."""
    bare = [role for role, lever in profile.levers().items() if not lever.codes and not lever.has_curve]
    if not bare:
        return profile
    curves = load_toml(shipped_folder("calibration") / f"{profile.calibration}.toml", Controls).levers()
    return with_calibration(profile, Controls(**{role: curves.get(role) for role in bare}))  # type: ignore[arg-type]


def calibrated(profile: Profile, identity: str = "") -> Profile:
    """The profile as this device is to be read."""
    profile = with_shipped_curves(profile)
    for path in stored_calibration_paths(profile.model, identity):
        try:
            profile = with_calibration(profile, load_toml(path, Controls))
        except ValueError as error:
            raise UserError(f"{path}: {error}") from error
    if profile.valve and not (profile.brake and profile.brake.thresholds):
        raise UserError(
            f"{profile.model} is set to valve = true, which needs an analog brake with four thresholds. "
            "Calibrate one, or remove the setting."
        )
    return profile
