"""A recording's raw inputs, sampled once a tick as the guided calibration samples them."""

from collections import defaultdict

from bridge.calibrating.sampler import Sample, Sampler
from bridge.calibrating.summary import analog_levers
from bridge.recording.entries import Connect, Disconnect, Input
from bridge.recording.reader import Recording
from bridge.units import TICKS_PER_S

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
