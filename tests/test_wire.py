import os
import random

from bridge.wire import LineSplitter, seal, unseal
from tests.rig import sealed

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 5000))


def test_the_crc_s_published_check_value():
    assert seal("123456789") == b"$123456789*29B1\n"


def test_a_dollar_starts_a_new_line_and_a_line_that_never_ends_costs_nothing():
    lines = LineSplitter()
    for _ in range(1000):
        assert lines.split(b"$L,1," * 200) == []
    [line] = lines.split(sealed("L,1,2"))
    assert len(line) < 100
    assert unseal(line) == ["L", "1", "2"]


def test_80_bytes_is_the_longest_line():
    assert [unseal(sealed("x" * length)[:-1]) for length in (73, 74)] == [["x" * 73], None]


def test_damage_never_makes_another_line_or_costs_the_next():
    rng, lines = random.Random(1), LineSplitter()
    for _ in range(FUZZ_CASES):
        fields = ["L", str(rng.randrange(1024)), str(rng.randrange(1024))]
        damaged = bytearray(sealed(",".join(fields)))
        damaged[rng.randrange(len(damaged))] ^= rng.randrange(1, 256)
        stream = rng.randbytes(rng.randrange(9)) + damaged + sealed("I,1")
        cut = rng.randrange(len(stream))
        read = [each for each in map(unseal, lines.split(stream[:cut]) + lines.split(stream[cut:])) if each]
        assert read in ([["I", "1"]], [fields, ["I", "1"]])
