"""What must hold for each game, against its stand-in."""

import pytest

from bridge.daemon.game_output import GameOutput
from bridge.frame import Lamp
from bridge.games.loading import load_game
from bridge.games.train import GameTrain
from bridge.recording.reader import Recording
from bridge.views.captions import captions
from tests.controllers.published import REPORTS
from tests.games.stand_ins import (
    KEY,
    STAND_INS,
    BidsServer,
    OpenGame,
    OpenRailsServer,
    PineServer,
    TswServer,
    ZusiServer,
)

# The Master Controller's words.
OFF, P1, P2, B1, EMERGENCY = b"TSA50\r", b"TSA55\r", b"TSA65\r", b"TSA45\r", b"TSB20\r"
# Each game's levers at P2, and in emergency.
LEVERS = {
    OpenGame: ((2, 0, False, 1), (0, 9, True, 1)),
    BidsServer: ({"P": "2", "B": "0", "R": "F"}, {"P": "0", "B": "9", "R": "F"}),
    TswServer: ((0.55, 0), (0, 1)),
    OpenRailsServer: ((0.4, 0), (0, 1)),
    ZusiServer: ({1: 9, 4: 1, 7: 2}, {1: 0, 4: 10, 7: 2}),
}
every_game = pytest.mark.parametrize("stand_in", STAND_INS)
driven_games = pytest.mark.parametrize("stand_in", LEVERS)


def driving(follow, game, **more):
    run = follow(game, **more)
    run.live()
    mascon = run.plug()
    for word in OFF, P1, P2:
        mascon(word)
    run.run(3)
    assert game.levers() == LEVERS[type(game)][0]
    return run, mascon


@every_game
def test_it_may_start_later_quit_and_come_back(follow, stand_in):
    (game := stand_in()).stop()
    run = follow(game)
    for speed_kmh in 72.0, 30.0:
        assert f"nothing is listening at 127.0.0.1:{game.port}" in run.lost("not_listening")
        game.speed_kmh = speed_kmh
        game.start()
        assert run.live().speed_kmh == pytest.approx(speed_kmh, abs=0.1)
        assert all(frame.fault == 0 for frame in [run.tick() for _ in range(300)])
        game.stop()


@pytest.mark.parametrize("stand_in", [TswServer, OpenRailsServer, ZusiServer, PineServer])
def test_messages_split_anywhere_read_the_same(follow, stand_in):
    whole = follow(stand_in()).run(2.5)
    (game := stand_in()).piece_bytes = 3
    split = follow(game).run(2.5)
    assert (split.speed_kmh, split.limit_kmh, split.pipe_kpa) == (
        whole.speed_kmh,
        whole.limit_kmh,
        whole.pipe_kpa,
    )
    assert split.speed_kmh == pytest.approx(72, abs=0.1)


@pytest.mark.parametrize("stand_in", [each for each in STAND_INS if each is not ZusiServer])
def test_a_stall_is_fault_5_until_it_ends(follow, stand_in):
    run = follow(game := stand_in())
    run.live()
    game.stalled = True
    assert "no answer from" in run.lost("silent")
    game.stalled = False
    run.live()


@every_game
def test_another_program_s_answers_are_refused_and_named(follow, stand_in):
    (game := stand_in()).errs = b"\x07\0\0\0SSH-2.0 \xff\xfe\r\n\r\n"
    run = follow(game)
    assert "makes no sense" in run.lost("garbled")
    game.errs = b""
    run.live()


@driven_games
def test_it_only_watches_until_a_handle_is_moved(follow, stand_in):
    run = follow(game := stand_in())
    run.live()
    before, mascon = repr(game.levers()), run.plug("zuiki-mascon")
    mascon(REPORTS["zuiki-mascon"][0, 1])  # a first report says where the handle is, and is no move
    assert "Move a handle to drive" in captions(run.run(1)).cue
    run.cab.desk.disconnect("zuiki-mascon", "unplugged")
    frame = run.run(1)
    assert (frame.fault, frame.lamps & Lamp.INTERLOCK) == (0, 0)
    assert "Emergency" not in captions(frame).notice
    run.leave()
    assert repr(game.levers()) == before


@driven_games
@pytest.mark.parametrize("reason", [{"emulating": True}, {"handles": False}])
def test_it_can_be_kept_from_driving(follow, stand_in, reason):
    run = follow(game := stand_in(), **reason)
    run.live()
    before = repr(game.levers())
    run.plug()(OFF + P1 + EMERGENCY)
    run.run(1)
    run.leave()
    assert repr(game.levers()) == before


@driven_games
def test_a_lost_controller_brakes_the_game_without_waiting_for_a_tick(follow, stand_in):
    run, _ = driving(follow, game := stand_in())
    run.cab.desk.disconnect("master-controller", "unplugged")
    run.settle()
    assert game.levers() == LEVERS[stand_in][1]
    frame = run.tick()
    assert (frame.fault, frame.lamps & Lamp.EMERGENCY) == (1, Lamp.EMERGENCY)
    assert "Emergency brake until it is back" in captions(frame).notice


@driven_games
def test_leaving_brakes_the_game_and_closes_its_sockets_while_the_cab_runs_on(follow, stand_in, caplog):
    run, mascon = driving(follow, game := stand_in())
    run.leave()
    mascon(P1)
    run.run(2)
    assert game.levers() == LEVERS[stand_in][1]
    assert (run.open_descriptors, game.clients, getattr(game, "held", set()), caplog.text) == (
        0,
        {},
        set(),
        "",
    )


