"""What a simulated Uno reports of its levers and buttons. All times are the board's own."""

import random
from itertools import pairwise
from statistics import mean, stdev

import pytest

from tests.firmware.parts import state
from tests.firmware.simulator import A0, A1, A2, A3, A4


def latest(uno):
    uno.run(0.03)
    return uno.lines("L")[-1][1]


def test_levers_are_reported_raw_from_the_first_line(board):
    uno = board("Levers")
    uno.set_volts(A0, 1.25)
    uno.set_volts(A1, 5)
    uno.run(0.03)
    assert uno.lines("I")[0][1][:3] == ["1", "levers", "Levers"]
    assert uno.lines("L")[0][1] == ["255", "1023", "511", "0"]


def test_a_missing_lever_is_an_empty_field(board):
    uno = board("LeversAndDashboard")
    assert latest(uno) == ["0", "0", "", "0"]
    assert uno.lines("I")[0][1][:3] == ["1", "both", "LeversAndDashboard"]


def test_the_reverser_is_neutral_unless_one_side_is_closed(board):
    uno = board("Levers")
    for forward, reverse, reading in (1, 0, "1023"), (1, 1, "511"), (0, 1, "0"), (0, 0, "511"):
        uno.press(A2, forward)
        uno.press(A3, reverse)
        assert latest(uno)[2] == reading


def test_buttons_are_a_mask_in_hex(board):
    uno = board("Levers")
    for pin, mask in (10, "1"), (11, "3"), (12, "7"), (A4, "F"):
        uno.press(pin)
        assert latest(uno)[3] == mask
    uno.press(12, closed=False)
    assert latest(uno)[3] == "B"


def test_a_bouncing_button_is_one_press(board):
    uno = board("Levers")
    for closed in (True, False):
        for bounce in range(5):
            uno.run(0.003)
            uno.press(10, closed == (bounce % 2 == 0))
        uno.run(0.05)
    masks = [fields[3] for _, fields in uno.lines("L")]
    assert [(before, after) for before, after in pairwise(masks) if before != after] == [
        ("0", "1"),
        ("1", "0"),
    ]


@pytest.mark.parametrize("sketch", ["Levers", "LeversAndDashboard"])
def test_a_move_is_on_the_wire_within_10_ms(board, sketch):
    uno = board(sketch)
    uno.run(0.02)
    for move in range(1, 50):
        uno.send(state(speed=move * 30, limit=move))
        uno.set_volts(A1, move / 10)
        uno.run(0.01)
        assert int(uno.lines("L")[-1][1][1]) == pytest.approx(move / 50 * 1023, abs=1)
        uno.run(0.0017)  # so that the moves fall all over the sampling period


def test_still_levers_keep_a_heartbeat_and_do_not_chatter(board):
    uno = board("LeversAndDashboard")
    for tick in range(60):
        uno.set_volts(A0, 2.5 + tick % 2 * 0.005)  # a flicker of one count
        uno.stream(state(speed=tick * 20, limit=tick), 1 / 60)
    reports = uno.lines("L")
    assert {fields[0] for _, fields in reports} == {"511"}
    times_s = [0, *(time_s for time_s, _ in reports), uno.now_s]
    assert max(later - earlier for earlier, later in pairwise(times_s)) <= 0.1


def test_averaging_halves_the_noise_at_least(board):
    uno, rng = board("LeversAndDashboard"), random.Random(4)
    noise_counts = 8
    for step in range(10_000):
        if step % 167 == 0:
            uno.send(state(speed=step // 10, limit=step // 100))
        uno.set_volts(A0, 2.5 + rng.gauss(0, noise_counts) * 5 / 1023)
        uno.run(0.0001)
    readings = [int(fields[0]) for _, fields in uno.lines("L")]
    print(f"Noise of {noise_counts} counts became {stdev(readings):.1f}")
    assert len(readings) > 100 and stdev(readings) < noise_counts / 2
    assert mean(readings) == pytest.approx(511, abs=1)
