"""A Master Controller speaks only when it is moved, so its first word is a person's move."""

import pytest

from tests.bench import Bench
from tests.controllers.published import REPORTS

EMERGENCY, OFF, FORWARD, HORN = b"TSB20\r", b"TSA50\r", b"TSG99\r", b"TSY99\r"


@pytest.mark.parametrize("word", [EMERGENCY, OFF, FORWARD])
def test_its_first_word_is_a_move_by_the_time_that_a_game_is_told(word):
    bench, told = Bench(), []
    send = bench.plug("master-controller")
    bench.desk.on_change = lambda: told.append(bench.has_driver)
    send(word)
    assert told == [True]


@pytest.mark.parametrize(
    ("model", "report"),
    [
        ("master-controller", HORN),
        ("master-controller", b"hello\r"),
        ("zuiki-mascon", REPORTS["zuiki-mascon"][0, 9]),
    ],
)
def test_a_button_noise_or_another_controllers_first_report_is_no_move(model, report):
    bench = Bench()
    bench.plug(model)(report)
    assert not bench.has_driver


def test_its_first_word_neither_acknowledges_ats_nor_cancels_a_keyboards_brake():
    bench = Bench()
    bench.plug("keyboard")(b",")  # from full service to B7
    send = bench.plug("master-controller")
    send(EMERGENCY)
    assert bench.tick().brake == 9
    assert "acknowledge" not in bench.pressed
    send(OFF)
    assert bench.tick().brake == 7
