"""A broken wire, through the engine. The real process meets one in test_guided.py."""

import pytest

from bridge.calibrating.overlay import calibration_path
from bridge.frame import Fault
from bridge.views.notices import notice
from tests.bench import Bench
from tests.calibrating.owner import lever_line

CALIBRATION = """
power = { marks = { N = 50, P5 = 200 }, travel = [50, 200] }
brake = { thresholds = [60, 100, 137, 190], travel = [50, 200] }
"""


@pytest.fixture
def stay():
    calibration_path("levers").parent.mkdir()
    calibration_path("levers").write_text(CALIBRATION)
    bench = Bench()
    send = bench.plug("levers")

    def frames(power, brake, ticks):
        return [send(lever_line(power, brake, None)) or bench.tick() for _ in range(ticks)]

    frames(50, 50, 5)
    return frames


@pytest.mark.parametrize(
    ("power", "brake", "lever"), [(200, 0, "brake"), (255, 50, "power"), (0, 50, "power")]
)
def test_it_is_a_named_fault_that_stops_the_train(stay, power, brake, lever):
    assert stay(200, 50, 600)[-1].speed_kmh > 15
    frames = stay(power, brake, 600)
    assert {(frame.fault, frame.power, frame.brake) for frame in frames[:5]} == {(Fault.NONE, 5, 0)}
    assert {(frame.fault, frame.power, frame.brake) for frame in frames[6:]} == {(Fault.BROKEN_WIRE, 0, 9)}
    assert f"levers: {lever} lever out of range (a broken wire?)" in notice(frames[-1])
    assert frames[-1].speed_kmh == 0


def test_a_shorter_break_changes_nothing(stay):
    frames = stay(255, 255, 5) + stay(50, 50, 30)
    assert {(frame.fault, frame.power, frame.brake) for frame in frames} == {(Fault.NONE, 0, 0)}


def test_a_lever_that_broke_at_off_and_comes_back_under_power_gives_none(stay):
    stay(0, 50, 10)
    assert {(frame.fault, frame.power) for frame in stay(200, 50, 60)} == {(Fault.BROKEN_WIRE, 0)}
    assert stay(50, 50, 5)[-1].fault == Fault.NONE
    assert stay(200, 50, 5)[-1].power == 5
