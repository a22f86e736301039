from functools import cache
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from benchmarks.freight_trials import FREIGHT, LEVEL, grade, rolling
from bridge.cab.cab import Cab
from bridge.frame import Fault
from bridge.simulation.driving.engineer import affordable_notch
from bridge.simulation.engine import Engine, Scenario
from bridge.simulation.physics.track import Stretch, Track
from bridge.simulation.railway.route import Grade, Limit, Route, Signal, Station, TrainAhead, load_route

SHORT = replace(FREIGHT, cars=25, locomotives=1)


class Move(NamedTuple):
    position_m: float
    power: int
    brake: float


def drive(route, seconds=1500, train=FREIGHT, **start):
    """The engine at the end of the run, and every movement of the handles."""
    cab = Cab(engine := Engine(Scenario(train=train, route=route, autodrive=True, **start)))
    moves = [Move(0, 0, 0)]
    while engine.time_s < seconds and not engine.journey.finished:
        cab.step()
        if engine.demand[:2] != moves[-1][1:]:
            moves.append(Move(engine.model.position_m, *engine.demand[:2]))
    assert engine.model.fault == Fault.NONE
    assert engine.judge.penalties == []
    return engine, moves


@cache
def built_in(name):
    return drive(load_route(name))


def stations(*kms):
    return tuple(Station(name=f"km {km}", km=km) for km in (0, *kms))


def test_climb_ends_in_the_box_within_a_tenth_of_the_articles_peaks():
    engine, moves = built_in("climb")
    [stop] = engine.judge.stops
    assert abs(stop.error_m) <= 50
    assert engine.model.peak_draft_kn <= 1151 * 1.1
    assert engine.model.peak_buff_kn <= 951 * 1.1
    assert min(move.power for move in moves) == 0


def test_no_air_on_the_climb_or_over_the_summit():
    _, moves = built_in("climb")
    first_set_m = next(move.position_m for move in moves if move.brake)
    # The tail has to be within the vertical curve at the summit, where the climb has eased to 0.2 %.
    assert first_set_m - 1530.6 > 3000 - 70


def test_the_brakes_are_not_dragged_up_the_far_side_of_the_sag():
    engine, moves = built_in("sag")
    assert any(move.brake for move in moves if move.position_m < 3300)
    half_way_out_m = 3300 + 1530.6 / 2
    assert [move.brake for move in moves if move.position_m < half_way_out_m][-1] == 0
    assert not any(move.brake for move in moves if half_way_out_m < move.position_m < 5800)
    assert len(engine.judge.stops) == 1


@pytest.mark.parametrize(
    ("locomotives", "mph", "track", "notch"),
    [
        (3, 0, LEVEL, 7),  # 166 kN a notch behind the locomotives, against 1200
        (3, 20, LEVEL, 8),
        (6, 0, LEVEL, 3),  # 316 kN a notch
        (6, 30, LEVEL, 7),
        (3, 0, grade(10), 8),  # notch 7 would stall
    ],
)
def test_the_drawbar_budget_tightens_at_low_speed(locomotives, mph, track, notch):
    assert (
        affordable_notch(rolling(mph, track=track, train=replace(FREIGHT, locomotives=locomotives))) == notch
    )


def test_a_bunched_train_is_started_without_breaking_it():
    engine, _ = drive(load_route("yard"), seconds=90, slack="bunched")
    assert engine.model.speed_kmh > 15
    assert engine.model.peak_draft_kn < 1300


@pytest.mark.parametrize("permille", [-15, 0, 8])
def test_it_keeps_a_limit_and_stops_at_each_station_on_any_grade(permille):
    route = Route(
        name="Test",
        limit_kmh=40,
        stations=stations(0.2, 1.2),
        limits=(Limit(from_km=0.8, to_km=0.9, kmh=15),),
        grades=(Grade(from_km=-5, to_km=5, permille=permille),),
    )
    engine, _ = drive(route, train=SHORT)
    assert [abs(stop.error_m) <= 5 for stop in engine.judge.stops] == [True, True]


def test_it_waits_at_a_red_and_goes_on_when_it_clears():
    signals = (Signal(km=0.2), Signal(km=0.6))
    route = Route(name="Test", stations=stations(0.5), signals=signals, train_ahead=TrainAhead(km=0.3, kmh=6))
    waiting, _ = drive(route, seconds=175, train=SHORT)
    assert waiting.model.speed_kmh == 0
    assert 140 <= waiting.model.position_m < 200
    assert len(drive(route, train=SHORT)[0].judge.stops) == 1


def test_on_a_hill_too_steep_it_stands_on_the_brakes():
    route = Route(name="Wall", grades=(Grade(from_km=-5, to_km=5, permille=20),))
    engine, moves = drive(route, seconds=60)
    assert engine.model.position_m == 0
    assert not any(move.power for move in moves)


def test_the_budget_minds_the_coupler_on_the_summit():
    # The 500 m already over the top add about 540 kN to it, and each notch 270 kN, against 1440.
    heavy = replace(FREIGHT, cars=160, locomotives=6)
    summit = Track([Stretch(-5000, -500, 9), Stretch(-500, 5000, -13)])
    assert [affordable_notch(rolling(18, track=track, train=heavy)) for track in (grade(9), summit)] == [4, 3]
