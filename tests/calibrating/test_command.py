"""`cabbridge calibrate` without prompts."""

import json
import random

import numpy as np
import pytest

from bridge.calibrating.overlay import calibrated, calibration_path
from bridge.cli.main import main
from bridge.controllers.matching import Node
from bridge.recording.entries import Header
from bridge.recording.writer import Recorder
from tests.bench import SHIPPED, Bench, profile
from tests.calibrating.owner import BRAKE_LEVELS, LeverBoard, lever_line
from tests.rig import Board, cabbridge, daemon

RYOJOHEN = Node("usb", "/dev/bus/usb/001/004", "0ae4:0007", serial_number="TCPP20014")
RAILDRIVER = Node("hid", "/dev/hidraw3", "05f3:00d2")
ZUIKI = Node("hid", "/dev/hidraw4", "33dd:0001")


@pytest.fixture(autouse=True)
def plugged_in(monkeypatch):
    nodes = []
    monkeypatch.setattr("bridge.calibrating.device.scan", lambda: nodes)
    return nodes


@pytest.fixture
def calibrate(capsys):
    def run(*words, fails=False):
        try:
            status = main(["calibrate", *map(str, words)])
        except SystemExit as refusal:
            status = refusal.code
        said = capsys.readouterr()
        assert bool(status) == fails, said
        return said.err if fails else said.out

    return run


def brake(model="levers", identity=""):
    return calibrated(SHIPPED.get(model), identity).brake


def store(text, identity):
    (path := calibration_path("levers", identity)).parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def record(path, places, identity="2341-0043-A", pause_ticks=120, noise=1):
    """A sweep with noise and spikes, half a second from each place to the next."""
    rng, recorder = random.Random(4), Recorder(path, Header(1, Bench().scenario))
    recorder.connect(0, "keyboard", profile("keyboard"))
    recorder.connect(0, "levers", profile("levers"), identity)
    turns = np.cumsum([0, *[pause_ticks, 30] * len(places)])[:-1]
    for tick, place in enumerate(np.interp(range(turns[-1]), turns, np.repeat(places, 2))):
        reading = 255 if tick % 47 == 0 else place + rng.gauss(0, noise)
        recorder.feed(tick, "levers", lever_line(0, reading, None), tick / 60)
        recorder.tick(tick + 1)
    recorder.close()
    return path


def test_thresholds_show_and_reset(calibrate):
    assert "not calibrated" in calibrate("--show")
    calibrate("levers", "--thresholds", "10,70,90,200")
    for words in (), ("levers",):
        assert "B0 <10> B1 <30> B2 <50> B3 <70> B4 <90> B5 <145> B6 <200> EB" in calibrate(*words, "--show")
    assert "Removed" in calibrate("levers", "--reset")
    assert brake().thresholds == (40, 100, 137, 216)
    assert "nothing to reset" in calibrate("levers", "--reset")


@pytest.mark.parametrize("plugged", [True, False])
def test_run_finds_thresholds_whether_or_not_the_board_was_plugged_in(calibrate, tmp_path, plugged):
    port = tmp_path / "port"
    if not plugged:
        calibrate(f"levers:{port}", "--thresholds", "5,10,15,20")
    with LeverBoard(port, spiky=False) as board:
        if plugged:
            calibrate(f"levers:{port}", "--thresholds", "5,10,15,20")
        with daemon("run", "--controller", f"levers:{port}", "--display", port):
            board.state(lambda state: state["brake"] == 9 and not state["fault"])


def test_with_none_named_it_is_the_one_analog_controller(calibrate, plugged_in):
    assert "No known analog controller" in calibrate("--thresholds", "1,2,3,4", fails=True)
    plugged_in += [ZUIKI, RYOJOHEN]
    calibrate("--thresholds", "1,2,3,4")
    assert brake("tcpp-20014", RYOJOHEN.identity).thresholds == (1, 2, 3, 4)
    plugged_in.append(RAILDRIVER)
    assert "raildriver:/dev/hidraw3" in calibrate("--thresholds", "1,2,3,4", fails=True)


def test_the_config_file_may_name_the_controller(calibrate, config_folder):
    with Board() as board:
        (config_folder / "config.toml").write_text(f'controller = ["keyboard", "levers:{board.path}"]')
        calibrate("--thresholds", "1,2,3,4")
    assert brake(identity=board.path).thresholds == (1, 2, 3, 4)


