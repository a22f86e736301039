import pytest
from pytest import approx

from bridge.frame import Lamp
from tests.bench import Bench


@pytest.mark.parametrize(
    ("handles", "counts", "from_ms", "to_ms", "seconds", "metres"),
    [
        ((1, 0), (4, 1), 0, 14, 16, 112),  # a = 0.875
        ((5, 0), (2, 2), 4, 20, 8, 96),  # a = 2
        ((0, 1), (4, 1), 10, 0, 20, 100),
        ((0, 2), (4, 1), 18, 0, 6, 54),
        ((5, 8), (4, 1), 18, 6, 4, 48),
        ((0, 9), (4, 1), 20, 0, 2, 20),
    ],
)
def test_closed_form_times_and_distances(handles, counts, from_ms, to_ms, seconds, metres):
    changes = {"vehicles": counts[0], "engines": counts[1]}
    bench = Bench("advtrains", changes=changes, speed_kmh=from_ms * 3.6).hold(*handles)
    frame = bench.until(lambda: (bench.model.speed_kmh - to_ms * 3.6) * (to_ms - from_ms) >= -1e-9)
    assert (bench.time_s, frame.position_m) == (approx(seconds), approx(metres))


def test_neutral_holds_the_speed_on_any_grade():
    route = {"grades": [{"from_km": 0, "to_km": 9, "permille": 30}]}
    assert Bench("advtrains", route, speed_kmh=36).hold(0, 0).run(10).position_m == approx(100)


def test_the_look_ahead_brakes_for_a_limit_and_stops_short_of_a_red():
    route = {"limits": [{"from_km": 0.5, "to_km": 0.6, "kmh": 18}], "signals": [{"km": 1, "red": True}]}
    bench = Bench("advtrains", route).hold(5, 0)
    frame = bench.until(lambda: bench.frame().lamps & Lamp.ATC_BRAKE)
    # v² = 2 * 0.875 x meets v² = 25 + 2 * 3 (500 - x) at x = 390.3
    assert frame.position_m == approx(390.3, abs=1.5)
    assert bench.until(lambda: bench.model.position_m >= 500).speed_kmh == approx(18, abs=0.5)
    assert 999.5 < bench.run(300).position_m < 1000
    assert not bench.judge.penalties
    assert bench.hold(5, 0, reverser=-1).run(5).position_m < 995
