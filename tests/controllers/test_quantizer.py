"""Expected levels are the published table's, and time is a number."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.controllers.profile import Lever
from bridge.controllers.quantizer import Quantizer
from bridge.handles import Notches
from tests.bench import profile

REPORT_S = 0.02
NOTCHES = Notches(power=5, brake=6)
DEFAULT = Lever(thresholds=(40, 100, 137, 216))
RANGES = [(0, 40), (41, 60), (61, 80), (81, 100), (101, 137), (138, 176), (177, 215), (216, 255)]
LEVEL_OF = {raw: level for level, (low, high) in enumerate(RANGES) for raw in range(low, high + 1)}
POWER = Lever(marks={"N": 50, "P5": 200}, travel=(50, 200))  # edges at 65, 95, 125, 155 and 185


class Driven(Quantizer):
    """Reports 50 times a second."""

    def __init__(self, lever=DEFAULT, role="brake", notches=NOTCHES):
        super().__init__(role, lever, notches)
        self.now_s = 0

    def send(self, *readings):
        """Every position that it has: just after each report, and just before the next."""
        seen = []
        for reading in readings:
            self.read(reading, self.now_s)
            seen.append(self.position)
            self.now_s += REPORT_S
            self.wait(self.now_s)
            seen.append(self.position)
        return seen

    def rest(self, reading):
        return self.send(*[reading] * 3)[-1]


def changes(positions):
    return sum(before != after for before, after in pairwise(positions))


def test_a_first_reading_gives_the_table_s_level_for_all_256_values():
    shipped = profile("levers").brake
    assert {raw: Driven(shipped).rest(raw) for raw in range(256)} == LEVEL_OF


def test_a_reversed_brake_mirrors_the_table_exactly():
    lever = Lever(thresholds=(40, 100, 137, 216), reversed=True)
    assert {raw: Driven(lever).rest(255 - raw) for raw in range(256)} == LEVEL_OF


def test_a_ryojohen_reaches_emergency_at_213():
    assert [Driven(profile("tcpp-20014").brake).rest(raw) for raw in (35, 212, 213, 215)] == [0, 6, 7, 7]


@pytest.mark.parametrize(
    ("role", "readings", "positions"),
    [
        ("brake", (204, 84, 70, 216, 79, 58), (0, 8, 9, 0, 8, 9)),
        ("power", (226, 176, 123, 59), (5, 0, -1, -8)),
        ("reverser", (67, 115, 221), (1, 0, -1)),
    ],
)
def test_a_raildriver_s_published_readings_give_their_positions(role, readings, positions):
    lever = Driven(profile("raildriver").levers()[role], role, Notches(5, 8, 8))
    assert tuple(map(lever.rest, readings)) == positions


def test_an_uncalibrated_raildriver_s_emergency_begins_midway_between_70_and_79():
    brake = Driven(profile("raildriver").brake, notches=Notches(5, 8, 8))
    assert [brake.rest(raw) for raw in (84, 75, 74, 79)] == [8, 8, 9, 8]


def test_marks_beyond_the_count_in_the_config_file_are_full_service():
    marks = {"B0": 0, "B1": 40, "B2": 80, "B3": 120, "B4": 160, "EB": 200}
    brake = Driven(Lever(marks=marks), notches=Notches(5, 2))
    assert [brake.rest(raw) for raw in marks.values()] == [0, 1, 2, 2, 2, 3]


def test_a_level_holds_three_counts_past_its_edge_but_emergency_comes_at_once():
    brake = Driven()
    up = [brake.rest(raw) for raw in range(256)]
    assert [up.index(level) for level in range(1, 8)] == [44, 64, 84, 104, 141, 180, 216]
    down = [brake.rest(raw) for raw in range(255, -1, -1)]
    assert [255 - down.index(level) for level in range(7)] == [37, 57, 77, 97, 134, 173, 212]


@given(st.integers(0, 255), st.integers(0, 253), st.lists(st.integers(0, 2), min_size=20, max_size=60))
def test_wobble_anywhere_changes_the_notch_at_most_once(before, low, wobble):
    brake = Driven()
    brake.rest(before)
    start = brake.rest(low + 1)
    assert changes([start, *brake.send(*(low + each for each in wobble))]) <= 1


@pytest.mark.parametrize("edge", [40, 60, 80, 100, 137, 176, 215])
@pytest.mark.parametrize("reports_a_side", [1, 5])
def test_wobble_across_each_edge_changes_the_notch_at_most_once(edge, reports_a_side):
    for start in (edge - 8, edge + 8):
        brake = Driven()
        first = brake.rest(start)
        wobble = [edge - 1] * reports_a_side + [edge + 2] * reports_a_side
        assert changes([first, *brake.send(*wobble * 20)]) <= 1


def test_a_lever_that_starts_on_an_edge_still_settles():
    assert set(Driven().send(*[40, 41] * 10)[4:]) == {0}


@pytest.mark.parametrize(
    ("lever", "role", "rests"),
    [(DEFAULT, "brake", (0, 40, 50, 100, 120, 215, 216, 255)), (POWER, "power", (50, 64, 80, 200))],
)
def test_no_single_report_moves_a_lever_at_rest(lever, role, rests):
    for rest in rests:
        driven = Driven(lever, role)
        position = driven.rest(rest)
        for spike in range(256):
            assert set(driven.send(spike, rest, rest)) == {position}, (rest, spike)


def test_a_spike_from_within_the_hysteresis_gives_neither_power_nor_an_end_to_emergency():
    power, brake = Driven(POWER, "power"), Driven()
    assert (power.rest(50), power.rest(67), brake.rest(255), brake.rest(214)) == (0, 0, 7, 7)
    assert set(power.send(70, 67)) == {0}
    assert set(brake.send(211, 214)) == {7}


def test_a_spike_as_the_very_first_report_is_not_believed():
    assert 7 not in Driven().send(255, 10, 10, 10)
    assert set(Driven(POWER, "power").send(200, 0, 0, 0)) == {None}


def test_a_jump_counts_after_25_ms_though_no_report_follows():
    brake = Driven()
    brake.rest(0)
    brake.read(255, 1)
    brake.wait(1.024)
    assert brake.position == 0
    brake.wait(1.026)
    assert brake.position == 7


def test_a_smooth_move_counts_at_once():
    brake = Driven()
    brake.rest(39)
    assert brake.send(42, 45) == [0, 0, 1, 1]


def test_a_fast_sweep_is_followed_to_its_end():
    brake = Driven()
    brake.rest(0)
    seen = brake.send(*range(0, 256, 15), 255)
    assert seen == sorted(seen)
    assert set(seen) == set(range(8))


def test_no_hysteresis_puts_a_notch_out_of_reach():
    power = Driven(Lever(marks={"N": 50, "P5": 200}, hysteresis=128), "power")
    assert [power.rest(raw) for raw in (50, 80, 110, 200, 170, 50)] == [0, 1, 2, 5, 4, 0]
    brake = Driven(Lever(thresholds=(36, 100, 137, 216), travel=(35, 216), hysteresis=128))
    assert [brake.rest(raw) for raw in (120, 35, 216, 35)] == [4, 0, 7, 0]


@pytest.mark.parametrize("broken_reading", [0, 31, 219, 255, None])
def test_a_reading_well_outside_the_travel_is_a_broken_wire_after_100_ms(broken_reading):
    """A tenth of the travel and the hysteresis make 18, so 32 to 218 is sound."""
    power = Driven(POWER, "power")
    power.rest(80)
    power.read(broken_reading, 1)
    power.wait(1.099)
    assert (power.broken, power.position) == (False, 1)
    power.wait(1.101)
    assert (power.broken, power.position) == (True, None)


def test_a_reading_a_little_outside_the_travel_is_the_end_position():
    power = Driven(POWER, "power")
    assert [power.send(*[raw] * 20)[-1] for raw in (32, 218)] == [0, 5]


def test_one_sound_report_does_not_mend_a_broken_wire():
    power = Driven(POWER, "power")
    power.send(*[0] * 10)
    for reading in (50, 0, 0):
        power.send(reading)
        assert power.broken
    assert (power.rest(110), power.broken) == (2, False)


def test_a_lever_that_the_board_never_had_is_not_broken():
    power = Driven(POWER, "power")
    assert set(power.send(*[None] * 20)) == {None}
    assert not power.broken
