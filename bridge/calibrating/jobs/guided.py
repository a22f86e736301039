"""`cabbridge calibrate` with prompts: a lever, a refit, an adapter's contacts, or a unit's notch counts."""

from bridge.calibrating.contacts import ContactTask, has_contacts
from bridge.calibrating.device import Device
from bridge.calibrating.flow import Flow, Task
from bridge.calibrating.guide import guide
from bridge.calibrating.jobs.choosing import chosen_role, kind_is_open, lever_task, with_answers
from bridge.calibrating.jobs.job import Job, save, saving_nothing
from bridge.calibrating.notch_counts import CountTask
from bridge.calibrating.prompts import LANDMARKS, lever_name
from bridge.calibrating.refit import RefitTask, refittable_role
from bridge.calibrating.store import Store
from bridge.errors import UserError, say
from bridge.links.terminal import has_keyboard


def run_guided(device: Device, job: Job) -> Store:
    store = device.stores()[0]
    task = _task(device, store, job)
    assert device.node
    with saving_nothing():
        guide(Flow(store.current(), task, store.preview), device.node, device.baud)
    save(store, task)
    return store


def _announce(device: Device, subject: str) -> None:
    if device.node is None:
        raise UserError(f"{device.absence}.")
    where = f"{device.profile.model} on {device.node.path}"
    say(f"Calibrating the {subject} of {where}. Ctrl-C stops without saving.")


def _task(device: Device, store: Store, job: Job) -> Task:
    profile = device.profile
    if job.refit:
        if job.describes_lever:
            raise UserError(
                "--refit keeps the lever's positions. Leave out --kind, --detents and --positions."
            )
        _announce(device, "two ends")
        role = refittable_role(store.current(), job.lever)
        return RefitTask(store.current(), role, store.visits(role), store.has_valve())
    if job.buttons or (has_contacts(profile) and not job.lever):
        if not has_contacts(profile):
            raise UserError(f"--buttons is for a classic controller behind an adapter, not {profile.model}.")
        _announce(device, "contacts and buttons")
        return ContactTask(store.shipped)
    if profile.fewest_notches:
        _announce(device, "notch counts")
        return CountTask(profile.fewest_notches)
    return _lever_task(device, store, job)


def _lever_task(device: Device, store: Store, job: Job) -> Task:
    role = chosen_role(store, job)
    task = lever_task(store, role, job)  # bad options are reported before an absent device is
    _announce(device, lever_name(role))
    is_open = kind_is_open(store.shipped, role, job)
    if is_open and has_keyboard():
        with saving_nothing():
            return lever_task(store, role, with_answers(job, store.shipped, role))
    if is_open:
        say("There is no terminal to ask what the lever is. To say so, use --kind smooth, detents or valve.")
    if task.route is not LANDMARKS and job.kind != "smooth" and not job.positions:
        say(f"Its positions are {' '.join(step.name for step in task.route)}. If not, use --positions.")
    return task
