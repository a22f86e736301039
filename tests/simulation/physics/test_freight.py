import subprocess
import sys
from math import exp

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from benchmarks.freight_trials import (
    COAST,
    FREIGHT,
    FULL_DYNAMIC,
    FULL_POWER,
    FULL_SERVICE,
    LEVEL,
    PEAK_FORCES,
    grade,
    hold,
    rolling,
    seconds_until,
    ticks,
)
from bridge.frame import Fault
from bridge.handles import Demand
from bridge.simulation.physics.freight import model as freight_model
from bridge.simulation.physics.freight.grades import RoundedGrades
from bridge.simulation.physics.loading import build_model
from bridge.simulation.physics.model import Start
from bridge.simulation.physics.track import Stretch, Track

SHORT = replace(FREIGHT, cars=10, locomotives=1)


def test_loading_a_train_file_does_not_import_numpy():
    check = "import sys, bridge.simulation.physics.freight.train; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("trial", PEAK_FORCES.values(), ids=list(PEAK_FORCES))
def test_halving_the_substep_hardly_moves_the_peak_force(trial, monkeypatch):
    usual_kn, substeps = trial(), rolling(0).chain.substeps
    monkeypatch.setattr(freight_model, "substeps_for", lambda _: 2 * substeps)
    assert 0 < abs(trial() / usual_kn - 1) < 0.02


@pytest.mark.parametrize("permille", [-13, 0, 13])
def test_a_braked_train_comes_to_rest_and_stays_there(permille):
    model = rolling(10, track=grade(permille))
    seconds_until(model, FULL_SERVICE, lambda: not model.chain.speeds_ms.any())
    stopped_m = model.position_m
    assert not any(model.chain.speeds_ms.any() for _ in ticks(model, FULL_SERVICE, 30))
    assert model.position_m == stopped_m


def test_a_released_train_rolls_back_down_the_hill():
    model = hold(rolling(0, track=grade(10), train=SHORT), COAST, 10)
    assert model.speed_kmh / 3.6 == approx(-10 * (0.0981 - 0.0163), rel=0.01)


def test_a_train_that_starts_braked_holds_on_a_grade_and_is_away_within_half_a_minute():
    model = hold(build_model(FREIGHT, grade(-13), Start()), FULL_SERVICE, 2)
    assert model.position_m == 0
    model = build_model(FREIGHT, LEVEL, Start())
    assert seconds_until(model, Demand(6, 0), lambda: model.speed_kmh > 1) < 30
    assert model.fault == Fault.NONE


def test_each_car_feels_the_grade_under_it():
    # Only the front half is on the hill, so the train gains half the speed that the grade would give.
    half_on = Track([Stretch(-765.3, 1e4, -20)])
    on_hill, on_level = (hold(rolling(10, track=track), COAST, 1) for track in (half_on, LEVEL))
    gained_ms = on_hill.chain.speeds_ms - on_level.chain.speeds_ms
    assert gained_ms[[0, -1]] == approx([0.196, 0], abs=0.001)
    assert gained_ms.mean() == approx(0.098, rel=0.03)


def test_a_change_of_grade_becomes_a_vertical_curve():
    profile = RoundedGrades(Track([Stretch(0, 1000, 9), Stretch(1000, 2000, -13)]))
    places_m = np.array([-500, 0, 500, 850, 925, 1000, 1150, 2500.0])
    assert profile.permille_at(places_m) == approx([0, 4.5, 9, 9, 3.5, -2, -13, 0])


def test_the_brake_applies_in_stages_and_releases_only_whole():
    model = rolling(0, train=SHORT)
    psi = [hold(model, Demand(0, notch), 40).pressure * 26 for notch in (1, 4.5, 2, 8, 1)]
    assert psi == approx([6, 16, 16, 26, 26], abs=0.01)
    assert hold(model, COAST, 22).pressure == approx(exp(-1), rel=0.01)


