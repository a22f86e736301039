"""A board that types BVE's keys, and reads its brake and reverser back from its SerialOutput line."""

import pytest

from bridge.displays.kinds import display_kinds
from bridge.displays.readings import blank_frame
from bridge.frame import Fault
from tests.bench import Bench

UP, DOWN = b"\x1b[A", b"\x1b[B"


def plugged_in(bench):
    """With its brake moved to full service."""
    send = bench.plug("seld-terminal")
    send(b"/,")
    return send


def read_back(frame):
    line = display_kinds(None, None)["serialoutput"].start(-2).show(frame, 0)
    return line[44:45].decode(), int(line[48:50], 16)


@pytest.mark.parametrize(
    ("train", "keys", "handles"),
    [
        ("commuter", b",,,ZZZ", (3, 5, 1)),  # real levers move under a brake too
        ("commuter", b"ZZZZZAA", (3, 8, 1)),
        ("commuter", b"QQAA", (0, 8, 1)),
        ("freight", b"QQQA", (-2, 8, 1)),
        ("freight", b"ZAAA", (0, 8, 1)),
        ("commuter", b",....", (0, 8, 1)),
        ("commuter", b"ZZ/.", (0, 9, 1)),
        ("commuter", b"/,", (0, 8, 1)),
        ("commuter", DOWN, (0, 8, 0)),
        ("commuter", DOWN * 3 + UP * 2, (0, 8, 1)),
        ("commuter", b"\r+ pdmx\x1b[2~\x1b[H\x1b[3~\x1b[1;3S", (0, 8, 1)),
    ],
)
def test_its_keys(train, keys, handles):
    bench = Bench(train)
    plugged_in(bench)(keys)
    assert bench.desk.seats["seld-terminal"].handles[:3] == handles


@pytest.mark.parametrize("gap_ticks", [0, 1, 3, 6, 12])
def test_every_notch_counts_at_any_pace(gap_ticks):
    bench = Bench()
    send = plugged_in(bench)
    for keys, power in (b"," * 8 + b"Z" * 5, 5), (b"A" * 5, 0):
        for key in keys:
            send(bytes([key]))
            bench.run(gap_ticks / 60)
        assert bench.desk.demand(bench.notches)[:2] == (power, 0)


def test_it_reads_back_its_own_levers_whatever_brakes_the_train():
    bench = Bench("shinkansen")  # which has seven notches to the board's eight
    send, other = bench.plug("seld-terminal"), bench.plug("bids")
    assert read_back(bench.tick()) == ("F", 8)
    send(b",,,,," + DOWN * 2)
    other(b"TRS0\nTRRF\n")
    bench.desk.disconnect("bids", "unplugged")
    frame = bench.run(0.1)
    assert (frame.fault, frame.brake, read_back(frame)) == (Fault.CONTROLLER_LOST, 8, ("B", 3))
    assert read_back(blank_frame(frame)) == ("B", 3)  # or it would type into the shell as the run ends


def test_catching_up_with_its_levers_is_nobody_s_move():
    bench = Bench()
    send = bench.plug("seld-terminal")
    send(b"," * 8 + DOWN * 2)
    bench.run(2)
    assert not bench.has_driver
    send(b"Z")
    assert bench.has_driver


def test_a_board_that_has_been_reset_releases_nothing_until_its_brake_moves():
    bench = Bench()
    plugged_in(bench)(b",,")
    bench.desk.disconnect("seld-terminal", "unplugged")
    send = bench.plug("seld-terminal")
    send(b"," * 8)
    assert (bench.run(2).brake, read_back(bench.frame())) == (9, ("F", 0))
    assert bench.says.notice == "Emergency brake: seld-terminal has yet to report its brake handle. Move it"
    send(b"." * 5)
    frame = bench.run(0.1)
    assert (frame.brake, frame.fault) == (5, Fault.NONE)


def test_no_key_of_the_usual_keyboard_ends_a_run():
    bench = Bench()
    bench.plug("keyboard")(bytes(range(32, 127)))
    bench.step()
    assert "horn" in bench.pressed
    assert "quit" not in bench.pressed
