"""The guided calibration as a real process, with a noisy lever on a pseudo-terminal."""

import os
import signal
import termios
import tomllib

import pytest

from tests.calibrating.owner import BRAKE, LeverBoard, Pipes, calibrating
from tests.rig import PATIENCE_S, Board, Daemon, cabbridge, daemon
from tests.views.test_terminal import Terminal

INTACT = "Nothing was saved, and any earlier calibration is intact."


def test_from_an_unknown_lever_to_a_run_that_brakes_for_a_broken_wire(tmp_path, config_folder):
    with LeverBoard(tmp_path / "port") as board:
        with calibrating(f"levers:{board.path}") as process:
            owner = Pipes(process)
            owner.visit(board, *(255 - place for place in BRAKE))
            owner.expect("Try it out")
            for place, level in (220, "B0"), (118, "B4"), (30, "EB"):
                board.brake = place
                owner.expect(f"now {level}")
            assert not list(config_folder.iterdir())
            process.stdin.write(b"y\n")
            owner.expect("Saved in")
            assert process.wait(PATIENCE_S) == 0
        [file] = config_folder.glob("calibrations/*.toml")
        saved = tomllib.loads(file.read_text())
        assert (saved["format"], saved["brake"]["at"], saved["brake"]["reversed"]) == (1, 1, True)
        assert saved["brake"]["travel"] == pytest.approx([30, 220], abs=1)

        board.spiky, board.brake = False, 220
        with daemon("run", "--controller", f"levers:{board.path}", "--display", board.path) as run:
            board.state(lambda state: state["brake"] == 0)  # uncalibrated, 220 is emergency
            board.brake = 255
            run.wait_to_say("levers: brake lever out of range (a broken wire?)")
            board.state(lambda state: state["brake"] == 9 and state["fault"])
            board.brake = 220
            board.state(lambda state: state["brake"] == 0 and not state["fault"])

        assert cabbridge("calibrate", f"levers:{board.path}", "--plot", tmp_path / "p.svg").returncode == 0
    assert all(text in (tmp_path / "p.svg").read_text() for text in ("end of lap", "hysteresis", "EB"))


def test_a_terminal_is_asked_what_the_lever_is_shows_a_live_bar_and_is_left_as_it_was(config_folder):
    terminal = Terminal()
    modes, streams = (
        termios.tcgetattr(terminal.port),
        dict.fromkeys(("stdin", "stdout", "stderr"), terminal.port),
    )
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "COLUMNS": "80"}
    with LeverBoard(deviation=0, spiky=False) as board:
        words = "calibrate", "--controller", f"levers:{board.path}"
        with Daemon(*words, start_new_session=True, env=environment, **streams) as process:
            try:
                terminal.shows("What is this brake?", "1 smooth", "2 with detents", "3 an air-brake valve")
                for answer, reply in (b"\r", "from 1 to 3"), (b"2\r", "How many brake"), (b"1\r", "1/3"):
                    os.write(terminal.keys, answer)
                    terminal.shows(reply)
                for step, place in enumerate((20, 240, 100), 1):
                    board.brake = place
                    terminal.shows(f"{step}/3", f"raw {place:5.1f}", "█")
                    os.write(terminal.keys, b"\r")
                    terminal.shows(f"{step + 1}/3" if step < 3 else "Save?")
                terminal.shows("B0 <60> B1 <170> EB", "level B1")
                board.brake = 200
                terminal.shows("level EB")
                os.write(terminal.keys, b"n")
                terminal.shows(INTACT)
                assert process.wait(PATIENCE_S) == 1
            finally:
                process.kill()
    assert termios.tcgetattr(terminal.port) == modes
    assert terminal.output.rfind(b"\x1b[?25h") > terminal.output.rfind(b"\x1b[?25l")  # the cursor is back
    assert not list(config_folder.iterdir())
    os.close(terminal.keys)
    os.close(terminal.port)


def test_a_master_controller_s_counts_are_learned_and_its_emergency_then_counts():
    with Board() as mascon:
        with calibrating(f"master-controller:{mascon.path}") as process:
            owner = Pipes(process)
            owner.expect("Press Enter")
            mascon.send(b"TSA85\rTSA50\rTSA45\rTSA35\rTSA25\rTSA15\rTSA05\rTSE99\r")
            process.stdin.write(b"\n")
            owner.expect("P4/B5(.|\n)*now N EB")
            process.stdin.write(b"y\n")
            assert process.wait(PATIENCE_S) == 0
        assert "P4/B5" in cabbridge("calibrate", "--show").stdout
        with daemon(
            "run", "--controller", f"master-controller:{mascon.path}", "--display", mascon.path
        ) as run:
            run.wait_to_say("connected")
            mascon.send(b"TSE99\r")
            mascon.state(lambda state: state["brake"] == 9 and not state["fault"])
            assert "not known yet" not in run.log


@pytest.mark.parametrize(
    ("mishap", "status", "message"),
    [
        (lambda owner, board: owner.process.stdin.write(b"\n"), 1, "The brake did not move"),
        (lambda owner, board: board.unplug(), 1, "was unplugged"),
        (lambda owner, board: owner.process.send_signal(signal.SIGINT), 130, "Interrupted"),
        (lambda owner, board: owner.process.stdin.close(), 1, "Standard input ended"),
    ],
    ids=["no movement", "unplug", "ctrl-c", "end of input"],
)
def test_a_mishap_midway_leaves_the_earlier_calibration(config_folder, mishap, status, message):
    with LeverBoard() as board:
        cabbridge("calibrate", f"levers:{board.path}", "--thresholds", "10,20,30,40")
        [file] = config_folder.glob("calibrations/*")
        earlier = file.read_bytes()
        with calibrating(f"levers:{board.path}") as process:
            owner = Pipes(process)
            owner.visit(board, BRAKE[0])
            owner.expect("2/7")
            mishap(owner, board)
            assert process.wait(PATIENCE_S) == status
            assert message in process.log
            assert INTACT in process.log
    assert (list(config_folder.glob("calibrations/*")), file.read_bytes()) == ([file], earlier)
