"""The freight train against the figures of the article "Run In"."""

import pytest
from pytest import approx

from benchmarks import freight_trials as trials
from benchmarks.freight_trials import FREIGHT, rolling


def test_length_mass_and_slack():
    model = rolling(0)
    assert model.info.cars == 83
    assert model.info.length_m == approx(1530.6, rel=0.001)
    assert model.chain.masses_t.sum() / 0.90718474 == approx(12_070, rel=0.001)
    assert (model.chain.stretches_m - rolling(0, "bunched").chain.stretches_m).sum() == approx(
        5.21, rel=0.001
    )


def test_notch_8_on_the_hill():
    assert trials.steady_climb() == approx((18.00, 1160), rel=0.03)


def test_the_brake_bites_at_the_head_long_before_the_tail():
    assert (trials.brake_bites_s(0), trials.brake_bites_s(-1)) == approx((0.58, 6.08), rel=0.03)


@pytest.mark.parametrize(("mph", "kn"), [(1.12, 550), (2.24, 1096), (3.27, 1600)])
def test_impact_force_follows_closing_speed(mph, kn):
    assert trials.impact_kn(mph) == approx(kn, rel=0.05)


@pytest.mark.parametrize(("slack", "seconds"), [("stretched", 6.08), ("bunched", 10.08)])
def test_two_speeds_of_sound(slack, seconds):
    assert trials.throttle_arrives_s(slack) == approx(seconds, rel=0.05)


def test_the_same_application_from_two_hidden_states():
    stretched_kn, closing_mph = trials.full_service_stop(rolling(25, "stretched"))
    bunched_kn, _ = trials.full_service_stop(rolling(25, "bunched"))
    assert stretched_kn / bunched_kn == approx(1.91, rel=0.2)
    assert closing_mph == approx(2.03, rel=0.2)


def test_a_point_force_against_a_body_force():
    assert FREIGHT.locomotives * FREIGHT.dynamic_kn == 1200
    dynamic_kn, air_kn = trials.dynamic_against_air()
    assert dynamic_kn / air_kn == approx(2.7, rel=0.2)


def test_stretch_braking_trades_run_in_for_draft():
    idle_run_in, idle_draft = trials.stretch_braking(power=0)
    held_run_in, held_draft = trials.stretch_braking(power=2)
    assert held_run_in < idle_run_in
    assert held_draft > idle_draft + 100


def test_over_the_summit_feathering_is_gentlest_and_dynamic_brake_harshest():
    feathered, at_once, dynamic = map(trials.summit_run_in_kn, (trials.FEATHERED, [0], [-8]))
    assert feathered < at_once < dynamic
