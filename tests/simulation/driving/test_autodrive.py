"""CABBRIDGE_ROUTES=200 runs the full sweeps. Timetables come from flat_out.py, and never from autodrive."""

import os
import random

import pytest
from pytest import approx

from bridge.simulation.physics.loading import load_train
from bridge.simulation.railway.route import load_route
from bridge.views.captions import result_text
from tests.bench import Bench
from tests.simulation.driving.flat_out import flat_out_s
from tests.simulation.driving.random_routes import random_route
from tests.simulation.driving.timed_runs import MOST_PASSENGERS, clock, drive, random_timed_bench, timed

ROUTES = int(os.environ.get("CABBRIDGE_ROUTES", 20))
HOKUHOKU = [station.name for station in load_route("hokuhoku").stations[:-1]]


def two_stops(km, seconds, **more):
    stations = [{"name": "A", "km": 0, "depart": clock(0)}, {"name": "B", "km": km, "arrive": clock(seconds)}]
    return {"stations": stations} | more


def drive_one_grade(train, km, limit_kmh, permille, spare, **settings):
    line = {
        "limit_kmh": limit_kmh,
        "stations": [{"name": "A", "km": 0}, {"name": "B", "km": km}],
        "grades": [{"from_km": -1, "to_km": km + 1, "permille": permille}],
    }
    return drive(Bench(train, timed(load_train(train, settings), line, [spare]), settings, autodrive=True))


def test_the_flat_out_yardstick_against_hand_arithmetic():
    # To 20 m/s at 0.875 m/s² takes 22.86 s and 228.6 m.
    # Stopping at 3 m/s² takes 6.67 s and 66.7 m. That leaves 704.8 m.
    times_s = flat_out_s(load_train("advtrains"), {"limit_kmh": 72}, [0, 1], brake_share=1)
    assert times_s == approx([0, 22.86 + 6.67 + 35.24], abs=0.02)


def test_random_timed_routes():
    drives = [drive(random_timed_bench(f"sweep {case}")) for case in range(ROUTES)]
    assert {case: each for case, each in enumerate(drives) if each.faults or each.enforced} == {}
    assert sum(each.swaps for each in drives) <= sum(each.sections for each in drives) / 10
    assert sum(each.flickers for each in drives) <= sum(each.sections for each in drives) / 2


