"""The compiled sketches against the real daemon. A second display, read by the test, is the witness."""

import os
import random
import threading
import time
from contextlib import ExitStack, suppress

import pytest

from bridge.frame import Lamp
from tests.firmware.parts import FourPinMotor, Max7219, Pin, Tm1637
from tests.firmware.simulator import A0, A1, A2, A3, A4
from tests.rig import Board, daemon, wait_for

STEPS_PER_TENTH_KMH = 810 / 1600


@pytest.fixture
def witness():
    with Board() as display:
        yield display


def test_a_voltage_becomes_a_notch_the_train_responds_and_the_needle_follows(board, witness):
    uno = board("LeversAndDashboard")
    needle = FourPinMotor(uno)
    words = ("--route", "flat", "--display", witness.path)
    with uno.plugged_in() as port, daemon("run", "--controller", f"levers:{port}", "--display", port, *words):

        def drive_to_12_kmh(state):
            # A busy machine can stall the simulator until the levers count as lost. If so, shut off.
            uno.set_volts(A0, 0 if state["lamps"] & Lamp.INTERLOCK else 5)
            return state["speed"] >= 120 and state["power"] == 5

        witness.state(drive_to_12_kmh)
        uno.set_volts(A0, 0)
        # 2.35 V reads 480, and a quarter of that is level 4 of the default curve's 6: B5 of this train's 8.
        uno.set_volts(A1, 2.35)
        braking = witness.state(lambda state: (state["power"], state["brake"]) == (0, 5))
        slower = witness.state(lambda state: state["speed"] <= braking["speed"] - 20)
        assert slower["cylinder"] > 0

        uno.set_volts(A1, 0)
        errors = []

        def needle_keeps_up_for_a_second(state):
            # Coast, unless such a stall has braked the train.
            uno.set_volts(A0, 5 if state["speed"] < 60 and not state["lamps"] & Lamp.INTERLOCK else 0)
            errors.append(abs(needle.position - state["speed"] * STEPS_PER_TENTH_KMH))
            return state["speed"] >= 60 and len(errors) >= 60 and max(errors[-60:]) <= 1

        witness.state(needle_keeps_up_for_a_second)
    assert needle.top_steps_per_s() <= 375


def test_a_killed_daemon_shows_within_500_ms_and_the_board_recovers_by_itself(board):
    uno = board("FullCab")
    digits, fault = Tm1637(uno), Pin(uno, 13)
    with uno.plugged_in() as port:
        for _ in range(2):
            with daemon("run", "--display", port) as running:
                wait_for(lambda: (digits.text or "").strip().isdigit() and not fault.high, "the limit")
                running.kill()
                running.wait()
                wait_for(lambda: uno.now_s > uno.last_received_s + 0.6, "silence")
            assert (digits.text, fault.high) == ("----", True)
            # On the board's clock, from the last byte that the daemon wrote.
            assert max(digits.texts[-1][0], fault.changes[-1][0]) - uno.last_received_s <= 0.5


def test_a_lost_controller_is_named_on_the_dashboard(board):
    uno = board("FullCab")
    digits, emergency, horn = Tm1637(uno), Pin(uno, A1), Pin(uno, 3)
    levers = board("Levers")
    with uno.plugged_in() as port, ExitStack() as cable:
        controller = f"levers:{cable.enter_context(levers.plugged_in())}"
        with daemon("run", "--controller", controller, "--display", port, "--route", "flat"):
            wait_for(lambda: digits.text == "    " and not emergency.high, "a line with no limit")
            levers.press(10)
            wait_for(lambda: horn.changes, "the horn, which shows that the levers are in use")
            cable.close()
            wait_for(lambda: digits.text == " E 1" and emergency.high, "the fault")


def test_a_board_that_babbles_for_2_s_after_opening_ends_up_with_the_whole_state(board, witness):
    uno = board("FullCab")
    digits, fault = Tm1637(uno), Pin(uno, 13)
    lamps = {Pin(uno, pin): bits for pin, bits in {A0: 1, A1: 2, A2: 4 + 8, A3: 16, A4: 32}.items()}
    rng, opened, boots_s = random.Random(2), threading.Event(), []

    def babble_and_hear_nothing(port):
        with suppress(BlockingIOError):
            os.write(port, rng.randbytes(40))
        with suppress(BlockingIOError):
            os.read(port, 4096)
        if opened.is_set() and not boots_s:
            boots_s.append(time.monotonic() + 2)
        return boots_s and time.monotonic() >= boots_s[0]

    def board_agrees(state):
        return (
            digits.text == f"{state['limit']:4}"
            and all(pin.high == bool(state["lamps"] & bits) for pin, bits in lamps.items())
            and state["cylinder"] > 0
            and abs(uno.peek(0x48) - min(state["cylinder"], 500) / 500 * 255) <= 1  # OCR0B: the meter's duty
            and not fault.high
        )

    with (
        uno.plugged_in(babble_and_hear_nothing) as port,
        daemon("run", "--display", port, "--display", witness.path) as running,
    ):
        running.wait_to_say(f"connected on {port}")
        opened.set()
        witness.state(board_agrees)


def test_a_board_gets_the_readings_that_the_state_has_no_room_for(board):
    mega = board("every_kind.toml", "mega")
    reservoir = Max7219(mega, 30, 31, 32)
    with mega.plugged_in() as port, daemon("run", "--route", "flat", "--display", port):
        wait_for(lambda: reservoir.text == "     7.80", "780 kPa, in bar")
