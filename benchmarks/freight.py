"""The freight train's figures beside those of the article "Run In", and its speed, as Markdown tables.

Run `python -m benchmarks.freight`. It exits with 1 if a figure is outside its tolerance.

The article publishes neither its brake force nor how its dynamic brake builds. Ours were chosen with this
table in view, so the full-service rows and the dynamic / air row are not independent checks. With a dynamic
brake that acts at once, that ratio is about 3.7. The rows with no aim differ for these reasons:

- The article's 196 kN at 0.22 mph lies off its own line of force against closing speed.
- In the 18 psi set our draft starts from none, because every vehicle brakes in proportion to its mass.
- Feathering leaves no run-in here, because the cars over the summit keep the train stretched.
- Climb has our own distances and limit.

The article gives no speed for the throttle rows. They are at 18 mph; from 25, the bunched train takes 10.7 s.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from math import sin
from time import process_time
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks import freight_trials as trials
from benchmarks.freight_trials import COAST, FREIGHT, hold, rolling
from bridge.simulation.physics.track import Stretch, Track
from bridge.units import TICKS_PER_S

TONNES_PER_SHORT_TON = 0.90718474


class Figure(NamedTuple):
    name: str
    article: float
    ours: float
    within_percent: float | None = None
    lower_is_fine: bool = False

    @property
    def off_percent(self) -> float:
        return 100 * (self.ours / self.article - 1)

    @property
    def outside(self) -> bool:
        excess = self.off_percent if self.lower_is_fine else abs(self.off_percent)
        return self.within_percent is not None and bool(excess > self.within_percent)

    def row(self) -> str:
        decimals = 2 if self.article < 100 else 0
        sign = "at most +" if self.lower_is_fine else "±"
        aim = f"{sign}{self.within_percent:g} %" if self.within_percent else ""
        values = f"{self.article:.{decimals}f} | {self.ours:.{decimals}f} | {self.off_percent:+z.1f} %"
        return f"| {self.name} | {values} | {aim}{', OUTSIDE' * self.outside} |"


def simulate(*options: str) -> tuple[dict[str, Any], float]:
    """The summary of a run under the engineer, and the CPU seconds of the whole command."""
    command = [sys.executable, "-m", "bridge", "simulate", "--train", "freight", "--autodrive", "--summary"]
    before = os.times()
    summary = json.loads(subprocess.run([*command, *options], check=True, stdout=subprocess.PIPE).stdout)
    after = os.times()
    return (
        summary,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


def figures(climb: dict[str, Any]) -> Iterator[Figure]:
    chain = rolling(0).chain
    yield Figure("Length, m", 1530.6, FREIGHT.length_m, 0.1)
    yield Figure("Mass, short tons", 12_070, chain.masses_t.sum() / TONNES_PER_SHORT_TON, 0.1)
    yield Figure("Free slack, m", 5.21, 2 * chain.stretches_m.sum(), 0.1)

    mph, pull_kn = trials.steady_climb()
    yield Figure("Notch 8 on 0.9 %: speed, mph", 18.00, mph, 3)
    yield Figure("Notch 8 on 0.9 %: pull behind the locomotives, kN", 1160, pull_kn, 3)
    yield Figure("The brake bites at the head, s", 0.58, trials.brake_bites_s(0), 3)
    yield Figure("The brake bites at the tail, s", 6.08, trials.brake_bites_s(-1), 3)
    for mph, kn, within in (0.22, 196, None), (1.12, 550, 5), (2.24, 1096, 5), (3.27, 1600, 5):
        yield Figure(f"Impact at {mph} mph, kN", kn, trials.impact_kn(mph), within)
    yield Figure("Throttle reaches the tail, stretched, s", 6.08, trials.throttle_arrives_s("stretched"), 5)
    yield Figure("Throttle reaches the tail, bunched, s", 10.08, trials.throttle_arrives_s("bunched"), 5)

    stretched_kn, closing_mph = trials.full_service_stop(rolling(25, "stretched"))
    bunched_kn, _ = trials.full_service_stop(rolling(25, "bunched"))
    yield Figure("Full service: peak force, stretched / bunched", 1.91, stretched_kn / bunched_kn, 20)
    yield Figure("Full service: tail faster than head by, mph", 2.03, closing_mph, 20)
    dynamic_kn, air_kn = trials.dynamic_against_air()
    yield Figure("1200 kN of brake: peak force, dynamic / air", 2.7, dynamic_kn / air_kn, 20)

    for name, power, run_in_kn, draft_kn in ("idle", 0, 350, 344), ("notch 2", 2, 210, 581):
        our_run_in_kn, our_draft_kn = trials.stretch_braking(power)
        yield Figure(f"18 psi set in {name}: run-in, kN", run_in_kn, our_run_in_kn)
        yield Figure(f"18 psi set in {name}: steady draft, kN", draft_kn, our_draft_kn)
    yield Figure("Summit, throttle feathered: run-in, kN", 482, trials.summit_run_in_kn(trials.FEATHERED))
    yield Figure("Summit, throttle off at once: run-in, kN", 526, trials.summit_run_in_kn([0]))
    yield Figure("Summit, full dynamic brake: run-in, kN", 1559, trials.summit_run_in_kn([-8]))

    yield Figure("The engineer on Climb: time, s", 697, climb["time_s"])
    yield Figure("The engineer on Climb: short of the mark, m", 22, -climb["stops"][0]["error_m"])
    yield Figure("The engineer on Climb: peak draft, kN", 1151, climb["peak_draft_kn"], 10, True)
    yield Figure("The engineer on Climb: peak buff, kN", 951, climb["peak_buff_kn"], 10, True)


def halving_percent() -> float:
    """The most that halving the sub-step moves any of four peak forces."""
    usual_kn = [trial() for trial in trials.PEAK_FORCES.values()]
    with patch(
        "bridge.simulation.physics.freight.model.substeps_for", return_value=2 * rolling(0).chain.substeps
    ):
        finer_kn = [trial() for trial in trials.PEAK_FORCES.values()]
    return max(100 * abs(finer / usual - 1) for finer, usual in zip(finer_kn, usual_kn, strict=True))


def tick_us(stretches: int) -> float:
    """The model alone, in the middle of a rolling route."""
    places = range(-stretches // 2, stretches // 2)
    model = rolling(40, track=Track([Stretch(100 * at, 100 * (at + 1), sin(at)) for at in places]))
    seconds, started = 100, process_time()
    hold(model, COAST, seconds)
    return (process_time() - started) * 1e6 / (seconds * TICKS_PER_S)


def main() -> int:
    climb, climb_cpu_s = simulate("--route", "climb")
    compared = list(figures(climb))
    print("| Figure | Article | Ours | Off by | Aim |\n|---|--:|--:|--:|---|")
    print("\n".join(figure.row() for figure in compared))

    in_yard = ("--route", "yard", "--speed", "40", "--duration", "300", "--set")
    usual_s, tenfold_s = (simulate(*in_yard, f"cars={cars}")[1] for cars in (80, 800))
    short_us, long_us = tick_us(100), tick_us(100_000)
    print("\n| Measure | Result |\n|---|--:|")
    print(f"| Halving the sub-step moves a peak force by at most | {halving_percent():.1f} % |")
    print(f"| `simulate` on Climb, start-up included | {climb['time_s'] / climb_cpu_s:.0f} times real time |")
    print(f"| `simulate` with 800 cars, against 80 | {tenfold_s / usual_s:.1f} times the CPU time |")
    print(f"| The model's tick, on 100 and on 100,000 grades | {short_us:.0f} and {long_us:.0f} µs |")
    return any(figure.outside for figure in compared)


if __name__ == "__main__":
    sys.exit(main())
