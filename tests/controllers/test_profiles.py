"""Every profile against its published table, and the contract that they all share."""

import os
import random

import pytest
from msgspec.structs import replace

from bridge.controllers.protocols import make_decoder
from bridge.handles import Handles
from tests.bench import SHIPPED, Bench, profile
from tests.controllers.published import REPORTS, SWEEPS, classic, jc_ps101u, ready_profile, sanying

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 1000))
TRAINS = ("commuter", "express", "shinkansen", "tram", "advtrains", "freight")


class Player:
    def __init__(self, model):
        self.decoder, self.now_s, self.seen = make_decoder(profile(model)), 0.0, []

    def play(self, data, seconds=0.2):
        for report in self.decoder.split(bytes.fromhex(data) if isinstance(data, str) else data):
            self.decoder.read(report, self.now_s)
        for _ in range(round(seconds * 500)):
            self.now_s += 0.002
            self.decoder.wait(self.now_s)
            self.seen.append(self.decoder.handles[:2])
        return self.decoder.handles


def test_every_model_with_handles_is_swept():
    assert set(SHIPPED.profiles) - set(SWEEPS) == {"keyboard", "gamepad", "bids"}
    assert not SHIPPED.problems


@pytest.mark.parametrize("model", REPORTS)
def test_the_published_table_both_ways(model):
    player, table = Player(model), list(REPORTS[model].items())
    for position, report in table + table[::-1]:
        assert player.play(report)[:2] == position


@pytest.mark.parametrize(
    ("model", "rest", "byte", "names"),
    [
        ("zuiki-mascon", "00000f8080808000", 0, "Y B A X L R ZL ZR"),
        ("zuiki-mascon", "00000f8080808000", 1, "MINUS PLUS - - HOME CAPTURE"),
        ("zuiki-mascon-pro", "00000f8080808000", 1, "MINUS PLUS EB_RESET ATS HOME CAPTURE"),
        ("dgoc-44u", "798100000000", 3, "B A C D SELECT START"),
        ("tcpp-20009", "017981ff0800", 5, "B A C D SELECT START"),
        ("tcpp-20011", "1c12ff080000", 4, "D C B A SELECT START"),
        ("tcpp-20014", "2300ff0800000000", 4, "HORN ANNOUNCE CAMERA DOOR_RIGHT DOOR_LEFT SELECT START"),
        ("mtc-p4b7", "01090000", 2, "ATS D A_SOFT A_HARD B C"),
        ("train-mascon", "01070000", 2, "ATS CLOSE A_SOFT A_HARD B C"),
        ("train-mascon", "01070000", 3, "START SELECT UP DOWN LEFT RIGHT"),
        ("pnp-mod-generic", "808000000000", 2, "A B C D UP DOWN LEFT RIGHT"),
        (
            "raildriver",
            "73b0ccc700495600000000000035",
            11,
            "DOWN LEFT RANGE_UP RANGE_DOWN STOP_UP STOP_DOWN ALERTER",
        ),
    ],
)
def test_button_bits(model, rest, byte, names):
    for bit, name in enumerate(names.split()):
        report = bytearray.fromhex(rest)
        report[byte] |= 1 << bit
        assert Player(model).play(bytes(report)).buttons == (() if name == "-" else (name,))


