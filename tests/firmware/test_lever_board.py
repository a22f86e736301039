"""`$M` lines at the desk, on a fake clock: cam switches, and switches by function."""

import random

import pytest

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.lever_board import SWITCH_FUNCTIONS
from bridge.controllers.profile import Preferences
from bridge.controllers.protocols import make_decoder
from bridge.displays.cab_line import CabLine
from bridge.frame import CabFrame, Fault, TrainInfo
from bridge.handles import Demand, Notches
from bridge.wire import MAX_LINE_BYTES
from tests.bench import Bench, engine, profile
from tests.rig import sealed


class Rig(Bench):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.send = self.plug("levers")

    def report(self, body, seconds=0.1):
        for _ in range(round(seconds * 30)):
            self.send(sealed(body))
            self.run(1 / 30)
        return self.desk.demand(self.desk.train)


def test_a_cam_drives_with_its_own_notch_counts():
    rig = Rig()
    assert rig.report("M,=3,=0,,0,3,4,0") == Demand(0, 8)  # not yet seen at off
    rig.report("M,=0,=0,,0,3,4,0")
    assert [rig.report(f"M,={notch},=0,,0,3,4,0").power for notch in (1, 2, 3)] == [1, 3, 5]
    assert [rig.report(f"M,=0,={notch},,0,3,4,0").brake for notch in range(6)] == [0, 1, 3, 6, 8, 9]
    (controller,) = rig.frame().controllers
    assert (controller.notches, controller.brake) == (Notches(3, 4), 5)


def test_more_brake_notches_than_a_potentiometers_are_not_emergency_even_after_a_new_train():
    rig = Rig()
    assert rig.report("M,=0,=7,=-1,0,5,8,0") == Demand(0, 7, -1)
    rig.start(engine("shinkansen"))
    assert rig.desk.handles()[:3] == (0, 7, -1)
    assert rig.report("M,=0,=8,=-1,0,5,8,0").brake == rig.desk.train.brake


def test_a_cam_and_a_potentiometer_share_a_board():
    rig = Rig("freight")
    rig.report("M,=0,0,,0,4,0,2")
    assert rig.report("M,=-2,0,,0,4,0,2")[:2] == (-8, 0)
    assert rig.report("M,=4,1023,,0,4,0,2").brake == rig.desk.train.emergency


def test_a_cam_that_has_no_notch_yet_holds_the_train():
    rig = Rig()
    assert rig.report("M,?,0,,0,0,0,0") == Demand(0, 8)
    assert rig.desk.interlocked


@pytest.mark.parametrize(
    "pulled", ["M,!,!,,0,5,8,0", "M,=0,!,,0,5,8,0", "M,!,=0,,0,5,8,0", "M,=0,=0,!,0,5,8,0"]
)
def test_a_pulled_connector_is_a_fault_until_it_is_back_with_power_off(pulled):
    rig = Rig()
    rig.report("M,=0,=0,=1,0,5,8,0")
    assert rig.report("M,=5,=0,=1,0,5,8,0").power == 5
    assert rig.report(pulled)[:2] == (0, 9) and rig.frame().fault == Fault.BROKEN_WIRE
    assert rig.report("M,=5,=0,=1,0,5,8,0")[:2] == (0, 9)
    assert rig.report("M,=0,=2,=1,0,5,8,0") == Demand(0, 2)


def test_a_replugged_board_keeps_its_fault_until_its_cam_has_settled():
    rig = Rig()
    rig.report("M,=0,=7,,0,5,8,0")
    rig.desk.disconnect("levers", "unplugged")
    rig.plug("levers")
    assert rig.report("M,?,?,,0,5,8,0").faulted
    assert rig.report("M,=0,=7,,0,5,8,0") == Demand(0, 7)


@pytest.mark.parametrize("function", SWITCH_FUNCTIONS)
def test_any_function_is_pressed_once_with_no_config(function):
    rig = Rig()
    rig.report("L,0,0,,0")
    rig.send(sealed(f"M,0,0,,0,0,0,0,later,{function}") * 2)
    assert rig.desk.is_pressing(function) and rig.desk.tick(rig.time_s)[1] == [function]
    rig.send(sealed("L,0,0,,0"))
    assert rig.desk.held() == set()


def test_every_function_can_be_held_at_once():
    with_no_bit = set(SWITCH_FUNCTIONS) - {profile("levers").functions[f"BUTTON{bit}"] for bit in range(5)}
    assert len(sealed(",".join(["M,1023,=32,1023,FFFF,31,31,31", *with_no_bit]))) <= MAX_LINE_BYTES


def test_the_config_can_give_such_a_switch_another_function():
    wishes = {"levers": Preferences(functions={"quit_switch": "none"})}
    assert Catalogue(wishes).get("levers").functions["QUIT_SWITCH"] == "none"


def test_no_line_gives_a_notch_beyond_its_count():
    rng, decoder, taken = random.Random(1), make_decoder(profile("levers")), 0
    for _ in range(5000):
        levers = rng.choices(["", "?", "!", "=", "=0", "=1", "=-1", "=5", "=9", "=40", "=-9", "x"], k=3)
        counts = rng.choices(["", "0", "4", "8", "8", "31", "32", "-1"], k=3)
        before = decoder.handles
        if decoder.read(sealed(",".join(["M", *levers, "0", *counts]))[:-1], 0):
            power, brake, reverser, _ = decoder.handles
            assert -decoder.notches.dynamic <= (power or 0) <= decoder.notches.power <= 31
            assert 0 <= (brake or 0) <= decoder.notches.emergency and reverser in (None, -1, 0, 1)
            taken += 1
        else:
            assert decoder.handles == before
    assert taken > 100


def test_the_slow_readings_are_sent_when_asked_for():
    train, line = TrainInfo("test", Notches(5, 8), 120, 1, 20), CabLine(opened_s=0)
    frame = CabFrame(
        train=train, clock_s=3600.25, position_m=-12.4, speed_kmh=-30, reverser=-1, current_a=-280
    )
    answer = sealed("T,3600250,-12,780,250,-1,-280")
    assert line.receive(sealed("L,0,0,,0") + answer + sealed("T")[:3], frame, 5) == b""  # as from an echo
    assert line.receive(sealed("T")[3:], frame, 5) == answer
