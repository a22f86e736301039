"""A Master Controller says nothing until it is moved, so the game must get its very first word."""

from tests.games.stand_ins import OpenGame


def test_a_first_move_straight_to_emergency_reaches_the_game_before_any_tick(follow):
    run = follow(game := OpenGame())
    run.live()
    run.plug("master-controller")(b"TSB20\r")
    assert game.handles[-1] == {"power": 0, "brake": 9, "emergency": True, "reverser": 1}