@pytest.mark.parametrize("stand_in", [TswServer, OpenRailsServer])
def test_an_emergency_that_the_game_refuses_is_sent_again_without_starving_the_needle(follow, stand_in):
    run, _ = driving(follow, game := stand_in())
    game.refuses_handles = True
    run.cab.desk.disconnect("master-controller", "unplugged")
    run.run(5)
    game.speed_kmh = 36
    game.requests.clear()
    assert run.run(10).speed_kmh == pytest.approx(36, abs=0.1)
    assert sum(method == "POST" or "InputValue" in target for _, method, target in game.requests) <= 2 * 11
    game.refuses_handles = False
    run.run(1.1)
    assert game.levers() == LEVERS[stand_in][1]


@pytest.mark.parametrize("stand_in", [TswServer, OpenRailsServer])
@pytest.mark.parametrize("failing", ["stalled", "refuses_handles"])
def test_leaving_a_game_that_does_not_take_the_brake_says_so(follow, stand_in, failing, caplog):
    run, _ = driving(follow, game := stand_in())
    setattr(game, failing, True)
    run.leave()
    assert "may have missed the emergency brake" in caplog.text


@driven_games
def test_a_game_that_restarts_gets_the_handles_again(follow, stand_in):
    run, mascon = driving(follow, game := stand_in())
    game.stop()
    run.lost("not_listening")
    mascon(EMERGENCY)
    game.start()
    run.live()
    run.run(1)
    assert game.levers() == LEVERS[stand_in][1]


def power_of(game):
    levers = game.levers()
    return int(levers["P"]) if isinstance(game, BidsServer) else levers[isinstance(game, ZusiServer)]


def restart(run, game, speed_kmh):
    """Returns each power that the game has on the way."""
    game.stop()
    run.lost("not_listening")
    game.speed_kmh, powers, pump = speed_kmh, [], game.pump
    run.run(0.1)
    if isinstance(game, OpenGame):
        game.handles.append({"power": 0})
    else:
        levers = game.controls if isinstance(game, TswServer | OpenRailsServer) else game.levers()
        levers.update(dict.fromkeys(levers, 0))

    def watched_pump():
        was_busy = pump()
        powers.append(power_of(game))
        return was_busy

    game.pump = watched_pump
    game.start()
    run.live()
    run.run(3)
    return powers


@driven_games
def test_power_left_on_does_not_start_the_train_of_a_restarted_game(follow, stand_in):
    run, mascon = driving(follow, game := stand_in())
    assert max(restart(run, game, speed_kmh=0)) < 0.001
    assert run.tick().lamps & Lamp.INTERLOCK
    mascon(OFF + P2)
    run.run(3)
    assert game.levers() == LEVERS[stand_in][0]


@driven_games
def test_a_moving_train_gets_its_power_back_after_a_loss(follow, stand_in):
    run, _ = driving(follow, game := stand_in())
    restart(run, game, speed_kmh=50)
    assert game.levers() == LEVERS[stand_in][0]


def test_power_left_on_does_not_start_another_train(follow):
    run, _ = driving(follow, game := OpenGame(train={"name": "first"}))
    game.handles.clear()
    game.speed_kmh, game.state = 0, {"train": {"name": "second"}}
    run.run(1)
    assert {each["power"] for each in game.handles[1:]} == {0}
    assert game.levers() == (0, 8, False, 1)
    assert "to off" in captions(run.tick()).notice


@every_game
def test_a_recording_replays_to_the_same_frames_and_holds_no_key(follow, stand_in, tmp_path, config_folder):
    run = follow(game := stand_in(), record=(path := tmp_path / "drive.jsonl"))
    mascon = run.plug()
    changes = [("speed_kmh", 73.0), ("stalled", True), ("stalled", False), ("key", "new"), ("key", KEY)]
    changes += [("errs", b"\xff\0junk\r\n\r\n"), ("errs", b""), ("speed_kmh", 74.5), ("speed_kmh", 75.0)]
    for turn, change in enumerate(changes):
        mascon([OFF, P2, B1][turn % 3])
        run.run(4.5 if game.stalled else 1.6)
        setattr(game, *change)
    run.recorder.close()
    assert {frame.fault for frame in run.frames} == {0, 5}
    text = path.read_text()
    assert KEY not in text and KEY.encode().hex() not in text and str(config_folder) not in text
    with path.open("rb") as file:
        recording = Recording(file, path)
        assert [recording.cab.frame() for _ in recording.play()] == run.frames


def test_a_controller_lost_with_the_game_promises_no_brake_until_the_game_is_back(follow):
    run, _ = driving(follow, game := OpenGame())
    game.stop()
    run.cab.desk.disconnect("master-controller", "unplugged")
    assert "Emergency" not in run.lost("not_listening")
    game.start()
    run.until(lambda frame: frame.fault == 1)
    assert game.levers() == LEVERS[OpenGame][1]


def test_a_new_run_on_the_same_desk_watches_again_until_a_handle_moves(follow):
    run, mascon = driving(follow, game := OpenGame())
    run.leave()
    setup, endpoint = load_game(game.spec(), {})
    run.cab.start(train := GameTrain(setup))
    run.output = GameOutput(train, endpoint, run.cab, run)
    assert (run.live().speed_kmh, game.levers()) == (72, None)
    mascon(B1)
    run.run(0.1)
    assert game.levers() == (0, 1, False, 1)
    run.leave()
