"""`cabbridge calibrate --thresholds`: sets a brake's four thresholds to the given numbers."""

from collections.abc import Sequence

from bridge.calibrating.device import Device, only_one_device
from bridge.calibrating.jobs.job import Job, saving_nothing
from bridge.calibrating.store import Store
from bridge.calibrating.summary import analog_levers
from bridge.controllers.curve import EVERY_NOTCH, bands
from bridge.controllers.profile import Controls, Lever
from bridge.errors import UserError, say


def set_thresholds(device: Device, job: Job) -> Store:
    with saving_nothing():
        if job.lever not in (None, "brake"):
            raise UserError("Only a brake takes --thresholds. Calibrate other levers by their detents.")
        first, *others = device.stores()
        # A brake in a device's own file would override the one in the model's file, so that file changes too.
        own = [each for each in others if each.own().brake or each.own().handle]
        stores = only_one_device([first, *own] if analog_levers(first.current()) or not own else own)
        changes = [_with_thresholds(store, job.thresholds, job.reversed) for store in stores]
        remarks = [store.preview(change)[1] for store, change in zip(stores, changes, strict=True)]
    for store, change, lines in zip(stores, changes, remarks, strict=True):
        store.save(change)
        scope = "" if store.identity else f", for every {device.profile.model} without a brake of its own"
        say(*lines, f"Saved in {store.path}{scope}")
    return stores[-1]


def _with_thresholds(store: Store, thresholds: Sequence[float], falls: bool | None) -> Controls:
    """The brake with new thresholds. It keeps its input, direction, travel, hysteresis and noise."""
    profile = store.current()
    analog = analog_levers(profile)
    if "brake" in analog:
        known = analog["brake"]
        falls = bands("brake", known, EVERY_NOTCH).positions[0] != 0 if falls is None else falls
    elif "handle" in analog:
        known = Lever(at=analog["handle"].at, span=analog["handle"].span)
    else:
        raise UserError(f"{profile.model} has no analog brake, so it takes no thresholds.")
    t1, t2, t3, t4 = thresholds
    try:
        brake = Lever(
            at=known.at,
            span=known.span,
            thresholds=(t1, t2, t3, t4),
            reversed=bool(falls),
            hysteresis=known.hysteresis,
            travel=known.travel,
            noise=known.noise,
            noise_ms=known.noise_ms,
        )
    except ValueError as error:
        raise UserError(f"The {error} If the readings fall toward emergency, see --reversed.") from error
    return Controls(brake=brake, valve=store.has_valve())
