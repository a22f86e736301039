"""Each command on a small and a large input, and what a tick costs."""

import os
import random
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import usage
from bridge.config import Config
from bridge.displays.kinds import display_kinds
from bridge.recording.entries import Header
from bridge.recording.writer import Recorder
from tests.bench import Bench, profile
from tests.rig import COMMAND, Board, daemon, sealed
from tests.simulation.driving.random_routes import long_route

BARE_PYTHON = [sys.executable, "-c", "pass"]


def _best(command: list, stdin: Path | None = None, times: int = 3) -> tuple[float, float]:
    """Seconds and peak MB."""
    results = []
    for _ in range(times):
        with Path(stdin or os.devnull).open() as source:
            start_s = time.perf_counter()
            process, peak_mb = subprocess.Popen(map(str, command), stdin=source, stdout=subprocess.DEVNULL), 0
            with open(os.pidfd_open(process.pid)) as ending:  # noqa: PTH123
                while not select.select([ending], [], [], 0.01)[0]:
                    peak_mb = max(peak_mb, usage(process.pid).memory_mb)
        results.append((time.perf_counter() - start_s, peak_mb))
        assert process.wait() == 0, command
        if results[0][0] > 2:
            break
    return min(results)


def _live_after_s() -> float:
    """From starting the process until a handle's move reaches a display."""
    with Board() as mascon, Board() as dash:
        start_s = time.perf_counter()
        with daemon(
            "run", "--controller", f"master-controller:{mascon.path}", "--display", dash.path
        ) as process:
            process.wait_to_say("connected", 2)
            dash.greet()
            mascon.send(b"TSA25\r")
            dash.state(lambda state: state["brake"] == 3)
            return time.perf_counter() - start_s


def _record(path: Path, seconds: int) -> Path:
    """A lever board that reports on every tick."""
    rng, recorder = random.Random(0), Recorder(path, Header(1, Bench(route="yamanote").scenario))
    recorder.connect(0, "levers", profile("levers"))
    for tick in range(seconds * 60):
        line = sealed(f"L,{tick // 3 % 1000},{tick // 2 % 1000 + rng.randrange(8)},,0")
        recorder.feed(tick, "levers", line, tick / 60)
        recorder.tick(tick + 1)
        time.sleep(0.001 * (tick % 900 == 0))  # lets the writing thread keep up
    recorder.close()
    return path


def _commands(folder: Path) -> None:
    def file(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    rows = [f"{second},{second % 6},{second % 7 // 5}\n" for second in range(86_400)]
    minute, day = (file(f"{n}.csv", "time_s,power,brake\n" + "".join(rows[:n])) for n in (60, 86_400))
    reports = [file(f"{n}.hex", "00000f8065808000\n00000f809f808000\n" * (n // 2)) for n in (2, 200_000)]
    short, long = (file(f"{n}.toml", long_route(n)) for n in (100, 100_000))
    recordings = [_record(folder / f"{n}.jsonl", n) for n in (30, 3600)]
    auto = ["simulate", "--autodrive", "--summary"]
    cases = {
        "`--help`": (["--help"],),
        "`devices`": (["devices"],),
        "`decode`, 2 reports": (["decode", "zuiki-mascon"], reports[0]),
        "`decode`, 200,000 reports": (["decode", "zuiki-mascon"], reports[1]),
        "`simulate`, a minute's script to CSV": (["simulate", minute, "--duration", 60],),
        "`simulate`, an hour's script to CSV": (["simulate", day, "--duration", 3600],),
        "`simulate --summary`, a day's script": (["simulate", day, "--summary"],),
        "`simulate --autodrive --summary`, `yamanote` (64 min)": (auto,),
        "the same, ten laps": ([*auto, "--duration", 38_500],),
        "one lap with `--plot`": ([*auto, "--plot", folder / "run.png"],),
        "the same, a minute on 100 features": ([*auto, "--duration", 60, "--route", short],),
        "the same, a minute on 100,000 features": ([*auto, "--duration", 60, "--route", long],),
        "the same, a day on 100,000 features": ([*auto, "--duration", 86_400, "--route", long],),
        "`replay --summary`, 30 s": (["replay", recordings[0], "--summary"],),
        "`replay --summary`, an hour": (["replay", recordings[1], "--summary"],),
        "`calibrate --thresholds`": (["calibrate", "levers", "--thresholds", "40,100,137,216"],),
        "`pace`, 1.5 km": (["pace", "Tokamachi", "Shinza"],),
        "`pace`, 24 km": (["pace", "Kubiki", "Matsudai", "--early", 5],),
        "`firmware export`": (["firmware", "export", folder / "firmware"], None, 1),
        "`setup --dry-run`": (["setup", "--dry-run"],),
    }
    bare_s = _best(BARE_PYTHON)[0]
    print("| Command | Seconds | Times a bare Python start | Peak MB |\n|---|---|---|---|")
    for name, (words, *more) in cases.items():
        seconds, peak_mb = _best([*COMMAND, *words], *more)
        print(f"| {name} | {seconds:.2f} | {seconds / bare_s:.0f} | {peak_mb:.0f} |", flush=True)
    live_s = min(_live_after_s() for _ in range(3))
    print(f"| `run`, until a handle reaches a display | {live_s:.2f} | {live_s / bare_s:.0f} | |")

    print("\n| Work | µs |\n|---|---|")
    for route in (short, long):
        bench = Bench(route=str(route), autodrive=True)
        print(f"| A tick and its frame, on {int(route.stem):,} features | {_cost_us(bench.tick):.1f} |")
    frames, config = [bench.tick() for _ in range(20_000)], Config()
    for name, protocol in display_kinds(config.bids, config.template).items():
        display, waiting = protocol.start(-9), iter(frames)
        display.receive(b"TRAE1\nTRAE3\n", frames[0], -1)
        cost_us = _cost_us(lambda d=display, w=waiting: d.show(frame := next(w), frame.tick / 60))
        print(f"| A frame for a `{name}` display | {cost_us:.1f} |")


def _cost_us(work) -> float:
    start_s = time.process_time()
    for _ in range(20_000):
        work()
    return (time.process_time() - start_s) / 20_000 * 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        _commands(Path(scratch))
