"""The guided calibration of levers, on a fake clock."""

import math

import pytest

from bridge.calibrating.flow import Stage
from bridge.calibrating.prompts import detents, usual_positions
from bridge.errors import UserError
from tests.bench import SHIPPED, profile
from tests.calibrating.owner import BRAKE, BRAKE_LEVELS, ends_first, lever_line, noisy, rehearse
from tests.rig import sealed


def exact(place, tick):
    return lever_line(0, place, None)


def test_a_silent_lever_s_thresholds_lie_just_past_its_landmarks():
    """Of a travel of 190: 1 % of hysteresis and 0.5 % of slack, and half a step. That is 3.35."""
    brake = rehearse(exact).visit(*BRAKE).save().brake
    assert brake.thresholds == pytest.approx((48.35, 103.35, 140.35, 203.35))
    assert (brake.hysteresis, brake.travel, brake.reversed) == (1.9, (35, 225), False)


@pytest.mark.parametrize("falls", [False, True])
@pytest.mark.parametrize("field", [0, 1, 2])
def test_it_finds_the_input_and_the_direction_and_each_landmark_gives_its_level(field, falls):
    def turned(place):
        return 255 - place if falls else place

    owner = rehearse(noisy(1.5, field)).visit(*map(turned, BRAKE))
    for place in [*BRAKE_LEVELS, *reversed(BRAKE_LEVELS)]:
        assert owner.stay(turned(place), 20).brake == BRAKE_LEVELS[place]
    brake = owner.save().brake
    assert (brake.at, brake.reversed) == (field, falls)


@pytest.mark.parametrize("deviation", [0.5, 1, 2])
def test_the_hysteresis_is_five_times_the_noise(deviation):
    brake = rehearse(noisy(deviation)).visit(*BRAKE).save().brake
    assert brake.hysteresis == pytest.approx(5 * deviation + 0.25, rel=0.2)


def test_neither_spikes_nor_a_shaky_hand_move_a_threshold():
    def troubled(place, tick):
        tremor = 3 * math.sin(tick * 2 * math.pi * 9 / 60) if place in BRAKE[3:] else 0
        return exact(255 if tick % 31 == 0 else place + tremor, tick)

    steady = rehearse(exact).visit(*BRAKE).save().brake
    assert rehearse(troubled).visit(*BRAKE).save().brake.thresholds == pytest.approx(
        steady.thresholds, abs=0.6
    )


def test_enter_pressed_while_the_lever_is_on_its_way_waits_for_it():
    owner = rehearse(exact).visit(BRAKE[0])
    owner.flow.answer(True)
    for place in range(35, 225, 4):
        owner.stay(place)
    owner.stay(225, 130)
    assert owner.visit(*BRAKE[2:]).save().brake.hysteresis == 1.9


@pytest.mark.parametrize(("deviation", "seconds"), [(0.1, 1), (1, 2)])
def test_a_noisy_lever_is_measured_for_longer(deviation, seconds):
    assert rehearse(noisy(deviation)).visit(35).ticks == 1 + 60 * seconds


def test_a_device_that_reports_only_changes_calibrates_too():
    sent = []

    def on_change(place, tick):
        if sent[-1:] != [place]:
            sent.append(place)
            return f"axis0=127.5 axis1={127.5 + place / 50} axis5={place}".encode()
        return None

    saved = rehearse(on_change, model="joystick").visit(*BRAKE).save()
    assert (saved.brake.at, saved.brake.travel, saved.handle) == ("axis5", (35, 225), None)


def test_a_loose_pin_that_follows_the_brake_is_not_taken_for_it():
    saved = rehearse(lambda place, tick: lever_line(0, place, 1.1 * place)).visit(*BRAKE).save()
    assert saved.brake.at == 1


@pytest.mark.parametrize(
    ("role", "positions", "places", "wanted"),
    [
        ("power", "n,p1-p3", (200, 180, 120, 20), [(0, None), (1, None), (2, None), (3, None)]),
        (
            "handle",
            "N,P1,P2,B1-2,EB",
            (10, 40, 90, 120, 170, 240),
            [(0, 3), (0, 2), (0, 1), (0, 0), (1, 0), (2, 0)],
        ),
    ],
)
def test_each_detent_gives_its_notch(role, positions, places, wanted):
    owner = rehearse(noisy(1, 0, (0, None, None)), role, detents(role, positions)).visit(*ends_first(*places))
    assert [owner.stay(place, 10)[:2] for place in places] == wanted
    assert list(owner.save().levers()[role].marks.values()) == pytest.approx(places, abs=0.6)


