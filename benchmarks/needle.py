"""From a lever's voltage to a needle's first step, on a simulated Uno's clock, through the real daemon.

It needs the tools that tests/firmware does. The simulator and the daemon exchange bytes every 0.5 ms, and USB
is not simulated. A move that the simulator could not run in real time is left out, and counted.
"""

import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.options import size
from bridge.boards.toolchain import missing_packages
from tests.firmware.parts import FourPinMotor
from tests.firmware.simulator import A0, A1, SIMAVR_HEADERS, Uno, compile_image, compile_simulator
from tests.rig import daemon, wait_for

MOVES = 20
EXCHANGE_EVERY_S = 0.0005
MOST_DRIFT_S = 0.002
ANSWER_WITHIN_S = 0.15
STILL_S = 0.4

BOARD = """
board = "uno"
[parts]
power = {{ kind = "lever", handle = "power", pins = ["A0"] }}
brake = {{ handle = "brake", {brake} }}
[parts.needle]
kind = "stepper"
shows = "{shows}"
pins = [6, 7, 8, 9]
marks = [[0, 0], [{top}, {degrees}]]
"""


class Brake(NamedTuple):
    keys: str
    move: Callable[[Uno, bool], None]  # toward the harder of two notches, or the softer


def _creeping() -> Callable[[Uno, bool], None]:
    """Small moves, as a hand makes. The host takes those at once, but waits to see if a jump is noise."""
    volts = 1.4

    def move(uno: Uno, harder: bool) -> None:
        nonlocal volts
        volts += 0.03 if harder else -0.03
        uno.set_volts(A1, volts)

    return move


LEVER_KEYS = 'kind = "lever", pins = ["A1"]'
JUMP = Brake(LEVER_KEYS, lambda uno, harder: uno.set_volts(A1, 2.35 if harder else 1.4))
CAM = Brake(
    'kind = "cam", pins = [2, 3], codes = [["B0", "00"], ["B1", "10"], ["B2", "11"], ["EB", "01"]]',
    lambda uno, harder: uno.set_contacts((2, 3), "11" if harder else "10"),
)
# The brake, and the needle's reading with a mark of its dial.
PATHS = {
    "Lever moved smoothly, to a needle on its notch": (Brake(LEVER_KEYS, _creeping()), "handle_brake", 9, 45),
    "Lever moved smoothly, to the brake cylinder's needle": (
        Brake(LEVER_KEYS, _creeping()),
        "cylinder",
        500,
        270,
    ),
    "Lever's voltage jumps, to a needle on its notch": (JUMP, "handle_brake", 9, 45),
    "Lever's voltage jumps, to the brake cylinder's needle": (JUMP, "cylinder", 500, 270),
    "Gray-coded cam, to a needle on its notch": (CAM, "handle_brake", 9, 45),
}


def _one_delay_s(uno: Uno, needle: FourPinMotor, move: Callable[[], None]) -> float | None:
    """Moves until the needle answers, and times the last move."""
    steps = len(needle.step_times_s)
    for _ in range(50):
        with uno.paused():
            moved_s, wall_s = uno.now_s, time.monotonic()
            move()
        while len(needle.step_times_s) == steps and uno.now_s < moved_s + ANSWER_WITHIN_S:
            time.sleep(0.005)
        with uno.paused():
            drift_s = (time.monotonic() - wall_s) - (uno.now_s - moved_s)
            if len(needle.step_times_s) > steps:
                return needle.step_times_s[steps] - moved_s if abs(drift_s) < MOST_DRIFT_S else None
    raise AssertionError("the needle never moved")


def measure(uno: Uno, brake: Brake, moves: int) -> list[float | None]:
    needle, rng, delays_s = FourPinMotor(uno, position=0), random.Random(0), []
    uno.set_volts(A0, 0)
    brake.move(uno, False)
    uno.run(3)
    with (
        uno.plugged_in(exchange_every_s=EXCHANGE_EVERY_S) as port,
        daemon("run", "--route", "flat", "--controller", f"levers:{port}", "--display", port),
    ):
        wait_for(lambda: needle.position > 0)
        for turn in range(moves):
            wait_for(lambda: uno.now_s - needle.step_times_s[-1] > STILL_S)
            time.sleep(rng.uniform(0, 1 / 30))  # so that moves fall all over the tick and the sampling period
            delays_s.append(_one_delay_s(uno, needle, lambda turn=turn: brake.move(uno, turn % 2 == 0)))
    return delays_s


def main() -> None:
    if missing_packages(flashing=False) or not SIMAVR_HEADERS.is_dir():
        print("Skipped: it needs the AVR tools and simavr, which .ci/run installs.")
        return
    print("| Path | Median, ms | Least | Most | Moves left out |\n|---|---|---|---|---|")
    for name, (brake, shows, top, degrees) in PATHS.items():
        with tempfile.TemporaryDirectory() as place:
            folder = Path(place)
            text = BOARD.format(brake=brake.keys, shows=shows, top=top, degrees=degrees)
            (folder / "board.toml").write_text(text)
            uno = Uno(compile_simulator(folder), compile_image(folder / "board.toml", folder))
            delays_s = measure(uno, brake, size(MOVES, short=8))
        kept = [delay_s * 1000 for delay_s in delays_s if delay_s is not None]
        figures = [f"{figure(kept):.1f}" if kept else "-" for figure in (median, min, max)]
        print(
            f"| {name} | {' | '.join(figures)} | {len(delays_s) - len(kept)} of {len(delays_s)} |", flush=True
        )


if __name__ == "__main__":
    main()
