"""What dashboards, games and emulated controllers learn from the desk, without waiting for a tick."""

import pytest
from msgspec.structs import replace

from bridge.cab.desk import Desk
from bridge.controllers.profile import Words
from bridge.frame import Lamp
from bridge.handles import Demand, Notches
from tests.bench import Bench, profile
from tests.controllers.published import REPORTS

TRAIN, LONGER = Notches(power=5, brake=8), Notches(power=13, brake=15)


class WatchedDesk(Desk):
    """`shown` is the last that a dashboard was told, and `sent` the last that a game was."""

    def __init__(self, *models, train=TRAIN):
        super().__init__(train)
        self.shown = self.sent = None
        self.on_move = lambda: setattr(self, "shown", self.handles()[:3])
        self.on_change = lambda: setattr(self, "sent", self.settled_demand(self.train)[:3])
        for model in models:
            self.connect(model, profile(model))


def test_a_move_is_passed_on_at_once_and_on_any_scale():
    desk = WatchedDesk("zuiki-mascon")
    for place in (0, 0), (5, 0):
        desk.feed("zuiki-mascon", REPORTS["zuiki-mascon"][place], 0)
    assert (desk.shown, desk.sent) == ((5, 0, None), (5, 0, 1))
    assert desk.settled_demand(LONGER) == Demand(13, 0)


def test_a_game_that_changes_its_notches_is_not_braked_and_gets_the_handles_on_its_new_scale():
    desk = WatchedDesk("bids")
    desk.feed("bids", b"TRB0\nTRP0\nTRP5\n", 0)
    desk.fit(LONGER)
    assert (desk.shown, desk.sent) == ((13, 0, None), (13, 0, 1))


def test_a_remembered_brake_is_shown_at_once():
    desk = WatchedDesk("kato-ec1")
    desk.recall("kato-ec1", REPORTS["kato-ec1"][0, 3])
    assert desk.shown == (None, 3, None)


def test_a_script_s_handles_are_passed_on_like_a_controller_s():
    desk = WatchedDesk()
    desk.set_automatic(Demand(2, 3, -1))
    assert desk.shown == desk.sent == (2, 3, -1)


def test_a_dynamic_brake_that_the_train_lacks_does_not_hide_another_handle_s_power():
    desk = WatchedDesk("raildriver", "bids")
    desk.feed("raildriver", bytes([67, 59, 204, *bytes(11)]), 0)
    desk.tick(0.1)
    desk.feed("bids", b"TRP0\nTRP3\n", 0.1)
    assert desk.shown == desk.sent == (3, 0, 1)


def test_a_word_for_full_power_is_the_train_s_last_notch():
    desk = WatchedDesk(train=LONGER)
    words = Words(handle={"off": "N", "full": "P"})
    desk.connect("box", replace(profile("master-controller"), words=words, usual_power_notches=None))
    desk.feed("box", b"full\r", 0)
    assert desk.shown == (13, 0, None)


def test_a_held_button_goes_by_its_function_or_else_by_its_name():
    desk = WatchedDesk("bids", "raildriver")
    desk.feed("bids", b"TRKP0\nTRKP3\n", 0)  # the second has the function "none"
    desk.feed("raildriver", bytes([67, 176, 204, *bytes(9), 0x02, 0]), 0)
    assert desk.held() == {"horn", "CONSTANT_SPEED", "BELL"}


@pytest.mark.parametrize(("first", "second"), [(b"TRP0", b"TRP1"), (b"TRB0", b"TRB1"), (b"TRRF", b"TRRR")])
def test_a_game_has_a_driver_from_the_first_move_of_any_lever(first, second):
    bench = Bench()
    send = bench.plug("bids")
    assert [send(line + b"\n") or bench.has_driver for line in (first, second, b"TRKP0")] == [
        False,
        True,
        True,
    ]


def test_the_horn_sounds_for_as_long_as_any_controller_holds_its_button():
    bench = Bench()
    bench.plug("keyboard")
    send = bench.plug("bids")
    sounding = [send(line) or bool(bench.run(0.1).lamps & Lamp.HORN) for line in (b"TRKP0\n", b"TRKR0\n")]
    assert sounding == [True, False]


def test_the_levers_of_a_lost_controller_are_not_shown_though_they_still_count():
    desk = WatchedDesk("bids")
    desk.feed("bids", b"TRB5\nTRRR\n", 0)
    desk.disconnect("bids", "unplugged")
    assert (desk.shown, desk.sent) == ((None, None, None), (0, 9, -1))


def test_nothing_is_passed_on_when_no_handle_has_changed():
    desk = WatchedDesk("bids", "keyboard")
    desk.feed("bids", b"TRB5\n", 0)
    desk.shown = desk.sent = None
    desk.feed("bids", b"TRB5\n", 0)
    assert desk.sent is None
    desk.disconnect("keyboard", "never used")
    assert desk.shown is None
