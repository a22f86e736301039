"""A device's calibration file: changing one part of it, and leaving the rest as it was."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import tomlkit
from msgspec import to_builtins
from msgspec.structs import replace

from bridge.calibrating.fitting.visits import Visit
from bridge.calibrating.overlay import (
    calibration_path,
    controls_of,
    settings_of,
    stored_calibration_paths,
    stored_identity,
    with_calibration,
    with_files,
    with_shipped_curves,
)
from bridge.calibrating.prompts import lever_name
from bridge.calibrating.sampler import place_name
from bridge.calibrating.summary import describe_buttons, describe_counts, describe_lever, describe_pace
from bridge.controllers.notch_names import ROLES, Role
from bridge.controllers.profile import Controls, Profile
from bridge.errors import UserError
from bridge.files.reading import FORMAT_VERSION, load_toml
from bridge.files.validation import Table
from bridge.files.writing import write_atomically

_HEADING = "# Written by `cabbridge calibrate`. Readings run from 0 to 255, whatever the device resolves.\n"


class _Samples(Table, frozen=True):
    visits: list[Visit]


def _toml(table: Table) -> bytes:
    return (_HEADING + tomlkit.dumps({"format": FORMAT_VERSION, **to_builtins(table)})).encode()


class Store:
    """One device's calibration file or, without an identity, the file for every device of the model."""

    def __init__(self, profile: Profile, identity: str) -> None:
        self.shipped = with_shipped_curves(profile)
        self.identity = stored_identity(profile.model, identity)
        self.path = calibration_path(profile.model, self.identity)

    def files(self) -> list[Path]:
        return stored_calibration_paths(self.shipped.model, self.identity)

    def current(self) -> Profile:
        try:
            return with_files(self.shipped, self.files())
        except UserError as error:
            raise UserError(f"{error}\nCorrect that file, or remove it with --reset.") from error

    def own(self) -> Controls:
        return load_toml(self.path, Controls) if self.path.exists() else Controls()

    def _stored(self) -> list[Controls]:
        return [load_toml(path, Controls) for path in self.files()]

    def has_valve(self) -> bool:
        """Whether the brake was calibrated as a valve, whatever the config file says."""
        return bool(settings_of(Controls(), self._stored())["valve"])

    def unmeasured_home_made_levers(self) -> list[Role]:
        """A lever board's power and brake levers whose travel is unknown, so that any reading is believed."""
        profile = self.current()
        levers = profile.levers() if profile.protocol == "levers" else {}
        return [role for role, lever in levers.items() if role != "reverser" and not lever.travel]

    def preview(self, change: Controls) -> tuple[Profile, list[str]]:
        """The profile with the change made, and lines that describe it. Refuses to displace a known lever."""
        before = self.current()
        try:
            after = with_calibration(before, change)
        except ValueError as error:
            raise UserError(f"That calibration will not do: {error}") from error
        stored = self._stored()
        after = replace(after, **settings_of(self.shipped, [*stored, change]))
        remarks = [line for role in change.levers() for line in describe_lever(after, role)]
        if change.heartbeat_ms is not None:
            remarks.append(describe_pace(after))
        if change.buttons:
            remarks += ["Learned:", *describe_buttons(after, list(change.buttons))]
        if change.brake_notches:
            remarks += describe_counts(change, after)
        calibrated = {role for each in stored for role in each.levers()}
        for role, lever in before.levers().items():
            if role in after.levers():
                continue
            displaced = f"the place of the {lever_name(role)} on {place_name(lever.at, before)}"
            if role in calibrated:
                raise UserError(
                    f"That would take {displaced}. Move the right lever, or first use --reset --lever {role}."
                )
            if before.ids:  # a factory wired it, so the user moved the wrong lever
                raise UserError(
                    f"That would take {displaced}. Move the right lever, or name it with --lever."
                )
            remarks.append(f"This takes {displaced}, which was never calibrated and will not be read.")
        return after, remarks

    def save(self, change: Controls) -> None:
        self.preview(change)
        own = self.own()
        controls = controls_of(own.levers() | change.levers(), change.buttons or own.buttons)
        self._write(replace(controls, **settings_of(Controls(), [own, change])))

    def _write(self, controls: Controls) -> None:
        content = _toml(controls)
        with NamedTemporaryFile(prefix="new-calibration-") as draft:
            draft.write(content)
            draft.flush()
            with_files(
                self.shipped, [*(path for path in self.files() if path != self.path), Path(draft.name)]
            )
        write_atomically(self.path, content)

    def reset(self, role: Role | None) -> bool:
        """Forgets one lever, or everything. False if there was nothing to forget."""
        if not self.path.exists():
            return False
        kept = Controls()
        if role:
            own = self.own()
            if role not in own.levers():
                return False
            kept = replace(own, **{role: None}, valve=own.valve and role != "brake")
        if replace(kept, heartbeat_ms=None) == Controls():
            self.path.unlink()
        else:
            self._write(kept)
        for forgotten in [role] if role else ROLES:
            self._samples_path(forgotten).unlink(missing_ok=True)
        return True

    def _samples_path(self, role: Role) -> Path:
        return self.path.parent / "samples" / f"{self.path.stem}.{role}.toml"

    def save_visits(self, role: Role, visits: list[Visit]) -> None:
        """Stores a lever's samples, which only `calibrate --plot` needs."""
        write_atomically(self._samples_path(role), _toml(_Samples(visits)))

    def visits(self, role: Role) -> list[Visit]:
        path = self._samples_path(role)
        return load_toml(path, _Samples, max_bytes=2_000_000).visits if path.exists() else []
