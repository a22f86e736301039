"""What a port that was named wrongly is said to be, and that a port named rightly is left in peace."""

import json
import os
import random
import re
from urllib.request import urlopen

import pytest

from bridge.displays.kinds import display_kinds
from bridge.holds import Traffic
from bridge.links.port_watch import PortWatch
from bridge.links.wiring import wire
from bridge.views.mismatches import mismatch_text
from tests.bench import SHIPPED
from tests.controllers.published import ready_profile
from tests.rig import Board, daemon, sealed, wait_for
from tests.views.test_terminal import cab

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 1000))
LEVER_LINE, QUESTION = sealed("L,0,0,,0"), sealed("Q")
DASHBOARD, LEVERS, BOTH = (sealed(f"I,1,{role},Mine") for role in ("dashboard", "levers", "both"))


class Port:
    """`named` is a controller's model or a display's protocol."""

    def __init__(self, named, baud=None):
        spec = f"{named}:/dev/x" + (f"@{baud}" if baud else "")
        specs = ([spec], []) if named in SHIPPED.profiles else ([], [spec])
        [port] = wire(*specs, SHIPPED, display_kinds(None, None))
        if port.profile:
            port.profile = ready_profile(named)
        self.watch = PortWatch(named, port.path, port.baud, port.profile, port.display, 0)
        self.now_s, self.sent = 0, b""

    def hear(self, *pieces, apart_s=0.1):
        for data in pieces:
            self.watch.hear(data, self.now_s)
            self.wait(apart_s)
        return self

    def wait(self, seconds):
        for _ in range(round(seconds * 20)):
            self.now_s += 0.05
            self.sent += self.watch.tick(self.now_s)
        return self

    @property
    def verdict(self):
        mismatch = self.wait(10).watch.mismatch
        return mismatch and (mismatch.traffic, mismatch.sample)


def misread(text, sent_baud, read_baud):
    """What a UART makes of 8N1 at another rate. It samples mid-bit, from each low level that it finds."""
    bits = [bit for byte in text for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]
    step, at, read = sent_baud / read_baud, 0.0, bytearray()
    while at < len(bits):
        if bits[int(at)]:
            at = int(at) + 1
            continue
        places = [int(at + (n + 1.5) * step) for n in range(8)]
        read.append(sum((bits[place] if place < len(bits) else 1) << n for n, place in enumerate(places)))
        at += 9.5 * step
    return bytes(read)


@pytest.mark.parametrize(
    ("named", "pieces", "traffic", "sample"),
    [
        ("levers", [DASHBOARD], Traffic.DASHBOARD, "Mine"),
        ("cab", [LEVERS, *[LEVER_LINE] * 5], Traffic.LEVERS, "Mine"),
        ("cab", [LEVER_LINE] * 5, Traffic.LEVERS, ""),
        ("serialoutput", [BOTH, LEVER_LINE], Traffic.DASHBOARD, "Mine"),
        ("numbers", [b"\n", LEVER_LINE], Traffic.LEVERS, ""),
        ("levers", [b"TOB2\rTOP0\rTORN\r"], Traffic.BIDS, "TOB2"),
        ("cab", [b"TRV202\n"], Traffic.BIDS, "TRV202"),
        ("bids", [b"TSA50\r"], Traffic.MASTER_CONTROLLER, "TSA50"),
        ("levers", [b"512,100,900\r\n512,1", b"01,900\r\n51"], Traffic.NUMBERS, "512,101,900"),
        ("numbers", [b"512,100\r\n"] * 5, Traffic.UNKNOWN_NUMBERS, "512,100"),
        ("levers", [b"$L,0,0,,0*0000\n"], Traffic.TEXT, "$L,0,0,,0*0000"),
        ("levers", [b"no line ends " * 9], Traffic.TEXT, "no line ends no line ends no..."),
        ("master-controller", [b"Up\r\n"] * 15, Traffic.TEXT, "Up"),
        ("cab", [b"\x1b[2J<b>{baud}\n"] * 30, Traffic.TEXT, "\\x1b[2J<b>{baud}"),
    ],
)
def test_what_arrives_is_named(named, pieces, traffic, sample):
    port = Port(named).hear(*pieces)
    assert port.verdict == (traffic, sample)
    assert sample in mismatch_text(port.watch.mismatch)


@pytest.mark.parametrize(
    ("named", "read_baud", "text", "sent_baud"),
    [
        ("bids", 19200, b"TOB2\rTOP0\rTORN\r", 9600),
        ("bids", 19200, b"TRAE3\r\n", 115200),
        ("bids", 19200, b"TRAE1\r\n", 230400),
        ("cab", 9600, DASHBOARD, 115200),
        ("levers", 115200, b"512,100,900\r\n", 9600),
        ("numbers", 9600, b"Levers 512 100 900\r\n" * 9, 115200),
        ("master-controller", 19200, b"TSA50\rTSA55\r", 9600),
        ("cab", 115200, b"TRV202\n", 19200),
        ("serialoutput", 115200, b"BC 440\r\n", 9600),
    ],
)
def test_another_baud_rate_is_noise_and_the_usual_rates_are_named(named, read_baud, text, sent_baud):
    port = Port(named, read_baud).wait(1.5).hear(misread(text, sent_baud, read_baud))
    assert port.verdict[0] == Traffic.NOISE
    text = mismatch_text(port.watch.mismatch)
    assert f"at {read_baud} baud" in text
    assert {*map(int, re.findall(r"@(\d+)", text))} == {9600, 19200, 115200, 230400} - {read_baud}


