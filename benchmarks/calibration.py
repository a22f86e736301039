"""1,000 simulated levers, calibrated and then driven, beside plain min/max scaling with equal bands."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count, pairwise

import numpy as np

from bridge.calibrating.fitting import Inseparable
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.overlay import with_calibration, with_shipped_curves
from bridge.calibrating.prompts import LANDMARKS, Prompt, detents
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.notch_names import Role, position
from bridge.controllers.quantizer import Quantizer
from bridge.handles import Notches
from bridge.units import TICKS_PER_S

LEVERS = 1000
REPORTS_PER_S = 50
ARRIVAL_REPORTS, REST_REPORTS = 25, 100
MAX_NOISE = 0.015  # standard deviation, as a share of the travel
SPIKE_CHANCE = 0.01
TREMOR, TREMOR_HZ = 0.005, 9
AUDIO_TAPER = 81  # a tenth of the resistance at half the rotation
# Where a Ryojohen's landmarks lie, as shares of its travel; full service is left short of emergency.
LANDMARK_PLACES = (0, 0.04, 0.36, 0.57, 0.85, 1)
HANDLES: tuple[tuple[Role, str], ...] = (
    ("brake", "B0-B8,EB"),
    ("power", "N,P1-P5"),
    ("handle", "EB,B1-B7,N,P1-P4"),
    ("reverser", "R,N,F"),
)
PROFILE = with_shipped_curves(Catalogue(with_users=False).get("levers"))


class SimulatedLever:
    """A potentiometer on a converter. A place is a share of the handle's swing."""

    def __init__(self, seed: int) -> None:
        self.random = random = np.random.default_rng(seed)
        self.bits = int(random.choice([8, 10, 16]))
        self.falls, self.logarithmic, self.has_detents = map(bool, random.integers(2, size=3))
        rotation = min(random.uniform(0.4, 1.1), 1)  # one in seven uses the whole track, and so clips
        start = random.uniform(0.3 if self.logarithmic else 0, 1) * (1 - rotation)
        self._rotation = start, start + rotation
        self.travel = abs(self.true_reading(1) - self.true_reading(0))
        self.noise = random.uniform(0, MAX_NOISE) * self.travel
        self.role: Role = "brake"
        self.route: tuple[Prompt, ...] = LANDMARKS
        places = np.array(LANDMARK_PLACES)
        if self.has_detents:
            self.role, positions = HANDLES[random.integers(len(HANDLES))]
            self.route = detents(self.role, positions)
            places = np.linspace(0, 1, len(self.route))
        places[1:-1] += random.uniform(-0.01, 0.01, len(places) - 2)
        self.places = {step.name: float(place) for step, place in zip(self.route, places, strict=True)}

    def true_reading(self, place):
        share = np.interp(place, (0, 1), self._rotation)
        if self.logarithmic:
            share = (AUDIO_TAPER**share - 1) / (AUDIO_TAPER - 1)
        return 255 * (1 - share if self.falls else share)

    def reports(self, place: float, length: int, shaky: bool = False) -> np.ndarray:
        """Each spike is a single report, of any value."""
        random, top = self.random, 2**self.bits - 1
        phase = random.uniform(0, 2 * np.pi) + 2 * np.pi * TREMOR_HZ / REPORTS_PER_S * np.arange(length)
        readings = self.true_reading(place + shaky * TREMOR * np.sin(phase))
        readings += random.normal(0, self.noise, length)
        spikes = random.random(length) < SPIKE_CHANCE
        spikes[1:] &= ~spikes[:-1].copy()
        spikes[0] = False
        readings[spikes] = random.uniform(0, 255, spikes.sum())
        return np.clip(np.round(readings / 255 * top), 0, top) * 255 / top

    def calibrate(self) -> LeverTask:
        task, holds = LeverTask(PROFILE, self.role, self.route), []
        for step in task.steps:
            reports = self.reports(self.places.get(step.name, 0.5), 2 * REPORTS_PER_S, not step.resting)
            at_ticks = np.arange(round(step.seconds * TICKS_PER_S)) * REPORTS_PER_S // TICKS_PER_S
            holds.append([{1: reading} for reading in reports[at_ticks].tolist()])
            task.review(holds)
        return task


@dataclass
class Score:
    levers: int = 0
    counts: Counter[str] = field(default_factory=Counter)

    def drive(
        self,
        stays: list[tuple[int, list[float]]],
        read: Callable[[float], int | None],
        off: int,
        stop: int | None,
    ) -> None:
        """`stays` holds each position and its reports. Above `off` is power; `stop` is emergency."""
        found: Counter[str] = Counter()
        for wanted, reports in stays:
            notches = [read(reading) for reading in reports][ARRIVAL_REPORTS:]
            found["wrong"] |= Counter(notches).most_common(1)[0][0] != wanted
            found["changes"] += sum(before != after for before, after in pairwise(notches))
            found["unasked"] |= (wanted != stop and stop is not None and stop in notches) or (
                wanted <= off and any(notch is not None and notch > off for notch in notches)
            )
        found["restless"] = found["changes"] > 0
        self.levers += 1
        self.counts.update({key: int(number) for key, number in found.items()})


