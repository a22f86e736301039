"""The compiled sketches on a simulated Uno, fed by hand. All times are the board's own."""

import subprocess
from itertools import pairwise
from statistics import median

import pytest
from pytest import approx

from bridge.wire import seal
from tests.firmware.parts import DrivenMotor, FourPinMotor, Max7219, Pin, ShiftRegister, Tm1637, state
from tests.firmware.simulator import A0, A1, A2, A3, A4, compile_image

HOMING_S = 2.8
SAFE_STEPS_PER_S = 375  # a VID29's 125 degrees a second, at three steps a degree
SAFE_MICROSTEPS_PER_S = 1500
FAULT_PIN = 13


def duty(pin, since_s):
    pulses = pin.pulses(since_s)
    return median(length / (following - start) for (start, length), (following, _) in pairwise(pulses))


def pitch_hz(pin, since_s):
    pulses = pin.pulses(since_s)
    return (len(pulses) - 1) / (pulses[-1][0] - pulses[0][0])


def test_the_speedometer_homes_from_the_far_stop_and_follows_the_speed(board):
    uno = board("Speedometer")
    needle = FourPinMotor(uno, position=945)
    uno.stream(state(speed=0), HOMING_S)
    assert needle.position == 0
    uno.stream(state(speed=800), 1.2)
    assert needle.position == 405  # 135 degrees
    uno.stream(state(speed=9999), 1.2)
    assert needle.position == 810  # the end of the scale, short of the stop
    assert 0.95 * SAFE_STEPS_PER_S < needle.top_steps_per_s() <= SAFE_STEPS_PER_S


@pytest.mark.parametrize(
    ("sketch", "unknown_steps"),
    [
        ("Speedometer", 842),  # 4 % beyond 270 degrees
        ("FullCab", 842),
        ("LeversAndDashboard", 842),
        ("released-0.1.0/Speedometer", 0),  # its dial may have a peg there
    ],
)
def test_an_examples_needle_tells_an_unknown_speed_from_zero_and_from_the_top(board, sketch, unknown_steps):
    uno = board(sketch)
    needle = FourPinMotor(uno, position=0)
    uno.stream(state(), HOMING_S + 2.4)
    assert needle.position == unknown_steps
    uno.stream(state(speed=9999), 2.3)
    assert needle.position == 810


def test_a_backward_dial_goes_past_its_top_only_where_it_has_no_room_before_zero(board, tmp_path):
    dials = {3: [[0, 100], [9, 20]], 5: [[0, 90], [9, 10]], 6: [[0, 100], [9, 0]]}
    (tmp_path / "desk.toml").write_text(
        'board = "uno"\n'
        + "".join(
            f'[parts.m{pin}]\nkind = "meter"\nshows = "speed"\npins = [{pin}]\n'
            f"marks = {marks}\nroom_past_top = true\n"
            for pin, marks in dials.items()
        )
    )
    uno = board(compile_image(tmp_path / "desk.toml", tmp_path))
    uno.stream(state(), 0.1)
    assert [uno.pwm_percent(pin) for pin in dials] == approx([16.8, 93.2, 100], abs=0.3)


def test_a_knocked_needle_is_homed_again_on_request(board):
    uno = board("Speedometer")
    needle = FourPinMotor(uno)
    uno.stream(state(speed=160), HOMING_S + 0.2)
    needle.position += 60
    uno.send(seal("Z"))
    uno.stream(state(speed=160), HOMING_S + 0.2)
    assert needle.position == 81
    assert needle.top_steps_per_s() <= SAFE_STEPS_PER_S


def test_the_board_talks_at_115200_baud_and_introduces_itself_even_while_homing(board):
    uno = board("Speedometer")
    uno.run(0.05)
    uno.send(seal("Q"))
    uno.run(0.02)
    assert [fields[:3] for _, fields in uno.lines("I")] == [["1", "dashboard", "Speedometer"]] * 2
    assert uno.lines("L") == []
    double_speed, divisor = uno.peek(0xC0) & 2, uno.peek(0xC4)  # UCSR0A and UBRR0L
    assert 16e6 / (8 if double_speed else 16) / (divisor + 1) == approx(115200, rel=0.025)


def test_any_name_makes_a_valid_line(board):
    uno = board("EveryPart")
    uno.run(0.02)
    assert uno.lines("I")[0][1] == ["1", "dashboard", "a_b_c_d__ and then more than fit"]


