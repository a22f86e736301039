import io
import os
import random
import signal
from pathlib import Path

import pytest

from bridge.errors import UserError
from bridge.recording.entries import Header
from bridge.recording.reader import Recording
from bridge.recording.writer import Recorder
from tests.bench import profile, scenario
from tests.rig import Board, cabbridge, daemon, sealed

FUZZ_CASES = int(os.environ.get("CABBRIDGE_FUZZ_CASES", 500))
FLAT = ("--train", "advtrains", "--route", "flat")
HEADER = Header(1, scenario("advtrains"))


def drive(path, ending):
    """The `$S` lines of a drive with a noisy lever, a mascon and an unplug."""
    rng, lines = random.Random(3), []
    with Board() as levers, Board() as mascon:
        words = ["--controller", f"levers:{levers.path}", "--controller", f"master-controller:{mascon.path}"]
        with daemon(
            "run", *words, "--display", levers.path, "--record", path, "--set", "passengers=900"
        ) as run:
            run.wait_to_say("connected", 2)
            mascon.send(b"TSA50\rTSA85\r")
            for step in range(200):
                levers.send(sealed(f"L,,{max(step - 80, 0) * 5 + rng.randrange(30)},,0"))
                while (line := levers.read_until()).startswith(b"$H"):
                    pass
                lines.append(line.decode())
                if step == 150:
                    mascon.unplug()
            run.send_signal(ending)
            run.wait()
    return lines


def is_subsequence(some, every):
    remaining = iter(every)
    return all(line in remaining for line in some)


def test_a_replay_gives_identical_frames_without_the_owner_s_files(tmp_path, config_folder):
    (calibration := config_folder / "calibrations" / "levers.toml").parent.mkdir()
    calibration.write_text("[brake]\nthresholds = [20, 60, 90, 250]")
    live = drive(tmp_path / "drive.jsonl", signal.SIGTERM)
    calibration.unlink()
    replay = cabbridge("replay", tmp_path / "drive.jsonl", "--frames")
    assert len({line.split(",")[6] for line in live}) > 4
    assert is_subsequence(live, replay.stdout.splitlines(keepends=True))
    assert replay.stderr == ""


def test_a_recording_cut_short_replays_as_far_as_it_goes(tmp_path):
    live = drive(path := tmp_path / "drive.jsonl", signal.SIGKILL)
    path.write_bytes(path.read_bytes()[:-7])
    replay = cabbridge("replay", path, "--frames")
    assert is_subsequence(live[:120], replay.stdout.splitlines(keepends=True))
    assert replay.returncode == 0
    assert "cut short" in replay.stderr


def test_a_recording_holds_none_of_the_user_s_paths_even_if_they_are_not_utf_8(tmp_path):
    (folder := tmp_path / os.fsdecode(b"private\xff")).mkdir()
    (folder / "line.toml").write_text('name = "Mine"\ntrain = "car.toml"')
    (folder / "car.toml").write_text(
        'model = "advtrains"\nname = "Car"\ntop_speed_kmh = 9\nvehicles = 1\nengines = 1'
    )
    with Board(folder / "port") as board:
        words = (
            "--route",
            folder / "line.toml",
            "--controller",
            f"bids:{board.path}",
            "--display",
            folder / "gone",
        )
        with daemon("run", *words, "--web", 0, "--record", folder / "drive.jsonl") as run:
            run.wait_to_say("bids: connected")
            run.wait_to_say("To drive")
    assert b"private" not in (folder / "drive.jsonl").read_bytes()
    assert cabbridge("replay", folder / "drive.jsonl", "--summary").returncode == 0


def test_a_remembered_position_replays_as_one(tmp_path):
    recorder = Recorder(tmp_path / "drive.jsonl", HEADER)
    recorder.connect(0, "joystick", profile("joystick"))
    recorder.recall(0, "joystick", b"axis1=0")
    recorder.tick(10)
    recorder.close()
    fields = cabbridge("replay", tmp_path / "drive.jsonl", "--frames").stdout.splitlines()[-1].split(",")
    assert (fields[6], int(fields[13]) & 256) == ("9", 256)  # emergency, and still interlocked


def test_an_earlier_recording_is_kept(tmp_path):
    (path := tmp_path / "drive.jsonl").write_text("precious")
    Recorder(path, HEADER).close()
    assert (tmp_path / "drive.1.jsonl").read_text() == "precious"


def test_a_newer_format_is_named():
    with pytest.raises(UserError, match="Upgrade cabbridge"):
        Recording(io.BytesIO(b'{"type":"cabbridge recording","format":2}'), Path("new"))


def test_damage_ends_a_replay_with_a_message_and_never_a_crash(tmp_path):
    path = tmp_path / "drive.jsonl"
    with (
        Board() as levers,
        daemon("run", "--controller", f"levers:{levers.path}", *FLAT, "--record", path) as run,
    ):
        run.wait_to_say("connected")
        levers.send(sealed("L,0,500,1000,1"))
        run.wait_to_say("silent for")
    whole, rng, refused = path.read_bytes(), random.Random(4), 0
    for _ in range(FUZZ_CASES):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.choice(b'0123456789-"\n\xffe.')
        try:
            recording = Recording(io.BytesIO(damaged), path)
            ticks = sum(1 for _ in recording.play())
        except UserError:
            refused += 1
        else:
            refused += bool(recording.cut_short)
            assert ticks <= 15 * whole.count(b"\n")
    assert refused > FUZZ_CASES / 2
