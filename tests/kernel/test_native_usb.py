"""Boards whose own chip is the USB device, such as a Leonardo or a Pico, under the cdc_acm driver."""

import os
import signal
import time
from pathlib import Path

import evdev

from tests.kernel.cab import CONTROLLER_LOST, EMERGENCY, as_user
from tests.kernel.units import keystroke, serial_board, typing_board
from tests.rig import PATIENCE_S, daemon, sealed, wait_for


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


SHIFT, ALT = 0x02, 0x04
A, Q, Z, COMMA, SLASH, F4, DOWN, UP = (
    0x04,
    0x14,
    0x1D,
    0x36,
    0x38,
    0x3D,
    0x51,
    0x52,
)  # from the HID usage tables


def test_a_serialoutput_board_that_is_a_keyboard_drives_and_types_nowhere_else(start, plug):
    board = plug(typing_board())
    desktop = evdev.InputDevice(board.node("event*"))
    cab = start("--display", "serialoutput:/dev/serial/by-id/usb-Maker_Arduino_Micro_MICRO-if00")
    cab.connected("seld")

    def types(*keys):
        for key in keys:
            board.send(*keystroke(key, {F4: ALT, Q: SHIFT, Z: SHIFT, A: SHIFT}.get(key, 0)))
            time.sleep(0.01)

    types(SLASH, *[COMMA] * 6, DOWN, Q, F4)
    cab.handles(0, 3, 0)
    wait_for(lambda: b"/NN0B03M" in b"".join(board.written))
    types(*[COMMA] * 3, UP, Z, Z, Z, A)
    cab.handles(2, 0, 1)
    cab.shows(power=2, brake=0)
    assert desktop.read_one() is None

    cab.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: "stopped" in Path(f"/proc/{cab.process.pid}/status").read_text())
    types(A, A, *[F4] * 30)  # which pushes the move to off out of the kernel's queue
    cab.process.send_signal(signal.SIGCONT)
    cab.handles(0, 0, 1)

    board.unplug()
    cab.shows(power=0, brake=EMERGENCY, fault=CONTROLLER_LOST)
    board.plug()
    cab.connected("seld", times=2)
    types(SLASH, COMMA, COMMA)
    cab.shows(power=0, brake=7, fault=0)


def test_the_terminal_s_keys_are_off_while_such_a_board_cannot_be_taken(plug):
    board, (keys, terminal) = plug(typing_board()), os.openpty()
    node = Path(board.node("event*"))
    node.chmod(0o600)
    with daemon("run", f"--display=serialoutput:{board.node('ttyACM*')}", stdin=terminal, **as_user()) as run:
        run.wait_to_say("off while seld can type here: no permission")
        os.write(keys, b"p")
        time.sleep(0.3)
        node.chmod(0o660)
        run.wait_to_say("Braked. To drive, move a handle of seld, or press ↑ on keyboard")
        assert "Paused" not in run.log
        os.write(keys, b"p")
        run.wait_to_say("Paused")
