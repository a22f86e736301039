import os
import random
import re

import pytest

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from bridge.controllers.protocols import make_decoder
from bridge.displays.bids import BidsDisplay
from bridge.displays.settings import BidsSettings
from bridge.errors import UserError
from bridge.files.validation import validate
from bridge.frame import Fault, Lamp
from bridge.handles import Handles, Notches
from tests.displays.frames import frame

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", "5000"))
SUBSCRIPTION = re.compile(r"TRA(.)(.+)X0")


class Pc:
    """A decoder and a display on one port, with a train whose handles follow the decoder's."""

    def __init__(self, notches=None, **settings):
        profile = Catalogue(with_users=False).get("bids")
        self.decoder = make_decoder(profile, notches or Notches(5, 8))
        self.display = BidsDisplay(BidsSettings(**settings))
        self.fields, self.ticks = {}, 0
        self.frame = frame()

    def hear(self, data):
        for report in self.decoder.split(data):
            self.decoder.read(report, self.ticks / 60)
        return self.display.receive(data, self.frame, self.ticks / 60).decode()

    def tick(self, count=1, **fields):
        self.fields |= fields
        power, brake, reverser, _ = self.decoder.handles
        handles = {"power": power or 0, "brake": brake or 0, "reverser": reverser or 0}
        sent = b""
        for _ in range(count):
            self.ticks += 1
            self.frame = frame(tick=self.ticks, **handles | self.fields)
            sent += self.display.show(self.frame, self.ticks / 60)
        return sent.decode()

    def ask(self, line):
        return (self.hear(f"{line}\r\n".encode()) or self.tick()).removesuffix("\n")


def test_the_example_exchange():
    pc = Pc()
    pc.tick(speed_kmh=62.5)
    assert pc.ask("TRV100") == "TRV100X100"
    assert pc.ask("TRIC0") == "TRIC0X8"
    assert pc.ask("TRRF") == "TRRFX1"
    assert pc.ask("TRS-3") == "TRS-3X0"
    assert pc.ask("TRIH-1") == "TRIH-1X3X0X1X0"
    assert pc.ask("TRKP0") == "TRKP0X0"
    assert pc.ask("TRAE1") == "TRAE1X0"
    assert pc.tick(40) == "TRIE1X62.5\n"
    assert pc.tick(10, speed_kmh=62.4) == "TRIE1X62.4\n"
    assert pc.ask("TRDE1") == "TRDE1X0"
    assert pc.tick(10, speed_kmh=62.3) == ""
    assert pc.ask("TRZ1") == "TRE4"
    assert pc.ask("TRPabc") == "TRE10"
    assert pc.ask("MR:780") == ""
    assert pc.decoder.handles == Handles(0, 3, 1, ("HORN1",))


@pytest.mark.parametrize(
    "exchange",
    [
        *("TRV999 TRV999X202", "TRIC-1 TRIC-1X8X5X1X8X11", "TRID0 TRID0X1", "TRIE0 TRIE0X1234.6"),
        *("TRIE1 TRIE1X0", "TRIE2 TRIE2X36123040", "TRIE-3 TRIE-3X10:2:3.40", "TRIE13 TRIE13X40"),
        *("TRIE-2 TRIE-2X120X780X490X490X120", "TRIE-1 TRIE-1X1234.6X0X36123040X120X780X490X490X120X-320X0"),
        *(
            "TRIP0 TRIP0X1",
            "TRIP250 TRIP250X90",
            "TRIP251 TRIP251X0",
            "TRIP99999 TRIP99999X0",
            "TRIS0 TRIS0X0",
        ),
        "TRIp7 TRIp7" + "X0" * 26 + "X90" + "X0" * 5,
        *("TRIE99 TRIE99XTRE7", "TRIP-1 TRIP-1XTRE7", "TRIEa TRE3", "TRIQ1 TRE3", "TRKD65 TRE3", "TR TRE4"),
        *("TRKP128 TRE2", "TRKP127 TRKP127X0", "TRP9999999999 TRE5", "TRRQ TRE7", "TRR-1 TRR-1X-1"),
        *("TRAE99 TRE7", "TRAp0 TRE9", "TRAE-1 TRE9", "TRDE5 TRDE5X0", "TOP3 TOP3", "TOK4D TOK4D"),
        *("TRIE1X5 ", "trie1 "),
    ],
)
def test_replies(exchange):
    pc = Pc()
    gauges = {"cylinder_kpa": 120, "pipe_kpa": 490, "current_a": -320}
    pc.tick(speed_kmh=-0.01, position_m=1234.56, clock_s=36123.04, limit_kmh=90, **gauges)
    request, reply = exchange.split(" ")
    assert pc.ask(request) == reply


