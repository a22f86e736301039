"""What twenty viewers of the browser panel, one of which never reads, cost the loop."""

import asyncio
import multiprocessing
import os
import socket
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

from benchmarks.options import size
from benchmarks.processes import Usage, usage
from bridge.config import Config
from bridge.daemon.assembly import run
from bridge.daemon.daemon import Output
from bridge.frame import CabFrame
from bridge.loop import Loop
from bridge.units import TICKS_PER_S

SETTLE_S = 4


class Result(NamedTuple):
    median_late_ms: float
    p99_late_ms: float
    daemon_mb: float
    server_mb: float
    server_growth_mb: float
    server_core_percent: float
    frames_per_viewer_s: float


def _server_pid() -> int:
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return next(int(pid) for pid in children if b"views.web" in Path(f"/proc/{pid}/cmdline").read_bytes())


class Probe(Output):
    def __init__(self, loop: Loop, last_tick: int) -> None:
        self._loop, self._last_tick = loop, last_tick
        self.lateness_ms: list[float] = []
        self.server: list[Usage] = []

    def show(self, frame: CabFrame) -> None:
        if frame.tick > SETTLE_S * TICKS_PER_S:
            self.lateness_ms.append(self._loop.lateness_s() * 1000)
        if frame.tick in (SETTLE_S * TICKS_PER_S, self._last_tick):
            self.server.append(usage(_server_pid()))


async def _watch(port: int, viewers: int) -> float:
    """Returns the frames a second that the worst-served reader got."""
    import aiohttp

    async def read(session: aiohttp.ClientSession) -> float:
        async with session.ws_connect("/frames") as stream:
            ticks = [
                message.json()["tick"] async for message in stream if message.type is aiohttp.WSMsgType.TEXT
            ]
        return (len(ticks) - 1) / (ticks[-1] - ticks[0]) * TICKS_PER_S

    if not viewers:
        return 0
    await asyncio.sleep(SETTLE_S / 2)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        _never_read = await session.ws_connect("/frames")
        return min(await asyncio.gather(*(read(session) for _ in range(viewers - 1))))


def _view(port: int, viewers: int) -> float:
    os.nice(19)  # real viewers are on other computers
    return asyncio.run(_watch(port, viewers))


def measure(viewers: int, seconds: int = 15) -> Result:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    config = Config(web=port, autodrive=True, duration=SETTLE_S + seconds)
    loop = Loop()
    probe = Probe(loop, (SETTLE_S + seconds) * TICKS_PER_S)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        viewing = pool.apply_async(_view, (port, viewers))
        run(config, loop, (probe,))
        frames_per_s = viewing.get()
    percentiles, (before, after) = quantiles(probe.lateness_ms, n=100), probe.server
    return Result(
        percentiles[49],
        percentiles[98],
        usage(os.getpid()).memory_mb,
        after.memory_mb,
        after.memory_mb - before.memory_mb,
        (after.processor_s - before.processor_s) / seconds * 100,
        frames_per_s,
    )


def main() -> None:
    # In turn and twice over, so that a busy spell on the computer shows as such.
    results = [(viewers, measure(viewers, size(15, short=6))) for viewers in (0, 20, 0, 20)]
    print(f"{'viewers':22}", *(f"{viewers:8}" for viewers, _ in results))
    for name in Result._fields:
        print(f"{name:22}", *(f"{getattr(result, name):8.2f}" for _, result in results))


if __name__ == "__main__":
    main()
