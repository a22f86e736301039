"""From a board file to true needles and a working mascon: real processes, against a simulated board."""

import math
import os
import re
import termios
from pathlib import Path

import pytest

from bridge.frame import Lamp
from tests.firmware.builder import calibrating
from tests.firmware.parts import FourPinMotor, Pin, servo_degrees, state
from tests.rig import Board, cabbridge, daemon, wait_for

DESK = Path(__file__).with_name("desk.toml")
KMH_PER_MPH = 1.609344
POSITIONS = ["EB", "B4", "B3", "B2", "B1", "N", "P1", "P2", "P3"]
GRAY = dict(
    zip(POSITIONS, ["0001", "0011", "0010", "0110", "0111", "0101", "0100", "1100", "1101"], strict=True)
)

# Where each reading is printed on the real dials. The meter's is crowded at the bottom and stops short of
# full output, the stepper turns backward, and the servo's is crowded at the top.
DIALS = {
    "speedometer": {mph: 4 + 88 * (mph / 20) ** 1.7 for mph in range(0, 21, 4)},
    "repeater": {kmh: 290 - 7 * kmh - kmh**2 / 20 for kmh in (0, 5, 10, 20, 30)},
    "tiny": {kmh: 15 + 150 * math.sin(kmh / 22) for kmh in (0, 10, 20, 30)},
}
SERVO_PINS = {"uno": 9, "mega": 11}
NUDGES = {"speedometer": 100 / 255, "repeater": 1 / 3, "tiny": 0.5}


def built(board, path, model):
    done = cabbridge("firmware", "build", path, "--output", path.with_suffix(".hex"))
    assert done.returncode == 0, done.stderr
    uno = board(path.with_suffix(".hex"), model)
    motor, servo = FourPinMotor(uno, (2, 3, 4, 6)), Pin(uno, SERVO_PINS[model])

    def servo_place():
        changes = servo.changes[-3:]
        (rose_s, _), (fell_s, _) = changes[:2] if changes[0][1] else changes[1:]
        return round(servo_degrees(fell_s - rose_s), 1)

    places = {
        "speedometer": lambda: uno.pwm_percent(5),
        "repeater": lambda: motor.position / 3,
        "tiny": servo_place,
    }
    return (
        uno,
        places,
        lambda name: uno.set_contacts(range(uno.FIRST_ANALOG, uno.FIRST_ANALOG + 4), GRAY[name]),
    )


def marks_in_kmh():
    """(part, speed, where it is printed, 1 % of the scale's length)"""
    for part, dial in DIALS.items():
        for reading, printed_at in dial.items():
            kmh = reading * (KMH_PER_MPH if part == "speedometer" else 1)
            yield part, kmh, printed_at, (max(dial.values()) - min(dial.values())) / 100


def calibrate_everything(board, path, model):
    uno, places, move_handle = built(board, path, model)
    with uno.plugged_in() as port:
        for part, dial in DIALS.items():
            with calibrating(path, part, port, uno) as builder:
                builder.answer(
                    "Marks?", "0 to 20 by 4" if part == "speedometer" else ", ".join(map(str, dial))
                )
                homed_s = uno.now_s + 2.8 * (part == "repeater")
                wait_for(lambda homed_s=homed_s: uno.now_s > homed_s)
                for reading, printed_at in dial.items():
                    builder.put_needle_on(reading, printed_at, places[part], NUDGES[part])
                status, said = builder.finishes()
                assert status == 0 and f"firmware flash {path} {port}" in said
        with calibrating(path, "mascon", port, uno) as builder:
            builder.answer("power notches?", "3")
            builder.answer("without emergency?", "4")
            for name in POSITIONS:
                builder.sees(f"Put the handle at {name}.")
                if name == "B3":  # Enter before the move
                    builder.type("\r")
                    builder.sees("B3 has the same code as B4")
                move_handle(name)
                builder.sees(GRAY[name])
                builder.type("\r")
            assert builder.finishes()[0] == 0