def test_a_raildriver_s_three_levers_are_calibrated_one_by_one():
    """The readings are Open Rails' defaults, which differ from the shipped ones."""
    units = {"reverser": (0, 225, 116, 60), "power": (1, 42, 119, 176, 229), "brake": (2, 216, 79, 58)}
    for role, (byte, *places) in units.items():

        def report(place, tick, byte=byte):
            return bytes([place if index == byte else 100 for index in range(7)] + [0] * 6 + [0x35])

        route = detents(role, usual_positions(role, profile("raildriver")))
        saved = rehearse(report, role, route, "raildriver").visit(*ends_first(*places)).save()
    assert saved.reverser.marks == {"R": 225, "N": 116, "F": 60}
    assert saved.power.marks == {"D": 42, "D1": 119, "N": 176, "P": 229}
    assert saved.brake.marks == {"B0": 216, "B": 79, "EB": 58}


@pytest.mark.parametrize(
    ("places", "deviation", "complaint"),
    [
        ((90, 90), 2, "The brake did not move"),
        ((35, 225, 130, 45, 137, 100, 200), 0.5, "'end of B3' and 'end of lap' are out of order"),
        ((60, 225, 130, 35, 100, 137, 200), 0.5, "'release' and 'end of B0' are out of order"),
    ],
)
def test_readings_that_will_not_do_are_refused_by_name(places, deviation, complaint):
    with pytest.raises(UserError, match=complaint):
        rehearse(noisy(deviation)).visit(*places)


@pytest.mark.parametrize(
    ("role", "positions", "line"),
    [
        ("power", "N,P1", "M,={},300,,0,4,0,0"),
        ("brake", "B0,B1,EB", "M,0,={},,0,0,7,0"),
        ("handle", "EB,B1,N,P1", "M,={},=0,,0,4,7,0"),
        ("reverser", "R,N,F", "M,0,300,={},0,0,0,0"),
    ],
)
def test_a_cam_switch_is_sent_to_the_command_that_learns_it(role, positions, line):
    owner = rehearse(lambda notch, tick: sealed(line.format(notch)), role, detents(role, positions))
    with pytest.raises(UserError, match="cam switch, run `cabbridge firmware calibrate"):
        owner.visit(0, 1)


def test_a_still_potentiometer_beside_a_cam_switch_is_not_taken_for_one():
    with pytest.raises(UserError, match="The brake did not move"):
        rehearse(lambda notch, tick: sealed(f"M,={notch},300,,0,4,0,0")).visit(0, 1)


def test_calibrating_one_lever_never_changes_another():
    before = rehearse().visit(*BRAKE).save()
    route = detents("power", "N,P1")
    after = rehearse(noisy(field=0), "power", route).visit(10, 200).save()
    assert (after.brake, after.reverser) == (before.brake, before.reverser)
    with pytest.raises(UserError, match="the place of the brake on field 1"):
        rehearse(noisy(field=1), "power", route).visit(10, 200)
    with pytest.raises(UserError, match="the place of the power lever"):
        rehearse(noisy(field=2), "handle", detents("handle", "EB,N")).visit(10, 200)


def test_taking_the_input_of_a_lever_that_was_never_calibrated_is_said_before_saving():
    assert any(
        "the place of the power lever" in line for line in rehearse(noisy(field=0)).visit(*BRAKE).flow.lines
    )


def test_a_board_that_never_speaks_or_falls_silent_ends_the_flow():
    with pytest.raises(UserError, match="No levers report came in 15 s"):
        rehearse(lambda place, tick: b"Hello\n").stay(0, 16 * 60)
    owner = rehearse(lambda place, tick: exact(place, tick) if tick < 90 else None)
    with pytest.raises(UserError, match="gone silent"):
        owner.visit(*BRAKE)
    assert owner.flow.stage is Stage.MEASURING


@pytest.mark.parametrize(
    ("role", "positions", "complaint"),
    [
        ("brake", "B0-B8", "no position EB"),
        ("power", "P1-P5", "no position N"),
        ("power", "N", "two or more"),
        ("power", "N,B1", "'B1' is not a position of a power lever"),
        ("power", "N,P1-P99999999999999", "over the limit of 31"),
    ],
)
def test_a_bad_list_of_positions_is_refused(role, positions, complaint):
    with pytest.raises(UserError, match=complaint):
        detents(role, positions)


def test_the_usual_positions_are_every_notch():
    route = detents("handle", usual_positions("handle", SHIPPED.get("levers")))
    assert " ".join(step.name for step in route) == "EB B8 B7 B6 B5 B4 B3 B2 B1 N P1 P2 P3 P4 P5"
