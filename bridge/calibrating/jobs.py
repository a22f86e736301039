"""What `calibrate` can be asked to do, and the files that each job changes."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bridge.calibrating.contacts import ContactTask
from bridge.calibrating.device import Device, named_device, plugged_in_device
from bridge.calibrating.flow import Flow
from bridge.calibrating.guide import guide
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import LANDMARKS, detents, lever_name, usual_positions
from bridge.calibrating.recorded import analog_samples, find_visits
from bridge.calibrating.showing import everything_stored, plot, show, stored
from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers
from bridge.calibrating.thresholds import with_thresholds
from bridge.config import Config, load_catalogue
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Profile
from bridge.errors import UserError, printable, say
from bridge.recording.reader import Recording, open_recording

_NOTHING_SAVED = "Nothing was saved, and any earlier calibration is intact."


class Job(NamedTuple):
    """The options of `calibrate`."""

    device: str | None = None  # MODEL[:PATH]
    lever: Role | None = None
    detents: bool | None = None
    positions: str | None = None
    buttons: bool = False
    thresholds: Sequence[float] = ()
    reversed: bool | None = None
    recording: Path | None = None
    reset: bool = False
    show: bool = False
    plot: Path | None = None


@contextmanager
def _saving_nothing() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{error}\n{_NOTHING_SAVED}") from error
    except KeyboardInterrupt:
        print(f"cabbridge: Interrupted. {_NOTHING_SAVED}", file=sys.stderr)
        raise


def _has_contacts(profile: Profile) -> bool:
    return profile.link == "evdev" and any(lever.contacts for lever in profile.levers().values())


def _lever_task(store: Store, job: Job) -> LeverTask:
    shipped, current = store.shipped, store.current()
    if not (analog := analog_levers(shipped)):
        raise UserError(f"{shipped.model} has no analog lever, so it needs no calibration.")
    usual = analog_levers(current) or analog
    role: Role = job.lever or ("brake" if "brake" in usual else next(iter(usual)))
    if role not in analog and shipped.ids:
        raise UserError(
            f"{shipped.model} has no analog {lever_name(role)}. Use --lever {' or '.join(analog)}."
        )
    is_valve = shipped.valve and role in ("brake", "handle")
    by_detents = bool(job.positions) or job.detents
    if by_detents is None:
        by_detents = role != "brake" or (role in analog and bool(analog[role].marks) and not is_valve)
    if not by_detents and role != "brake":
        raise UserError(f"Only a brake has landmarks. For the {lever_name(role)}, leave out --no-detents.")
    if by_detents and is_valve:
        raise UserError(f"{shipped.model} is set to valve = true, which needs --lever brake without detents.")
    if not by_detents:
        return LeverTask(current, role, LANDMARKS)
    return LeverTask(current, role, detents(role, job.positions or usual_positions(role, shipped)))


def _save(store: Store, task: LeverTask | ContactTask) -> None:
    with _saving_nothing():
        store.save(task.result())
    say(f"Saved in {store.path}")
    if isinstance(task, LeverTask):
        store.save_visits(task.role, task.visits)


def _guided(device: Device, job: Job) -> Store:
    store, profile = device.stores()[0], device.profile
    task: LeverTask | ContactTask
    if job.buttons or (_has_contacts(profile) and not job.lever):
        if not _has_contacts(profile):
            raise UserError(f"--buttons is for a classic controller behind an adapter, not {profile.model}.")
        task, subject = ContactTask(store.shipped), "contacts and buttons"
    else:
        task = _lever_task(store, job)
        subject = lever_name(task.role)
    if device.node is None:
        raise UserError(f"{device.absence}.")
    say(f"Calibrating the {subject} of {profile.model} on {device.node.path}. Ctrl-C stops without saving.")
    if isinstance(task, LeverTask) and task.route is not LANDMARKS and not job.positions:
        say(f"Its positions are {' '.join(step.name for step in task.route)}. If not, use --positions.")
    with _saving_nothing():
        guide(Flow(store.current(), task, store.preview), device.node, device.baud)
    _save(store, task)
    return store


def _from_recording(device: Device | None, catalogue: Catalogue, path: Path, job: Job) -> Store:
    with _saving_nothing(), open_recording(path) as file:
        recording = Recording(file, path)
        found = analog_samples(recording)
        if recording.cut_short:
            print(printable(f"{recording.cut_short}. Using what there is."), file=sys.stderr)
        named = (device.node.identity if device.node else device.path) if device else ""
        fitting = [key for key in found if device is None or key[0] == device.profile.model]
        fitting = [key for key in fitting if key[1] == named] or fitting
        if len(fitting) != 1:
            held = ", ".join(f"{model} ({identity})" for model, identity in found) or "none"
            raise UserError(f"{path} holds these analog controllers: {held}. Name one, or record it alone.")
        [(model, identity)] = fitting
        # A named port that is absent does not override a serial number in the recording.
        if device and (device.node or (device.path and "/" in identity)):
            identity = named
        store = Store(catalogue.get(model), identity)
        task = _lever_task(store, job)
        find_visits(task, found[fitting[0]])
        say(*store.preview(task.result())[1])
    _save(store, task)
    return store


def _no_doubt(stores: list[Store]) -> list[Store]:
    if len(identities := [store.identity for store in stores if store.identity]) > 1:
        raise UserError(
            f"{stores[0].shipped.model} is calibrated for {', '.join(identities)}. "
            "Plug in the one you mean, or name its path."
        )
    return stores


def _set_thresholds(device: Device, job: Job) -> Store:
    with _saving_nothing():
        if job.lever not in (None, "brake"):
            raise UserError("Only a brake takes --thresholds. Calibrate other levers by their detents.")
        first, *others = device.stores()
        # A device's own brake would hide the model's, so it changes too.
        stores = _no_doubt([first, *(store for store in others if store.own().brake or store.own().handle)])
        changes = [with_thresholds(store.current(), job.thresholds, job.reversed) for store in stores]
        remarks = [store.preview(change)[1] for store, change in zip(stores, changes, strict=True)]
    for store, change, lines in zip(stores, changes, remarks, strict=True):
        store.save(change)
        scope = "" if store.identity else f", for every {device.profile.model} without a brake of its own"
        say(*lines, f"Saved in {store.path}{scope}")
    return stores[-1]


def _reset(device: Device, role: Role | None) -> Store:
    stores = _no_doubt(device.stores())
    shared = Store(device.profile, "")
    forgotten = [store for store in stores if store.reset(role)] or [shared] * shared.reset(role)
    for store in forgotten:
        say(f"Removed the {lever_name(role)} from {store.path}" if role else f"Removed {store.path}")
    if not forgotten:
        say(f"There is nothing to reset: {device.profile.model} has no such calibration.")
    elif not role and shared.path.exists():
        say(f"{shared.path} still applies. Reset again to remove that too.")
    return stores[-1]


def _configured(specs: tuple[str, ...], catalogue: Catalogue) -> Device | None:
    """The config file's controller, if only one of them can be calibrated."""
    devices = [named_device(spec, catalogue) for spec in specs]
    devices = [each for each in devices if analog_levers(each.profile) or _has_contacts(each.profile)]
    return devices[0] if len(devices) == 1 else None


def calibrate(config: Config, job: Job) -> None:
    catalogue = load_catalogue(config)
    spec = job.device
    device = named_device(spec, catalogue) if spec else None
    if not spec and not job.recording:
        device = _configured(config.controllers, catalogue) or plugged_in_device(catalogue)
    changes = job.thresholds or job.reset or job.buttons or job.detents or job.positions
    if job.recording:
        stores = [_from_recording(device, catalogue, job.recording, job)]
    elif (job.show or job.plot) and not changes:
        stores = stored(device.stores()) if device else everything_stored(catalogue)
    elif device is None:
        raise UserError(
            "No known analog controller is plugged in. Name one, as in `cabbridge calibrate "
            "levers:/dev/ttyUSB0`, `cabbridge calibrate joystick` or `cabbridge calibrate classic`."
        )
    elif job.thresholds:
        stores = [_set_thresholds(device, job)]
    else:
        stores = [_reset(device, job.lever) if job.reset else _guided(device, job)]
    for store in stores if job.show else ():
        show(store, job.lever)
    if job.plot:
        plot(_no_doubt(stores)[-1], job.lever, job.plot)
