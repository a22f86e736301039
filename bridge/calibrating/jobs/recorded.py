"""`cabbridge calibrate --from`: calibrates a lever from its sweep in a recording."""

import sys
from collections import defaultdict
from pathlib import Path

from bridge.calibrating.device import Device
from bridge.calibrating.jobs.choosing import chosen_role, lever_task
from bridge.calibrating.jobs.job import Job, save, saving_nothing
from bridge.calibrating.pauses import find_visits
from bridge.calibrating.sampler import Sample, Sampler
from bridge.calibrating.store import Store
from bridge.calibrating.summary import takes_analog_levers
from bridge.controllers.catalogue import Catalogue
from bridge.errors import UserError, say
from bridge.recording.entries import Connect, Disconnect, Input
from bridge.recording.reader import Recording, open_recording
from bridge.units import TICKS_PER_S

MAX_SAMPLED_TICKS = 10 * 60 * TICKS_PER_S


def from_recording(device: Device | None, catalogue: Catalogue, path: Path, job: Job) -> Store:
    with saving_nothing(), open_recording(path) as file:
        recording = Recording(file, path)
        found = _analog_samples(recording)
        if recording.cut_short:
            say(f"{recording.cut_short}. Using what there is.", file=sys.stderr)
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
        task = lever_task(store, chosen_role(store, job), job)
        find_visits(task, found[fitting[0]])
        say(*store.preview(task.result())[1], *task.remarks())
    save(store, task)
    return store


def _analog_samples(recording: Recording) -> dict[tuple[str, str], list[Sample]]:
    """The first ten minutes of each analog controller, by its model and identity."""
    samples: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    connected: dict[str, tuple[Sampler, list[Sample]]] = {}
    ticks = 0
    for entry in recording.entries():
        for sampler, taken in connected.values():
            if sampler.latest:
                taken += [sampler.latest] * (entry.tick - ticks)
        if (ticks := entry.tick) > MAX_SAMPLED_TICKS:
            break
        if isinstance(entry, Connect) and takes_analog_levers(entry.profile):
            connected[entry.controller] = Sampler(entry.profile), samples[entry.profile.model, entry.identity]
        elif isinstance(entry, Input) and entry.controller in connected:
            connected[entry.controller][0].feed(bytes.fromhex(entry.data), entry.time_s)
        elif isinstance(entry, Disconnect):
            connected.pop(entry.controller, None)
    return samples