@dataclass
class Results:
    ours: Score = field(default_factory=Score)
    plain: Score = field(default_factory=Score)  # on the levers that we accepted
    plain_on_refused: Score = field(default_factory=Score)
    refused: list[tuple[SimulatedLever, tuple[str, str]]] = field(default_factory=list)
    tried: Counter[tuple[bool, bool]] = field(default_factory=Counter)


def trial(lever: SimulatedLever, results: Results) -> None:
    """Every position is visited on the way up and on the way down."""
    role, route = lever.role, lever.route
    results.tried[lever.has_detents, lever.logarithmic] += 1
    notches = Notches(
        sum(step.position[0] == "P" for step in route),
        6 if route is LANDMARKS else sum(step.position[0] == "B" and step.position != "B0" for step in route),
    )
    stays = [
        (
            position(role, step.position, notches),
            lever.reports(lever.places[step.name], ARRIVAL_REPORTS + REST_REPORTS).tolist(),
        )
        for step in (*route, *route[-2::-1])
    ]
    off = 0 if role in ("power", "handle") else 99
    stop = position(role, "EB", notches) if role in ("brake", "handle") else None

    # Plain scaling at its best: it is told the true ends, where a real one would learn them from a spike.
    first, last = stays[0][0], stays[len(route) - 1][0]
    start, end = float(lever.true_reading(0)), float(lever.true_reading(1))

    def plain(reading: float) -> int:
        return min(max(first + int((reading - start) / (end - start) * (last - first + 1)), first), last)

    try:
        curve = with_calibration(PROFILE, lever.calibrate().result()).levers()[role]
    except Inseparable as refusal:
        results.refused.append((lever, refusal.names))
        results.plain_on_refused.drive(stays, plain, off, stop)
        return
    quantizer, times = Quantizer(role, curve, notches), count(0, 1 / REPORTS_PER_S)

    def ours(reading: float) -> int | None:
        now_s = next(times)
        quantizer.wait(now_s)
        quantizer.read(reading, now_s)
        return quantizer.position

    results.ours.drive(stays, ours, off, stop)
    results.plain.drive(stays, plain, off, stop)


def measure(seeds: range = range(LEVERS)) -> Results:
    results = Results()
    for seed in seeds:
        trial(SimulatedLever(seed), results)
    return results


def gap_in_noises(lever: SimulatedLever, names: tuple[str, str]) -> float:
    """How far apart two positions truly are for each band between them, in noise and converter steps."""
    first, second = (lever.true_reading(lever.places[name]) for name in names)
    levels = {("end of B0", "end of B3"): 3, ("end of lap", "full service"): 2}.get(names, 1)
    return abs(second - first) / levels / (lever.noise + 255 / (2**lever.bits - 1) / 5)


def main() -> None:
    results = measure()
    scores = results.ours, results.plain, results.plain_on_refused
    print(f"{'':44}{'calibrate':>10}{'min/max':>10}{'min/max, on those refused':>28}")
    print(f"{'Levers':44}{scores[0].levers:10}{scores[1].levers:10}{scores[2].levers:28}")
    for key, title in {
        "wrong": "... where a position gives the wrong level",
        "restless": "... that change notch at rest",
        "unasked": "... that give power or emergency unasked",
        "changes": "Notch changes at rest",
    }.items():
        print(f"{title:44}{scores[0].counts[key]:10}{scores[1].counts[key]:10}{scores[2].counts[key]:28}")
    print("\nRefused, with the two positions named:")
    refused = Counter((lever.has_detents, lever.logarithmic) for lever, _ in results.refused)
    for kind, tried in sorted(results.tried.items()):
        title = f"{'detents' if kind[0] else 'landmarks'}, {'logarithmic' if kind[1] else 'linear'}"
        print(f"  {title:24}{refused[kind]:4} of {tried}")
    gaps = [gap_in_noises(*refusal) for refusal in results.refused]
    print(f"  Width of their bands in noise deviations: median {np.median(gaps):.1f}, most {max(gaps):.1f}")
    linear = [lever.noise / lever.travel for lever, _ in results.refused if not lever.logarithmic]
    print(f"  Least noise of a linear one: {min(linear):.2%} of its travel")


if __name__ == "__main__":
    main()
