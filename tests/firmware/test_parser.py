"""The firmware's parser, compiled for this machine with sanitizers, against the Python one."""

import os
import random
import re
import subprocess
from binascii import crc_hqx
from typing import NamedTuple

import pytest

from bridge.displays.cab_line import state_line
from bridge.frame import CabFrame, Couplers, Fault, TrainInfo
from bridge.handles import Notches
from bridge.wire import LineSplitter, seal, unseal
from tests.firmware.host_compiler import DRIVERS, LIBRARY, compile_native
from tests.firmware.parts import glyph, state

pytestmark = pytest.mark.tools

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", "20000"))
FUZZ_BATCH = 20000
FRAME = seal("S,17,623,90,75,0,3,45,412,-35,210,490,350,17,0,88,260,,")
LONGEST = seal("S,255,9999,999,999,-8,9,999,9999,-9999,999,999,999,511,9,999,9999,999,999")


class Parsed(NamedTuple):
    offset: int
    kind: int
    values: list
    digits: str
    body: str
    rewritten: bytes


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    sources = [LIBRARY / name for name in ("Line.cpp", "State.cpp", "Segments.cpp")]
    program = compile_native(tmp_path_factory.mktemp("parser"), DRIVERS / "parser.cpp", *sources)

    def parse_row(row):
        numbers, segments, body, rewritten = row.split("\t")
        offset, kind, *values = (None if word == "none" else int(word) for word in numbers.split())
        digits = "".join(glyph(byte, "abcdefg") for byte in bytes.fromhex(segments))
        return Parsed(offset, kind, values, digits, body, rewritten.encode() + b"\n")

    def parse_stream(stream):
        printed = subprocess.run([program], input=stream, stdout=subprocess.PIPE, check=True).stdout
        return [parse_row(row) for row in printed.decode().splitlines()]

    return parse_stream


def python_bodies(chunks):
    splitter = LineSplitter()
    lines = (unseal(line) for chunk in chunks for line in splitter.split(chunk))
    return [",".join(fields) for fields in lines if fields]


def agreed_bodies(parse, chunks):
    bodies = [line.body for line in parse(b"".join(chunks))]
    assert bodies == python_bodies(chunks)
    return bodies


def body(line):
    return line[1:-6].decode()


def test_it_reads_each_field_that_the_host_writes(parse):
    frame = CabFrame(
        train=TrainInfo("test", Notches(5, 8), 120, 11, 220),
        tick=258,
        speed_kmh=-62.3,
        limit_kmh=90,
        power=-3,
        brake=4,
        next_limit_kmh=45,
        next_limit_m=412,
        stop_m=-3.5,
        cylinder_kpa=210,
        pipe_kpa=490,
        current_a=350,
        lamps=257,
        fault=Fault.PARTED,
        permitted_kmh=88,
        braking_m=260,
        couplers=Couplers(1200, 340, [], [], []),
    )
    _, line = parse(state_line(frame) + seal("H,5,,-1"))
    assert line.values[:18] == [
        2,
        623,
        90,
        None,
        -3,
        4,
        45,
        412,
        -35,
        210,
        490,
        350,
        257,
        3,
        88,
        260,
        120,
        34,
    ]
    assert line.values[18:] == [5, None, -1]


def test_unknown_kinds_and_extra_fields_are_skipped(parse):
    lines = parse(FRAME + seal("SX,1,2") + seal("X,1,2") + seal(body(FRAME) + ",7,later"))
    assert [line.values for line in lines] == [lines[0].values] * 4


@pytest.mark.parametrize("frame", [FRAME, LONGEST])
def test_both_agree_on_every_split_point(parse, frame):
    for cut in range(len(frame) + 1):
        assert python_bodies([frame[:cut], frame[cut:]]) == [body(frame)]
    # The firmware takes a byte at a time, so this one run is every split. It waits for the last byte.
    assert [(line.offset, line.body) for line in parse(frame)] == [(len(frame) - 1, body(frame))]