@pytest.mark.parametrize(
    ("model", "report", "handles"),
    [
        ("zuiki-mascon", "40000f8005808000", (0, 8, None, ("ZL",))),
        ("zuiki-mascon", "0000038080808000", (0, 0, None, ("DOWN", "RIGHT"))),
        ("zuiki-mascon-pro", "0000828080808000", (0, 0, 1, ("SQUARE", "RIGHT"))),
        ("zuiki-mascon-pro", "00000fff80000000", (0, 0, 0, ("HORN", "PANTOGRAPH_DOWN"))),
        ("zuiki-mascon-pro", "00000f4080ffff00", (0, 0, -1, ("PEDAL_LIGHT", "HILL_START"))),
        ("dgoc-44u", "b46e00000000", (1, 8, None, ())),
        ("tcpp-20009", "017981000800", (0, 0, None, ("PEDAL",))),
        ("train-mascon", "01270000", (0, 0, 1, ())),
        ("train-mascon", "01170000", (0, 0, -1, ())),
        ("mtc-p5b7", "018e0000", (5, 0, 1, ())),
        ("mtc-p4b7", "01410000", (0, 8, -1, ())),
        ("raildriver", "43e2ccc700495600000000000035", (5, 0, 1, ())),
        ("raildriver", "73b054c700495600000000000035", (0, 8, 0, ())),
        ("raildriver", "dd3b46c700495600000000000035", (-8, 9, -1, ())),
        ("ohc-pc01", b"axis1=0", (None, None, 1, ())),
        ("kato-ec1", b"axis1=0", (None, None, -1, ())),
        ("kato-ec1", b"axis1=255", (None, None, 0, ())),
        ("master-controller", b"TSG00\rTSY99\rTSK99\rTSX99\rTSX00\r", (None, None, -1, ("S", "B"))),
        ("master-controller", b"\x00\xffTSB30\r", (0, 8, None, ())),
    ],
)
def test_reversers_hats_and_pedals(model, report, handles):
    assert Player(model).play(report) == handles


@pytest.mark.parametrize(
    ("model", "between"),
    [
        ("zuiki-mascon", "00000f8090808000"),
        ("dgoc-44u", "ffff00000000"),
        ("tcpp-20009", "01ffffff0800"),
        ("tcpp-20011", "ffffff080000"),
        ("mtc-p5b7", "01000000"),
        ("classic", classic(15, 0)),
        ("classic", classic(3, 0)),
        ("ohc-pc01", sanying(0)),
        ("master-controller", b"TSA57\r"),
    ],
)
def test_a_code_between_notches_keeps_the_last_notch(model, between):
    player = Player(model)
    assert player.play(between)[:2] == (None, None)
    for position, report in REPORTS[model].items():
        player.play(report)
        assert player.play(between)[:2] == position


@pytest.mark.parametrize(
    "model", [name for name, each in SHIPPED.profiles.items() if each.link in ("hid", "usb")]
)
def test_a_zeroed_first_report_is_never_power(model):
    assert (Player(model).play(bytes(16)).power or 0) <= 0


@pytest.mark.parametrize(
    ("model", "report"), [("tcpp-20009", "010000ff0800"), ("tcpp-20011", "0000ff080000")]
)
def test_the_start_up_report_is_dropped_whole(model, report):
    assert Player(model).play(report) == Handles()


@pytest.mark.parametrize(("model", "report"), [("classic", classic), ("classic-jc-ps101u", jc_ps101u)])
def test_a_flash_of_emergency_is_ignored_and_a_real_one_obeyed(model, report):
    player = Player(model)
    player.play(report(12, 6))
    player.play(report(0, 0), 0.008)
    player.play(report(12, 6))
    assert set(player.seen) == {(None, None), (0, 2)}
    assert player.play(report(0, 6), 0.1)[:2] == (0, 9)


def test_off_is_not_taken_for_p4_however_fast_the_handle_returns():
    player = Player("classic-jc-ps101u")
    for power in (6, 5, 4, 3, 2, 1):
        player.play(jc_ps101u(14, power))
    for power in (2, 3, 4, 5):
        player.play(jc_ps101u(14, power), 0.004)
    assert player.play(jc_ps101u(14, 6)).power == 0


def test_an_adapter_that_shows_nothing_at_off():
    player = Player("classic-jc-ps101u")
    player.play(jc_ps101u(14, 5))
    assert player.play(jc_ps101u(14, 0)).power == 0
    player.play(jc_ps101u(14, 3))
    assert player.play(jc_ps101u(14, 0)).power == 3


