import pytest
from pytest import approx

from bridge.frame import Lamp, Marker
from bridge.handles import Notches
from bridge.views.captions import captions
from tests.games.stand_ins import KEY, TswServer

DOOR = "CurrentDrivableActor/PassengerDoor_FR.Function.GetCurrentInputValue"
AID = {
    "speedLimit": {"value": 25},
    "speedLimitSeen": True,
    "nextSpeedLimit": {"value": 12.5},
    "distanceToNextSpeedLimit": 80000,
    "nextSpeedLimits": [
        {"value": {"value": metres_a_second}, "distanceToNextSpeedLimit": cm}
        for metres_a_second, cm in [(25, 30000), (12.5, 80000), (12.5, 90000), (3.4028e38, 200000)]
    ],
    "signalAspectClass": "Approach",
    "distanceToSignal": 50005,
    "nextSignals": [
        {"value": "Approach", "distanceToNextSignal": 50000},
        {"value": "Stop", "distanceToNextSignal": 150000},
    ],
    "formationMaxSpeed": {"value": 50},
}


@pytest.mark.parametrize("habit", ["keeps_alive", "chunked"])
def test_its_readings(follow, habit):
    setattr(game := TswServer(), habit, habit == "chunked")
    game.more = {
        "DriverAid.Data": AID,
        "DriverAid.TrackData": {"markers": [{"stationName": "Köln Süd", "distanceToStationCM": 123400}]},
        "TimeOfDay.Data": {"LocalTimeISO8601": "2025-06-01T10:20:30.500Z"},
        DOOR: {"ReturnValue": 0},
    }
    frame = follow(game).run(0.5)
    assert (frame.train.name, frame.train.notches, frame.train.top_speed_kmh) == (
        "RVM_Class999_C",
        Notches(4, 3),
        180,
    )
    assert (frame.speed_kmh, frame.limit_kmh, frame.next_limit_kmh, frame.next_limit_m) == approx(
        (72, 90, 45, 800)
    )
    assert frame.ahead == (
        Marker("signal", approx(500.05), None, caution=True),
        Marker("limit", 800, 45),
        Marker("signal", 1500, 0),
        Marker("limit", 2000, None),
    )
    assert (frame.timetable[0].name, frame.stop_m, frame.clock_s) == ("Köln Süd", 1234, 37230.5)
    assert (frame.cylinder_kpa, frame.pipe_kpa, frame.current_a) == (300, None, 410)
    assert (frame.power, frame.brake, frame.reverser) == (0, 4, -1)
    assert frame.lamps == Lamp.DOORS_CLOSED | Lamp.EMERGENCY | Lamp.REVERSE


def test_a_limit_that_has_not_been_seen_is_no_stop(follow):
    zeros = {"speedLimitSeen": False, "nextSpeedLimit": {"value": 0}, "distanceToNextSpeedLimit": 0}
    (game := TswServer()).more = {"DriverAid.Data": {"speedLimit": {"value": 3.4028e38}} | zeros}
    frame = follow(game).live()
    assert (frame.limit_kmh, frame.next_limit_kmh, frame.next_limit_m, frame.ahead) == (None, None, None, ())


def test_the_key_s_file_may_come_later_and_change(follow, config_folder):
    (file := config_folder / "CommAPIKey.txt").unlink()
    run = follow(game := TswServer())
    assert "Copy the game's CommAPIKey.txt" in run.lost("no_key")
    file.write_text("one\r\nX-Other: header")
    assert run.run(2).game.loss.cause == "no_key"
    assert game.requests == []
    file.write_text("stale")
    assert "refused the key" in run.lost("wrong_key")
    file.write_text(KEY)
    run.live()


@pytest.mark.parametrize("change", [("train", "RVM_Other_C"), ("back_cab", True)])
def test_a_train_or_a_cab_without_a_map_is_only_watched(follow, change):
    (game := TswServer()).train = ""
    run = follow(game)
    assert "has no train yet" in run.lost("no_train")
    game.train = "RVM_Class999_C"
    run.live()
    (mascon := run.plug())(b"TSA50\rTSA55\r")
    run.run(1.5)
    assert game.levers() == (0.3, 0)
    setattr(game, *change)
    frame = run.run(0.5)
    assert f"run `cabbridge calibrate --game tsw:127.0.0.1:{game.port}`" in captions(frame).notice
    assert (frame.power, frame.brake, frame.cylinder_kpa) == (3, 4, None)
    mascon(b"TSA75\r")
    run.run(0.5)
    assert game.levers() == (0.3, 0)


def test_it_keeps_to_ten_polls_and_fifteen_writes_a_second(follow):
    run = follow(game := TswServer())
    run.run(1)
    (mascon := run.plug())(b"TSA50\r")
    game.requests.clear()
    for turn in range(120):
        mascon([b"TSA55\r", b"TSA65\r", b"TSA75\r"][turn % 3])
        run.tick()
    assert sum(method == "GET" for _, method, _ in game.requests) == 20
    assert 15 <= sum(lever == "Throttle(Lever)" for lever, _ in game.writes) <= 31
    run.run(1.2)
    assert (game.levers(), game.held) == ((0.8, 0), set())


def test_emergency_takes_off_power_that_the_game_s_own_keys_put_on(follow):
    run = follow(game := TswServer())
    run.live()
    run.plug()(b"TSA45\rTSA50\r")
    run.run(2)
    game.controls["Throttle(Lever)"] = 1
    run.run(1)
    assert game.levers() == (1, 0)
    run.leave()
    assert game.writes[-2:] == [("TrainBrake_F", 1), ("Throttle(Lever)", 0)]


def test_a_lever_that_the_train_does_not_have_is_named(follow):
    del (game := TswServer()).controls["Throttle(Lever)"]
    run = follow(game)
    run.live()
    run.plug()(b"TSA50\rTSA45\r")
    assert "will not move the lever Throttle(Lever)" in captions(run.run(0.5)).notice
    assert game.controls["TrainBrake_F"] == 0.2


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n" + b" " * 300_000, "over_limit"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\n \r\n" * 5000, "over_limit"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n" + b"[" * 9000, "over_limit"),
        (b"HTTP/1.1 302 Found\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n", "garbled"),
    ],
    ids=["size", "chunks", "nesting", "redirect"],
)
def test_replies_past_a_limit_are_refused(follow, reply, cause):
    run = follow(game := TswServer())
    run.run(0.5)
    game.errs = reply
    run.lost(cause)
    game.errs = b""


@pytest.mark.parametrize("size", [110_000, 245_000])
def test_long_replies_are_asked_for_too_seldom_to_pass_for_a_flood(follow, size):
    (game := TswServer()).more = {"DriverAid.TrackData": {"padding": "x" * size}}
    run = follow(game)
    run.live()
    assert {run.tick().fault for _ in range(180)} == {0}


def test_a_long_reply_is_parsed_only_just_after_a_tick(follow):
    (game := TswServer()).more = {"DriverAid.TrackData": {"padding": "x" * 50_000}}
    run = follow(game)
    run.run(1)
    game.speed_kmh = 18
    for _ in range(8):
        before = run.train.telemetry
        run.settle()
        assert run.train.telemetry is before
        run.tick()
    assert run.train.telemetry.speed_kmh == 18
