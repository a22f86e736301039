from pytest import approx
from pyzusi3 import messages
from pyzusi3.messagecoders import encode_obj

from bridge.frame import Lamp, TrainInfo
from bridge.handles import Notches
from bridge.views.captions import captions
from tests.games.stand_ins import ZusiServer, zusi_node


def test_pyzusi3_reads_all_that_we_send(follow):
    run = follow(game := ZusiServer())
    run.live()
    run.plug()(b"TSA45\r")
    hello, needed, brake = game.heard[:3]
    assert (hello.protokollversion, hello.clienttyp.value, hello.clientname) == (2, 2, "cabbridge")
    names = {each.name for each in needed.anzeigen}
    assert names >= {"GESCHWINDIGKEIT", "DRUCK_HAUPTLUFTLEITUNG", "OBERSTROM", "LM_UHRZEIT", "STATUS_TUEREN"}
    assert (brake.tastatur_zuordnung.name, brake.tastatur_schalterposition) == ("FUEHRERBREMSVENTIL", 3)
    assert brake.tastatur_aktion.value == 7


def test_we_read_what_pyzusi3_sends_and_merge_it(follow):
    run = follow(game := ZusiServer())
    frame = run.live()
    assert frame.train == TrainInfo("BR 111", Notches(4, 3), 140, cars=2, length_m=43)
    assert (frame.cylinder_kpa, frame.limit_kmh, frame.unknown_lamps & Lamp.DOORS_CLOSED) == (None, None, 1)
    side = messages.TUEREN_SEITE
    for message in (
        messages.DATA_FTD(druck_bremszylinder_1=1.25, druck_hauptluftbehaelter=9.5),
        messages.STATUS_TUEREN(links=side.ZU, rechts=side.ZU),
    ):
        game.push(encode_obj(message).encode())
    game.push_data((0x0D, "f", float("nan")))
    frame = run.tick()
    assert (frame.speed_kmh, frame.pipe_kpa, frame.cylinder_kpa, frame.reservoir_kpa) == approx(
        (72, 450, 125, 950)
    )
    assert (frame.current_a, frame.lamps, frame.clock_s) == (None, Lamp.DOORS_CLOSED, approx(43200, abs=1))


def test_lzb_and_the_safety_systems(follow):
    run = follow(game := ZusiServer())
    run.live()
    lzb = zusi_node(0x65, zusi_node(3, (3, "H", 0), (0x21, "f", 25), (0x22, "f", 0), (0x23, "f", 1800)))
    game.push_data(
        (0x4D, "f", 40), lzb, zusi_node(0x64, (2, "B", 1), (3, "B", 0)), zusi_node(0x777, (1, "B", 1))
    )
    frame = run.tick()
    assert (frame.limit_kmh, frame.atc_kmh, frame.next_limit_kmh, frame.next_limit_m) == (90, 90, 0, 1800)
    assert frame.lamps == Lamp.ATS_WARNING
    game.push_data(zusi_node(0x65, zusi_node(3, (3, "H", 2), (0x21, "f", -1), (0x22, "f", -1))))
    frame = run.tick()
    assert (frame.limit_kmh, frame.atc_kmh, frame.next_limit_m) == (144, None, None)
    assert frame.lamps == Lamp.ATS_WARNING | Lamp.ATS_BRAKE


def test_silence_is_a_pause_and_no_fault(follow):
    run = follow(game := ZusiServer())
    run.live()
    game.stalled = True
    frame = run.run(20)
    assert (frame.fault, frame.speed_kmh, captions(frame).notice) == (0, approx(72), "Zusi 3 is paused")
    game.stalled = False
    assert captions(run.run(0.2)).notice == ""


def test_each_step_of_the_greeting_can_fail(follow):
    game = ZusiServer()
    game.stalled, game.hello_status, game.vehicle = True, 1, ""
    run = follow(game)
    run.lost("silent")
    game.stalled = False
    assert "refused cabbridge (code 1)" in run.lost("rejected")
    game.hello_status = 0
    run.lost("no_train")
    game.load("Triebwägen\\Schöma.fzg")
    assert "no map of the levers of Schöma" in captions(run.live()).notice
    run.plug()(b"TSA50\rTSA45\r")
    assert game.levers() == {}


def test_the_ladders_follow_the_game_s_own_levers(follow):
    run = follow(game := ZusiServer())
    assert run.live().power is None
    game.operate(1, 13)
    game.operate(4, 10)
    frame = run.tick()
    assert (frame.power, frame.brake, frame.lamps) == (3, 4, Lamp.EMERGENCY)


def test_messages_past_a_limit_are_refused_at_once(follow):
    run = follow(game := ZusiServer())
    for data, says in (b"\0\0\0\0\2\0" * 17, "nested over 16"), (b"\0\0\0\0\2\0\0\0\0\1", "over 256 kB"):
        run.live()
        game.push(data)
        assert says in captions(run.tick()).notice
