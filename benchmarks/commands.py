"""Each command on a small and a large input, and what a tick costs."""

import json
import os
import random
import select
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.options import IS_SHORT, empty_config_folder
from benchmarks.processes import usage
from benchmarks.ticks import GAME_STATE
from bridge.boards.toolchain import missing_packages
from bridge.config import Config
from bridge.displays.kinds import display_kinds
from bridge.files.places import shipped_folder
from bridge.games.loading import load_game
from bridge.recording.entries import Header
from bridge.recording.writer import Recorder
from tests.bench import Bench, profile
from tests.rig import COMMAND, Board, daemon, sealed
from tests.simulation.driving.random_routes import long_route

BARE_PYTHON = [sys.executable, "-c", "pass"]
# The short form divides the longest runs by this, and says so in their names.
CUT = 10 if IS_SHORT else 1
PRINTED_LEVERS = """format = 1
power = { at = "1 of 3 after Levers", equal_bands = [0, 256] }
brake = { at = "2 of 3 after Levers", equal_bands = [0, 256] }
"""


def _best(command: list, stdin: Path | None = None, times: int = 2 if IS_SHORT else 3) -> tuple[float, float]:
    """Seconds and peak MB."""
    results = []
    for _ in range(times):
        ended, running = os.pipe()  # `ended` turns readable the moment that the process exits
        with Path(stdin or os.devnull).open() as source:
            start_s, peak_mb = time.perf_counter(), 0
            process = subprocess.Popen(
                map(str, command), stdin=source, stdout=subprocess.DEVNULL, pass_fds=[running]
            )
        os.close(running)
        while not select.select([ended], [], [], 0.01)[0]:
            peak_mb = max(peak_mb, usage(process.pid).memory_mb)
        os.close(ended)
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


def _record(path: Path, header: Header, seconds: int, each_tick) -> Path:
    recorder = Recorder(path, header)
    recorder.connect(0, "levers", profile("levers"))
    for tick in range(seconds * 60):
        each_tick(recorder, tick)
        recorder.tick(tick + 1)
        time.sleep(0.001 * (tick % 900 == 0))  # lets the writing thread keep up
    recorder.close()
    return path


def _restless_levers(recorder: Recorder, tick: int) -> None:
    line = sealed(f"L,{tick // 3 % 1000},{tick // 2 % 1000 + random.randrange(8)},,0")
    recorder.feed(tick, "levers", line, tick / 60)


def _game_and_levers(recorder: Recorder, tick: int) -> None:
    _restless_levers(recorder, tick)
    recorder.hear_game(
        json.dumps(GAME_STATE | {"speed_kmh": tick % 6000 / 60, "clock_s": tick / 60}).encode()
    )


