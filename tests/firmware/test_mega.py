"""A board file with every kind of part, on a simulated Mega. All times are the board's own."""

from itertools import pairwise

import pytest
from pytest import approx

from bridge.boards.building import STACK_BYTES
from bridge.wire import seal
from tests.firmware.parts import (
    DrivenMotor,
    FourPinMotor,
    Max7219,
    Pin,
    ShiftRegister,
    Tm1637,
    servo_degrees,
    state,
)
from tests.firmware.simulator import MEGA_A0, static_ram_bytes

CAM_PINS, STOP_PIN = (39, 40, 41), 47
HOMING_S = 3.3


@pytest.fixture
def mega(board):
    made = board("every_kind.toml", "mega")
    made.press(STOP_PIN)  # its contact is closed at rest
    return made


def latest(mega, after_s=0.05):
    mega.run(after_s)
    return ",".join(mega.lines("M")[-1][1])


def test_needles_digits_and_the_ring_show_mph_psi_and_bar(mega):
    pipe, limit, ring = (
        FourPinMotor(mega, (22, 23, 24, 25)),
        Tm1637(mega, 28, 29),
        ShiftRegister(mega, 33, 34, 35, 8),
    )
    mega.stream(state(pipe=250, cylinder=276, limit=97, atc=48), HOMING_S + 1.2)
    assert pipe.position == 70 * 3  # 2.5 bar
    assert mega.pwm_percent(4) == approx(50, abs=0.3)  # 40 psi
    assert (limit.text, ring.outputs) == ("  60", 0b100)
    mega.stream(state(atc=47), 0.1)
    assert ring.outputs == 0b010


def test_a_servo_moves_on_every_timer_and_on_an_unos_pins(mega):
    servos = {pin: Pin(mega, pin) for pin in (9, 10, 12, 3, 7, 45)}
    for speed, degrees in (0, 20), (805, 95), (1610, 170):
        mega.stream(state(speed=speed), 0.4)
        for pin, servo in servos.items():
            pulses = servo.pulses(mega.now_s - 0.3)
            assert len(pulses) >= 12
            # Where the sketch times the pulse, an interrupt may move an edge: by under 1 % of the travel.
            assert [servo_degrees(length) for _, length in pulses] == approx(
                [degrees] * len(pulses), abs=1.8 if pin in (9, 10) else 0.2
            )


def test_the_longest_pulses_cost_no_frame_and_the_stack_stays_within_its_allowance(mega, image):
    alarm = Pin(mega, 36)
    mega.run(0.02)
    for tick in range(240):
        lamps = 256 + 4 * (tick % 2 == 0)
        slow = seal("T,86399999,-9999999,780,1000,-1,-999") if tick % 6 == 0 else b""
        mega.send(
            slow + seal(f"S,255,9999,999,100,-8,9,999,9999,-9999,999,999,999,{lamps},0,999,9999,999,999")
        )
        mega.send(seal("W,1") * (tick % 7 == 0))
        mega.run(1 / 60)
    mega.run(0.05)
    assert len(alarm.changes) == 1 + 240
    globals_bytes = static_ram_bytes(image("every_kind.toml", "mega"))
    print(f"Stack: {8192 - mega.untouched_ram_bytes() - globals_bytes} bytes")
    assert 8192 - mega.untouched_ram_bytes() - globals_bytes < STACK_BYTES


def test_the_slow_readings_reach_their_parts(mega):
    minute, reservoir, ammeter = Tm1637(mega, 50, 51), Max7219(mega, 30, 31, 32), DrivenMotor(mega, 26, 27, 0)
    mega.stream(state(), 0.3)
    assert (minute.text, reservoir.text) == (" " * 4, " " * 8)  # as under a cabbridge that sends no $T
    assert len(mega.lines("T")) == 3
    line = seal(f"T,{(10 * 3600 + 42 * 60 + 7) * 1000},0,780,0,1,-250") + state(current=250)
    while mega.now_s < 20 and ammeter.position != 25 * 12:
        mega.stream(line, 0.5)
    assert (minute.text, reservoir.text, ammeter.position) == ("  42", "     7.80", 25 * 12)


def test_an_unknown_reading_is_blank_or_off_the_scale_and_never_zero(mega):
    pipe, limit, servo = FourPinMotor(mega, (22, 23, 24, 25)), Tm1637(mega, 28, 29), Pin(mega, 12)
    alarm, fault = Pin(mega, 36), Pin(mega, 38)

    def needles():
        return pipe.position / 3, mega.pwm_percent(4), servo_degrees(servo.pulses(0)[-1][1])

    mega.stream(state(speed=0, pipe=0, cylinder=0, limit=0, lamps=0, fault=0), HOMING_S + 0.5)
    assert (limit.text, alarm.high) == ("   0", True) and needles() == approx((20, 90, 20), abs=0.3)
    mega.stream(state(lamps=0, fault=0), 0.3)
    assert limit.text == "    " and needles() == approx((16, 93.2, 14), abs=0.3)  # 4 % of each scale
    since_s = mega.now_s
    mega.stream(state(lamps=0, fault=5), 2.6)
    assert (limit.text, alarm.high, len(fault.pulses(since_s))) == (" E 5", False, 5)


def test_a_nudged_needle_is_let_go_by_a_state_and_by_silence(mega):
    for let_go in state(cylinder=0), b"":
        mega.stream(seal("N,3,2500"), 0.6)
        assert mega.pwm_percent(4) == approx(25, abs=0.3)
        mega.stream(let_go, 0.05 if let_go else 0.5)
        assert mega.pwm_percent(4) == approx(90, abs=0.3)


def test_levers_cams_and_switches_share_one_line(mega):
    mega.set_volts(MEGA_A0 + 3, 2.5)
    mega.press(42)
    assert latest(mega, 0.4) == "511,=0,1023,0,0,4,0"
    mega.set_contacts(CAM_PINS, "100")
    mega.press(STOP_PIN, closed=False)
    mega.press(52)
    assert latest(mega, 0.3) == "511,=1,1023,200,0,4,0,emergency"
    assert mega.lines("L") == []


def test_either_of_two_horn_buttons_sounds_it(mega):
    for left, right, mask in ("1", "0", "1"), ("0", "1", "1"), ("0", "0", "0"):
        mega.set_contacts((48, 49), left + right)
        assert latest(mega).split(",")[3] == mask


def test_a_binary_cam_shows_no_false_notch_and_knows_a_pulled_connector(mega):
    mega.run(0.4)
    # Contacts open before the next close, so 1 to 2 passes through B0's code, and so does 3 to 4.
    for code, lasts_s in (
        ("100", 0.3),
        ("000", 0.1),
        ("010", 0.3),
        ("110", 0.3),
        ("100", 0.1),
        ("000", 0.4),
        ("001", 0.3),
        ("000", 1.1),
    ):
        mega.set_contacts(CAM_PINS, code)
        mega.run(lasts_s)
    brakes = [fields[1] for _, fields in mega.lines("M")]
    assert [after for before, after in pairwise(["", *brakes]) if after != before] == [
        "?",
        "=0",
        "=1",
        "=2",
        "=3",
        "=4",
        "!",
    ]


def test_a_wire_that_breaks_in_emergency_is_not_read_as_a_light_brake(mega):
    mega.set_contacts(CAM_PINS, "101")
    assert latest(mega, 0.4).split(",")[1] == "=5"
    mega.set_contacts(CAM_PINS, "100")  # B1's code
    assert latest(mega, 0.4).split(",")[1] == "!"
