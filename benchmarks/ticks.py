"""Tick lateness, drift, processor and memory of the real daemon: `python -m benchmarks.ticks [SECONDS]`."""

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

from benchmarks.processes import usage
from bridge.loop import Loop
from tests.rig import Board

WARM_UP_S = 4
WORDS = (b"TSA50\r", b"TSA95\r", b"TSA65\r", b"TSA25\r")
UPGRADE = (
    "GET /frames HTTP/1.1\r\nHost: 127.0.0.1:{}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def _lateness(lateness_s) -> str:
    settled = lateness_s[WARM_UP_S * 60 :]
    cuts, drift_s = quantiles(settled, n=100), median(settled[-120:]) - median(settled[:120])
    return f"{cuts[49] * 1000:.2f} | {cuts[98] * 1000:.2f} | {drift_s * 1000:+.2f}"


def empty_loop(seconds: int) -> str:
    loop, lateness_s = Loop(), []
    loop.run(lambda: lateness_s.append(loop.lateness_s()), WARM_UP_S + seconds)
    return f"{_lateness(lateness_s)} | | | "


def daemon(seconds: int, displays: int, everything: bool) -> str:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mascon, terminal, *boards = (stack.enter_context(Board()) for _ in range(2 + displays))
        words = ["--duration", WARM_UP_S + seconds + 1, *(f"--display={board.path}" for board in boards)]
        words += [f"--controller=master-controller:{mascon.path}"] if displays else []
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        words += ["--web", port, "--record", folder / "recording"] if everything else []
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
        lateness_s = array("f", (folder / "lateness").read_bytes())
    core_percent = (after.processor_s - before.processor_s) / took_s * 100
    growth_mb = after.memory_mb - before.memory_mb
    return f"{_lateness(lateness_s)} | {core_percent:.1f} | {after.memory_mb:.0f} | {growth_mb:+.1f}"


def main() -> None:
    seconds = int(*sys.argv[1:] or [30])
    print(
        "| Run | Late, median ms | p99 ms | Drift, ms | % of a core | MB | Growth, MB |\n" + "|---" * 7 + "|"
    )
    print(f"| An empty loop | {empty_loop(min(seconds, 30))} |")
    print(f"| Nothing plugged in | {daemon(min(seconds, 30), 0, False)} |")
    print(f"| Headless, one controller and one display | {daemon(min(seconds, 30), 1, False)} |")
    print(f"| With terminal, web, recording and two displays | {daemon(seconds, 2, True)} |")


if __name__ == "__main__":
    main()