def test_the_full_cab_shows_the_whole_state(board):
    uno = board("FullCab")
    digits, meter, ring = Tm1637(uno), Pin(uno, 5), ShiftRegister(uno, 11, 12, 10, 8)
    lamps = [Pin(uno, pin) for pin in (A0, A1, A2, A3, A4)]
    uno.stream(state(limit=105, atc=45, cylinder=200), 0.2)
    assert (digits.text, digits.brightness, ring.outputs) == (" 105", 4, 0b1000)
    assert duty(meter, 0.1) == approx(0.4, abs=0.01)

    for bit, lamp in {1: 0, 2: 1, 4: 2, 8: 2, 16: 3, 32: 4, 64: None, 128: None, 256: None}.items():
        uno.stream(state(lamps=bit), 0.05)
        assert [pin.high for pin in lamps] == [index == lamp for index in range(5)]
    assert (digits.text, ring.outputs) == ("    ", 0)


def test_two_sounds_share_one_buzzer(board):
    uno = board("FullCab")
    buzzer = Pin(uno, 3)
    for lamps, hz in (4, 2000), (4 + 64, 2000), (64, 440):
        uno.stream(state(lamps=lamps), 0.15)
        assert pitch_hz(buzzer, uno.now_s - 0.1) == approx(hz, rel=0.02)
    uno.stream(state(lamps=0), 0.1)
    assert not buzzer.high and buzzer.pulses(uno.now_s - 0.08) == []


def test_the_full_cab_loses_none_of_a_minutes_frames_in_half_an_uno(board, image):
    uno = board("FullCab")
    needle, digits, doors = FourPinMotor(uno), Tm1637(uno), Pin(uno, A0)
    uno.run(0.01)
    for tick in range(3600):
        # Every part has work in every frame, and the door lamp counts them by changing each time.
        speed, limit, cylinder = 1000 + tick * 7 % 600, 100 + tick % 900, 100 + tick % 400
        lamps = 256 + 4 + (tick + 1) % 2
        line = seal(
            f"S,255,{speed},{limit},100,-8,9,999,9999,-9999,{cylinder},999,999,{lamps},0,999,9999,999,999"
        )
        assert len(line) == 80
        uno.send(seal("H,5,8,1") + line)
        uno.run(1 / 60)
    assert len(doors.changes) == 3600 and uno.lines("T") == []
    assert needle.top_steps_per_s() <= SAFE_STEPS_PER_S
    uno.run(0.15)
    assert digits.text == " 999"

    sizes = subprocess.run(["avr-size", image("FullCab")], capture_output=True, text=True, check=True).stdout
    flash_bytes = int(sizes.splitlines()[1].split()[3])
    ram_bytes = 2048 - uno.untouched_ram_bytes()
    print(f"FullCab: {flash_bytes} bytes of flash, {ram_bytes} of RAM with the stack at its deepest")
    assert flash_bytes <= 32256 / 2 and ram_bytes <= 2048 / 2


@pytest.mark.parametrize("sketch", ["FullCab", "EveryPart", "LeversAndDashboard"])
def test_nothing_uses_the_heap(image, sketch):
    symbols = subprocess.check_output(["avr-nm", image(sketch).with_suffix(".elf")], text=True).split()
    assert "main" in symbols and "malloc" not in symbols


@pytest.mark.parametrize(
    "noise", [b"", b"AT\r" + state(limit=1)[:-2] + b"\n" + seal("H,1,0,1")], ids=["quiet", "no valid state"]
)
def test_silence_is_shown_within_500_ms_and_the_board_recovers(board, noise):
    uno = board("FullCab")
    digits, fault, doors, meter = Tm1637(uno), Pin(uno, FAULT_PIN), Pin(uno, A0), Pin(uno, 5)
    ring = ShiftRegister(uno, 11, 12, 10, 8)
    uno.run(0.1)
    assert (digits.text, fault.high) == ("----", True)
    for _ in range(2):
        uno.stream(state(limit=90, atc=90, lamps=1, cylinder=400), 0.1)
        assert (digits.text, fault.high, doors.high, ring.outputs) == ("  90", False, True, 0x80)
        silent_since_s = uno.last_received_s
        uno.stream(noise, 0.4)
        assert not fault.high
        uno.run(silent_since_s + 0.5 - uno.now_s)
        assert (digits.text, fault.high, doors.high, ring.outputs) == ("----", True, False, 0)
        assert not meter.high and meter.pulses(uno.now_s - 0.02) == []


