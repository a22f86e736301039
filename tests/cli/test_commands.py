"""`demo`, `decode` and `simulate`, as real processes."""

import csv
import json
import os
import subprocess
from argparse import ArgumentParser
from xml.etree import ElementTree

import pytest
from pytest import approx

from bridge.cli.options import add_railway_options, settings
from tests.rig import COMMAND, cabbridge


@pytest.fixture
def script(tmp_path):
    (path := tmp_path / "drive.csv").write_text("time_s,power,brake\n0,5,0\n10,0,8\n")
    return path


def test_the_demo_drives_the_real_daemon_to_a_stop():
    result = cabbridge("demo")
    assert result.returncode == 0
    assert "master-controller: connected on /dev/pts/" in result.stderr
    assert "Market: stopped" in result.stderr
    assert "penalties 0" in result.stderr
    assert all(text in result.stdout for text in ("TSA95  P5", "$S,", "valid frames"))


def test_decode_holds_the_state_between_lines():
    result = cabbridge(
        "decode", "tcpp-20011", stdin="\ufeff0000ff080000\r\n\nfb ff 00 01 08 00\nFFFBFF080000\n"
    )
    nothing = {"power": None, "brake": None, "emergency": False, "reverser": None, "buttons": [], "hat": None}
    assert list(map(json.loads, result.stdout.splitlines())) == [
        nothing,
        nothing | {"brake": 8, "emergency": True, "buttons": ["A", "PEDAL"], "hat": "up-right"},
        nothing | {"power": 13, "brake": 8, "emergency": True},
    ]


@pytest.mark.parametrize(
    ("model", "line", "handles"),
    [
        ("master-controller", "TSA65", (2, 0)),
        ("classic", "POWER2 BRAKE2 BRAKE3", (4, 8)),
        ("ohc-pc01", "7 8", (2, 0)),
        ("dyc-288", "axis0=119 axis1=60", (1, 4)),
    ],
)
def test_decode_reads_words_and_contacts(model, line, handles):
    state = json.loads(cabbridge("decode", model, stdin=line).stdout)
    assert (state["power"], state["brake"]) == handles


def test_simulate_writes_a_row_a_tick_until_the_train_stops(script):
    rows = list(csv.DictReader(cabbridge("simulate", script).stdout.splitlines()))
    assert list(rows[0])[:7] == [
        "time_s",
        "position_m",
        "speed_kmh",
        "power",
        "brake",
        "pressure",
        "limit_kmh",
    ]
    assert [(row["power"], row["brake"]) for row in rows[599:601]] == [("5", "0"), ("0", "8")]
    assert (float(rows[599]["time_s"]), float(rows[599]["speed_kmh"])) == (10, approx(30, rel=0.03))
    assert (float(rows[0]["pressure"]), rows[0]["limit_kmh"]) == (0, "90")
    assert [float(row["speed_kmh"]) > 0 for row in rows[-2:]] == [True, False]


def test_options_override_the_config_file(script, config_folder):
    (config_folder / "config.toml").write_text(
        'train = "advtrains"\nroute = "flat"\nduration = 9\n[set]\nengines = 4'
    )
    summary = json.loads(cabbridge("simulate", script, "--summary", "--duration", 3, "--speed", 36).stdout)
    assert (summary["time_s"], summary["distance_m"]) == (3, approx(30 + 9))
    assert (summary["penalties"], summary["stops"]) == ([], [])


def test_a_plot_keeps_a_station_s_name_as_text(tmp_path):
    (route := tmp_path / "r.toml").write_text(
        "name='$x'\nstations=[{name='$\\bad{$ <b>',km=0},{name=\"駅\\u001b\",km=0.3}]"
    )
    result = cabbridge(
        "simulate", "--autodrive", "--route", route, "--summary", "--plot", tmp_path / "run.svg"
    )
    assert json.loads(result.stdout)["stops"][0]["station"] == "駅 "
    ElementTree.parse(tmp_path / "run.svg")  # XML allows no control characters
    assert "$\\bad{$ &lt;b&gt;" in (tmp_path / "run.svg").read_text()


