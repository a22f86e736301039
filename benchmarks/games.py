"""Following a game, against the tests' stand-ins: `python -m benchmarks.games [ROUNDS]`."""

import os
import random
import select
import subprocess
import sys
import tempfile
import time
from array import array
from contextlib import ExitStack, suppress
from math import dist
from pathlib import Path
from statistics import quantiles

from benchmarks.options import IS_SHORT, empty_config_folder, size
from benchmarks.processes import usage
from bridge.games.needle import SpeedNeedle
from tests.bench import Bench
from tests.games.stand_ins import STAND_INS, BidsServer, OpenGame, TswServer, ZusiServer, install, running
from tests.rig import COMMAND, Board

WORDS = (b"TSA45\r", b"TSA35\r")
QUIET = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
COST_S = 4 if IS_SHORT else 15


def needle() -> None:
    bench, speeds = Bench("commuter", "yamanote", autodrive=True), []
    bench.until(lambda: speeds.append(bench.model.speed_kmh) or bench.journey.lap_just_ended)
    estimator, estimated = SpeedNeedle(), []
    for tick, kmh in enumerate(speeds):
        if tick % 30 == 0:
            estimator.take(tick, kmh)
        estimated.append(estimator.at(tick))
    held = [speeds[tick - tick % 30] for tick in range(len(speeds))]
    ours, theirs = (dist(each, speeds) / len(speeds) ** 0.5 for each in (estimated, held))
    print(f"Yamanote at 2 Hz, RMS km/h: needle {ours:.3f}, held {theirs:.3f}, ratio {ours / theirs:.2f}\n")


def _start(stack: ExitStack, command: list[str]) -> subprocess.Popen:
    process = stack.enter_context(subprocess.Popen(command, start_new_session=True, **QUIET))
    stack.callback(process.terminate)
    return process


def game_options(stack: ExitStack, game) -> list[str]:
    """What makes `cabbridge run` follow this stand-in."""
    config = stack.enter_context(tempfile.NamedTemporaryFile("w"))  # noqa: SIM115
    settings = (f"{key} = {value}" for key, value in game.settings().items())
    print(f"[games.{game.name}]", *settings, sep="\n", file=config, flush=True)
    return ["--game", game.spec(), "--config", config.name]


def _daemon(stack: ExitStack, game, *words: str, command=(*COMMAND, "run")) -> subprocess.Popen:
    return _start(stack, [*command, *game_options(stack, game), *words])


def _serve(games, seconds: float) -> None:
    until_s = time.monotonic() + seconds
    while time.monotonic() < until_s:
        for game in games:
            game.pump()
        time.sleep(0.001)


class _Relayed(OpenGame):
    def take(self, data, sender):
        self.handles.append(data)

    def levers(self):
        return len(self.handles)


def _handle_delay_s(mascon: Board, game, word: bytes) -> float:
    """Until the game's socket turns readable with the move, and not until the stand-in has parsed it."""
    while game.pump():
        pass
    before, start_s = repr(game.levers()), time.perf_counter()
    mascon.send(word)
    while select.select([game.socket, *game.clients], [], [], 0.1)[0]:
        delay_s = time.perf_counter() - start_s
        game.pump()
        if repr(game.levers()) != before or delay_s > 0.1:
            return delay_s
    return 0.1


