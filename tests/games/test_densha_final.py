import socket

import pytest

from bridge.views.captions import captions
from tests.games.stand_ins import PineServer


@pytest.mark.parametrize("number", [int, float])
def test_its_readings_whether_they_are_integers_or_floats(follow, number):
    game = PineServer()
    game.memory = {at: number(value) for at, value in (game.memory | {0x6EC1C4: -2}).items()}
    run = follow(game)
    frame = run.live()
    assert (frame.speed_kmh, frame.limit_kmh, frame.atc_kmh, frame.stop_m) == (72, 75, 75, -2)
    assert (frame.power, frame.brake, frame.pipe_kpa) == (0, 4, None)
    run.plug()(b"TSA50\rTSA45\r")
    run.leave()
    assert game.opcodes == {0x02, 0x0F}


def test_readings_that_make_no_sense_are_refused_and_can_be_corrected(follow):
    (game := PineServer()).memory |= {0x6D2E48: 123456, 0x100: 45}
    run = follow(game)
    frame = run.live()
    assert (frame.atc_kmh, frame.limit_kmh) == (None, 90)
    assert "Correct `atc` under [games.densha-final.addresses]" in captions(frame).notice
    game.speed_kmh = float("nan")
    assert "the speed in memory makes no sense" in run.lost("nonsense")
    frame = follow(game, addresses={"speed": 0x100, "atc": 0}).live()
    assert (frame.speed_kmh, frame.atc_kmh, captions(frame).notice) == (45, None, "")


def test_pcsx2_may_be_paused_or_have_no_game(follow):
    run = follow(game := PineServer())
    game.status = 1
    assert captions(run.live()).notice == "Densha de GO! Final is paused"
    game.status = 2
    run.lost("no_train")


def test_on_this_computer_it_uses_pcsx2_s_socket(follow, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    game = PineServer()
    game.spec = lambda: "densha-final"
    run = follow(game)
    assert "with PINE enabled" in run.lost("not_listening")
    game.socket.close()
    game.socket = socket.create_server(str(tmp_path / "pcsx2.sock"), family=socket.AF_UNIX)
    assert run.live().speed_kmh == 72
