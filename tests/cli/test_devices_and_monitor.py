"""What needs no kernel device. tests/kernel/test_access.py has the rest."""

import subprocess

import pytest

from bridge.cli import devices
from bridge.cli.main import main
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node
from bridge.daemon.monitor import Monitor
from bridge.links import gadget_files
from tests.rig import Board, cabbridge, daemon


def test_devices_with_nothing_plugged_in_still_lists_a_bad_profile(config_folder, monkeypatch, capsys):
    (config_folder / "profiles").mkdir()
    (config_folder / "profiles/mine.toml").write_text("title = ")
    monkeypatch.setattr(devices, "scan", list)
    assert main(["devices"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("No train controller found")
    assert f"mine: {config_folder}/profiles/mine.toml: not valid TOML" in said


@pytest.mark.parametrize(
    ("config", "complaints"),
    [
        ("", []),
        ("gadget = true", ["the gadget is not built", "dtoverlay=dwc2,dr_mode=peripheral"]),
        ('gadget = true\nemulate = "zuki"', ["Did you mean 'zuiki'"]),
    ],
)
def test_devices_speaks_of_a_gadget_only_if_one_is_wanted(
    config_folder, monkeypatch, capsys, config, complaints
):
    (config_folder / "config.toml").write_text(config)
    monkeypatch.setattr(devices, "scan", list)
    for name in "FOLDER", "PORTS", "UNIT_NAME":
        monkeypatch.setattr(gadget_files, name, config_folder / "missing")
    assert main(["devices"]) == 0
    problems = [line for line in capsys.readouterr().out.splitlines() if "Problem" in line]
    assert all(complaint in problem for complaint, problem in zip(complaints, problems, strict=True))


def test_monitor_stops_after_its_duration_and_says_what_is_missing(tmp_path):
    done = cabbridge("monitor", "--controller", f"levers:{tmp_path}/port", "--duration", 1)
    assert (done.returncode, done.stdout) == (0, "")
    assert f"{tmp_path}/port is not there" in done.stderr


def test_monitor_shows_a_serial_controllers_words_and_keeps_noise_harmless():
    with (
        Board() as board,
        daemon(
            "monitor", "--controller", f"master-controller:{board.path}", stdout=subprocess.PIPE
        ) as monitor,
    ):
        monitor.wait_to_say("connected")
        board.send(b"TSA65\r\nTSA65\r\x1b[2J\rTSY99\r")
        lines = [monitor.stdout.readline().decode().split(maxsplit=2)[2] for _ in range(3)]
    assert lines == [
        "TSA65  ->  P2 B0\n",
        "\\x1b[2J  ->  P2 B0 [report ignored]\n",
        "TSY99  ->  P2 B0 B(horn)\n",
    ]


def test_monitor_shows_a_handle_that_settles_after_its_report():
    monitor = Monitor()
    monitor.connect("sanying", Catalogue().get("ohc-pc01"), Node("evdev", ""))
    monitor.feed("sanying", b"button7 button8", 1.0)
    assert monitor.take_lines(1.01) == ["   1.000  sanying  button7 button8  ->  ? ?"]
    assert monitor.take_lines(1.06) == ["   1.060  sanying  button7 button8  ->  P2 B0"]
    assert monitor.take_lines(2) == []
