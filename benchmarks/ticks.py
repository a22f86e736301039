"""Tick lateness, drift, processor and memory of the real daemon: `python -m benchmarks.ticks [SECONDS]`."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import time
from array import array
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median, quantiles

from benchmarks.games import game_options
from benchmarks.options import IS_SHORT, empty_config_folder, size
from benchmarks.processes import usage
from bridge.loop import Loop
from tests.games.stand_ins import OpenGame, TswServer, install, running
from tests.rig import Board

WARM_UP_S = 4
WORDS = (b"TSA50\r", b"TSA95\r", b"TSA65\r", b"TSA25\r")
UPGRADE = (
    "GET /frames HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
# The game's frames are not in step with our ticks, so some arrive just as a tick is due.
GAME_FRAMES_PER_S = 59
GAME_STATE = {
    "train": {"name": "Commuter", "notches": {"power": 5, "brake": 8}, "cars": 10, "length_m": 200},
    "clock_s": 36000.5,
    "position_m": 1500.5,
    "power": 2,
    "brake": 0,
    "reverser": 1,
    "lamps": 1,
    "limit_kmh": 90,
    "cylinder_kpa": 0,
    "pipe_kpa": 490,
    "reservoir_kpa": 790,
    "current_a": 210,
    "timetable": [
        {"name": "Station", "position_m": 2000 * n, "arrive_s": 36000 + 120 * n} for n in (1, 2, 3)
    ],
    "ahead": [{"kind": "limit", "position_m": 1600 + 300 * n, "kmh": 70} for n in range(5)],
}


class PushingGame(OpenGame):
    """Sends a full datagram on each of its frames, which is twice as often as the OpenBVE plug-in does."""

    def __init__(self) -> None:
        super().__init__(**GAME_STATE)
        self._due_s = 0.0

    def pump(self, wait_s: float = 0) -> bool:
        if self.sender and time.monotonic() >= self._due_s:
            self._due_s = time.monotonic() + 1 / GAME_FRAMES_PER_S
            self.push(json.dumps({"speed_kmh": self._due_s % 100} | self.state).encode())
        return super().pump(min(wait_s, abs(self._due_s - time.monotonic())))


def _lateness(lateness_s) -> str:
    settled = lateness_s[WARM_UP_S * 60 :]
    cuts, drift_s = quantiles(settled, n=100), median(settled[-120:]) - median(settled[:120])
    return f"{cuts[49] * 1000:.2f} | {cuts[98] * 1000:.2f} | {drift_s * 1000:+.2f}"


def empty_loop(seconds: int) -> str:
    loop, lateness_s = Loop(), []
    loop.run(lambda: lateness_s.append(loop.lateness_s()), WARM_UP_S + seconds)
    return f"{_lateness(lateness_s)} | | | "


def daemon(seconds: int, displays: int, everything: bool, stand_in=None) -> str:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mascon, terminal, *boards = (stack.enter_context(Board()) for _ in range(2 + displays))
        words = ["--duration", WARM_UP_S + seconds + 1, *(f"--display={board.path}" for board in boards)]
        words += [f"--controller=master-controller:{mascon.path}"] if displays else []
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        words += ["--web", port, "--record", folder / "recording"] if everything else []
        words += game_options(stack, stack.enter_context(running(stand_in()))) if stand_in else []
        screen = os.open(terminal.path if everything else os.devnull, os.O_RDWR | os.O_NOCTTY)
        stack.callback(os.close, screen)
        command = [sys.executable, "-m", "benchmarks.probed", folder / "lateness", *map(str, words)]
        process = subprocess.Popen(
            command, stdin=screen, stdout=screen, stderr=screen, start_new_session=True
        )
        stack.enter_context(process)
        sources = [board.fd for board in (terminal, *boards)]

        def drive(for_s: int) -> None:
            for second in range(for_s):
                mascon.send(WORDS[second % 4] * bool(displays))
                for _ in range(10):
                    time.sleep(0.1)
                    for source in select.select(sources, [], [], 0)[0]:
                        with suppress(OSError):
                            os.read(source, 1 << 20)

        drive(WARM_UP_S - 1)
        if everything:
            viewer = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            viewer.sendall(UPGRADE.format(port).encode())
            sources.append(viewer.fileno())
        drive(1)
        before, start_s = usage(process.pid), time.monotonic()
        while time.monotonic() - start_s < seconds - 4:
            drive(4)
        after, took_s = usage(process.pid), time.monotonic() - start_s
        while process.poll() is None:
            drive(1)
        assert process.returncode == 0
        lateness_s = array("f", (folder / "lateness").read_bytes())
    core_percent = (after.processor_s - before.processor_s) / took_s * 100
    growth_mb = after.memory_mb - before.memory_mb
    return f"{_lateness(lateness_s)} | {core_percent:.1f} | {after.memory_mb:.0f} | {growth_mb:+.1f}"


def main() -> None:
    seconds, brief_s = size(30, short=20), 6 if IS_SHORT else 30
    print(
        "| Run | Late, median ms | p99 ms | Drift, ms | % of a core | MB | Growth, MB |\n" + "|---" * 7 + "|"
    )
    with empty_config_folder() as folder:
        install(folder)
        print(f"| An empty loop | {empty_loop(brief_s)} |")
        print(f"| Nothing plugged in | {daemon(brief_s, 0, False)} |")
        print(f"| Headless, one controller and one display | {daemon(brief_s, 1, False)} |")
        print(f"| With terminal, web, recording and two displays | {daemon(seconds, 2, True)} |")
        print(f"| The same, with a game that sends each frame | {daemon(seconds, 2, True, PushingGame)} |")
        print(f"| The same, with Train Sim World | {daemon(seconds, 2, True, TswServer)} |")


if __name__ == "__main__":
    main()