@pytest.mark.parametrize(
    ("words", "stdin", "message"),
    [
        ("decode zuki-mascon", "", "Did you mean 'zuiki-mascon'"),
        ("decode dgoc-44u", "7981000000\nxyz\n", "Line 2: 'xyz' is no dgoc-44u report"),
        ("decode dgoc-44u", "7" * 5000, "over 4096 bytes"),
        ("decode dgoc-44u", "\x1b[2J", "'\\x1b[2J'"),
        ("simulate", "", "Give either a SCRIPT"),
        ("simulate nowhere.csv", "", "nowhere.csv: No such file"),
        ("simulate --autodrive --train comuter", "", "Did you mean 'commuter'"),
        ("simulate --autodrive --set pasengers=3", "", "Did you mean 'passengers'"),
        (
            "simulate --autodrive --set data_sheet.mas_t=3",
            "",
            "data_sheet: unknown key 'mas_t'. Did you mean 'mass_t'",
        ),
        ("simulate --autodrive --set cars=" + "[" * 5000, "", "will not do. Write a whole number"),
        ("simulate --autodrive --station Kyoto", "", "no station 'Kyoto'"),
        ("simulate --autodrive --duration nan", "", "Write a number from"),
        ("simulate --autodrive --plot run.doc", "", "end the name with .png"),
        ("run --controller levers", "", "name its serial port"),
        ("run --controller keyboard", "", "needs a terminal"),
        ("run --display bidz:/dev/null", "", "no protocol 'bidz'"),
        ("run --display /dev/null@fast", "", "no baud rate"),
        ("run --display /dev/null --display /dev/null", "", "named twice"),
        ("run --record /nowhere/at/all", "", "Cannot record"),
        ("replay /dev/null", "", "does not start as a recording"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_a_message_and_no_traceback(words, stdin, message):
    result = cabbridge(*words.split(), stdin=stdin)
    assert result.returncode in (1, 2)
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_closed_or_full_standard_output(script):
    read_end, write_end = os.pipe()
    os.close(read_end)
    for output, message in (
        (write_end, b""),
        (os.open("/dev/full", os.O_WRONLY), b"No space left on device\n"),
    ):
        result = subprocess.run(
            [*COMMAND, "simulate", script], stdout=output, stderr=subprocess.PIPE, check=False
        )
        os.close(output)
        assert (result.returncode, result.stderr.rpartition(b"] ")[2]) == (1, message)


@pytest.mark.parametrize(
    "line",
    [
        "route = '~x'",
        "train = 'x'",
        "station = 'x'",
        "set = { x = 1 }",
        "controller = 'x'",
        "display = 'x:y'",
        "models = { x = {} }",
    ],
)
def test_a_bad_name_in_the_config_file_names_the_file_and_the_key(config_folder, line):
    (path := config_folder / "config.toml").write_text(line)
    assert cabbridge("run").stderr.startswith(f"cabbridge: {path}: {line.split()[0]}: ")


def test_a_script_runs_on_while_the_brake_releases_on_a_hill(tmp_path, script):
    (route := tmp_path / "r.toml").write_text("name='Hill'\ngrades=[{from_km=-1,to_km=0.1,permille=-30}]")
    script.write_text("time_s,power,brake\n0,0,8\n5,0,0")
    assert json.loads(cabbridge("simulate", script, "--route", route, "--summary").stdout)["distance_m"] > 100


def test_recording_to_a_pipe_with_no_reader_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "Cannot record" in cabbridge("run", "--record", tmp_path / "pipe").stderr


@pytest.mark.parametrize(
    ("options", "loaded"), [("", True), ("--train commuter", True), ("--route yard", False)]
)
def test_the_file_s_station_and_load_go_with_its_route(script, config_folder, options, loaded):
    (config_folder / "config.toml").write_text('station = "Tokyo"\n[set]\npassengers = 10000')
    *_, last = csv.DictReader(
        cabbridge("simulate", script, "--duration", 5, *options.split()).stdout.splitlines()
    )
    assert (float(last["position_m"]) > 27700) == loaded
    assert float(last["speed_kmh"]) < 8  # 15 when empty


@pytest.mark.parametrize(
    ("in_file", "options", "passengers"),
    [
        ("route = 'hokuhoku'", "--train tram", None),
        ("route = 'hokuhoku'", "--train Express", 400),
        ("route = 'hokuhoku'", "--train tram --set passengers=5", 5),
        ("train = 'express'", "--train tram", None),
        ("train = 'express'", "--route flat", 400),
    ],
)
def test_another_train_sets_aside_the_file_s_load(config_folder, in_file, options, passengers):
    (config_folder / "config.toml").write_text(f"{in_file}\n[set]\npassengers = 400")
    add_railway_options(parser := ArgumentParser())
    assert settings(parser.parse_args(options.split())).set.get("passengers") == passengers
