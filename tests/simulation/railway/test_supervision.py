"""Limits, the look-ahead, ATC, ATS and the doors."""

from itertools import pairwise
from math import inf, sqrt

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bridge.frame import Lamp
from bridge.simulation.physics.track import Stretch, running_total
from bridge.simulation.railway.limits import Limits, Restriction
from bridge.simulation.railway.look_ahead import LookAhead
from bridge.simulation.railway.signals import Signals
from tests.bench import Bench

stretches = st.lists(
    st.builds(
        lambda at, length, kmh: Stretch(at, at + length, kmh), *(st.integers(1, n) for n in (900, 300, 120))
    ),
    max_size=8,
)
RED_AT_2_KM = {"signals": [{"km": km / 10, "red": km == 20} for km in range(4, 21, 4)]}


@given(stretches, st.lists(st.integers(-10, 1500), max_size=20))
def test_the_limit_is_the_lowest_under_any_part_of_the_train(limited, heads):
    limits = Limits(limited, 100)
    for head in heads:
        assert limits.at(head) == min((kmh for a, b, kmh in limited if a <= head < b + 100), default=inf)


@given(stretches, st.integers(0, 1000))
def test_the_look_ahead_keeps_the_lowest_curve(limited, head):
    limits = Limits(limited, 0)
    curves = [sqrt((kmh / 3.6) ** 2 + 2 * (at - head)) * 3.6 for at, _, kmh in limited if at > head]
    permitted = LookAhead(limits, 3.6).permitted(head)[0]
    assert min(permitted, limits.at(head)) == approx(min([*curves, limits.at(head)]))


def test_a_descent_lowers_the_curve_and_lengthens_the_braking():
    look_ahead = LookAhead(Limits([], 0), 3.6, running_total([Stretch(-999, 999, -20)]))
    stop = Restriction(200, 0)
    # 1 - 0.196 m/s² is left: v = sqrt(2 * 0.804 * 200) = 17.93 m/s; from 10 m/s it takes 62.2 m.
    assert look_ahead.permitted(0, [stop]) == (approx(17.93 * 3.6, abs=0.02), stop)
    assert look_ahead.braking_m(0, 36, stop) == approx(62.2, abs=0.05)


def test_the_frame_shows_the_lowest_of_three_limits_and_the_next():
    route = RED_AT_2_KM | {"limit_kmh": 100, "atc": [{"from_km": 0.3, "to_km": 1.3, "kmh": 80}]}
    bench = Bench(route=route, braked=False).hold(3, 0)
    frame = bench.tick()
    assert (frame.limit_kmh, frame.atc_kmh, frame.next_limit_kmh, round(frame.next_limit_m)) == (
        100,
        None,
        80,
        300,
    )
    for position_m, limit, following in (400, 80, 70), (900, 70, 45), (1250, 45, 25), (1700, 25, 0):
        frame = bench.until(lambda at=position_m: bench.model.position_m > at)
        assert (frame.limit_kmh, frame.next_limit_kmh) == (limit, following)


def test_aspects_follow_the_train_ahead():
    signals = Signals([(1000 * n, False) for n in range(1, 7)], 5500, 36)
    aspects = []
    for elapsed_s in (0, 60, 160):
        signals.update(0, elapsed_s)
        aspects.append([kmh for _, kmh in signals.ahead()])
    assert aspects == [[inf, 70, 45, 25, 0, inf], [inf, inf, 70, 45, 25, 0], [inf] * 6]


def test_full_power_is_caught_by_atc_at_every_limit():
    bench = Bench(route="yamanote").hold(5, 0)
    for limit in bench.scenario.route.limits:
        caught = False
        while bench.model.position_m < limit.to_km * 1000 + 220:
            bench.step()
            caught |= bench.demand[:2] == (0, 8) and bench.supervision.atc_kmh == limit.kmh
            inside = bench.model.position_m >= limit.from_km * 1000
            assert bench.model.speed_kmh < (limit.kmh if inside else 90) + 0.5
        assert caught


def test_full_power_is_caught_by_ats_behind_the_train_ahead():
    bench = Bench("express", "hokuhoku").hold(5, 0)
    assert bench.until(lambda: bench.demand.ats_emergency).lamps & Lamp.ATS_BRAKE
    assert bench.run(60).speed_kmh == 0
    assert [each.kind for each in bench.judge.penalties].count("red_signal") == 1


def test_ats_warns_trips_and_resets_only_at_rest():
    bench = Bench(route=RED_AT_2_KM)
    send = bench.plug("master-controller")
    acknowledge = b"TSX99\rTSX00\r"
    send(b"TSA50\rTSA95\r")
    assert bench.until(lambda: bench.supervision.ats_warning).position_m == approx(1600, abs=1)
    send(acknowledge)
    assert not bench.tick().lamps & Lamp.ATS_WARNING
    assert bench.until(lambda: bench.demand.ats_emergency).position_m == approx(2000, abs=1)
    send(acknowledge)
    assert (bench.run(30).speed_kmh, bench.frame().brake) == (0, 9)
    send(acknowledge)
    assert (bench.run(5).speed_kmh, bench.frame().lamps & Lamp.ATS_BRAKE, bench.frame().brake) == (0, 0, 8)
    assert "power handle of master-controller is at P5" in bench.says.notice
    send(b"TSA50\rTSA95\r")
    frame = bench.run(5)
    assert frame.speed_kmh > 0
    assert frame.limit_kmh == 25


def test_the_emergency_position_resets_ats_too():
    bench = Bench(route=RED_AT_2_KM).hold(5, 0)
    bench.until(lambda: bench.demand.ats_emergency and not bench.model.speed_kmh)
    bench.hold(0, 9).tick()
    assert bench.hold(5, 0).run(5).speed_kmh > 0


def test_doors_lock_out_traction_and_open_only_at_rest():
    bench = Bench()
    send = bench.plug("master-controller")
    doors = b"TSZ99\rTSZ00\r"
    send(b"TSA50\r" + doors + b"TSA95\r")
    assert (bench.run(5).speed_kmh, bench.frame().lamps & Lamp.DOORS_CLOSED) == (0, 0)
    send(doors)
    assert bench.run(2).speed_kmh > 0
    send(doors)
    assert bench.tick().lamps & Lamp.DOORS_CLOSED


def test_a_loop_is_one_lap_from_any_station():
    bench = Bench(route="yamanote", station="tokyo")
    calls = list(bench.timetable.lap())
    assert (bench.model.position_m, len(calls), calls[-1].name, calls[-1].position_m) == (
        27700,
        30,
        "Tokyo",
        62200,
    )
    assert all(a.arrive_s < a.depart_s < b.arrive_s for a, b in pairwise(calls))