def test_version_100_has_its_own_doors_and_reverser():
    pc = Pc(version=100)
    assert [pc.ask(line) for line in ("TRV202", "TRID0", "TRRF")] == ["TRV202X100", "TRID0X0", "TRRFX0"]


@pytest.mark.parametrize(
    ("lines", "handles"),
    [
        ("TRP3 TRB2", Handles(3, 2)),
        ("TRS-9", Handles(0, 9)),
        ("TRB5 TRS4", Handles(4, 0)),
        ("TRP99 TRB99", Handles(5, 9)),
        ("TRB7 TRB-1", Handles(None, 7)),
        ("TRP-3 TOH9", Handles(-4)),
        ("TOP2 TOB1 TORB", Handles(2, 1, -1)),
        ("TRKP4 TOK11D TRKP0 TRKR4 TRKP20", Handles(buttons=("HORN1", "D"))),
        ("TRP5X0 TRP TRP1.5 xTRP5 TRP1_0", Handles()),
    ],
)
def test_handles(lines, handles):
    pc = Pc(Notches(5, 8, dynamic=4))
    pc.hear("\n".join([*lines.split(), ""]).encode())
    assert pc.decoder.handles == handles


def test_the_tail_of_an_endless_line_is_no_request():
    pc = Pc()
    assert pc.hear(b"?" * 500 + b"TRP" + b"0" * 76 + b"5") + pc.hear(b"\n") == ""
    assert pc.decoder.handles == Handles()


def test_a_handle_read_back_waits_for_the_next_tick_and_keeps_its_turn():
    pc = Pc()
    assert pc.hear(b"TRB6\nTRIH0\nTRIC1\n") == "TRB6X0\n"
    assert pc.tick() == "TRIH0X6\nTRIC1X5\n"


def test_a_board_that_asks_nothing_is_sent_nothing():
    pc = Pc()
    assert [pc.tick(5, speed_kmh=speed, fault=Fault(speed % 5)) for speed in range(100)] == [""] * 100
    assert pc.display.moved(Handles(1, 0, 1), 9) + pc.display.goodbye() == b""


def test_the_slot_map_is_settable_and_shows_a_fault():
    usual, own = Pc(), Pc(panel={"7": "atc=45", "8": "atc=65", "9": "speed*10", "10": "horn", "11": "fault"})
    for pc in usual, own:
        pc.tick(atc_kmh=45, speed_kmh=12.34, lamps=Lamp.HORN, fault=Fault.PARTED)
    assert [usual.ask(f"TRIP{slot}").split("X")[1] for slot in (0, 1, 255)] == ["0", "1", "3"]
    assert own.ask("TRIp0").split("X")[1:13] == [*"0000000", "1", "0", "123", "1", "3"]


@pytest.mark.parametrize(
    ("panel", "words"),
    [
        ({"a": "limit"}, "from 0 to 1023"),
        ({"1": "limt"}, "Did you mean 'limit'"),
        ({"1": "1+1"}, "speed\\*10"),
    ],
)
def test_a_bad_slot_map_is_explained(panel, words):
    with pytest.raises(UserError, match=f"config.toml.*{words}"):
        validate({"panel": panel}, BidsSettings, "config.toml")


def test_a_value_that_never_changes_is_pushed_once_the_board_has_finished_subscribing():
    pc = Pc()
    pc.tick(cylinder_kpa=365)
    for line in "TRAE3", "TRAE4", "TRAE1":
        assert pc.ask(line) == f"{line}X0"
        assert pc.tick(30) == ""  # the board would take a push for its next reply
    assert pc.tick(600) == "TRIE3X365\nTRIE4X780\nTRIE1X0\n"
    assert pc.ask("TRAE4") == "TRAE4X0"  # as after its reset button
    assert pc.tick(3) == "TRIE4X780\n"


