"""What a poor lever is offered, and what a smooth one gives."""

import os
import random

import pytest

from benchmarks.calibration import measure
from bridge.calibrating.prompts import LANDMARKS, detents, smooth_route
from bridge.controllers.protocols import make_decoder
from bridge.errors import UserError
from bridge.handles import Notches
from tests.calibrating.owner import BRAKE, ends_first, lever_line, noisy, rehearse, tapered

LEVERS = int(os.environ.get("CABBRIDGE_LEVERS", 100))
FUZZ_CASES = max(int(os.environ.get("CABBRIDGE_FUZZ_CASES", 0)) // 500, 40)  # a fit costs 500 parses


def smooth_brake(reading_at, deviation):
    places = (reading_at(swing) for swing in (0, 1, 0.5, 0.88))
    return rehearse(noisy(deviation), route=smooth_route("brake")).visit(*places)


def swept(profile, train, readings):
    decoder, notches = make_decoder(profile, train), []
    for second, reading in enumerate(readings):
        decoder.read(lever_line(0, reading, None).strip(), second)
        decoder.wait(second + 0.9)
        notches.append(decoder.handles.brake)
    return notches


@pytest.mark.parametrize("brake_notches", [5, 7, 8])
@pytest.mark.parametrize("reading_at", [lambda swing: 225 - 190 * swing, tapered], ids=["linear", "audio"])
def test_a_smooth_brake_reaches_every_notch_of_the_train(reading_at, brake_notches):
    owner = smooth_brake(reading_at, 0.5)
    notches = swept(owner.save(), Notches(5, brake_notches), [reading_at(step / 100) for step in range(101)])
    assert list(dict.fromkeys(notches)) == list(range(brake_notches + 2))
    assert "lap" not in owner.said
    # By readings alone, the audio taper would be at B1 or B2 half way along its swing.
    assert notches[50] >= brake_notches / 2 - 1


def test_a_little_drift_does_not_keep_a_smooth_power_lever_from_off_or_from_full_power():
    owner = rehearse(noisy(0.3, 0), "power", smooth_route("power")).visit(*map(tapered, (0, 1, 0.5)))
    assert [owner.stay(place, 30).power for place in (222, 33)] == [5, 0]


def test_a_smooth_brake_with_little_room_has_fewer_notches_and_says_why():
    owner = smooth_brake(lambda swing: 100 + 50 * swing, 2.5)
    notches = owner.save().notches(Notches(5, 8))
    assert 2 <= notches.brake < 8
    assert f"it has {notches.brake} brake notches" in owner.said
    assert "short travel: the lever uses 20% of the scale" in owner.said


@pytest.mark.parametrize(
    ("route", "places"),
    [(smooth_route("brake"), (35, 225, 130, 223)), (LANDMARKS, (35, 225, 130, 45, 100, 137, 223))],
)
def test_full_service_held_against_emergency_is_moved_back(route, places):
    owner = rehearse(noisy(1), route=route).visit(*places)
    assert "Full service was too near emergency" in owner.said
    full_service = owner.flow.sampler.decoder.notches.brake
    assert [owner.stay(place, 30).brake for place in (212, 225)] == [full_service, full_service + 1]


def test_crowded_detents_are_told_apart_by_averaging():
    places = [tapered(notch / 5) for notch in range(6)]  # N and P1 are 3.4 apart
    owner = rehearse(noisy(1.5, 0), "power", detents("power", "N,P1-P5")).visit(*ends_first(*places))
    assert [owner.stay(place, 30).power for place in places[::-1]] == [5, 4, 3, 2, 1, 0]
    assert "too close" not in owner.said


def test_detents_that_cannot_be_told_apart_give_one_notch_and_the_taper_is_named():
    places = [tapered(notch / 9) for notch in range(10)]  # 1.5, 2.5 and 4.1 apart at first
    owner = rehearse(noisy(1.8), route=detents("brake", "B0-B8,EB")).visit(*ends_first(*places))
    assert [owner.stay(place, 30).brake for place in places] == [0, 0, 0, 3, 4, 5, 6, 7, 8, 9]
    assert "B1 and B2 give B0" in owner.said
    assert "audio-taper (logarithmic) potentiometer: half the swing gives only 10%" in owner.said


def test_a_detent_lost_to_emergency_is_said_and_full_service_remains():
    places = (30, 90, 150, 206, 210)
    owner = rehearse(noisy(2), route=detents("brake", "B0-B3,EB")).visit(*ends_first(*places))
    assert [owner.stay(place, 30).brake for place in places] == [0, 1, 3, 4, 4]
    assert "B2 gives B3; B3 gives emergency" in owner.said
    assert "The likely cause is noise" in owner.said


@pytest.mark.parametrize(
    ("places", "levels", "loss"),
    [
        ((35, 225, 130, 45, 61, 137, 200), [0, 0, 3, 4, 6, 7], "B2 gives B1"),
        ((35, 225, 130, 45, 100, 100, 200), [0, 0, 3, 3, 6, 7], "B4 gives B3"),
    ],
)
def test_crowded_landmarks_lose_a_level(places, levels, loss):
    owner = rehearse(noisy(2)).visit(*places)
    assert [owner.stay(place, 30).brake for place in (35, *places[3:], 225)] == levels
    assert loss in owner.said


def test_a_valve_cannot_do_without_its_lap():
    with pytest.raises(UserError, match="'end of B3' and 'end of lap' are too close"):
        rehearse(noisy(2), is_valve=True).visit(35, 225, 130, 45, 100, 100, 200)


def test_only_a_lever_with_no_brake_between_release_and_emergency_is_refused():
    route = detents("brake", "B0-B2,EB")
    assert rehearse(noisy(2), route=route).visit(30, 200, 31, 120).save().brake.gives == {"B1": "B0"}
    with pytest.raises(UserError, match=r"are too close(.|\n)*The likely cause"):
        rehearse(noisy(2), route=route).visit(30, 200, 31, 199)


def test_a_slow_device_is_known_to_gain_less_from_averaging():
    report = noisy(1)
    assert rehearse(report).visit(*BRAKE).save().brake.noise_ms == 20
    slow = rehearse(lambda place, tick: report(place, tick) if tick % 6 == 1 else None)
    assert slow.visit(*BRAKE).save().brake.noise_ms == pytest.approx(100, rel=0.5)


def test_any_visits_end_in_a_refusal_or_in_a_brake_that_reaches_both_ends():
    rng, saved = random.Random(5), 0
    routes = (
        LANDMARKS,
        smooth_route("brake"),
        *(detents("brake", each) for each in ("B0-B4,EB", "B0,B2,B7,EB", "B0,EB")),
    )
    for _ in range(FUZZ_CASES):
        owner = rehearse(noisy(rng.choice([0, 0.3, 1, 4, 30])), route=rng.choice(routes))
        count, low = len(owner.flow.task.steps), rng.choice([0, 200])
        places = sorted(rng.choices(range(low, 256), k=count), reverse=rng.random() < 0.5)
        try:
            owner.visit(*ends_first(*places))
        except UserError:
            continue
        saved += 1
        emergency = owner.flow.sampler.decoder.notches.emergency
        assert [owner.stay(places[end], 40).brake for end in (0, -1, 0)] == [0, emergency, 0], places
    assert FUZZ_CASES / 4 < saved < FUZZ_CASES


def test_a_list_with_gaps_keeps_as_many_notches_as_fit():
    owner = rehearse(noisy(2, 0), "power", detents("power", "N,P13")).visit(100, 150)
    most = owner.save().notches(Notches(13, 8)).power
    assert 5 <= most <= 8  # of 25 deviations, a notch needs a little over 3
    assert owner.stay(150, 30).power == 5


def test_the_simulated_levers_are_accepted_and_then_right_steady_and_quick():
    """`CABBRIDGE_LEVERS=1000` takes the whole set."""
    results = measure(range(LEVERS))
    ours, plain = results.scores["calibrate"], results.scores["min/max"]
    assert results.outcomes["every position"] >= 0.9 * LEVERS
    assert ours.levers >= 0.99 * LEVERS
    assert (dict(ours.faults), results.outcomes["said to have drifted"]) == ({}, 0)
    assert max(ours.emergency_ms) <= 60
    assert max(ours.other_ms) <= 400
    assert plain.faults["changes at rest"] > plain.levers / 2