@pytest.mark.parametrize(
    ("named", "pieces"),
    [
        *((named, []) for named in ("levers", "numbers", "bids", "master-controller", "cab", "nextion")),
        ("bids", [b"writing [0] : 90\n", b"512,100,900\n", "起動しました\n".encode()] * 30),
        ("bids", [b"TRAE1\n", *[b"\x8bN\x93\xae\n"] * 50]),
        ("bids", [b"\xff"]),
        ("serialoutput", [b"BC 440\r\n", b"ACT 1 ON\r\n"] * 30),
        ("nextion", [b"\x1a\xff", b"\xff\xff"] * 30),
        ("master-controller", [b"\x00\xff", b"My mascon\r\nv1.2\r\nReady\r\n"]),
        ("cab", [misread(b"ets Jan 8 2013,rst cause:2, boot mode:(3,6)\r\n", 74880, 115200)]),
        ("cab", [DASHBOARD, *[b"speed 62\n"] * 50]),
        ("cab", [LEVER_LINE, BOTH, *[LEVER_LINE] * 50]),
        ("levers", [b"Hello\n", BOTH, *[LEVER_LINE, b"debug 5\n", b"more\n"] * 50, LEVER_LINE]),
        ("numbers", [b"Booting 1.2\n", *[b"Levers 1 2 3\n"] * 50]),
    ],
)
def test_no_false_alarm(named, pieces):
    assert Port(named).hear(*pieces).verdict is None


def test_the_alarm_stands_still_and_ends_with_the_first_line_that_makes_sense():
    port = Port("levers").hear(*(b"count %d\n" % n for n in range(40)))
    first = port.verdict
    assert first[0] == Traffic.NUMBERS
    assert port.hear(b"count 99\n").verdict == first
    assert port.hear(LEVER_LINE).verdict is None


def test_only_a_cab_line_port_in_doubt_is_asked_who_it_is_and_not_while_it_boots():
    silent_levers = Port("levers").wait(1.9)
    assert (silent_levers.sent, silent_levers.wait(20).sent) == (b"", QUESTION * 3)
    late = Port("cab").hear(LEVER_LINE).wait(2)
    assert (late.sent, late.hear(BOTH).verdict, late.sent) == (QUESTION, None, QUESTION)
    for port in Port("cab"), Port("levers").hear(LEVER_LINE), Port("bids").hear(b"?" * 99), Port("numbers"):
        assert port.wait(20).sent == b""


@pytest.mark.parametrize("named", ["levers", "numbers", "bids", "master-controller", "cab", "nextion"])
def test_whatever_arrives_stays_a_short_line_of_text(named):
    rng = random.Random(named)
    known = [
        sealed("I"),
        sealed("I,1"),
        sealed("I,1,levers"),
        DASHBOARD,
        b"TSA50\r",
        b"\x1b]0;x\x07\n",
        b"1,2\n",
    ]
    for _ in range(FUZZ_CASES // 20):
        pieces = [rng.choice([rng.randbytes(rng.randrange(300)), *known]) for _ in range(rng.randint(1, 4))]
        if mismatch := Port(named).hear(*pieces, apart_s=1.1).wait(3).watch.mismatch:
            assert mismatch_text(mismatch).isprintable()
            assert len(mismatch.sample) <= 31


def test_swapped_boards_are_explained_in_the_log_and_to_the_browser():
    with Board() as dashboard, Board() as levers:
        ports = "--controller", f"levers:{dashboard.path}", "--display", levers.path
        with daemon("run", *ports, "--web", 0) as process:
            process.wait_to_say("connected on", times=2)
            levers.send(LEVER_LINE)  # neither greets unasked, as a Leonardo does not
            for board, greeting in (dashboard, DASHBOARD), (levers, LEVERS):
                board.read_until(QUESTION)
                board.send(greeting)
            said = [
                f'levers: {dashboard.path} is the dashboard board "Mine". Swap the ports',
                f'display: {levers.path} is the lever board "Mine". Swap the ports',
            ]
            for text in said:
                process.wait_to_say(text)
            address = re.search(r"http://\S+", process.log)[0]
            wait_for(lambda: all(text in json.load(urlopen(f"{address}frames"))["notice"] for text in said))
            assert [process.log.count(text) for text in said] == [1, 1]


def test_the_terminal_shows_a_board_s_bytes_as_text():
    with Board() as board, cab("--controller", f"levers:{board.path}") as (terminal, _):
        terminal.shows("connected on")
        board.send(b"\x1b[H[red]x\n")
        terminal.shows("Braked. levers:", '"\\x1b[H[red]x"', "Ctrl-C quit")
