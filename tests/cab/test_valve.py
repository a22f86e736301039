"""The air-brake valve, through the engine: full service takes 4 s to apply and 3 s to release."""

import pytest

from bridge.calibrating.overlay import calibrated
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from tests.bench import Bench

RELEASE, LAP, APPLY, EMERGENCY = 35, 120, 150, 215
A_FEW_TICKS = 0.1  # in notches


class Valve(Bench):
    def __init__(self):
        super().__init__()
        ryojohen = Catalogue({"tcpp-20014": Preferences(valve=True)}).get("tcpp-20014")
        self.desk.connect("valve", calibrated(ryojohen))

    def stay(self, raw, seconds):
        """The brake that the train is asked for, of its eight notches."""
        self.desk.feed("valve", bytes([raw, 0, 0xFF, 8, 0, 0, 0, 0]), self.time_s)
        self.run(seconds)
        return self.demand.brake


@pytest.fixture
def released():
    valve = Valve()
    assert valve.stay(RELEASE, 3.1) == 0
    return valve


def test_it_starts_applied_and_lap_keeps_that():
    assert Valve().stay(LAP, 10) == 8


@pytest.mark.parametrize("raw", [141, 212])
def test_the_brake_grows_with_the_time_in_apply_and_not_with_the_angle(released, raw):
    for notches in (2, 4, 6, 8, 8):
        assert released.stay(raw, 1) == pytest.approx(notches, abs=A_FEW_TICKS)


def test_lap_holds_the_pressure_and_two_applications_add_up(released):
    released.stay(APPLY, 1)
    held = released.stay(LAP, 5)
    pressure = released.frame().cylinder_kpa
    assert (released.stay(LAP, 30), released.frame().cylinder_kpa) == (held, pressure)
    released.stay(APPLY, 1)
    assert released.stay(LAP, 5) == pytest.approx(4, abs=A_FEW_TICKS)
    assert released.frame().cylinder_kpa > pressure > 0


@pytest.mark.parametrize("raw", [35, 70, 97])
def test_the_whole_release_area_releases_gradually(raw):
    valve = Valve()
    assert valve.stay(raw, 1.5) == pytest.approx(4, abs=A_FEW_TICKS)
    assert valve.stay(raw, 1.6) == 0


def test_emergency_is_immediate_and_leaves_full_service_behind(released):
    assert released.stay(EMERGENCY, 0.05) == 9
    assert released.stay(LAP, 1) == 8


def test_a_keyboard_s_brake_gives_way_only_to_a_valve_that_has_been_in_apply():
    valve = Valve()
    valve.stay(LAP, 1)
    valve.plug("keyboard")(b"/,")
    assert valve.stay(RELEASE, 4) == 8
    valve.stay(APPLY, 5)
    valve.stay(LAP, 1)
    assert valve.stay(RELEASE, 4) == 0


def test_apply_never_becomes_emergency(released):
    assert released.stay(APPLY, 60) == 8


def test_a_valve_that_has_yet_to_report_does_not_brake():
    valve = Valve()
    valve.plug("bids")(b"TRB0\n")
    assert valve.tick().brake == 0


def test_the_power_lever_beside_a_valve_takes_over_a_game_with_its_first_notch(released):
    assert not released.has_driver
    released.desk.feed("valve", bytes([RELEASE, 0x3C, 0xFF, 8, 0, 0, 0, 0]), released.time_s)
    assert released.has_driver
