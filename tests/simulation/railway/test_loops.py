"""A loop is endless, in both directions."""

from itertools import islice, pairwise
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bridge.simulation.physics.freight.grades import RoundedGrades
from bridge.simulation.physics.track import Stretch, Track, averaged_along, running_total
from bridge.simulation.railway import judge
from bridge.simulation.railway.limits import Limits
from bridge.simulation.railway.look_ahead import LookAhead
from bridge.simulation.railway.signals import Signals
from tests.bench import Bench, engine

LAP_M = 1000
RING = {
    "loop_km": 0.6,
    "atc": [{"from_km": 0.35, "to_km": 0.45, "kmh": 20}],
    "grades": [{"from_km": 0.1, "to_km": 0.3, "permille": 20}],
    "stations": [
        {"name": "North", "km": 0, "depart": "23:57:00", "arrive": "23:59:20"},
        {"name": "South", "km": 0.3, "arrive": "23:57:50", "depart": "23:58:10"},
    ],
}
edges = st.lists(st.integers(0, LAP_M), unique=True, max_size=7).map(sorted)
heads = st.integers(-LAP_M, 2 * LAP_M)
laps = st.sampled_from([-1000, -1, 0, 1, 100, 10**6])


def one_lap(edges):
    return [Stretch(a, b, 10 + a % 37) for a, b in pairwise(edges) if a % 3]


def unrolled(stretches):
    return [
        Stretch(a + lap * LAP_M, b + lap * LAP_M, value) for lap in range(-6, 7) for a, b, value in stretches
    ]


@given(edges, st.integers(1, 2500), heads, laps)
def test_any_lap_is_like_a_line_with_the_laps_laid_end_to_end(edges, length_m, head_m, lap):
    stretches, far_m = one_lap(edges), head_m + lap * LAP_M
    line, loop = Limits(unrolled(stretches), length_m), Limits(stretches, length_m, LAP_M)
    assert loop.at(far_m) == line.at(head_m)
    if (change_m := loop.next_change_m(far_m)) < inf:
        assert change_m - far_m == line.next_change_m(head_m) - head_m
    on_line = LookAhead(line, 2, running_total(unrolled(stretches)), length_m).permitted(head_m)[0]
    on_loop = LookAhead(loop, 2, running_total(stretches, LAP_M), length_m).permitted(far_m)[0]
    assert min(on_loop, loop.at(far_m)) == approx(min(on_line, line.at(head_m)), abs=0.01)
    grade = averaged_along(stretches, length_m, LAP_M).at(far_m)
    assert grade == approx(averaged_along(unrolled(stretches), length_m).at(head_m), abs=1e-6)
    rounded = RoundedGrades(Track(stretches, lap_m=LAP_M)).permille_at(np.array([far_m], float))
    assert rounded == approx(RoundedGrades(Track(unrolled(stretches))).permille_at(np.array([head_m], float)))


@pytest.mark.parametrize("lap", [-50, 0, 100])
def test_signals_come_round_again(lap):
    signals = Signals([(200 * n, n == 1) for n in range(5)], inf, 0, LAP_M)
    signals.update(lap * LAP_M + 500, 0)
    assert [(at - lap * LAP_M, kmh) for at, kmh in islice(signals.ahead(), 5)] == [
        (600, 70),
        (800, 45),
        (1000, 25),
        (1200, 0),
        (1400, inf),
    ]


def test_the_train_ahead_goes_round_too():
    signals = Signals([(200 * n, False) for n in range(5)], 500, 36, LAP_M)
    signals.update(100_050, 10_000)  # its tail is at 100,500 m
    assert signals.restrictions == ((100_200, 25), (100_400, 0))


def test_yamanote_keeps_its_limits_and_its_timetable_on_the_hundredth_lap():
    run = engine(route="yamanote")
    assert run.signalling.limits.at(100 * 34_500 + 1000) == 65
    osaki = next(run.timetable.calls_from(100 * 30))
    # A lap is 1:03:40, and 30 s at Shinagawa.
    assert (osaki.name, osaki.position_m, osaki.arrive_s) == ("Osaki", 3_452_000, 36_150 + 100 * 3850)


def test_a_lap_with_no_closing_time_is_allowed_the_pace_of_the_rest():
    stations = [
        {"name": "North", "km": 0, "depart": "10:00:00"},
        {"name": "South", "km": 0.3, "arrive": "10:00:50"},
    ]
    calls = engine(route=RING | {"stations": stations}).timetable.calls_from(1)
    assert [(call.arrive_s, call.depart_s) for call in islice(calls, 2)] == [(None, 36_190), (36_240, None)]


def test_each_lap_is_on_time_and_has_its_own_totals_and_old_results_are_dropped(monkeypatch):
    monkeypatch.setattr(judge, "KEPT_RESULTS", 3)
    bench = Bench("tram", RING, autodrive=True)
    for lap in range(1, 7):
        assert bench.until(lambda: not bench.journey.lap_just_ended).totals is None
        frame = bench.until(lambda: bench.journey.lap_just_ended)
        assert frame.position_m == approx(600 * lap, abs=0.1)
        assert (frame.totals.stops, frame.totals.on_time, frame.totals.penalties) == (2, 2, 0)
    assert (len(bench.judge.stops), bench.judge.totals().on_time) == (3, 12)


def test_atc_still_brakes_a_train_that_has_set_back_five_laps():
    bench = Bench("advtrains", RING).hold(5, 0, reverser=-1)
    bench.until(lambda: bench.model.position_m < -5 * 600 + 400)
    assert (bench.frame().limit_kmh, bench.conditions & 0x008) == (20, 0x008)