@pytest.mark.parametrize("frame", [FRAME, LONGEST])
def test_a_frame_cut_anywhere_costs_only_itself(parse, frame):
    marker = seal("Q")
    pieces = [piece for cut in range(1, len(frame)) for piece in (frame[:cut], marker, frame[cut:], marker)]
    assert agreed_bodies(parse, pieces) == ["Q"] * (len(pieces) // 2)


@pytest.mark.parametrize("frame", [FRAME, LONGEST])
def test_both_drop_every_single_bit_error_and_take_the_next_line(parse, frame):
    chunks = []
    for bit in range(8 * len(frame)):
        damaged = bytearray(frame)
        damaged[bit // 8] ^= 1 << bit % 8
        chunks += [bytes(damaged), seal(f"N,{bit}")]
    assert agreed_bodies(parse, chunks) == [f"N,{bit}" for bit in range(8 * len(frame))]


@pytest.mark.parametrize(
    "stray", [b"AT\r", b"AT+GCAP\r\n", b"~\x00x\xf0~", b"$", b"$GPGGA,1*5B\r\n", b"x" * 300]
)
def test_stray_text_costs_at_most_one_frame(parse, stray):
    chunks = []
    for cut in range(len(FRAME) + 1):
        chunks += [seal(f"N,{cut}"), FRAME[:cut], stray, FRAME[cut:]]
    bodies = agreed_bodies(parse, [*chunks, seal("Q")])
    assert [text for text in bodies if text != body(FRAME)] == [f"N,{n}" for n in range(len(FRAME) + 1)] + [
        "Q"
    ]


def test_both_take_80_bytes_and_no_more(parse):
    assert len(LONGEST) == 80
    assert agreed_bodies(parse, [seal("x" * length) for length in range(300)]) == [
        "x" * n for n in range(1, 74)
    ]


def random_case(rng):
    """Plain noise would almost never pass the checksum, so most cases are lines, or nearly lines."""
    style = rng.randrange(4)
    if style == 0:
        return rng.randbytes(rng.randrange(120))
    if style == 1:
        text = bytes(rng.choices(b"SH,,,,--0123456789 a~$*\r\0\x7f\xff", k=rng.randrange(12)))
    else:
        numbers = (rng.randrange(-(10**digits), 10**digits) for digits in rng.choices(range(12), k=20))
        fields = [rng.choice("SSSHQ"), *(rng.choice([n, n % 100, n % 10, "", f"{n % 9}x"]) for n in numbers)]
        text = ",".join(map(str, fields)).encode()[: rng.randrange(80)]
    line = bytearray(b"$%b*%04X%b" % (text, crc_hqx(text, 0xFFFF), rng.choice([b"\n", b"\r", b"\r\n", b""])))
    if style == 3:
        at = rng.randrange(len(line))
        line[at : at + rng.randrange(3)] = rng.choice([b"", b"$", b"*", b"\n", rng.randbytes(1)])
    return bytes(line)


def integers(fields, count):
    padded = (fields + [""] * count)[:count]
    return [int(field) if re.fullmatch(r"-?\d{1,9}", field) else None for field in padded]


def test_both_agree_on_random_bytes(parse):
    """CABBRIDGE_FUZZ_CASES raises the number of cases."""
    rng = random.Random(5)
    valid = 0
    for done in range(0, FUZZ_CASES, FUZZ_BATCH):
        chunks = [FRAME, *(random_case(rng) for _ in range(min(FUZZ_BATCH, FUZZ_CASES - done)))]
        lines = parse(b"".join(chunks))
        assert [line.body for line in lines] == python_bodies(chunks)
        values = [None] * 21
        for line in lines:
            kind, *fields = line.body.split(",")
            if kind == "S":
                values[:18] = integers(fields, 18)
            elif kind == "H":
                values[18:] = integers(fields, 3)
            assert (line.kind, line.values) == (ord(kind) if len(kind) == 1 else 0, values)
            assert line.rewritten == seal(("X," + line.body.replace(",", "_"))[:73])
        valid += len(lines)
    assert FUZZ_CASES / 10 < valid < FUZZ_CASES / 2


def test_four_digits_show_what_fits(parse):
    shown = {
        "": "    ",
        0: "  0.0",
        -4: " -0.4",
        -999: "-99.9",
        -1004: "-100",
        -9999: "-999",
        9999: "999.9",
        10006: "1001",
        99999: "9999",
        5678: "567.8",
        234: " 23.4",
    }
    lines = parse(b"".join(state(stop_dm=tenths) for tenths in shown) + state(stop_dm=5, fault=2))
    assert [line.digits for line in lines] == [*shown.values(), " E 2"]
