import random

import pytest

from bridge.views.captions import result_text
from tests.bench import Bench
from tests.simulation.driving.random_routes import random_route

MOST_PASSENGERS = {"commuter": 3000, "express": 900, "shinkansen": 2000, "tram": 100}


@pytest.mark.parametrize(
    ("train", "route", "station", "stops", "passes"),
    [
        ("commuter", "yamanote", None, 30, 0),
        ("commuter", "yamanote", "Ueno", 30, 0),
        ("express", "hokuhoku", None, 3, 8),
        ("express", "hokuhoku", "Tokamachi", 1, 3),
    ],
)
def test_it_keeps_the_timetable(train, route, station, stops, passes):
    judge = Bench(train, route, station=station, autodrive=True).to_the_end()
    assert (judge.penalties, len(judge.stops), len(judge.passes)) == ([], stops, passes)
    assert all(abs(stop.error_m) <= 0.1 for stop in judge.stops)
    assert all(0 <= call.late_s < 1 for call in judge.stops + judge.passes)


@pytest.mark.parametrize("train", MOST_PASSENGERS)
def test_it_stops_on_the_mark_on_50_random_routes(train):
    for case in range(50):
        rng = random.Random(f"{train} {case}")
        load = {"passengers": rng.uniform(0, MOST_PASSENGERS[train])}
        judge = Bench(train, random_route(rng), load, autodrive=True).to_the_end()
        assert (judge.penalties, len(judge.stops)) == ([], 2), case
        assert all(abs(stop.error_m) <= 0.3 for stop in judge.stops), case


def test_it_drives_the_advtrains_model():
    judge = Bench("advtrains", "hokuhoku", station="Tokamachi", autodrive=True).to_the_end()
    assert not judge.penalties
    assert abs(judge.stops[0].error_m) <= 0.1


def test_a_person_s_brake_still_counts():
    bench = Bench(autodrive=True)
    assert bench.run(20).speed_kmh > 40
    bench.plug("keyboard")(b"/")
    assert bench.run(20).speed_kmh == 0


def test_a_terminus_with_a_red_just_beyond_the_mark_and_no_departure_time():
    stations = [{"name": "A", "km": 0}, {"name": "B", "km": 1, "arrive": "08:01:00"}]
    bench = Bench(route={"stations": stations, "signals": [{"km": 1.008, "red": True}]}, autodrive=True)
    judge = bench.to_the_end()
    assert (judge.penalties, result_text(judge.latest)) == ([], "B: stopped on the mark, on time")


@pytest.mark.parametrize("station", ["Uragawara", "Matsudai", "Shinza", "Uonuma-Kyuryo"])
def test_the_next_time_can_be_kept_from_a_passing_station(station):
    judge = Bench("express", "hokuhoku", station=station, autodrive=True).to_the_end()
    assert 0 <= (judge.stops if station in ("Matsudai", "Uonuma-Kyuryo") else judge.passes)[0].late_s < 1
