"""The visits of a lever in a recording, where no prompt says which position is which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from bridge.calibrating.fitting import Visit
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import lever_name
from bridge.calibrating.sampler import Sample, Sampler, analog_places, readings_at
from bridge.calibrating.statistics import centre, rests, spread
from bridge.calibrating.summary import analog_levers
from bridge.errors import UserError
from bridge.recording.entries import Connect, Disconnect, Input
from bridge.recording.reader import Recording
from bridge.units import TICKS_PER_S

Rest = NDArray[np.float64]
MAX_RESTS_LISTED = 20
MAX_SAMPLED_TICKS = 10 * 60 * TICKS_PER_S


def analog_samples(recording: Recording) -> dict[tuple[str, str], list[Sample]]:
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
        if isinstance(entry, Connect) and analog_levers(entry.profile):
            connected[entry.controller] = Sampler(entry.profile), samples[entry.profile.model, entry.identity]
        elif isinstance(entry, Input) and entry.controller in connected:
            connected[entry.controller][0].feed(bytes.fromhex(entry.data), entry.time_s)
        elif isinstance(entry, Disconnect):
            connected.pop(entry.controller, None)
    return samples


def find_visits(task: LeverTask, samples: list[Sample]) -> None:
    """Gives the task the first sweep that pauses once at each position. `samples` has one for each tick."""
    found = {at: rests(readings_at(at, samples)) for at in analog_places(task.profile, samples)}
    pauses = found[task.choose_input({at: _span(each) for at, each in found.items()})]
    whole = _span(pauses)
    for sweep in _sweeps(pauses):
        if len(sweep) == len(task.route) and _span(sweep) > 0.9 * whole:
            # Nothing says when the hand was off the lever, but the steadier half of the pauses will do.
            usual = sorted(map(spread, sweep))[len(sweep) // 2]
            task.visits = [
                Visit(step.name, step.position, step.resting or spread(rest) <= usual, rest.tolist())
                for step, rest in zip(task.route, sweep, strict=True)
            ]
            return
    listed = ", ".join(f"{centre(rest):.0f}" for rest in pauses[:MAX_RESTS_LISTED])
    raise UserError(
        f"The {lever_name(task.role)} paused at {listed}{', ...' * (len(pauses) > MAX_RESTS_LISTED)}. "
        f"Record one sweep that pauses for two seconds at each of these {len(task.route)}, in order: "
        f"{', '.join(step.name for step in task.route)}."
    )


def _span(pauses: Sequence[Rest]) -> float:
    return float(np.ptp([centre(rest) for rest in pauses])) if pauses else 0


def _sweeps(pauses: list[Rest]) -> Iterator[list[Rest]]:
    """Runs of pauses in one direction. The pause at a turn belongs to both."""
    rising = np.diff([centre(rest) for rest in pauses]) > 0
    start = 0
    for end in range(1, len(rising) + 1):
        if end == len(rising) or rising[end] != rising[start]:
            yield pauses[start : end + 1]
            start = end
