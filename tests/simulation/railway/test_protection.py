"""The permitted speed, the ATS warning and ATC's edge, against hand arithmetic.

The freight train is 1530.6 m long. Its brake gives 1 km/h/s, and acts 5 + 765.3 / 274 = 7.793 s late.
With 15 % in hand, each metre of braking takes 2 * 0.85 * 3.6 = 6.12 off the square of its speed in km/h.
"""

import pytest
from pytest import approx

from bridge.frame import Lamp
from bridge.simulation.notch_layer import Condition
from tests.bench import Bench, engine

RED_AT_1_KM = {"signals": [{"km": 1, "red": True}]}
DESCENT_AHEAD = {"grades": [{"from_km": 0, "to_km": 2, "permille": -10}]}


@pytest.mark.parametrize(
    ("train", "route", "speed_kmh", "permitted_kmh"),
    [
        ("freight", {}, 0, 78.23),  # sqrt(6.12 * 999.95), to stop 5 cm short
        ("freight", {}, 36, 75.12),  # it runs 77.93 m before the brake acts
        ("freight", DESCENT_AHEAD, 0, 74.32),  # its middle drops 2.347 m, which takes 596.6 off the square
        ("advtrains", DESCENT_AHEAD, 0, 278.85),  # all of its 3 m/s², and it feels no grade
    ],
)
def test_the_permitted_speed_allows_for_the_grade_and_the_delay(train, route, speed_kmh, permitted_kmh):
    frame = engine(train, RED_AT_1_KM | route, speed_kmh=speed_kmh).frame()
    assert frame.permitted_kmh == approx(permitted_kmh, abs=0.01)


def test_the_permitted_speed_is_never_above_the_last_signal_s():
    frame = engine("freight", {"signals": [{"km": -0.1}, {"km": 1, "red": True}]}).frame()
    assert (frame.limit_kmh, frame.permitted_kmh) == (25, 25)


def test_a_limit_that_comes_before_the_brake_could_act_is_the_permitted_speed():
    route = {"atc_kmh": 60, "limits": [{"from_km": 0.05, "to_km": 1, "kmh": 20}]}
    frame = engine("freight", route, speed_kmh=36).frame()
    assert (frame.limit_kmh, frame.atc_kmh, frame.permitted_kmh) == (60, 60, 20)


@pytest.mark.parametrize(
    ("route", "braking_m"),
    [
        (RED_AT_1_KM, approx(289.7, abs=0.05)),  # 36² / 6.12 = 211.76 m, and 77.93 m before the brake acts
        ({"limits": [{"from_km": 1, "to_km": 2, "kmh": 40}]}, 0),
        ({}, None),
    ],
)
def test_the_braking_distance_from_36_kmh(route, braking_m):
    assert engine("freight", route, speed_kmh=36).frame().braking_m == braking_m


@pytest.mark.parametrize(("speed_kmh", "conditions"), [(40, 0), (40.1, 0x008), (-40.1, 0x008)])
def test_atc_brakes_only_above_its_limit(speed_kmh, conditions):
    supervision = engine(route={"atc_kmh": 40}, speed_kmh=speed_kmh).supervision
    assert supervision.conditions == 0
    supervision.update(0, reverser=1)
    assert supervision.conditions == conditions


@pytest.mark.parametrize(("reverser", "is_held"), [(1, True), (0, True), (-1, False)])
def test_the_look_ahead_holds_a_train_at_a_red_until_it_is_set_to_back_away(reverser, is_held):
    bench = Bench("advtrains", {"signals": [{"km": 0.00004, "red": True}]}).hold(0, 0, reverser)
    bench.run(0.1)
    assert bool(bench.conditions & Condition.ATC_BRAKE) == is_held


@pytest.mark.parametrize("first_is_red", [False, True])
def test_an_acknowledgement_does_not_silence_the_warning_of_a_later_red(first_is_red):
    route = {"signals": [{"km": 0.005, "red": first_is_red}, {"km": 0.5, "red": True}]}
    bench = Bench(route=route, speed_kmh=20, braked=False)
    bench.plug("master-controller")(b"TSA50\rTSX99\rTSX00\r")
    assert not bench.run(0.5).lamps & Lamp.ATS_WARNING
    assert bench.until(lambda: bench.model.position_m > 5).lamps & Lamp.ATS_WARNING


def test_setting_the_reverser_back_does_not_let_a_train_roll_past_a_red():
    bench = Bench("advtrains", {"signals": [{"km": 0.03, "red": True}]}, speed_kmh=36).hold(0, 0, reverser=-1)
    assert bench.run(5).position_m == approx(29.8, abs=0.2)
