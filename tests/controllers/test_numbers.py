"""Boards that print plain numbers, once they are set up. tests/cab/test_rules.py has the safety rules."""

import os
import random

import pytest
from msgspec.structs import replace

from bridge.controllers.numbers import printed_numbers
from bridge.controllers.profile import Switch
from bridge.frame import Fault
from tests.bench import Bench
from tests.controllers.published import ready_profile

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 1000))
NUMBERS = ready_profile("numbers")


@pytest.mark.parametrize(
    ("line", "label", "numbers"),
    [
        ("512,100,900", "", [512, 100, 900]),
        ("Levers 512 100 900", " after Levers", [512, 100, 900]),
        ("Output:    0  254\t7 ", " after Output", [0, 254, 7]),
        ("512; 100;", "", [512, 100]),
        ("<512|-100-7>", "", [512, -100, 7]),
        ("A0:512 A1 = 100 pot2 7", " after A0", [512, 100, 7]),
        ("P512B100", " after P", [512, 100]),
        ('{"power":2.50,"brake":-0.25}', " after power", [2.5, -0.25]),
        ("ブレーキ 12 FWD", " after ブレーキ", [12]),
        ("Ready", "", []),
        ("51\x002,100", "", []),
        ("1," * 128, "", []),
    ],
)
def test_a_line_s_numbers_and_their_places(line, label, numbers):
    places = {f"{order} of {len(numbers)}{label}": number for order, number in enumerate(numbers, 1)}
    assert printed_numbers(line.encode()) == places


def driving(profile=NUMBERS):
    bench = Bench()
    bench.desk.connect("numbers", profile)

    def prints(data, seconds=0.1):
        for _ in range(round(seconds * 20)):
            bench.desk.feed("numbers", data, bench.time_s)
            frame = bench.run(0.05)
        return frame

    return bench, prints


def test_a_line_cut_by_the_port_s_opening_does_not_end_the_interlock():
    bare = {role: replace(lever, at=lever.at[:6]) for role, lever in NUMBERS.levers().items()}
    bench, prints = driving(replace(NUMBERS, **bare))
    bench.desk.feed("numbers", b"00,0,7\r\n", 0)
    bench.run(0.1)
    assert prints(b"4000,0,7\r\n", 0.5).power == 0
    assert "is at P5. Move it to off" in bench.says.notice


def test_other_lines_move_nothing_and_are_no_sign_of_life():
    _, prints = driving()
    prints(b"Levers 0 3200 7\n", 0.2)
    others = b"Debug 4000 0 7\nLevers 4000 0\nLevers 4000 0 Levers 4000 0 7\nLevers 4000 0 \xff7\n"
    frame = prints(others)
    assert (frame.power, frame.brake, frame.fault) == (0, 8, Fault.NONE)
    assert prints(others, 0.25).fault == Fault.CONTROLLER_LOST


def test_a_lever_whose_own_line_stops_is_a_fault():
    lines = {role: replace(lever, at=f"1 of 1 after {role}") for role, lever in NUMBERS.levers().items()}
    bench, prints = driving(replace(NUMBERS, **lines))
    prints(b"power: 0\nbrake: 0\n", 0.2)
    assert prints(b"power: 4000\nbrake: 0\n", 0.5).power == 5
    assert prints(b"power: 4000\n", 0.5).fault == Fault.BROKEN_WIRE
    assert "brake lever" in bench.says.notice


def test_a_number_may_be_a_button():
    buttons = {"HORN": Switch(at="3 of 3 after Levers", between=(0, 0))}
    bench, prints = driving(replace(NUMBERS, buttons=buttons, functions={"HORN": "horn"}))
    for number, held in (1, set()), (0, {"horn"}):
        prints(b"Levers 0 0 %d\n" % number)
        assert bench.desk.held() == held


def test_fuzz_one_damaged_line_among_good_ones_gives_no_power_and_no_release():
    rng, good = random.Random(7), b"Levers 10 3200 7\r\n"
    bench, prints = driving()
    prints(good, 0.2)
    for _ in range(FUZZ_CASES):
        bad, at = bytearray(good), rng.randrange(len(good) - 2)
        bad[at : at + rng.randrange(4)] = bytes(rng.choices(b"0123456789 -.,\xff\0", k=rng.randrange(3)))
        for line in bytes(bad), b"\n" + good, good, good:
            bench.desk.feed("numbers", line, bench.time_s)
            bench.step()
            assert (bench.demand.power, bench.demand.brake) == (0, 8), bad
