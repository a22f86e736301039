"""Boards whose own chip is the USB device, such as a Leonardo or a Pico, under the cdc_acm driver."""

import time

from tests.kernel.units import serial_board
from tests.rig import PATIENCE_S, sealed


def dawdling_dashboard(start, plug):
    board = plug(serial_board("SLOW", "2341:8036"))
    board.dawdles = True
    cab = start("--display", board.node("ttyACM*"))
    cab.connected(f"display {board.node('ttyACM*')}")
    board.send(sealed("I,1,dashboard,slow"))
    return cab, board


def test_a_board_that_reads_slowly_gets_the_newest_state(start, plug):
    """It takes a line every third tick or so. Behind a queue of 16, each would be some 48 ticks old."""
    cab, board = dawdling_dashboard(start, plug)
    ages = []
    for _ in range(40):
        newest = cab.states(3)[-1]["seq"]
        ages.append((newest - int(board.take_write().split(b",")[1]) + 128) % 256 - 128)
        assert len(board.waiting_writes) <= 1
    assert max(ages[20:]) <= 6, ages


def test_a_board_that_reads_nothing_does_not_hold_up_the_exit(start, plug):
    cab, board = dawdling_dashboard(start, plug)
    board.take_write()
    cab.states(30)
    assert board.waiting_writes
    asked_s = time.monotonic()
    cab.process.terminate()
    assert cab.process.wait(2 * PATIENCE_S) == 0
    assert time.monotonic() - asked_s < 5  # of the guest's own time. The kernel would wait for 30
