"""When a lever's move counts: docs/calibration.md's 25 ms and 100 ms, and what a new train leaves alone."""

import pytest
from msgspec.structs import replace

from bridge.controllers.profile import Lever
from bridge.controllers.protocols import make_decoder
from bridge.controllers.quantizer import Quantizer
from bridge.handles import Notches
from tests.bench import profile
from tests.controllers.published import REPORTS
from tests.controllers.test_averaging import NOISY, Clocked

BRAKE = Lever(thresholds=(40, 100, 137, 216))  # edges at 40, 60, 80, 100, 137, 176.5 and 216
POWER = Lever(marks={"N": 50, "P5": 200}, travel=(50, 200))
NARROW_POWER = Lever(marks={"N": 50, "P5": 95})  # P1 is at 59, and P2 at 68
HANDLE = Lever(marks={"EB": 0, "B": 14, "B1": 104, "N": 128, "P1": 156, "P": 255})  # N is from 116 to 142
QUIET_BRAKE = replace(BRAKE, noise=((40, 0.5),))
CROWDED_POWER = Lever(marks={"N": 30, "P": 70}, hysteresis=10, noise=((30, 2),))


def resting(role, lever, reading):
    """At time 0, it has been there for a second."""
    quantizer = Quantizer(role, lever, Notches(5, 6))
    quantizer.read(reading, -1)
    quantizer.wait(-0.5)
    return quantizer


def after(quantizer, readings_by_ms):
    for ms, reading in readings_by_ms.items():
        quantizer.read(reading, ms / 1000)
    return quantizer.position


def test_the_report_that_completes_25_ms_counts_without_waiting_for_a_tick():
    assert after(Quantizer("brake", BRAKE, Notches(5, 6)), {0: 120, 25: 120}) == 4
    assert [after(resting("brake", BRAKE, 0), {0: 120, ms: 120}) for ms in (24, 25)] == [0, 4]


def test_so_does_the_one_that_completes_a_notched_lever_s_settling():
    decoder = make_decoder(profile("kato-ec1"))
    for now_s, brake in (0, None), (0.05, 3):
        decoder.read(REPORTS["kato-ec1"][0, 3], now_s)
        assert decoder.handles.brake == brake


@pytest.mark.parametrize("unsound", [0, None])
def test_so_does_the_one_that_completes_100_ms_of_a_broken_wire(unsound):
    assert [after(resting("power", POWER, 80), {0: unsound, ms: unsound}) for ms in (99, 100)] == [1, None]


def test_a_jump_on_the_way_to_a_broken_wire_gives_no_power():
    assert after(resting("power", POWER, 50), {0: 200, 20: 255, 40: 255}) == 0


def test_jumps_of_under_25_ms_do_not_add_up_to_emergency():
    bursts = {ms: 0 if ms % 30 == 20 else 255 for ms in range(0, 300, 10)}
    assert after(resting("brake", BRAKE, 0), bursts) == 0


@pytest.mark.parametrize(
    ("role", "lever", "readings", "position"),
    [
        ("brake", BRAKE, (120, 138, 144), 5),  # a step of 6 is smooth
        ("brake", BRAKE, (120, 138, 145), 4),
        ("power", NARROW_POWER, (59, 64, 67), 2),  # between narrow notches, a third of the gap is
        ("power", NARROW_POWER, (59, 64, 68), 1),
        ("brake", BRAKE, (0, 120, 121), 0),  # it came by a jump
        ("handle", HANDLE, (104, 118, 120), 0),
        ("handle", HANDLE, (128, 144, 146), 0),  # from off to power always takes 25 ms
    ],
)
def test_only_a_smooth_move_to_the_next_notch_counts_at_once(role, lever, readings, position):
    rest, first, second = readings
    assert after(resting(role, lever, rest), {0: first, 10: second}) == position


@pytest.mark.parametrize(
    ("lever", "wavering", "position"),
    [
        (QUIET_BRAKE, {3: 42}, 1),
        (QUIET_BRAKE, {3: 58, 4: 42}, 0),
        (QUIET_BRAKE, {4: 58, 7: 42}, 1),
        (QUIET_BRAKE, {3: 39}, 0),  # back in its old notch, and not merely in the hysteresis
        (BRAKE, {3: 42}, 0),  # no noise was measured
    ],
)
def test_noise_that_dips_into_the_hysteresis_is_looked_at_only_every_4_ms(lever, wavering, position):
    """Or a device that reports every millisecond would never stay beyond it for 25 ms."""
    assert after(resting("brake", lever, 20), {0: 50} | wavering | {10: 50, 25: 58}) == position


@pytest.mark.parametrize(("rest", "jump", "position"), [(30, 84, 4), (54, 30, 2)])
def test_at_a_crowded_edge_so_is_a_reading_that_leaves_doubt(rest, jump, position):
    """Alone, 40 could be noise from B0 at 30 or from B3 at 54, and 30 could be noise from B2 at 42."""
    assert after(resting("brake", NOISY, rest), {0: jump, 3: 40, 10: jump, 25: jump}) == position


def test_a_jump_into_crowded_notches_does_not_overshoot():
    brake = Clocked()
    brake.stay(30, noise=0)
    assert [notch for _, notch in brake.stay(44, noise=0)] == [1, 2]  # B2 is at 42, and B3 at 54


def test_an_average_takes_in_the_readings_between_ticks():
    brake = Clocked(reports_per_s=240)
    brake.stay(30, noise=0)
    assert not brake.send([35, 30, 30, 30] * 60)  # each tick comes just after a 35, which is B1


def test_a_crowded_lever_reaches_every_notch_of_a_new_train():
    power = Clocked(CROWDED_POWER, "power")
    power.stay(30, noise=0)
    power.fit(Notches(power=8, brake=8))
    assert not power.stay(30, noise=0)
    assert [power.stay(place, noise=0)[-1][1] for place in range(35, 71, 5)] == [1, 2, 3, 4, 5, 6, 7, 8]


def test_a_first_reading_is_believed_once_a_new_train_gives_its_notch_room():
    power = Clocked(CROWDED_POWER, "power")
    assert not power.stay(30, seconds=0.1, noise=0)
    power.fit(Notches(power=1, brake=8))
    assert power.position == 0


def test_a_first_reading_is_doubted_once_a_new_train_crowds_its_notch():
    power = Quantizer("power", CROWDED_POWER, Notches(power=1, brake=8))
    power.read(31, 0)
    power.fit(Notches(power=8, brake=8))
    assert after(power, {40: 31}) is None
