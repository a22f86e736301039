import pytest

from bridge.frame import Lamp
from bridge.handles import Notches
from tests.games.stand_ins import BidsServer


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("point", ".,")
def test_its_readings_from_either_server_in_either_locale(follow, old, point):
    run = follow(game := BidsServer(old, point), panel={"atc": 67})
    frame = run.run(0.5)
    assert (frame.train.notches, frame.train.cars, frame.position_m) == (Notches(5, 8), 4, 1500.5)
    assert (frame.speed_kmh, frame.clock_s, frame.current_a, frame.limit_kmh) == (72, 36000.5, -210, 65)
    assert (frame.cylinder_kpa, frame.reservoir_kpa, frame.pipe_kpa) == (150.5, 790, 480)
    assert (frame.brake, frame.power, frame.lamps) == (2, 0, Lamp.DOORS_CLOSED | Lamp.OVERSPEED)
    run.plug()(b"TSA50\rTSA45\r")
    assert game.levers() == {"B": "1", "P": "0", "R": "F"}


def test_the_zeros_of_a_server_without_a_game_are_no_train(follow):
    (game := BidsServer()).cab = "0X0X0X0X0"
    run = follow(game)
    run.lost("no_train")
    assert all(frame.speed_kmh is None for frame in run.frames)
    game.cab = "7X4X1X6X10"
    assert run.live().train.notches == Notches(4, 7)


def test_another_computer_s_replies_are_not_heard(follow):
    run = follow(game := BidsServer())
    run.live()
    game.stalled = True
    game.push(b"TRIE1X5", host="127.0.0.2")
    assert run.tick().speed_kmh == 72
    game.push(b"TRIE1X5")
    assert run.tick().speed_kmh == 5


def test_a_reply_port_that_is_the_game_s_own_is_explained(follow):
    game = BidsServer()
    assert "Set reply_port under [games.bve]" in follow(game, reply_port=game.port).lost("port_taken")