def test_random_timed_routes_with_advtrains():
    for case in range(ROUTES // 5):
        assert drive(random_timed_bench(f"sweep {case}", ["advtrains"])).faults == [], case


def test_random_routes_with_signals_and_no_times():
    for case in range(ROUTES):
        rng = random.Random(case)
        train = rng.choice(list(MOST_PASSENGERS))
        load = {"passengers": rng.uniform(0, MOST_PASSENGERS[train])}
        run = drive(Bench(train, random_route(rng), load, autodrive=True))
        assert (run.faults, run.sections, run.enforced) == ([], 2, False), case


def test_with_time_to_spare_on_a_climb_it_holds_one_speed_coasts_and_brakes_once():
    route = two_stops(3.6, 270, limit_kmh=95, grades=[{"from_km": -1, "to_km": 5, "permille": 20}])
    bench, log = Bench(route=route, autodrive=True), []
    run = drive(bench, lambda: log.append((bench.source.model.speed_kmh, *bench.source.demand[:2])))
    assert (run.faults, run.swaps, run.brakings) == ([], 0, 1)
    speeds, powers, _ = zip(*log[30 * 60 : 230 * 60], strict=True)
    assert max(speeds) - min(speeds) < 4
    assert max(powers) - min(powers) <= 1
    assert sum(power == brake == 0 for _, power, brake in log) > 5 * 60


@pytest.mark.parametrize(("notches", "most_flickers"), [(3, 14), (7, 2)])
def test_a_brake_that_lies_between_two_notches_does_not_chatter(notches, most_flickers):
    run = drive_one_grade("express", 1.5, 70, -20, spare=0.04, brake_notches=notches)
    assert (run.faults, run.flickers <= most_flickers) == ([], True)


@pytest.mark.parametrize("case", [("commuter", 2, 90, 15, 0.02), ("express", 1, 40, 0, 0.04)])
def test_it_takes_no_speed_into_a_coast_that_it_must_brake_off(case):
    run = drive_one_grade(*case)
    assert (run.faults, run.brakings) == ([], 1)


def test_a_little_time_to_spare_buys_a_calmer_handle():
    tight, easier = (drive_one_grade("tram", 2, 90, 15, spare) for spare in (0.02, 0.04))
    assert (easier.faults, easier.moves < 0.75 * tight.moves) == ([], True)


def test_when_hopelessly_late_it_holds_its_speed_calmly():
    bench = Bench("tram", two_stops(1, 30, limit_kmh=25), autodrive=True)
    moves = drive(bench).moves
    assert bench.source.time_s < 1.1 * 144  # a kilometre at 25 km/h
    assert moves < bench.source.time_s / 3


@pytest.mark.parametrize("station", [None, "Ueno"][: ROUTES // 20])
def test_it_keeps_yamanote_s_timetable(station):
    run = drive(Bench(route="yamanote", station=station, autodrive=True))
    assert (run.faults, run.sections, run.swaps) == ([], 30, 0)


@pytest.mark.parametrize("station", HOKUHOKU if ROUTES >= 200 else ["Saigata", "Uragawara", "Shinza"])
def test_it_keeps_every_later_time_on_hokuhoku(station):
    bench = Bench("express", "hokuhoku", station=station, autodrive=True)
    assert drive(bench).faults == []
    assert bench.judge.totals().on_time == len(HOKUHOKU) - HOKUHOKU.index(station)


def test_advtrains_is_on_time_on_hokuhoku():
    assert drive(Bench("advtrains", "hokuhoku", station="Tokamachi", autodrive=True)).faults == []


def test_a_slack_pass_is_still_taken_fast_enough_for_a_tight_time_after_it():
    line = {"limit_kmh": 90, "stations": [{"name": name, "km": km} for km, name in enumerate("APB")]}
    _, pass_s, stop_s = flat_out_s(load_train("commuter"), line, [0, 1, 2])
    route = two_stops(2, 2 * pass_s + 1.05 * (stop_s - pass_s), limit_kmh=90)
    route["stations"].insert(1, {"name": "P", "km": 1, "pass": clock(2 * pass_s)})
    assert drive(Bench(route=route, autodrive=True)).faults == []


def test_a_timetable_with_gaps_is_kept_through_them():
    line = {"limit_kmh": 25, "stations": [{"name": name, "km": km / 2} for km, name in enumerate("ABC")]}
    first, _, last = timed(load_train("tram"), line, [0.02, 0.02])["stations"]
    for origin in first, line["stations"][0]:
        route = line | {"stations": [origin, line["stations"][1], last]}
        assert drive(Bench("tram", route, autodrive=True)).faults == []


def test_a_very_slack_timetable_downhill_is_kept():
    route = two_stops(0.5, 400, grades=[{"from_km": -1, "to_km": 1, "permille": -30}])
    assert drive(Bench(route=route, autodrive=True)).faults == []


def test_a_time_that_cannot_be_kept_costs_no_other_penalty():
    judge = Bench(route=two_stops(1.5, 40, atc_kmh=70), autodrive=True).to_the_end()
    assert [each.kind for each in judge.penalties] == ["late"]
    assert abs(judge.stops[0].error_m) <= 0.1


def test_a_person_s_brake_still_counts():
    bench = Bench(autodrive=True)
    assert bench.run(20).speed_kmh > 40
    bench.plug("keyboard")(b"/")
    assert bench.run(20).speed_kmh == 0


def test_it_makes_up_the_time_that_a_person_s_brake_has_cost():
    bench = Bench(route=two_stops(2, 220), autodrive=True)
    send = bench.plug("master-controller")
    send(b"TSA50\r")
    bench.run(40)
    send(b"TSA25\r")
    assert bench.run(45).speed_kmh == 0
    send(b"TSA50\r")
    assert drive(bench).faults == []


def test_it_takes_over_a_train_that_is_moving():
    assert drive(Bench(route=two_stops(1.5, 120), speed_kmh=100, braked=False, autodrive=True)).faults == []


def test_a_terminus_with_a_red_just_beyond_the_mark_and_no_departure_time():
    stations = [{"name": "A", "km": 0}, {"name": "B", "km": 1, "arrive": "08:01:00"}]
    bench = Bench(route={"stations": stations, "signals": [{"km": 1.008, "red": True}]}, autodrive=True)
    judge = bench.to_the_end()
    assert (judge.penalties, result_text(judge.latest)) == ([], "B: stopped on the mark, on time")
