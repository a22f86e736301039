import pytest
from pytest import approx

from bridge.views.captions import result_text
from tests.bench import Bench


def kinds(bench):
    return [penalty.kind for penalty in bench.judge.penalties]


@pytest.mark.parametrize(
    ("mark_m", "arrive", "penalties", "report"),
    [
        (98, "10:00:19.5", [], "B: stopped 2.00 m past the mark, on time"),
        (103, "10:00:30", [], "B: stopped 3.00 m short of the mark, 10.0 s early"),
        (80, "10:00:10", ["overrun", "late"], "B: stopped 20.00 m past the mark, 10.0 s late"),
    ],
)
def test_stops(mark_m, arrive, penalties, report):
    stations = [
        {"name": "A", "km": 0, "depart": "10:00:00"},
        {"name": "B", "km": mark_m / 1000, "arrive": arrive},
    ]
    bench = Bench("advtrains", {"stations": stations})
    assert bench.journey.update(36019, 99, 1) is None
    bench.judge.record(bench.journey.update(36020, 100, 0))
    assert (kinds(bench), result_text(bench.judge.latest)) == (penalties, report)
    assert bench.journey.doors_open == (not penalties)


def test_running_through_a_stop_and_passing_a_station():
    stations = [
        {"name": "A", "km": 0, "depart": "10:00:00"},
        {"name": "B", "km": 0.1},
        {"name": "C", "km": 0.3, "pass": "10:00:10"},
    ]
    bench = Bench(
        route={"stations": stations}, changes={"rolling_coefficient": 0}, speed_kmh=72, braked=False
    )
    judge = bench.hold(0, 0).to_the_end()
    assert kinds(bench) == ["missed_stop", "late"]
    assert judge.passes[0].late_s == approx(5.03, abs=0.02)  # 300 m at 72 * 0.004623 m a tick
    assert "On time 0 of 1, penalties 2, coasting points 60" in bench.says.report


def test_one_spell_of_overspeed_is_one_penalty():
    bench = Bench(route={"limit_kmh": 20}).hold(5, 0)
    bench.run(30)
    assert kinds(bench) == ["overspeed"]


@pytest.mark.parametrize(("brake", "penalties"), [(3, []), (8, ["jerk"])])
def test_the_g_sensor_feels_a_hard_stop(brake, penalties):
    bench = Bench(speed_kmh=40, braked=False).hold(0, brake)
    bench.run(40)
    assert kinds(bench) == penalties


def test_only_coasting_earns_points():
    bench = Bench("advtrains", speed_kmh=36)
    bench.hold(0, 0).run(10.2)
    bench.hold(1, 0).run(5)
    assert bench.judge.coasting_points == 20