def test_thresholds_reach_an_unplugged_device_that_has_a_file_of_its_own(calibrate, plugged_in):
    plugged_in.append(RYOJOHEN)
    calibrate("tcpp-20014", "--thresholds", "1,2,3,4")
    plugged_in.clear()
    calibrate("tcpp-20014", "--thresholds", "5,6,7,8")
    assert brake("tcpp-20014", RYOJOHEN.identity).thresholds == (5, 6, 7, 8)
    calibrate("tcpp-20014", "--reset")
    assert brake("tcpp-20014", RYOJOHEN.identity).thresholds == (40, 100, 137, 213)


def test_it_does_not_guess_between_two_unplugged_devices(calibrate):
    for identity in "AB":
        store("brake = { thresholds = [1, 2, 3, 4] }", identity)
    assert "calibrated for A, B" in calibrate("levers", "--thresholds", "5,6,7,8", fails=True)
    assert "calibrated for A, B" in calibrate("levers", "--reset", fails=True)
    assert brake(identity="A").thresholds == brake(identity="B").thresholds == (1, 2, 3, 4)


def test_thresholds_keep_what_was_measured_and_the_other_levers(calibrate):
    measured = "thresholds = [60, 70, 80, 90], reversed = true, hysteresis = 4, travel = [30, 220]"
    store(f"brake = {{ {measured} }}\npower = {{ marks = {{ N = 9, P2 = 99 }} }}", "/port")
    calibrate("levers:/port", "--thresholds", "40,100,137,216")
    after = brake(identity="/port")
    assert (after.thresholds[0], after.reversed, after.hysteresis, after.travel) == (40, True, 4, (30, 220))
    assert "could never reach" in calibrate("levers:/port", "--thresholds", "40,100,137,230", fails=True)
    calibrate("levers:/port", "--reset", "--lever", "brake")
    left = calibrated(SHIPPED.get("levers"), "/port")
    assert (left.brake.travel, left.power.marks) == (None, {"N": 9, "P2": 99})


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("levers --thresholds 40,137,100,216", "40, 137, 100, 216 are out of order"),
        ("levers --thresholds 40,40,137,216", "out of order"),
        ("levers --thresholds 40,100,137", "Write four numbers"),
        ("levers --thresholds 40,100,137,nan", "from 0 to 255"),
        ("levers --thresholds 160,400,548,864", "from 0 to 255"),
        ("levers --thresholds 1,2,3,4 --lever power", "Only a brake"),
        ("levers --thresholds 5,6,7,8 --plot p.bmp", "end the name with .png"),
        ("zuiki-mascon --thresholds 1,2,3,4", "no analog brake"),
        ("zuiki-mascon", "needs no calibration"),
        ("tcpp-20014 --lever power", "no analog power lever"),
        ("tcpp-20014", "No tcpp-20014 is plugged in"),
        ("classic", "No classic is plugged in"),
        ("levers", "Name its serial port"),
        ("levers:/nowhere", "/nowhere is not there"),
        ("levers --kind smooth --positions B0,EB", "--positions lists detents"),
        ("levers --kind valve --lever power", "Only a brake can be a valve"),
        ("levers --kind smooth --detents", "not allowed with"),
        ("levers --refit --detents", "--refit keeps the lever's positions"),
        ("master-controller", "Name its serial port"),
        ("levers --buttons", "for a classic controller"),
        ("lever --show", "Did you mean 'levers'"),
        ("--from /nowhere", "No such file"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(calibrate, config_folder, words, complaint):
    path = store(earlier := "brake = { thresholds = [1, 2, 3, 4] }", "")
    assert complaint in calibrate(*words.split(), fails=True)
    assert (list(config_folder.glob("*/*")), path.read_text()) == ([path], earlier)


def test_a_damaged_file_is_not_overwritten_but_can_be_reset(calibrate):
    path = store("[power", "")
    assert "--reset" in calibrate("levers", "--thresholds", "1,2,3,4", fails=True)
    assert path.read_text() == "[power"
    calibrate("levers", "--reset")
    assert not path.exists()


def test_a_valve_is_not_calibrated_by_detents(calibrate, config_folder):
    (config_folder / "config.toml").write_text("[models.levers]\nvalve = true")
    assert "valve = true" in calibrate("levers", "--detents", fails=True)


@pytest.mark.parametrize("first", [[], [225], [120, 225]])
def test_a_recorded_sweep_calibrates_the_device_that_made_it(calibrate, tmp_path, first):
    recording = record(tmp_path / "sweep.jsonl", [*first, *BRAKE_LEVELS, 35])
    calibrate("--from", recording, "--plot", tmp_path / "p.png")
    found = brake(identity="2341-0043-A")
    assert found.travel == pytest.approx((35, 225), abs=0.5)
    # Five deviations of hysteresis and one of slack past each landmark.
    assert found.thresholds == pytest.approx((51.5, 106.5, 143.5, 206.5), abs=1.5)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert brake(identity="another").travel is None


def test_saving_the_brake_names_the_lever_that_is_left(calibrate, tmp_path):
    said = calibrate("--from", record(tmp_path / "sweep.jsonl", [*BRAKE_LEVELS, 35]))
    assert "with --lever power" in said
    assert "with --lever brake" not in said


@pytest.mark.parametrize(("travel", "warns"), [([35, 225], False), ([10, 200], True), ([60, 250], True)])
def test_a_travel_that_leaves_no_room_at_either_end_is_pointed_out(calibrate, travel, warns):
    store(f"format = 1\n[brake]\nat = 1\nthresholds = [70, 100, 137, 190]\ntravel = {travel}\n", "")
    assert ("a broken wire may go unnoticed" in calibrate("levers", "--show")) == warns


def test_a_recording_serves_detents_and_a_named_port(calibrate, tmp_path):
    recording = record(tmp_path / "sweep.jsonl", [200, 150, 90, 20], "/dev/ttyUSB0")
    calibrate("levers:/port", "--from", recording, "--positions", "B0-B2,EB")
    assert brake(identity="/port").marks == pytest.approx({"B0": 200, "B1": 150, "B2": 90, "EB": 20}, abs=0.5)


def test_a_recording_s_crowded_detents_are_found(calibrate, tmp_path):
    places = [30, 35, 42, 60, 110, 225]
    recording = record(tmp_path / "sweep.jsonl", places, noise=2)
    assert "noise is averaged" in calibrate("--from", recording, "--positions", "B0-B4,EB")
    found = brake(identity="2341-0043-A")
    assert (list(found.marks.values()), found.gives) == (pytest.approx(places, abs=0.6), {})


def test_in_a_recording_release_and_the_end_of_b0_may_read_alike(calibrate, tmp_path):
    calibrate("--from", record(tmp_path / "sweep.jsonl", [35, 35, 100, 137, 200, 225]))
    assert brake(identity="2341-0043-A").thresholds == pytest.approx((41.5, 106.5, 143.5, 206.5), abs=1.5)
    forgot_one = record(tmp_path / "other.jsonl", [35, 35, 45, 137, 200, 225])
    assert "Record one sweep" in calibrate("--from", forgot_one, fails=True)


def test_a_valve_stays_one_until_its_brake_is_calibrated_as_something_else(calibrate, tmp_path):
    def is_valve():
        return calibrated(SHIPPED.get("levers"), "2341-0043-A").valve

    landmarks = record(tmp_path / "valve.jsonl", list(BRAKE_LEVELS))
    assert "as an air-brake valve" in calibrate("--from", landmarks, "--kind", "valve")
    calibrate("levers", "--thresholds", "50,100,137,205")
    assert is_valve()
    calibrate("--from", record(tmp_path / "smooth.jsonl", [35, 130, 200, 225]), "--kind", "smooth")
    assert (is_valve(), list(brake(identity="2341-0043-A").marks)) == (False, ["B0", "B", "EB"])


def test_decode_waits_for_the_average(calibrate):
    store("brake = { marks = { B0 = 30, B1 = 34, B2 = 38, EB = 200 }, noise = [[30, 2]] }", "")
    lines = b"".join(lever_line(0, reading, None) for reading in (34, 38, 30, 200)).decode()
    states = cabbridge("decode", "levers", stdin=lines).stdout.splitlines()
    assert [json.loads(state)["brake"] for state in states] == [1, 2, 0, 3]


@pytest.mark.parametrize(
    ("places", "complaint"),
    [([35, 100, 225], "paused at 35, 100, 225. Record one sweep"), ([80, 80], "did not move")],
)
def test_a_recording_without_the_sweep_says_what_to_record(
    calibrate, tmp_path, config_folder, places, complaint
):
    assert complaint in calibrate("--from", record(tmp_path / "sweep.jsonl", places), fails=True)
    assert not list(config_folder.iterdir())


def test_run_records_which_device_it_read(calibrate, tmp_path):
    with LeverBoard() as board:
        with daemon("run", "--controller", f"levers:{board.path}", "--record", tmp_path / "r") as run:
            run.wait_to_say("connected")
        assert f"levers ({board.path})" in calibrate("raildriver", "--from", tmp_path / "r", fails=True)
