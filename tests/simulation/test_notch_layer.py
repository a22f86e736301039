import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.handles import REVERSE, Demand, Notches, rescale_brake, rescale_power
from bridge.simulation.notch_layer import NotchLayer, train_moves

NOTCHES = Notches(5, 8)


def test_it_shows_full_service_at_first_and_then_passes_on_what_is_asked():
    layer = NotchLayer(NOTCHES)
    assert layer.displayed == Demand(0, 8)
    assert layer.apply(Demand(5, 0), 0x001) == layer.displayed == Demand(5, 0)


@pytest.mark.parametrize("conditions", [0x004, 0x200, 0x008, 0x400], ids=["ats", "fault", "atc", "doors"])
def test_enforcement_cuts_power_and_keeps_the_dynamic_brake_and_the_reverser(conditions):
    for asked, kept in (5, 0), (-3, -3):
        demand = NotchLayer(NOTCHES).apply(Demand(asked, 0, REVERSE), conditions)
        assert (demand.power, demand.reverser) == (kept, REVERSE)


@pytest.mark.parametrize(("conditions", "fourfold"), [(0x004, True), (0x200, False), (0x30E, True)])
def test_an_emergency_stop_forces_the_handles(conditions, fourfold):
    layer = NotchLayer(NOTCHES)
    assert layer.apply(Demand(5, 0), conditions) == layer.displayed == Demand(0, 9, ats_emergency=fourfold)


def test_atc_gives_full_service_and_one_tick_to_settle():
    layer = NotchLayer(NOTCHES)
    assert [layer.apply(Demand(5, 0), flags)[:2] for flags in (0x008, 0, 0)] == [(0, 8), (0, 8), (5, 0)]


@pytest.mark.parametrize("conditions", [0x002, 0x100])
def test_an_input_lock_freezes_the_displayed_handles(conditions):
    layer = NotchLayer(NOTCHES)
    layer.apply(Demand(3, 0), 1)
    layer.apply(Demand(0, 4), conditions)
    assert layer.displayed[:2] == (3, 0)


def test_the_train_moves_only_when_running_and_neither_paused_nor_inhibited():
    assert [flags for flags in (0, 0x01, 0x03, 0x11, 0x209) if train_moves(flags)] == [0x01, 0x209]


@given(st.integers(0, 5), st.integers(0, 9), st.integers(0, 0x7FF))
def test_enforcement_never_weakens_the_brake_or_adds_power(power, brake, conditions):
    demand = NotchLayer(NOTCHES).apply(Demand(power, brake), conditions)
    assert demand.brake >= brake
    assert demand.power <= power
    assert (demand.brake == 9) == bool(brake == 9 or conditions & 0x204)


def test_more_notches_are_clamped_and_fewer_are_spread():
    small, large = Notches(5, 5), Notches(13, 8)
    assert [rescale_power(notch, small, large) for notch in range(6)] == [0, 1, 4, 7, 10, 13]
    assert [rescale_brake(notch, small, large) for notch in range(7)] == [0, 1, 3, 5, 6, 8, 9]
    assert [rescale_power(notch, large, small) for notch in (4, 5, 6, 13)] == [4, 5, 5, 5]
    assert [rescale_brake(notch, large, small) for notch in (4, 6, 8, 9)] == [4, 5, 5, 6]
