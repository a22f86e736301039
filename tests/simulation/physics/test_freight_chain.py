"""The couplers alone, with no outside force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from bridge.simulation.physics.freight.chain import Chain, substeps_for

PLAY_M = 0.0635 / 2


def chain_of(masses_t, speeds_ms, knuckle_kn=1600):
    chain = Chain(np.array(masses_t, float), 2 * PLAY_M, knuckle_kn, substeps_for(min(masses_t)))
    chain.speeds_ms[:] = speeds_ms
    return chain


def drift(chain, ticks=1):
    nothing = np.zeros_like(chain.speeds_ms)
    for _ in range(ticks):
        chain.advance(nothing, nothing)


def energy_kj(chain):
    # The integrator keeps positions half a sub-step ahead of speeds.
    stretches_m = chain.stretches_m + np.diff(chain.speeds_ms) * chain.substep_s / 2
    squeeze_m = np.maximum(np.abs(stretches_m) - PLAY_M, 0)
    gear_m, steel_m = np.minimum(squeeze_m, 0.085), np.maximum(squeeze_m - 0.085, 0)
    springs = 20_000 * gear_m**2 / 2 + 1700 * steel_m + 240_000 * steel_m**2 / 2
    return (chain.masses_t * chain.speeds_ms**2).sum() / 2 + springs.sum()


vehicles = st.lists(st.tuples(st.floats(20, 200), st.floats(-1.5, 1.5)), min_size=2, max_size=12)


@settings(max_examples=25)
@given(vehicles, st.sampled_from([300, 1600]))
def test_momentum_is_conserved_even_through_a_break(vehicles, knuckle_kn):
    chain = chain_of(*zip(*vehicles, strict=True), knuckle_kn)
    drift(chain, 120)
    assert chain.masses_t @ chain.speeds_ms == approx(sum(mass * speed for mass, speed in vehicles), abs=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_couplers_never_add_energy(seed):
    random = np.random.default_rng(seed)
    count = random.integers(2, 12)
    chain = chain_of(random.uniform(20, 200, count), random.uniform(-1.5, 1.5, count), knuckle_kn=1e9)
    start_kj = lowest_kj = energy_kj(chain)
    for _ in range(120):
        drift(chain)
        now_kj = energy_kj(chain)
        # A vehicle enters the gear before the next sub-step can slow it. For that moment the sum reads
        # high by up to (ω dt / 2)², which is 0.26 %.
        assert now_kj <= lowest_kj + 0.003 * start_kj
        lowest_kj = min(lowest_kj, now_kj)
    assert now_kj < start_kj


def test_free_slack_carries_no_force():
    chain = chain_of([100, 100], [0.03, 0])
    drift(chain, 60)
    assert chain.stretches_m[0] == approx(0.03)
    assert chain.speeds_ms.tolist() == [0.03, 0]


@pytest.mark.parametrize(("beyond_slack_m", "kn"), [(0.05, 1000), (-0.085, -1700), (-0.087, -2180)])
def test_gear_then_steel(beyond_slack_m, kn):
    chain = chain_of([100, 100], [0, 0])
    chain.stretches_m[0] = beyond_slack_m + np.copysign(PLAY_M, beyond_slack_m)
    chain.advance(np.zeros(2), friction_ms2=np.full(2, 1000.0))
    assert chain.forces_kn[0] == approx(kn)


def test_the_gear_never_pulls_back_on_the_rebound():
    chain = chain_of([100, 100], [0, 1])
    draft_kn = 0
    while chain.stretches_m[0] <= 0:
        drift(chain)
        draft_kn = max(draft_kn, chain.peak_draft_kn)
    assert draft_kn == 0
    assert 0 < chain.speeds_ms[0] - chain.speeds_ms[1] < 0.6


def test_a_broken_coupler_never_pulls_again_but_the_halves_can_collide():
    chain = chain_of([100, 100], [3, 0])
    drift(chain, 30)
    assert chain.broken == [0]
    assert chain.stretches_m[0] > 0.5
    assert chain.forces_kn[0] == 0
    chain.speeds_ms[:] = [0, 1]
    drift(chain, 180)
    assert chain.speeds_ms[0] > chain.speeds_ms[1]
