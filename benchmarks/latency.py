"""Handle to wire: from writing to one pseudo-terminal until the answer can be read from another.

All contestants run at once and take turns at random moments, so they share the machine's moods.
"""

import os
import random
import select
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import quantiles
from typing import NamedTuple

from evdev.ecodes import EV_ABS, EV_SYN, SYN_REPORT

from benchmarks.options import empty_config_folder, size
from bridge.links.events import INPUT_EVENT
from tests.rig import COMMAND, Board, sealed

WORDS = (b"TSA45\r", b"TSA35\r")
RELAYS = [sys.executable, "-m", "benchmarks.relays"]


class Contestant(NamedTuple):
    name: str
    command: Sequence[str]
    messages: Sequence[bytes]
    answer: bytes
    same_port: bool = False
    share: int = 1  # it takes a turn in one round of this many


def _run(*words: str) -> list[str]:
    return [*COMMAND, "run", *words]


def _axis_event(axis: int, value: int) -> bytes:
    return INPUT_EVENT.pack(0, 0, EV_ABS, axis, value) + INPUT_EVENT.pack(0, 0, EV_SYN, SYN_REPORT, 0)


CONTESTANTS = (
    Contestant("bare relay (cat)", ["sh", "-c", "exec cat {0} > {1}"], WORDS, b"\r"),
    Contestant("Python relay that decodes nothing", [*RELAYS, "least", "{0}", "{1}"], WORDS, b"\r"),
    Contestant(
        "Master Controller", _run("--controller", "master-controller:{0}", "--display", "{1}"), WORDS, b"$H"
    ),
    Contestant(
        "levers, in motion",
        _run("--controller", "levers:{0}", "--display", "{1}"),
        [sealed(f"L,0,{raw},,0") for raw in (416, 384)],
        b"$H",
    ),
    Contestant(
        "HID",
        [*RELAYS, "hid", "{0}", "{1}"],
        [bytes.fromhex(f"00000f80{code}808000") for code in ("65", "57")],
        b"$H",
    ),
    Contestant("evdev", [*RELAYS, "evdev", "{0}", "{1}"], [_axis_event(1, at) for at in (0x3C, 0x78)], b"$H"),
    Contestant("keyboard", _run("--display", "{1}"), (b",", b"."), b"$H"),
    Contestant("BIDS, request to reply", _run("--display", "bids:{0}"), (b"TRB1\n", b"TRB2\n"), b"\n", True),
    Contestant("60 Hz polling relay", [*RELAYS, "polling", "{0}", "{1}"], WORDS, b"\r", share=4),
)
# Just inside each side of the edge at 400, so that the last small step crosses it.
LEVER_RUN_UP = [sealed(f"L,0,{raw},,0") for raw in (408, 392)]


def _delay_s(source: Board, sink: Board, message: bytes, answer: bytes) -> float | None:
    while select.select([sink.fd], [], [], 0)[0]:
        os.read(sink.fd, 65536)
    start_s = time.perf_counter()
    os.write(source.fd, message)
    while select.select([sink.fd], [], [], 0.1)[0] and time.perf_counter() - start_s < 0.1:
        if answer in os.read(sink.fd, 4096):
            return time.perf_counter() - start_s
    return None


def measure(rounds: int) -> dict[str, list[float]]:
    rng, delays = random.Random(0), {each.name: [] for each in CONTESTANTS}
    with ExitStack() as stack:
        entries = []
        for each in CONTESTANTS:
            source = stack.enter_context(Board())
            sink = source if each.same_port else stack.enter_context(Board())
            keys = stack.enter_context(open(source.path if each.name == "keyboard" else os.devnull))  # noqa: PTH123
            command = [word.format(source.path, sink.path) for word in each.command]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = stack.enter_context(
                subprocess.Popen(command, stdin=keys, start_new_session=True, **quiet)
            )
            stack.callback(process.terminate)
            entries.append((each, source, sink))
        time.sleep(5)
        for turn in range(-10, rounds):
            for each, source, sink in rng.sample(entries, len(entries)):
                if turn % each.share:
                    continue
                if each.name.startswith("levers"):
                    source.send(LEVER_RUN_UP[turn % 2])
                time.sleep(rng.uniform(0.002, 0.008))
                delay_s = _delay_s(source, sink, each.messages[turn % 2], each.answer)
                if turn >= 0:
                    delays[each.name].append(delay_s or 0.1)
    return delays


def main() -> None:
    with empty_config_folder():
        figures = {name: quantiles(delays, n=100) for name, delays in measure(size(1500, short=1000)).items()}
    bare = figures[CONTESTANTS[0].name]
    print(
        "| Path | Median, ms | Times the bare relay | p99, ms | Times the bare relay |\n|---|---|---|---|---|"
    )
    for name, cuts in figures.items():
        print(f"| {name} |", *(f"{cuts[at] * 1000:.3f} | {cuts[at] / bare[at]:.2f} |" for at in (49, 98)))


if __name__ == "__main__":
    main()
