from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bridge.games.needle import SpeedNeedle


def needle(*samples):
    made = SpeedNeedle()
    for tick, kmh in samples:
        made.take(tick, kmh)
    return made


def test_it_carries_a_steady_change_on_to_the_next_sample():
    gaining = needle((0, 50), (30, 51.5))
    assert [gaining.at(tick) for tick in (30, 40, 60)] == approx([51.5, 52, 53])


def test_it_stops_at_zero_from_either_side():
    assert needle((0, 2.5), (30, 0.5)).at(50) == needle((0, -2.5), (30, -0.5)).at(50) == 0


def test_a_jump_or_a_burst_is_no_acceleration():
    assert needle((0, 0), (30, 80)).at(50) == 80
    assert needle((0, 50), (100, 51), (101, 51.2), (101, 51.3)).at(110) == 51.3


@given(
    st.lists(st.tuples(st.integers(0, 100), st.floats(-15, 15) | st.just(0)), min_size=1), st.integers(0, 400)
)
def test_it_never_crosses_zero_and_never_runs_on(steps, age):
    made, tick = SpeedNeedle(), 0
    for gap, kmh in steps:
        made.take(tick := tick + gap, kmh)
    shown = made.at(tick + age)
    assert shown * kmh >= 0 and (kmh or not shown)
    assert abs(shown - kmh) <= 20 * 1.5
    if age == 0 or age >= 3 * 60:
        assert shown == approx(kmh)
