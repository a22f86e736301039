"""`cabbridge firmware sweep`."""

import subprocess

import pytest

from bridge.boards.sweep_pattern import sweep_frame
from bridge.displays.cab_line import state_line
from bridge.wire import unseal
from tests.firmware.parts import FourPinMotor, Tm1637
from tests.rig import PATIENCE_S, STATE_FIELDS, Board, cabbridge, daemon, wait_for


def test_every_field_runs_to_its_top_and_back_and_every_lamp_lights():
    lines = [unseal(state_line(sweep_frame(tick, {"speed": 320}, {}))[:-1])[1:] for tick in range(721)]
    columns = dict(zip(STATE_FIELDS, zip(*(map(int, line) for line in lines), strict=True), strict=True))
    assert set(columns.pop("lamps")) == {1, 2, 4, 8, 16, 32, 64, 128, 256}
    assert set(columns.pop("fault")) == {0}
    del columns["seq"]
    for name, column in columns.items():
        assert column[0] == column[720] == 0 and column[360] == max(column) > 0, name
    assert (columns["speed"][180], columns["speed"][360], columns["cylinder"][360]) == (1600, 3200, 500)


def test_a_held_reading_reaches_the_needle_and_the_board_is_named(board):
    uno = board("FullCab")
    needle, digits = FourPinMotor(uno), Tm1637(uno)
    uno.run(3)  # booted long ago, and knocked since
    needle.position = 50
    words = ("--hold", "speed=32", "--hold", "limit=45")
    with uno.plugged_in() as port, daemon("firmware", "sweep", port, *words, stdout=subprocess.PIPE) as sweep:
        wait_for(lambda: needle.position == 162 and uno.now_s - needle.step_times_s[-1] > 0.1)
        assert digits.text == "  45"
        sweep.terminate()
        assert sweep.wait(PATIENCE_S) == 0
        assert b"The board is FullCab" in sweep.stdout.read()


def test_a_reading_can_be_held_in_its_dials_unit():
    held = "--hold=speed=50mph", "--hold=pipe=70 PSI", "--hold=cylinder=3.5bar", "--hold=limit=45km/h"
    with Board() as silent, daemon("firmware", "sweep", silent.path, *held):
        shown = silent.state(lambda state: True)
    assert [shown[name] for name in ("speed", "pipe", "cylinder", "limit")] == [805, 483, 350, 45]


def test_an_unplugged_board_ends_the_sweep():
    with Board() as silent, daemon("firmware", "sweep", silent.path) as sweep:
        assert silent.state(lambda state: state["speed"] > 0)["speed"] <= 1600
        silent.unplug()
        assert sweep.wait(PATIENCE_S) == 1 and "unplugged" in sweep.log


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "is not there"),
        (["--hold", "sped=3"], "Did you mean 'speed'?"),
        (["--hold", "speed=3psi"], "Choose from: kmh, mph"),
        (["--hold", "distance=3ft"], "Write only the number"),
        (["--top", "speed=nan"], "from 0 to"),
    ],
)
def test_mistakes_are_named(tmp_path, words, message):
    done = cabbridge("firmware", "sweep", tmp_path / "absent", *words)
    assert done.returncode != 0 and message in done.stderr