def handles(rounds: int) -> None:
    """Open Rails is left out: it allows only two calls a second, and shares Train Sim World's path."""
    rng = random.Random(0)
    with ExitStack() as stack:
        games = [
            stack.enter_context(kind()) for kind in (_Relayed, OpenGame, BidsServer, ZusiServer, TswServer)
        ]
        mascons = {game: stack.enter_context(Board()) for game in games}
        relay = f"exec cat {mascons[games[0]].path} > /dev/udp/127.0.0.1/{games[0].port}"
        _start(stack, ["bash", "-c", relay])
        for game in games[1:]:
            _daemon(stack, game, "--controller", f"master-controller:{mascons[game].path}")
        _serve(games, 5)
        delays = {game: [] for game in games}
        for turn in range(-10, rounds):
            for game in rng.sample(games, len(games)):
                _serve(games, rng.uniform(0.01, 0.02))
                delays[game].append(_handle_delay_s(mascons[game], game, WORDS[turn % 2]))
            _serve(games, 0.07)  # Train Sim World's levers are written at most 15 times a second
    cuts = {game: quantiles(delays[game][10:], n=100) for game in games}
    print(
        "| Handle to socket | Median, ms | Times the bare relay | p99, ms | Times the bare relay |\n"
        + "|---" * 5
        + "|"
    )
    for game, own in cuts.items():
        figures = (f"{own[at] * 1000:.3f} | {own[at] / cuts[games[0]][at]:.2f} |" for at in (49, 98))
        print(f"| {'bare relay (cat)' if game is games[0] else game.name} |", *figures)


def samples(rounds: int) -> None:
    rng, delays = random.Random(0), []
    with ExitStack() as stack:
        game, dash = stack.enter_context(OpenGame()), stack.enter_context(Board())
        _daemon(
            stack,
            game,
            "--display",
            dash.path,
            "--controller",
            f"master-controller:{stack.enter_context(Board()).path}",
        )
        _serve([game], 3)
        for turn in range(rounds):
            _serve([game], rng.uniform(0.002, 0.03))
            game.speed_kmh = kmh = 10 + turn % 2 * 100
            start_s = time.perf_counter()
            game.push(b'{"speed_kmh": %d}' % kmh)
            while dash.fields()[2] != f"{kmh}0":
                pass
            delays.append((time.perf_counter() - start_s) * 60)
    cuts = quantiles(delays, n=100)
    print(f"\nPushed sample to $S, in ticks: median {cuts[49]:.2f}, p95 {cuts[94]:.2f}, p99 {cuts[98]:.2f}\n")


def _flood(game, until_s: float) -> None:
    while time.monotonic() < until_s:
        with suppress(OSError, TypeError):  # nobody has written to it yet
            for _ in range(100):
                game.push(b'{"speed_kmh": 50, "padding": "%b"}' % bytes(b"x" * 400))
        time.sleep(0.002)


def cost(stand_in, trouble: str = "") -> None:
    with ExitStack() as stack:
        game, result = (
            stack.enter_context(running(stand_in())),
            stack.enter_context(tempfile.NamedTemporaryFile()),
        )
        mascon, dash = stack.enter_context(Board()), stack.enter_context(Board())
        words = (
            "--controller",
            f"master-controller:{mascon.path}",
            "--display",
            dash.path,
            "--duration",
            f"{COST_S + 4}",
        )
        process = _daemon(
            stack, game, *words, command=[sys.executable, "-m", "benchmarks.probed", result.name]
        )
        time.sleep(3)
        before, start_s, game.stalled = usage(process.pid), time.monotonic(), trouble == "stalled"
        for second in range(COST_S):
            mascon.send(WORDS[second % 2])
            (_flood(game, time.monotonic() + 1) if trouble == "flooding" else time.sleep(1))
            while select.select([dash.fd], [], [], 0)[0]:
                os.read(dash.fd, 65536)
        after, took_s = usage(process.pid), time.monotonic() - start_s
        process.wait()
        late_ms = quantiles(array("f", Path(result.name).read_bytes())[180:], n=100)[98] * 1000
    percent = (after.processor_s - before.processor_s) / took_s * 100
    print(f"| {game.name} {trouble} | {percent:.1f} | {after.memory_mb:.0f} | {late_ms:.2f} |")


def main() -> None:
    rounds = size(400, short=200)
    with empty_config_folder() as folder:
        install(folder)
        needle()
        handles(rounds)
        samples(rounds)
        print(
            "| Headless, one controller and one display | % of a core | MB | Tick late, p99 ms |\n"
            + "|---" * 4
            + "|"
        )
        for stand_in in STAND_INS:
            cost(stand_in)
        cost(TswServer, "stalled")
        cost(OpenGame, "flooding")


if __name__ == "__main__":
    main()