def _brake_sweep(recorder: Recorder, tick: int) -> None:
    """Two seconds at release, half way, full service and emergency, where it then stays."""
    place = (80, 420, 760, 940)[min(tick // 120, 3)]
    recorder.feed(tick, "levers", sealed(f"L,0,{place + random.randrange(6)},,0"), tick / 60)


def _full_mega() -> str:
    """A board file with a part on nearly every pin, and needles with all the marks that one may have."""
    marks = [[2 * step, step] for step in range(64)]
    parts = [f'kind = "meter"\nshows = "speed"\npins = [{pin}]\nmarks = {marks}' for pin in range(2, 13)]
    parts += [f'kind = "lamp"\nshows = "emergency"\npins = [{pin}]' for pin in range(14, 38)]
    parts += [f'kind = "switch"\nbutton = {pin - 38}\npins = [{pin}]' for pin in range(38, 54)]
    parts += ['kind = "lever"\nhandle = "brake"\npins = ["A0"]']
    return 'format = 1\nboard = "mega"\n' + "".join(f"[parts.p{n}]\n{part}\n" for n, part in enumerate(parts))


def _cases(folder: Path) -> dict[str, tuple]:
    """By name: a command's words, then its standard input and how often it may run."""

    def file(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    many, hour_s, day_s = 200_000 // CUT, 3600 // CUT, 86_400 // CUT
    rows = [f"{second},{second % 6},{second % 7 // 5}\n" for second in range(day_s)]
    minute, day = (file(f"{n}.csv", "time_s,power,brake\n" + "".join(rows[:n])) for n in (60, day_s))
    short, long = (file(f"{n}.toml", long_route(n)) for n in (100, 100_000))
    auto, scenario = ["simulate", "--autodrive", "--summary"], Bench(route="yamanote").scenario
    cases: dict[str, tuple] = {
        "`--help`": (["--help"],),
        "`devices`": (["devices"],),
        "`simulate`, a minute's script to CSV": (["simulate", minute, "--duration", 60],),
        f"`simulate`, {hour_s:,} s of script to CSV": (["simulate", day, "--duration", hour_s],),
        f"`simulate --summary`, {day_s:,} s of script": (["simulate", day, "--summary"],),
        "`simulate --autodrive --summary`, `yamanote` (64 min)": (auto,),
        f"the same, {38_500 // CUT:,} s": ([*auto, "--duration", 38_500 // CUT],),
        "one lap with `--plot`": ([*auto, "--plot", folder / "run.png"],),
        "the same, a minute on 100 features": ([*auto, "--duration", 60, "--route", short],),
        "the same, a minute on 100,000 features": ([*auto, "--duration", 60, "--route", long],),
        f"the same, {day_s:,} s on 100,000 features": ([*auto, "--duration", day_s, "--route", long],),
        "`calibrate --thresholds`": (["calibrate", "levers", "--thresholds", "40,100,137,216"],),
        "`pace`, 1.5 km": (["pace", "Tokamachi", "Shinza"],),
        "`pace`, 24 km": (["pace", "Kubiki", "Matsudai", "--early", 5],),
        "`firmware export`": (["firmware", "export", folder / "firmware"], None, 1),
        "`plugin`": (["plugin", folder],),
        "`setup --dry-run`": (["setup", "--dry-run"],),
        "`setup --gadget zuiki --dry-run`": (["setup", "--gadget", "zuiki", "--dry-run"],),
        "`setup --gadget bve --dry-run`, a keyboard": (["setup", "--gadget", "bve", "--dry-run"],),
    }
    two_reports = {
        "zuiki-mascon": "00000f8065808000\n00000f809f808000\n",
        "numbers": "Levers 512 100 900\nLevers 100 512 900\n",
    }
    file("calibrations/numbers.toml", PRINTED_LEVERS)
    for model, text in two_reports.items():
        for count in 2, many:
            reports = file(f"{model}-{count}.txt", text * (count // 2))
            cases[f"`decode {model}`, {count:,} reports"] = ["decode", model], reports
    for seconds in 30, hour_s:
        drive = _record(folder / f"drive-{seconds}.jsonl", Header(1, scenario), seconds, _restless_levers)
        game = _record(
            folder / f"game-{seconds}.jsonl",
            Header(1, game=load_game("json", {})[0]),
            seconds,
            _game_and_levers,
        )
        cases[f"`replay --summary`, {seconds:,} s"] = (["replay", drive, "--summary"],)
        cases[f"`replay` of a game to CSV, {seconds:,} s"] = (["replay", game],)
    for seconds in 9, 600:  # it reads ten minutes at most
        sweep = _record(folder / f"sweep-{seconds}.jsonl", Header(1, scenario), seconds, _brake_sweep)
        cases[f"`calibrate --from`, {seconds} s"] = (
            ["calibrate", "--from", sweep, "--kind", "smooth"],
            None,
            1,
        )
    boards = {
        "2 parts": (shipped_folder("firmware") / "examples/Speedometer/Speedometer.toml").copy_into(folder),
        "52 parts": file("mega.toml", _full_mega()),
    }
    for parts, board in boards.items():
        cases[f"`firmware wiring`, {parts}"] = (["firmware", "wiring", board],)
        cases[f"`firmware sketch`, {parts}"] = (["firmware", "sketch", board],)
        if not missing_packages(flashing=False):
            cases[f"`firmware build`, {parts}"] = (["firmware", "build", board], None, 1)
    return cases


def _commands(cases: dict[str, tuple]) -> None:
    bare_s = _best(BARE_PYTHON)[0]
    print("| Command | Seconds | Times a bare Python start | Peak MB |\n|---|---|---|---|")
    for name, (words, *more) in cases.items():
        seconds, peak_mb = _best([*COMMAND, *words], *more)
        print(f"| {name} | {seconds:.2f} | {seconds / bare_s:.0f} | {peak_mb:.0f} |", flush=True)
    live_s = min(_live_after_s() for _ in range(3))
    print(f"| `run`, until a handle reaches a display | {live_s:.2f} | {live_s / bare_s:.0f} | |")


def _work(folder: Path) -> None:
    print("\n| Work | µs |\n|---|---|")
    for route in (folder / "100.toml", folder / "100000.toml"):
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
    random.seed(0)
    with empty_config_folder() as scratch:
        (scratch / "calibrations").mkdir()
        _commands(_cases(scratch))
        _work(scratch)
