"""The firmware's cam reader, compiled for this machine, under random hands and worn contacts."""

import os
import random
import subprocess
from itertools import accumulate

import pytest

from tests.firmware.host_compiler import DRIVERS, LIBRARY, compile_native

TRIALS = int(os.environ.get("CABBRIDGE_FUZZ_CASES", "20000")) // 100
UNPLUGGED = -1
CODES = {
    "binary": list(range(15)),
    "binary from 1": list(range(1, 16)),
    "gray": [n ^ n >> 1 for n in range(15)],
    "one wire a notch": [1 << n for n in range(31)],
    "one more wire each notch": [(1 << n) - 1 for n in range(8)],
    "binary with a sense wire": [16 + n for n in range(15)],
}


@pytest.fixture(scope="module")
def believe(tmp_path_factory):
    """For each list of (code, ms), the (ms, notch) of every change that the reader makes."""
    program = compile_native(tmp_path_factory.mktemp("cam"), DRIVERS / "cam.cpp", LIBRARY / "CamReader.cpp")

    def run(codes, trials):
        lines = ([len(codes), *codes, len(steps), *(n for step in steps for n in step)] for steps in trials)
        text = "\n".join(" ".join(map(str, line)) for line in lines)
        printed = subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout
        return [[tuple(map(int, word.split(":"))) for word in line.split()] for line in printed.splitlines()]

    return run


def changing(rng, code, to, most_ms):
    """The codes on the way, as the contacts change in any order, and bounce."""
    bits = [1 << n for n in range(31) if (code ^ to) >> n & 1]
    steps = []
    for bit in rng.sample(bits, len(bits)):
        steps += [(code ^ bit, 1), (code, 1)] * rng.randrange(3)
        code ^= bit
        steps.append((code, rng.randint(1, max(most_ms // len(bits), 1))))
    return steps[:-1]


def swing(rng, codes, start):
    """Steps of (code, ms, the notch that the handle last touched), from a slam to a dawdle."""
    steps, at = [(codes[start], 300, start)], start
    for _ in range(4):
        goal, pace_ms = rng.randrange(len(codes)), rng.choice([2, 10, 60, 230])
        while at != goal:
            following = at + (1 if goal > at else -1)
            gap = changing(rng, codes[at], codes[following], pace_ms)
            steps += [(code, ms, following if code == codes[following] else at) for code, ms in gap]
            at = following
            steps.append((codes[at], rng.randint(1, pace_ms), at))
        steps.append((codes[at], 260, at))
    return steps


@pytest.mark.parametrize("name", CODES)
def test_only_the_notch_that_the_handle_is_in_is_ever_reported_and_within_a_quarter_second(believe, name):
    rng, codes = random.Random(name), CODES[name]
    swings = [swing(rng, codes, rng.randrange(len(codes))) for _ in range(TRIALS)]
    for steps, changes in zip(
        swings, believe(codes, [[step[:2] for step in each] for each in swings]), strict=True
    ):
        ends_ms = list(accumulate(ms for _, ms, _ in steps))
        for time_ms, notch in changes:
            assert notch == next(
                at for end_ms, (*_, at) in zip(ends_ms, steps, strict=True) if end_ms > time_ms
            )
        for end_ms, (_, ms, at) in zip(ends_ms, steps, strict=True):
            if ms >= 260:
                assert [notch for time_ms, notch in changes if time_ms < end_ms][-1] == at


@pytest.mark.parametrize("name", ["gray", "one wire a notch", "one more wire each notch"])
def test_a_code_with_no_false_mixtures_counts_in_20_ms(believe, name):
    codes = CODES[name]
    (changes,) = believe(codes, [[(code, 50) for code in codes]])
    assert changes == [(50 * notch + 20, notch) for notch in range(len(codes))]


def test_a_code_that_is_no_notch_keeps_the_last_notch_for_ever(believe):
    assert believe([1, 2, 4], [[(2, 100), (6, 5000), (5, 5000), (0, 900), (4, 30)]]) == [
        [(20, 1), (11020, 2)]
    ]


@pytest.mark.parametrize("name", CODES)
def test_a_pulled_connector_is_known_wherever_the_code_allows_and_plugging_it_in_mends_it(believe, name):
    rng, codes = random.Random(name), CODES[name]
    # Where notch 0 is all open, the contacts of its nearest notches can open just as a move to it would.
    starts = [notch for notch, code in enumerate(codes) if codes[0] != 0 or notch > 3] * 5
    pulls = [changing(rng, codes[start], 0, 8) for start in starts]
    if name == "one more wire each notch":  # the last wire first, and so on, would be a move too
        pulls = [[] for _ in starts]
    trials = [
        [(codes[at], 300), *pull, (0, 1010), (codes[at], 300)] for at, pull in zip(starts, pulls, strict=True)
    ]
    for start, changes in zip(starts, believe(codes, trials), strict=True):
        assert [notch for _, notch in changes] == [start, UNPLUGGED, start]


def test_a_board_that_starts_with_its_connector_out_says_so(believe):
    assert believe(CODES["binary with a sense wire"], [[(0, 300)]]) == [[(250, UNPLUGGED)]]
