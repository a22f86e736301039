import json
import socket

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from bridge.displays.cab_line import state_line
from bridge.frame import Lamp
from bridge.handles import Notches
from bridge.views.captions import captions
from tests.bench import Bench, profile
from tests.games.stand_ins import OpenGame
from tests.rig import sealed


def test_it_sends_null_every_100_ms_and_a_change_at_once(follow):
    run = follow(game := OpenGame())
    run.live()
    game.handles.clear()
    run.run(1)
    assert game.handles == [None] * 10
    run.plug()(b"TSA50\rTSA75\r")
    assert game.handles[-1] == {"power": 3, "brake": 0, "emergency": False, "reverser": 1}


def test_each_datagram_is_the_whole_state_and_what_it_lacks_is_blank(follow):
    run = follow(game := OpenGame(limit_kmh=70, brake=9.0, pipe_kpa=0))
    frame = run.live()
    assert (frame.limit_kmh, frame.pipe_kpa, frame.lamps) == (70, 0, Lamp.EMERGENCY | Lamp.OVERSPEED)
    game.state = {}
    frame = run.run(0.2)
    assert state_line(frame) == sealed(f"S,{frame.tick},720,,,,,,,,,,,1,0,,,,")
    assert (frame.lamps, frame.unknown_lamps) == (0, 1 + 2 + 4 + 8 + 16 + 32 + 128)


@pytest.mark.parametrize(("train", "route"), [("commuter", "yamanote"), ("freight", "yard")])
def test_the_web_panel_s_own_stream_comes_through(follow, train, route):
    ours = Bench(train, route).hold(3, 0).run(5)
    theirs = follow(OpenGame(**to_builtins(ours))).live()
    own_to_the_cab = {"tick", "hold", "controllers", "pacing", "result", "totals", "game"}
    for name in set(ours.__struct_fields__) - own_to_the_cab:
        assert getattr(theirs, name) == getattr(ours, name), name


def test_the_next_stop_has_the_name_that_is_sent_or_else_that_of_the_first_call_that_stops(follow):
    calls = [{"name": "Passed", "position_m": 100, "stops": False}, {"name": "Halt", "position_m": 900}]
    assert follow(OpenGame(timetable=calls)).live().stop_name == "Halt"
    assert follow(OpenGame(timetable=calls[:1], stop_name="Far")).live().stop_name == "Far"


def test_a_second_of_silence_is_fault_5_and_no_less(follow):
    run = follow(game := OpenGame())
    run.live()
    game.stalled = True
    assert run.run(58 / 60).fault == 0
    assert run.tick().fault == 5


def test_only_the_named_address_is_heard(follow):
    run = follow(game := OpenGame())
    run.live()
    game.stalled = True
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as stranger:
        stranger.sendto(b'{"speed_kmh": 5}', game.sender)
    assert run.tick().speed_kmh == 72


@pytest.mark.parametrize(
    ("datagram", "says"),
    [
        (b'{"speed_kmh": "62,4"}', "$.speed_kmh"),
        (b'{"speed_kmh": NaN}', "malformed"),
        (b'{"stop_m": "nan"}', "$.stop_m"),
        (b'{"train": {"notches": {"power": 0, "brake": 8}}}', "$.train.notches.power"),
        (b'{"x":' + b"[0," * 17 + b"0" + b"]" * 17 + b"}", "nested over 16 deep"),
        (b'{"x":' + b"[[]," * 5000, "over 16 kB"),
    ],
)
def test_a_bad_datagram_is_skipped_and_named_if_no_good_one_follows(follow, datagram, says):
    run = follow(game := OpenGame())
    run.live()
    game.errs = datagram
    assert run.run(0.5).speed_kmh == 72
    frame = run.run(0.6)
    assert frame.fault == 5
    assert says in captions(frame).notice


def test_a_flood_is_not_read_and_the_brake_still_gets_through(follow):
    run = follow(game := OpenGame())
    run.live()
    (mascon := run.plug())(b"TSA50\rTSA75\r")
    for _ in range(2001):
        game.push(b"{}")
        run.settle()
    assert "2000 messages in a second" in run.lost("over_limit")
    assert run.open_descriptors == 0
    mascon(b"TSB20\r")
    assert game.handles[-1]["emergency"]
    run.live()


def test_a_pause_and_a_missing_train_are_told_apart(follow):
    run = follow(game := OpenGame(paused=True))
    assert captions(run.live()).notice == "The game is paused"
    game.state = {"train": None}
    assert "has no train yet" in run.lost("no_train")


def scale(power, brake):
    return {"train": {"notches": {"power": power, "brake": brake}}}


def test_new_notch_counts_rescale_the_handles_without_a_jolt(follow):
    run = follow(game := OpenGame())
    run.live()
    (keys := run.plug("keyboard"))(b"mzzzzz")
    assert game.levers() == (5, 0, False, 1)
    game.handles.clear()
    game.state = scale(8, 4)
    frame = run.run(1)
    assert {(each["power"], each["brake"]) for each in game.handles} == {(5, 0), (8, 0)}
    assert (frame.controllers[0].notches, frame.lamps & Lamp.INTERLOCK) == (Notches(8, 4), 0)
    keys(b"a")
    assert game.levers() == (7, 0, False, 1)
    keys(b"/")
    assert game.levers() == (0, 5, True, 1)
    game.state = scale(4, 13)
    run.run(0.3)
    assert game.levers() == (0, 14, True, 1)


@pytest.mark.parametrize("raw", range(230, 900, 90))
def test_an_analog_lever_that_settles_into_new_notches_does_not_take_over(follow, raw):
    run = follow(game := OpenGame())
    levers = run.plug("levers")
    for turn in range(20):
        game.state = scale(13, 3) if turn > 5 else {}
        levers(sealed(f"L,{raw},{raw},,0"))
        run.run(0.1)
    assert not any(game.handles)


def test_after_the_game_s_own_emergency_power_must_go_to_off(follow):
    run = follow(game := OpenGame())
    (mascon := run.plug())(b"TSA50\rTSA75\r")
    game.state = {"lamps": Lamp.ATS_BRAKE}
    run.run(0.3)
    game.state = {"lamps": 0}
    assert "is at P3" in captions(run.run(0.3)).notice
    assert game.handles[-1]["power"] == 0
    mascon(b"TSA50\rTSA55\r")
    assert json.dumps(game.levers()) == "[1, 0, false, 1]"


def test_a_stop_button_takes_over_though_no_handle_has_moved(follow):
    run = follow(game := OpenGame())
    run.live()
    with_stop = replace(
        mascon := profile("master-controller"), functions=dict.fromkeys(mascon.functions, "emergency")
    )
    run.cab.desk.connect("mascon", with_stop)
    run.cab.desk.feed("mascon", b"TSA50\rTSK99\r", 0)
    run.settle()
    assert game.levers() == (0, 9, True, 1)
