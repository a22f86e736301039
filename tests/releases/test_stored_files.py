"""Files that a release stored open whole today. Each folder here is a config folder, and is never edited.

The expected figures are what that release itself printed.
"""

import csv
import json
import shutil
from itertools import groupby
from pathlib import Path

import pytest
from pytest import approx

from tests.rig import Board, cabbridge, daemon

NO_CONFIG = ("--config", "/dev/null")


@pytest.fixture(autouse=True)
def stored(config_folder, monkeypatch):
    shutil.copytree(Path(__file__).parent / "0.1.0" / "cabbridge", config_folder, dirs_exist_ok=True)
    monkeypatch.chdir(config_folder)


def output(*words, stdin=""):
    done = cabbridge(*words, stdin=stdin)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_config_gives_its_train_route_and_load():
    summary = json.loads(output("simulate", "script.csv", "--summary", "--duration", 60))
    assert summary["distance_m"] == approx(459.443154)


@pytest.mark.parametrize(
    ("train", "distance_m"),
    [("local", 395.249980), ("tables", 322.768570), ("my-freight", 28.817536), ("my-advtrains", 400)],
)
def test_a_train_moves_as_it_did_on_a_stored_route_and_script(train, distance_m):
    words = "--train", f"{train}.toml", "--route", "branch.toml", "--duration", 35
    summary = json.loads(output("simulate", "script.csv", *NO_CONFIG, *words, "--summary"))
    assert summary["distance_m"] == approx(distance_m)


def test_a_loop_that_crosses_midnight_keeps_its_calls():
    summary = json.loads(output("simulate", "--autodrive", *NO_CONFIG, "--route", "loop.toml", "--summary"))
    assert [call["station"] for call in summary["passes"] + summary["stops"]] == ["Halt", "South", "North"]
    assert (summary["time_s"], summary["distance_m"]) == (approx(230.5, abs=0.5), approx(2000, abs=0.1))


@pytest.mark.parametrize(
    ("model", "lines", "state"),
    [
        ("my-mascon", "21 01 0f", {"brake": 2, "buttons": ["RED"]}),
        ("my-words", "GO\nBACK\nHOOT", {"power": 1, "reverser": "reverse", "buttons": ["HORN"]}),
        ("zuiki-mascon", "00000f8057808000", {"brake": 2}),
        ("master-controller", "TSB30", {"brake": 8, "emergency": True}),
        ("tcpp-20014", "d2 00 ff 08 00", {"emergency": True}),
    ],
)
def test_profiles_and_their_settings_decode(model, lines, state):
    assert json.loads(output("decode", model, stdin=lines).splitlines()[-1]).items() >= state.items()


def test_calibrations_keep_their_bands_and_samples():
    shown = output("calibrate", "--show", *NO_CONFIG)
    for line in (
        "POWER3: axis0 from 192 to 255",
        "N <55> P1 <125.1> P2 <195.1> P3",
        "B0 <49.05> B1 <67.34> B2 <85.64> B3 <103.9> B4 <140.9> B5 <172.4> B6 <203.9> EB",
        "under 13.15 or over 246.9 is a broken wire",
        "B0 <45> B1 <61.67> B2 <78.33> B3 <95> B4 <140> B5 <175> B6 <210> EB",
    ):
        assert line in shown
    output("calibrate", "levers", "--lever", "power", "--plot", "power.svg")
    assert "Position visited" in Path("power.svg").read_text()


def test_a_recording_of_seven_devices_replays_every_move():
    rows = list(csv.DictReader(output("replay", "drive.jsonl").splitlines()))
    moves = [move for move, _ in groupby(f"{row['power']}/{row['brake']}" for row in rows)]
    assert moves == ["1/0", "2/0", "0/8", "2/0", "3/0", "4/0", "4/1", "4/0", "4/2", "4/5", "0/9"]
    assert (len(rows), float(rows[-1]["position_m"])) == (540, approx(-2.941213))


def test_templates_write_their_lines():
    config = Path("config.toml")
    config.write_text(config.read_text().replace("emulate =", "#").replace("web =", "#"))
    with Board() as mascon, Board() as in_config, Board() as in_file:
        words = [f"--controller=my-words:{mascon.path}"]
        words += [f"--display=template:{in_config.path}", f"--display=lcd:{in_file.path}"]
        with daemon("run", *words):
            assert in_config.read_until(b"\r\n") == b"S  0.0 L 85 ok   \r\n"
            assert in_file.read_until(b"\xff") + in_file.read_until(b"\xff") == b"0000\xffF08 0000\xff"


@pytest.mark.parametrize(
    ("preset", "notches"),
    [("my-game", (3, 7)), ("my-bve", (5, 8)), ("my-joystick", (5, 8)), ("my-zuiki", (5, 8))],
)
def test_emulation_presets_load(preset, notches):
    from bridge.emulation.loading import load_emulator

    loaded = load_emulator(f"{preset}.toml").notches
    assert (loaded.power, loaded.brake) == notches