def test_the_dashes_are_in_time_even_behind_a_write_in_progress(board):
    uno = board("FullCab")
    digits = Tm1637(uno)
    delays_s = []
    for frames in range(4, 9):  # so that one silence runs out during the digits' second rewrite
        uno.stream(state(limit=90), frames / 60)
        uno.run(0.52)
        assert digits.text == "----"
        delays_s.append(digits.texts[-1][0] - uno.last_received_s)
    print(f"Dashes after {min(delays_s):.3f} to {max(delays_s):.3f} s")
    assert max(delays_s) < 0.5


def test_the_hosts_fault_is_named_and_differs_from_silence(board):
    uno = board("FullCab")
    digits, fault, emergency = Tm1637(uno), Pin(uno, FAULT_PIN), Pin(uno, A1)
    uno.stream(state(limit=90, fault=0), 0.1)
    uno.stream(state(limit=90, lamps=2, fault=3), 2.4)
    assert (digits.text, emergency.high) == (" E 3", True)
    flashes = fault.pulses(0.1)
    assert [start - 0.1 for start, _ in flashes] == approx([0, 0.4, 0.8, 2.0], abs=0.03)
    assert [length for _, length in flashes] == approx([0.2] * 4, abs=0.03)
    uno.stream(state(limit=90, fault=0), 0.1)
    assert (digits.text, fault.high) == ("  90", False)


def test_steppers_follow_their_tables_at_a_safe_rate_and_fall_to_zero_in_silence(board):
    uno = board("EveryPart")
    driven, backward = DrivenMotor(uno, 2, 3, position=3780), FourPinMotor(uno, (A0, A1, A2, A3), position=0)
    uno.stream(state(speed=400, draft=10), 5.5)
    assert driven.position == 70 * 12  # halfway between the marks at 20 and 120 degrees
    assert backward.position == 945 - 20 * 3  # 100 kN, from the other stop
    uno.run(1.5)
    assert (driven.position, backward.position) == (10 * 12, 945)
    assert driven.top_steps_per_s() <= SAFE_MICROSTEPS_PER_S
    assert backward.top_steps_per_s() <= SAFE_STEPS_PER_S


def test_servos_and_meters_follow_their_tables(board):
    uno = board("EveryPart")
    servo, other_servo, meter = Pin(uno, 9), Pin(uno, 10), Pin(uno, 5)
    uno.run(0.01)
    uno.send(seal("H,-4,0,1"))
    for speed, position in (0, 10), (100, 15), (200, 20), (500, 95), (800, 140), (2000, 160):
        uno.stream(state(speed=speed), 0.15)
        since_s = uno.now_s - 0.1
        for pin, degrees in (servo, position), (other_servo, 45):
            assert pin.pulses(since_s)[-1][1] * 1e6 == approx(544 + degrees / 180 * (2400 - 544), abs=2)
        assert pitch_hz(servo, since_s) == approx(50, rel=0.001)
        if position < 100:
            assert duty(meter, since_s) == approx(position / 100, abs=0.01)
        else:
            assert meter.high and meter.pulses(since_s) == []


def test_max7219_digits_show_values_and_faults_and_recover_from_noise(board):
    uno = board("EveryPart")
    digits = Max7219(uno, 11, 13, 12)
    uno.run(0.05)
    assert (digits.text, digits.registers[10]) == ("--------", 3)
    for line, text in (
        (state(stop_dm=98765), "   9876.5"),
        (state(stop_dm=-4), "     -0.4"),
        (state(fault=1), "     E 1"),
    ):
        digits.registers = dict.fromkeys(range(16), 0xFF)
        uno.stream(line, 0.1)
        assert digits.text == text
    uno.run(uno.last_received_s + 0.5 - uno.now_s)
    assert digits.text == "--------"


def test_the_ring_lights_one_lamp_and_never_a_higher_limit(board):
    uno = board("EveryPart")
    ring = ShiftRegister(uno, 6, 7, 8, 16)
    for atc, lamp in {0: 0, 24: 1, 25: 2, 75: 7, 90: 8, 300: 9}.items():
        uno.stream(state(atc=atc), 0.05)
        assert ring.outputs == 1 << lamp


def test_a_lamp_can_be_on_when_low(board):
    uno = board("EveryPart")
    relay = Pin(uno, 4)
    uno.stream(state(lamps=1), 0.05)
    assert [level for _, level in relay.changes] == [1]
    uno.stream(state(lamps=64), 0.05)
    assert not relay.high
