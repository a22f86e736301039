"""How `simulate` ends: cleanly, or with the cause of a stall."""

import json
from pathlib import Path

import pytest
from pytest import approx

from bridge.cli.main import main
from bridge.simulation.railway import judge

TWO_STOPS = "stations = [{ name = 'A', km = 0 }, { name = 'B', km = 0.4 }]\n"
WALL = "train = 'freight'\ngrades = [{ from_km = -9, to_km = 9, permille = 25 }]\n"
RING = "loop_km = 0.8\n" + TWO_STOPS


@pytest.fixture
def simulate(tmp_path, capsys):
    def simulate(route, *options, script=None):
        (tmp_path / "r.toml").write_text(f"name = 'Test'\n{route}")
        (tmp_path / "s.csv").write_text(f"time_s,power,brake\n{script}")
        driver = str(tmp_path / "s.csv") if script else "--autodrive"
        status = main(["simulate", driver, "--summary", "--route", str(tmp_path / "r.toml"), *options])
        output, errors = capsys.readouterr()
        assert status == bool(errors)
        return json.loads(output), errors

    return simulate


@pytest.mark.parametrize("options", [(), ("--duration", "30")])
@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (WALL + TWO_STOPS, "at km 0.000: it cannot pull its weight on a grade of 25.0 per mille"),
        (WALL, "it cannot pull its weight"),
        (TWO_STOPS + "signals = [{ km = 0.05, red = true }]", "the signal ahead will never clear"),
        (TWO_STOPS + "signals = [{ km = 0.05 }]\ntrain_ahead = { km = 0.3, kmh = 0 }", "will never clear"),
    ],
)
def test_a_stall_names_its_cause(simulate, route, cause, options):
    summary, errors = simulate(route, *options)
    assert cause in errors
    assert summary["time_s"] < 60


def test_a_train_that_the_hill_brings_to_a_stand(simulate):
    route = "train = 'freight'\ngrades = [{ from_km = 0.1, to_km = 9, permille = 60 }]"
    short = "--set", "cars=12", "--set", "locomotives=1"
    for script in None, "0,8,0":
        summary, errors = simulate(route, *short, script=script)
        assert "cannot pull its weight" in errors
        assert summary["distance_m"] > 100


def test_the_manual_s_route_can_be_driven_on_time(simulate):
    page = (Path(__file__).parents[2] / "docs/routes.md").read_text()
    summary, _ = simulate(page.split('name = "Branch line"')[1].split("```")[0])
    assert ([stop["station"] for stop in summary["stops"]], summary["penalties"]) == (["Summit"], [])


def test_a_train_that_parts(simulate):
    route = "train = 'freight'\ngrades = [{ from_km = -0.7, to_km = 9, permille = -60 }]\n" + TWO_STOPS
    assert "a coupler has broken" in simulate(route, "--set", "knuckle_kn=100", "--duration", "20")[1]


def test_a_script_that_ends_on_the_brake_is_no_stall(simulate):
    assert simulate(WALL, script="0,8,0\n15,0,8")[1] == ""


def test_a_planned_wait_of_over_ten_minutes_is_no_stall(simulate):
    route = (
        "stations = [{ name = 'A', km = 0, depart = 08:00:00 }, { name = 'B', km = 0.4, pass = 08:13:00 }]"
    )
    summary, errors = simulate(route)
    assert (errors, summary["passes"][0]["late_s"]) == ("", approx(0.5, abs=0.5))


def test_a_long_wait_behind_a_slow_train_is_no_stall(simulate):
    summary, errors = simulate(TWO_STOPS + "signals = [{ km = 0.05 }]\ntrain_ahead = { km = 0.3, kmh = 4 }")
    assert (errors, len(summary["stops"])) == ("", 1)
    assert summary["time_s"] > 675  # its tail has 750 m to go, to the end of the last block


def test_a_loop_ends_after_one_lap_or_else_after_its_duration(simulate, monkeypatch):
    monkeypatch.setattr(judge, "KEPT_RESULTS", 2)  # a summary leaves none out
    assert [stop["station"] for stop in simulate(RING)[0]["stops"]] == ["B", "A"]
    summary, errors = simulate(RING, "--duration", "400")
    assert (errors, summary["time_s"]) == ("", 400)
    assert len(summary["stops"]) > 4
