"""1,000 simulated levers, calibrated and then driven, beside min/max scaling and a fixed moving average.

`python -m benchmarks.calibration FIRST_SEED...` takes other sets of 1,000.
"""

from collections import Counter

import numpy as np

from benchmarks.lever_trials import CalibratedLever, MinMax, MovingAverage, Score, Stay, Trial
from benchmarks.options import IS_SHORT, numbers
from bridge.calibrating.fitting.shortfall import Inseparable
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.overlay import with_calibration, with_shipped_curves
from bridge.calibrating.prompts import LANDMARKS, Prompt, detents
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.curve import bands
from bridge.controllers.notch_names import Role, position
from bridge.handles import USUAL_NOTCHES
from bridge.units import TICKS_PER_S

LEVERS = 1000
FIRST_SEEDS = (0, 7_000_000)  # nothing was tuned on the second set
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


class Results:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.scores = {"calibrate": Score(), "average": Score(), "min/max": Score()}


def trial(lever: SimulatedLever, results: Results) -> None:
    """Every position on the way up and on the way down; then jumps, and the levels between landmarks."""
    role, route, length = lever.role, lever.route, ARRIVAL_REPORTS + REST_REPORTS
    steps = [*route, *route[-2::-1]]
    reports = [lever.reports(lever.places[step.name], length) for step in steps]
    try:
        task = lever.calibrate()
        profile = with_calibration(PROFILE, task.result())
    except Inseparable:
        results.outcomes["refused"] += 1
        return
    curve, notches = profile.levers()[role], profile.notches(USUAL_NOTCHES)
    lost = [step.position for step in route if step.position in curve.gives]
    results.outcomes["some positions" if lost else "every position"] += 1
    results.outcomes["every position, less a level between two"] += bool(curve.gives and not lost)
    results.outcomes["a brake detent gives emergency"] += "EB" in curve.gives.values()

    for step in route[1:]:
        for end in (step, route[0], step, route[-1]):
            steps.append(end)
            reports.append(lever.reports(lever.places[end.name], length))
    stays = [
        Stay(
            position(role, curve.gives.get(step.position, step.position), notches),
            each.tolist(),
            step.position == "EB",
        )
        for step, each in zip(steps, reports, strict=True)
    ]
    if route is LANDMARKS:
        swing = np.linspace(0, 1, 10_001)
        levels, _, middles, _ = bands(role, curve, notches)
        for band in (*range(1, len(levels) - 1), *range(len(levels) - 3, 0, -1)):
            place = swing[np.abs(lever.true_reading(swing) - middles[band]).argmin()]
            stays.append(Stay(levels[band], lever.reports(place, length).tolist()))

    drive = Trial(role, notches, stays, REPORTS_PER_S, ARRIVAL_REPORTS)
    ends = float(lever.true_reading(0)), float(lever.true_reading(1))
    drive.score(ours := CalibratedLever(role, curve, notches), results.scores["calibrate"])
    results.outcomes["said to have drifted"] += ours.has_drifted
    drive.score(MovingAverage(role, curve, notches), results.scores["average"])
    if not lost:
        drive.score(MinMax(stays[0].wanted, stays[len(route) - 1].wanted, *ends), results.scores["min/max"])


def measure(seeds: range = range(LEVERS)) -> Results:
    results = Results()
    for seed in seeds:
        trial(SimulatedLever(seed), results)
    return results


def report(results: Results) -> None:
    for outcome, levers in results.outcomes.most_common():
        print(f"  {outcome:46}{levers:10}")
    print(f"  {'':46}{''.join(f'{name:>10}' for name in results.scores)}")
    rows = [score.figures() for score in results.scores.values()]
    for title in rows[0]:
        print(f"  {title:46}{''.join(f'{row[title]:10.0f}' for row in rows)}")


def main() -> None:
    for first in numbers() or (FIRST_SEEDS[1:] if IS_SHORT else FIRST_SEEDS):
        print(f"Seeds {first} to {first + LEVERS - 1}")
        report(measure(range(first, first + LEVERS)))


if __name__ == "__main__":
    main()