@pytest.mark.parametrize("code", range(1, 15))
def test_a_sanying_s_flash_of_two_codes_at_once_never_shows(code):
    player, positions = Player("ohc-pc01"), list(REPORTS["ohc-pc01"])
    for before, after in (code, code + 1), (code + 1, code):
        player.play(sanying(before))
        player.play(sanying(before | after), 0.03)
        player.play(sanying(after))
    assert set(player.seen) == {(None, None), positions[code - 1], positions[code]}


@pytest.mark.parametrize("train", TRAINS)
@pytest.mark.parametrize("model", SWEEPS)
def test_every_controller_on_every_train(model, train):
    bench = Bench(train)
    bench.desk.connect(model, ready_profile(model))
    notches, seat = bench.model.info.notches, bench.desk.seats[model]
    seen, now_s = [], 0
    for report in SWEEPS[model]:
        bench.desk.feed(model, report, bench.time_s)
        for _ in range(2):
            asked, _ = bench.desk.tick(now_s := now_s + 0.06)
        bench.ticks = round(now_s * 60)
        own = seat.handles.brake
        assert (asked.brake == notches.emergency) == (own == seat.decoder.notches.emergency)
        assert (asked.brake == 1) if own == 1 else (asked.brake > 0) == (own > 0)
        seen.append(asked.power - asked.brake)
    assert seen == sorted(seen)
    assert {-notches.emergency, -notches.brake, 0, notches.power} <= set(seen)


@pytest.mark.parametrize("model", sorted(set(SHIPPED.profiles) - {"bids"}))
def test_damaged_input_never_crashes_or_leaves_the_scale(model):
    rng, decoder = random.Random(model), make_decoder(ready_profile(model))
    samples, notches = SWEEPS.get(model, [b"\x1b[A", b"z", b"axis17=0 key311"]), decoder.notches
    for case in range(FUZZ_CASES):
        data = bytearray(rng.choice(samples) if case % 4 else rng.randbytes(rng.randrange(40)))
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(2)] = rng.randbytes(rng.randrange(2))
        for report in decoder.split(bytes(data)):
            decoder.read(report, case * 0.02)
        decoder.wait(case * 0.02 + 0.01)
        assert -notches.dynamic <= (decoder.handles.power or 0) <= notches.power
        assert 0 <= (decoder.handles.brake or 0) <= notches.emergency


@pytest.mark.parametrize(("train", "full_power"), [("commuter", 5), ("shinkansen", 13)])
@pytest.mark.parametrize("word", [b"TSB60\r", b"TSB70\r", b"TSB80\r"])
def test_a_master_controller_s_p6_to_p8_are_full_power_until_its_count_is_known(word, train, full_power):
    bench = Bench(train)
    bench.plug("master-controller")(b"TSA50\rTSA75\r" + word)
    assert bench.desk.demand(bench.notches).power == full_power


def test_a_master_controller_with_eight_power_notches_has_them_all():
    decoder = make_decoder(replace(profile("master-controller"), power_notches=8))
    for notch in 6, 7, 8:
        decoder.read(b"TSB%d0" % notch, 0)
        assert decoder.handles.power == notch


def test_a_p5_b7_cartridge_drives_with_no_reverser_and_obeys_one_that_has_moved():
    bench = Bench()
    send = bench.plug("mtc-p5b7")
    for report in "01090000", "010e0000":  # off and then P5, with the reverser's bits clear
        send(bytes.fromhex(report))
    assert bench.run(5).speed_kmh > 5
    for report, reverser in ("01490000", -1), ("01090000", 0), ("01890000", 1):
        send(bytes.fromhex(report))
        assert bench.desk.demand(bench.notches).reverser == reverser
    bench.desk.disconnect("mtc-p5b7", "unplugged")
    bench.plug("mtc-p5b7")(bytes.fromhex("01090000"))
    assert "is in neutral" in bench.says.notice
