"""The firmware's cam reader, compiled for this machine, under random hands and worn contacts."""

import os
import random
import subprocess
from itertools import accumulate

import pytest

from tests.firmware.host_compiler import DRIVERS, LIBRARY, compile_native

pytestmark = pytest.mark.tools

TRIALS = int(os.environ.get("CABBRIDGE_FUZZ_CASES", "20000")) // 100
BROKEN = -1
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


def test_a_handle_held_beside_its_notch_keeps_it_and_so_does_a_moment_of_dirt(believe):
    steps = [(2, 100), (6, 5000), (5, 900), (0, 900), (4, 30)]
    assert believe([1, 2, 4], [steps]) == [[(20, 1), (6920, 2)]]


def test_a_code_that_fits_nowhere_is_a_broken_wire_after_a_second(believe):
    assert believe([1, 2, 4], [[(4, 100), (5, 2000), (1, 300)]]) == [[(20, 2), (1100, BROKEN), (2350, 0)]]


def test_a_slam_from_full_power_onto_a_broken_emergency_wire_does_not_keep_the_power(believe):
    sense = 1 << 8
    codes = [sense | 1 << notch for notch in range(8)]
    slam = [step for code in codes[6:0:-1] for step in ((sense, 5), (code, 10))]
    assert believe(codes, [[(codes[7], 100), *slam, (sense, 2000)]]) == [[(20, 7), (1190, BROKEN)]]


def test_a_wire_that_breaks_under_a_standing_handle_never_gives_more_power_or_less_brake(believe):
    codes = list(range(15, 0, -1))  # so every contact that opens makes the code of a higher notch
    breaks = [
        (notch, code & ~(1 << wire))
        for notch, code in enumerate(codes)
        for wire in range(4)
        if code >> wire & 1 and code & ~(1 << wire) != code - 1  # that would be just like a move
    ]
    trials = [[(codes[notch], 300), (left, 2000)] for notch, left in breaks]
    assert len(trials) == 24
    for (notch, _), changes in zip(breaks, believe(codes, trials), strict=True):
        assert [seen for _, seen in changes] in ([notch], [notch, BROKEN])


def test_a_binary_handle_held_between_two_notches_does_not_leap_to_power(believe):
    assert believe(CODES["binary"], [[(0b0111, 300), (0b0101, 5), (0b1101, 5000)]]) == [[(250, 7)]]


def test_a_notch_beyond_a_dirty_contact_still_counts(believe):
    assert believe([1, 2, 4, 8], [[(1, 100), (0, 50), (4, 300)]]) == [[(20, 0), (400, 2)]]


def test_a_cam_with_no_codes_yet_is_not_taken_for_a_broken_one(believe):
    assert believe([], [[(0, 2000), (5, 2000)]]) == [[]]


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
        assert [notch for _, notch in changes] == [start, BROKEN, start]


def test_a_board_that_starts_with_its_connector_out_says_so(believe):
    assert believe(CODES["binary with a sense wire"], [[(0, 300)]]) == [[(250, BROKEN)]]