def test_a_board_that_keeps_changing_its_subscription_gets_its_pushes():
    pc = Pc()
    pc.ask("TRAE3")
    pc.tick(20)
    pc.hear(b"TRDE3\nTRAE4\n")
    assert pc.tick(3) == "TRIE4X780\n"


def test_gipi_buttons_may_count_from_1():
    pc = Pc()
    pc.decoder = make_decoder(Catalogue({"bids": Preferences(first_button=1)}).get("bids"))
    assert pc.ask("TOK20D") == "TOK20D"
    pc.hear(b"TOK0D\rTOK1D\rTOK5D\rTOK21D\rTRKP11\r")
    assert pc.decoder.handles.buttons == ("HORN1", "S", "D", "L")
    pc.hear(b"TOK1U\rTOK20U\r")
    assert pc.decoder.handles.buttons == ("S", "D")


def test_pushes_wait_for_a_lull_but_not_for_ever():
    pc = Pc()
    pc.ask("TRAE1")
    pc.tick(40)
    pushed = []
    for speed in range(1, 21):
        pc.ask("TRIC0")
        pushed.append(pc.tick(speed_kmh=speed))
    assert pushed[:12] == [""] * 12
    assert len(list(filter(None, pushed))) == 1


def test_busy_subscriptions_take_turns_and_end_on_the_newest_value():
    pc = Pc(panel={str(slot): "speed" for slot in range(128)})
    assert [pc.ask(f"TRAP{slot}") for slot in range(129)][-2:] == ["TRAP127X0", "TRE9"]
    pc.tick(36)
    bursts = [pc.tick(speed_kmh=speed) for speed in range(1, 41)]
    assert max(map(len, bursts)) < 64
    assert len(dict(re.findall(r"P(\d+)X(\d+)", "".join(bursts)))) == 128
    newest = dict(re.findall(r"P(\d+)X(\d+)", "".join(bursts) + pc.tick(40)))
    assert set(newest.values()) == {"40"}
    assert pc.display.goodbye().count(b"X0\n") == 128


def random_line(chance):
    start = chance.choice([b"TR", b"TR", b"TR", b"TO", b""]) + chance.choice(
        b"V P B S R KP KR K H I A D Z".split()
    )
    if start[-1] in b"IAD":
        start += bytes([chance.choice(b"CEHDPSpsq")])
    numbers = [
        b"%d" % chance.randint(-4, 14),
        b"%d" % chance.randint(-(2**33), 2**33),
        b"F",
        b"0" * 70 + b"5",
    ]
    line = bytearray(start + chance.choices(numbers, (12, 1, 1, 1))[0])
    for _ in range(chance.choice([0, 0, 1, 3])):
        line.insert(chance.randint(0, len(line)), chance.choice(b"X -+._DU\0\xff\xb2" + chance.randbytes(4)))
    return bytes(line) + chance.choice([b"\n", b"\r", b"\r\n"])


def test_fuzz_one_reply_for_each_request_and_no_power_unasked():
    chance, pc, subscribed = random.Random(5), Pc(), set()
    for _ in range(FUZZ_CASES):
        data, before = random_line(chance), pc.decoder.handles.power or 0
        cut = chance.randint(0, len(data))
        replies = (pc.hear(data[:cut]) + pc.hear(data[cut:]) + pc.tick()).splitlines()
        asked = [line for line in re.split(rb"[\r\n]", data) if re.fullmatch(rb"T[RO][^X]{0,61}", line)]
        replies, pushes = replies[: len(asked)], replies[len(asked) :]
        subscribed |= {(found[1], int(found[2])) for found in map(SUBSCRIPTION.fullmatch, replies) if found}
        assert all((push[3], int(push[4:].partition("X")[0])) in subscribed for push in pushes), data
        assert len(replies) == len(asked), data
        for line, reply in zip(asked, replies, strict=True):
            assert re.fullmatch(rb"TRE\d+|%b(X[-\d.:]+|XTRE7)*" % re.escape(line), reply.encode()), data
        power, brake, *_ = pc.decoder.handles
        assert 0 <= (power or 0) <= 5
        assert 0 <= (brake or 0) <= 9
        if (power or 0) > before:
            wishes = [re.fullmatch(rb"(?:TRP|TRS|TOP) *\+?(\d+) *|TOH *-(\d+) *", line) for line in asked]
            assert power in [min(int(wish[1] or wish[2]), 5) for wish in wishes if wish], data
