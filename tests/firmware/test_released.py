"""Version 0.1.0's sketches on today's library, and a board that still holds 0.1.0 on today's daemon.

The sketches in released-0.1.0 are as released; never edit them. The image there is what that version's
`cabbridge firmware build LeversAndDashboard --output FILE` made, with Debian 12's tools and Arduino core.
"""

from pathlib import Path

import pytest

from tests.firmware.parts import FourPinMotor, Pin, ShiftRegister, Tm1637, state
from tests.firmware.simulator import A0, A1, A2, A3, A4
from tests.rig import Board, daemon, wait_for

RELEASED = "released-0.1.0"
OLD_IMAGE = Path(__file__).parent / RELEASED / "LeversAndDashboard.hex"

# What each example did when built by 0.1.0: its role, and then at each step of `what_it_does` the needle's
# steps, the digits, the ring, pin 5's percent, the levels of A0 to A4 and 13, and the last $L.
DID_THEN = {
    "FullCab": [
        "dashboard",
        (152, "  90", 8, 40, "101010", ""),
        (0, "    ", 0, 0, "000000", ""),
        (0, "----", 0, 0, "000001", ""),
    ],
    "Levers": [
        "levers",
        (0, None, 0, 0, "001110", "0,1023,511,0"),
        (0, None, 0, 0, "001110", "204,613,511,1"),
        (0, None, 0, 0, "001110", "409,204,1023,0"),
    ],
    "LeversAndDashboard": [
        "both",
        (152, "  90", 0, 100, "000000", "0,1023,,0"),
        (0, "    ", 0, 0, "000000", "204,613,,1"),
        (0, "----", 0, 0, "000001", "409,204,,0"),
    ],
    "Speedometer": [
        "dashboard",
        (152, None, None, 0, "000000", ""),
        (0, None, None, 0, "000000", ""),
        (0, None, None, 0, "000001", ""),
    ],
}


def what_it_does(uno, name):
    needle, digits, ring = FourPinMotor(uno, position=0), Tm1637(uno), ShiftRegister(uno, 11, 12, 10, 8)
    lamps = [Pin(uno, pin) for pin in (A0, A1, A2, A3, A4, 13)]
    seen = []
    uno.run(2.6)
    for step, line in enumerate(
        [state(speed=300, limit=90, atc=45, cylinder=200, lamps=41), state(speed=0), b""]
    ):
        uno.set_volts(A0, step)
        uno.set_volts(A1, 5 - step * 2)
        uno.press(10, step == 1)
        uno.press(A2, step == 2)
        uno.stream(line, 0.6)
        levers = ",".join(uno.lines("L")[-1][1]) if uno.lines("L") else ""
        levels = "".join(str(int(lamp.high)) for lamp in lamps)
        seen.append((needle.position, digits.texts[-1][1], ring.outputs, uno.pwm_percent(5), levels, levers))
    assert uno.lines("I")[0][1][:3:2] == ["1", name]
    return [uno.lines("I")[0][1][1], *seen]


@pytest.mark.parametrize("name", DID_THEN)
def test_an_old_example_and_its_board_file_do_what_it_did(board, name):
    assert what_it_does(board(f"{RELEASED}/{name}"), name) == DID_THEN[name]
    assert what_it_does(board(name), name) == DID_THEN[name]


def test_the_old_image_does_what_is_recorded_of_it(board):
    assert what_it_does(board(OLD_IMAGE), OLD_IMAGE.stem) == DID_THEN[OLD_IMAGE.stem]


def test_every_line_of_the_old_manual_and_a_builders_own_parts_still_work(board):
    uno = board(f"{RELEASED}/Manual")
    uno.run(0.05)
    assert uno.lines("I")[0][1] == ["1", "both", "My cab"]
    _, brake, _, buttons = uno.lines("L")[-1][1]
    assert (brake, int(buttons, 16) & 0x100) == ("77", 0x100)


def test_an_old_board_drives_and_follows_todays_daemon(board):
    uno = board(OLD_IMAGE)
    needle = FourPinMotor(uno, position=0)
    with Board() as witness, uno.plugged_in() as port:
        words = "--controller", f"levers:{port}", "--display", port, "--display", witness.path
        with daemon("run", "--route", "flat", *words):

            def drives(state):
                uno.set_volts(A0, 0 if state["lamps"] & 256 else 5)  # off, whenever the interlock asks
                return state["speed"] >= 60

            witness.state(drives)
            wait_for(lambda: needle.position >= 30, "the needle to pass 6 km/h")
            uno.press(10)
            witness.state(lambda state: state["lamps"] & 64)  # the horn