def test_emergency_empties_the_pipe_brakes_harder_and_cuts_power_until_released():
    model = hold(rolling(25, train=SHORT), Demand(8, 9), 1)
    hold(model, Demand(8, 3), 40)
    assert model.gauges() == approx((1.2 * 441, 0, 0), abs=1)
    _, pipe_kpa, current_a = hold(model, FULL_POWER, 1).gauges()
    assert pipe_kpa == approx(620.5, abs=0.1)
    assert current_a > 0


def test_the_dynamic_brake_builds_over_ten_seconds_and_holds_in_emergency():
    model = rolling(25, train=SHORT)
    half_a, full_a, later_a = (hold(model, Demand(-8, 9), seconds).gauges()[2] for seconds in (5, 5, 2))
    assert [2 * half_a, later_a] == approx([full_a, full_a])
    assert full_a < 0


@pytest.mark.parametrize("reverser", [-1, 0, 1])
def test_the_reverser_sets_the_direction(reverser):
    model = hold(rolling(0, train=SHORT), Demand(2, 0, reverser), 10)
    assert np.sign(model.position_m) == reverser


@pytest.mark.parametrize("mph", [-3, 3])
def test_dynamic_brake_stops_the_train_and_never_reverses_it(mph):
    model = rolling(mph, train=replace(FREIGHT, cars=0))
    assert hold(model, FULL_DYNAMIC, 1).gauges()[2] < 0
    assert min(model.speed_kmh * mph for _ in ticks(model, FULL_DYNAMIC, 30)) == 0
    assert model.speed_kmh == 0


def test_notch_8_from_rest_is_safe_only_with_the_slack_out():
    assert hold(rolling(0, "stretched"), FULL_POWER, 20).fault == Fault.NONE
    assert hold(rolling(0, "bunched"), FULL_POWER, 20).fault == Fault.PARTED


def test_a_broken_knuckle_stops_both_halves_in_emergency():
    model = rolling(10)
    model.chain.speeds_ms[:40] += 3
    hold(model, FULL_POWER, 1)
    assert model.fault == Fault.PARTED
    assert model.chain.broken == [39]
    cylinders = model.couplers().cylinder_percent
    assert cylinders[0] == cylinders[-1] == 0 < cylinders[40]
    hold(model, FULL_POWER, 40)
    assert set(model.couplers().cylinder_percent) == {100}
    assert not model.chain.speeds_ms.any()
    assert model.chain.stretches_m[39] > 10
    assert model.summary()["parted"]
    assert model.summary()["peak_draft_kn"] == 1600


def test_too_hard_a_squeeze_jackknifes_the_train():
    model = rolling(10, "bunched")
    model.chain.speeds_ms[40:] += 2.5
    hold(model, FULL_POWER, 1)
    assert model.fault == Fault.JACKKNIFED
    assert model.summary()["jackknifed"]
    assert model.gauges()[1:] == (0, 0)


def test_couplers_show_the_latest_tick_and_the_summary_the_whole_run():
    model = rolling(25, train=SHORT)
    assert model.couplers().slack_percent == [100] * 10
    worst_kn = max(model.couplers().peak_buff_kn for _ in ticks(model, FULL_DYNAMIC, 30))
    couplers = model.couplers()
    assert couplers.slack_percent == [-100] * 10
    assert couplers.force_kn[0] == approx(-400 * 1297.27 / 1487.78, rel=0.05)
    assert couplers.peak_buff_kn < worst_kn == model.summary()["peak_buff_kn"]


@pytest.mark.parametrize(("cars", "locomotives", "car_t"), [(0, 1, 130), (1, 1, 10), (800, 2, 130)])
def test_any_number_of_vehicles(cars, locomotives, car_t):
    train = replace(FREIGHT, cars=cars, locomotives=locomotives, car_t=car_t)
    model = hold(rolling(0, train=train), Demand(4, 0), 5)
    assert model.position_m > 0
    assert model.fault == Fault.NONE
    assert len(model.couplers().force_kn) == cars + locomotives - 1
