import pytest
from pytest import approx

from bridge.frame import Lamp
from bridge.views.captions import captions
from tests.games.stand_ins import OpenRailsServer


@pytest.mark.parametrize("german", [False, True])
def test_its_readings_in_any_language_and_units(follow, german):
    frame = follow(OpenRailsServer(german)).run(2)
    assert (frame.speed_kmh, frame.limit_kmh, frame.cylinder_kpa, frame.pipe_kpa) == approx(
        (72, 80, 200, 400), abs=0.5
    )
    assert (frame.current_a, frame.clock_s, frame.power, frame.brake) == (300, 36030, 2, 0)
    assert (frame.lamps, frame.unknown_lamps & Lamp.DOORS_CLOSED) == (0, 0)


def test_a_3d_cab_loses_only_its_instruments(follow):
    (game := OpenRailsServer()).has_2d_cab = False
    frame = follow(game).run(2)
    assert (frame.fault, frame.current_a, frame.unknown_lamps & Lamp.DOORS_CLOSED) == (0, None, 1)


def test_a_clock_that_stands_is_a_pause(follow):
    run = follow(game := OpenRailsServer())
    assert captions(run.run(4)).notice == "Open Rails is paused"
    game.time = "10:00:31"
    assert captions(run.run(1.1)).notice == ""


def test_a_restless_handle_stays_within_two_calls_a_second_and_starves_no_needle(follow):
    run = follow(game := OpenRailsServer())
    run.run(10)
    assert len(game.requests) == 20
    game.requests.clear()
    (mascon := run.plug())(b"TSA50\r")
    for turn in range(1200):
        mascon([b"TSA45\r", b"TSA35\r", b"TSA25\r"][turn % 3])
        assert run.tick().fault == 0
    assert len(game.requests) <= 2 * 20 + 3
    assert sum(method == "GET" for _, method, _ in game.requests) >= 10
    run.run(2)
    assert game.levers() == (0, approx(0.85 * 3 / 8))


def test_a_value_that_an_earlier_run_posted_last_still_acts(follow):
    game = OpenRailsServer()
    game.posted, game.controls = {"TRAIN_BRAKE": 1, "THROTTLE": 0}, {"TRAIN_BRAKE": 0, "THROTTLE": 1}
    run = follow(game)
    run.live()
    run.plug()(b"TSA50\rTSB20\r")
    assert game.levers() == (0, 1)
