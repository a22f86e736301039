"""Guidance at a stop, what the judge makes of it, and the score."""

import pytest

from bridge.results import Best
from bridge.views.captions import guidance_text
from bridge.views.sheets import results_sheet
from tests.bench import Bench

LINE = {
    "stations": [
        {"name": "A", "km": 0, "depart": "10:00:00"},
        {"name": "B", "km": 0.2, "arrive": "10:00:30", "depart": "10:01:30", "box_m": 10},
        {"name": "C", "km": 0.4, "arrive": "10:02:00", "box_m": 10},
    ]
}


class Placed(Bench):
    """A train that is put where a test wants it, so that every figure can be worked out by hand."""

    def __init__(self, **more):
        super().__init__("advtrains", LINE, **more)
        self.hold(0, 1)

    def at(self, time_s, position_m, speed_kmh=0):
        self.judge.watch(time_s, self.source.demand, 100)
        self.place = 36000 + time_s, position_m, speed_kmh
        if event := self.journey.update(*self.place):
            self.judge.record(event)
        return self

    @property
    def advice(self):
        return guidance_text(self.journey.guidance(*self.place, red_m=1e9), self.units)

    @property
    def table(self):
        return results_sheet(self.scorecard.results(), self.units)


@pytest.mark.parametrize(("units", "distance"), [("kmh", "12 m"), ("mph", "39 ft")])
def test_a_stop_short_of_the_box_says_draw_forward(units, distance):
    run = Placed(units=units).at(28, 188)
    assert (run.advice, run.journey.doors_open, run.judge.stops) == (f"Draw forward {distance}", False, [])


def test_the_departure_time_counts_down_at_the_platform():
    run = Placed()
    assert [run.at(time_s, 201).advice for time_s in (29, 75, 91)] == [
        "Depart 10:01:30, in 1:01",
        "Depart 10:01:30, in 15 s",
        "Depart 10:01:30, now",
    ]


def test_setting_back_after_an_overrun_opens_the_doors_and_keeps_the_penalty():
    run = Placed().at(30, 220)
    assert (run.advice, run.journey.shown_stop.name, run.journey.doors_open) == ("Set back 20 m", "B", False)
    run.at(40, 210, -3).at(50, 202)
    assert (run.journey.shown_stop.name, run.journey.doors_open) == ("C", True)
    assert run.table.rows == [("B", "+20.00 m", "on time", "overrun", "30", "")]  # (0 + 100) / 2 - 20


@pytest.mark.parametrize(("leaves_s", "penalties"), [(51, ["early"]), (88, [])])
def test_leaving_before_the_conductor_would_close_the_doors_is_a_penalty(leaves_s, penalties):
    run = Placed().at(30, 200)
    run.journey.work_doors(200, 0)
    run.at(leaves_s, 200).at(leaves_s + 8, 230, 20)
    assert [each.kind for each in run.judge.penalties] == penalties
    assert ("left B 39 s early" in run.says.report) == bool(penalties)


def test_opening_the_doors_is_a_penalty_only_outside_the_box():
    run = Bench("commuter", LINE).hold(0, 4)
    for _ in range(2):
        run.desk.perform("doors")
    run.hold(5, 0).run(10)
    run.hold(0, 3).until(lambda: run.model.speed_kmh == 0)
    assert run.judge.penalties == []
    run.desk.perform("doors")
    run.tick()
    assert "opened the doors outside a station's box" in run.says.report


def test_a_hard_stop_shows_both_its_result_and_the_jolt():
    stations = [{"name": "A", "km": 0}, {"name": "B", "km": 0.05, "box_m": 90}]
    run = Bench(route={"stations": stations}, speed_kmh=40, braked=False).hold(0, 8)
    run.run(30)
    assert run.says.report.startswith("B: stopped ")
    assert "Penalty: jolt" in run.says.report
    assert run.frame().results.sections[0].penalties == {"jerk": 1}


def test_the_score_and_the_bests_that_it_beats():
    run = Placed()
    run.scorecard.compete_with([Best("A", "B", 95), Best("B", "C", 10), Best("A", "C", 100)])
    run.at(30.5, 201).at(90, 201).at(100, 300, 30).at(127, 397.5).at(130, 397.5)
    assert run.table.rows == [
        ("B", "+1.00 m", "on time", "", "90", "95"),  # (80 + 100) / 2
        ("C", "-2.50 m", "+7.0 s", "late", "43", "10"),  # (50 + 76) / 2 - 20
    ]
    assert run.table.note == "Score 133 of 200: a personal best, up from 100"
    assert run.scorecard.new_bests == [Best("B", "C", 43), Best("A", "C", 133)]


def test_the_results_give_the_gauges_back_to_a_train_that_runs_on():
    stations = [{"name": "A", "km": 0}, {"name": "B", "km": 0.05, "stop": False}]
    run = Bench(route={"stations": stations}, speed_kmh=40, braked=False).hold(0, 0)
    assert (run.run(5).results.rows, run.run(6).results) == (1, None)
    assert run.hold(0, 4).run(30).results.rows == 1