@pytest.mark.parametrize("model", ["uno", "mega"])
def test_a_salvaged_cab_is_calibrated_and_driven_with_no_cpp(board, tmp_path, model):
    path = tmp_path / "desk.toml"
    path.write_text(
        DESK.read_text().replace('"mega"', f'"{model}"').replace("[11]", f"[{SERVO_PINS[model]}]")
    )
    calibrate_everything(board, path, model)
    assert re.findall("#.*", path.read_text()) == re.findall("#.*", DESK.read_text())

    uno, places, move_handle = built(board, path, model)
    doors, emergency = Pin(uno, 7), Pin(uno, 8)
    move_handle("B2")
    uno.stream(state(speed=0), 5.2)  # the stepper homes, and climbs to its zero at the far end
    errors = {}

    def read_the_needles():
        fields = uno.last_received("S")
        for part, kmh, printed_at, one_percent in marks_in_kmh():
            if fields and abs(int(fields[1]) / 10 - kmh) < 0.06:
                error = abs(places[part]() - printed_at) / one_percent
                errors[part, kmh] = min(error, errors.get((part, kmh), math.inf))

    uno.after_each_slice = read_the_needles
    with Board() as witness, uno.plugged_in() as port:
        words = "--controller", f"levers:{port}", "--display", port, "--display", witness.path
        with daemon("run", "--route", "flat", *words):

            def at_full_power(state):
                # A busy machine can stall the simulator until the board counts as lost. If so, shut off.
                move_handle("N" if state["lamps"] & Lamp.INTERLOCK else "P3")
                return state["speed"] > 330 and state["power"] == 5

            witness.state(at_full_power)
            wait_for(lambda: int(uno.last_received("S")[1]) > 325)
            uno.after_each_slice = lambda: None
            wait_for(lambda: doors.high and not emergency.high, "the lamps")
            move_handle("B4")
            witness.state(lambda state: (state["power"], state["brake"]) == (0, 8))  # its last of four
            uno.press(12)
            wait_for(lambda: emergency.high, "the stop button")
            uno.press(12, closed=False)
            witness.state(lambda state: (state["brake"], state["fault"]) == (8, 0))
            uno.set_contacts(range(uno.FIRST_ANALOG, uno.FIRST_ANALOG + 4), "0000")
            assert witness.state(lambda state: state["fault"] == 2)["brake"] == 9
    assert len(errors) == 15 and max(errors.values()) <= 1, errors

    standing = []
    for part, kmh, printed_at, one_percent in marks_in_kmh():
        uno.stream(state(speed=round(kmh * 10)), 2.8 if part == "repeater" else 0.2)
        standing.append(abs(places[part]() - printed_at) / one_percent)
    print(f"{model}: worst error {max(errors.values()):.2f} % under way, {max(standing):.2f} % standing")
    assert max(standing) <= 1


def test_leaving_early_or_rewiring_changes_nothing_and_restores_the_terminal(board, tmp_path):
    path = tmp_path / "desk.toml"
    path.write_text(DESK.read_text())
    uno = board("desk.toml", "mega")
    with uno.plugged_in() as port:
        with calibrating(path, "tiny", port, uno) as builder:
            builder.answer("Marks?", "10 5")
            builder.answer("the lowest first", "")
            builder.sees("[1/2]")
            builder.type("\r")
            builder.sees("[2/2]")
            builder.process.terminate()
            status, said = builder.finishes()
            assert status == 1 and "is unchanged" in said and path.read_text() == DESK.read_text()
            assert termios.tcgetattr(builder.terminal)[3] & termios.ECHO
        path.write_text(DESK.read_text().replace("[11]", "[44]"))
        with calibrating(path, "tiny", port, uno) as builder:
            status, said = builder.finishes()
            assert status == 1 and f"does not have the parts of {path}. Run: cabbridge firmware flash" in said


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("spedometer", "Did you mean 'speedometer'?"),
        ("stop", "no needle or cam switch"),
        ("tiny", "needs a terminal"),
    ],
)
def test_mistakes_are_named(part, message):
    done = cabbridge("firmware", "calibrate", DESK, part, os.devnull)
    assert done.returncode == 1 and message in done.stderr


def test_a_lever_is_sent_to_the_command_that_calibrates_that_lever():
    done = cabbridge("firmware", "calibrate", DESK.with_name("every_kind.toml"), "power", "my port")
    assert "Run: cabbridge calibrate 'levers:my port' --lever power" in done.stderr


def test_a_board_that_never_answers_is_given_up():
    with Board() as silent, calibrating(DESK, "tiny", silent.path, None) as builder:
        status, said = builder.finishes()
        assert status == 1 and "does not answer" in said and silent.fields() == ["Q"]
