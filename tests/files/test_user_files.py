"""Trains, routes, config and scripts, as users get them wrong and as they really save them."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.config import load_config
from bridge.errors import UserError
from bridge.files.writing import write_atomically
from bridge.handles import Demand, Notches
from bridge.simulation.driving.script import read_script
from bridge.simulation.physics.loading import BUILT_IN_TRAINS, load_train
from bridge.simulation.railway.route import load_route

TRAIN = (BUILT_IN_TRAINS / "commuter.toml").read_text()
ROUTE = """name = "山手線"
stations = [{ name = "品川", km = 0, depart = 23:59:00 }, { name = "大崎", km = 2, arrive = 00:01:30 }]
grades = [{ from_km = 0, to_km = 1, permille = 5 }]
"""
CONFIG = (
    'controller = ["levers:/dev/ttyACM0"]\nduration = 5\n[models.levers]\nfunctions = { BUTTON0 = "horn" }\n'
)
SCRIPT = "time_s,power,brake\n0,5,0\n12.5,0,8\n"
READERS = {
    TRAIN: lambda path: load_train(str(path)),
    ROUTE: lambda path: load_route(str(path)),
    CONFIG: load_config,
    SCRIPT: lambda path: read_script(path, Notches(5, 8)),
}


@pytest.fixture
def read(tmp_path):
    def read(kind, content):
        (path := tmp_path / "私の.txt").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return READERS[kind](path)

    return read


MISTAKES = [
    (TRAIN, "mass_t", "mas_t", "data_sheet: unknown key 'mas_t'. Did you mean 'mass_t'?"),
    (TRAIN, "cars =", "Cars =", "unknown key 'Cars'. Did you mean 'cars'?"),
    (TRAIN, "cars = 11", 'cars = "11"', "cars: '11' will not do. Write a whole number."),
    (TRAIN, "340.8", "-3", "data_sheet.mass_t: -3 will not do. Write a number at least 1.0."),
    (TRAIN, "340.8", "nan", "data_sheet.mass_t: nan will not do"),
    (TRAIN, "340.8", "340,8", "line 13"),
    (TRAIN, "cars = 11", "", "'cars' is missing"),
    (TRAIN, '"dc"', '"DC"', "motor: 'DC' is not allowed. Did you mean 'dc'?"),
    (TRAIN, "= 65", "= 30", "constant_power_to_kmh is below"),
    (TRAIN, "format = 1", "format = 2", "Upgrade cabbridge"),
    (
        ROUTE,
        "grades",
        'train = "comuter"\ngrades',
        "train: 'comuter' is neither a built-in train nor a file. Did",
    ),
    (ROUTE, "km = 2", "kn = 2", "stations[2]: unknown key 'kn'"),
    (ROUTE, "km = 2", "km = 0", "大崎 is not beyond 品川"),
    (ROUTE, "00:01:30", "23:50:00", "is before the one above it"),
    (ROUTE, "00:01:30", '"soon"', "stations[2].arrive: 'soon' will not do. Write a time such as 10:02:30."),
    (ROUTE, "to_km = 1", "to_km = 0", "grades[1]: to_km 0 is not beyond from_km 0"),
    (ROUTE, "= 5 }", "= 5 }, { from_km = 0.5, to_km = 2, permille = 1 }", "overlap"),
    (CONFIG, "controller", "controler", "Did you mean 'controller'?"),
    (CONFIG, "duration = 5", "web = true", "web: True will not do. Write a whole number or text in quotes."),
    (CONFIG, "= 5", "= -5", "duration: -5 will not do. Write a number above 0.0."),
    (
        CONFIG,
        '"horn"',
        '"hron"',
        "models.levers.functions.BUTTON0: 'hron' is not allowed. Did you mean 'horn'?",
    ),
    (SCRIPT, "brake", "break", "line 1: put one 'brake' in the header, which has 'break'"),
    (SCRIPT, "0,5,0", "0,6,0", "line 2: power is 6. Write a whole number from 0 to 5"),
    (SCRIPT, "0,5,0", "0,five,0", "line 2: power is 'five'"),
    (SCRIPT, "0,5,0", "0,5", "line 2: brake is ''"),
    (SCRIPT, "0,5,0", "20,5,0", "line 3: time_s is 12.5. Write rising times"),
    (SCRIPT, "12.5", "12,5", "line 3: there are more cells than columns"),
    (SCRIPT, "12.5", '"1,250"', "could be thousands or decimals"),
    (SCRIPT, "12.5", "#N/A", "line 3: time_s is '#N/A'"),
    (SCRIPT, "12.5", "inf", "line 3: time_s is 'inf'"),
    (SCRIPT, "time_s,power,brake\n", "", "no header"),
]


@pytest.mark.parametrize(("kind", "right", "wrong", "message"), MISTAKES, ids=[each[3] for each in MISTAKES])
def test_a_mistake_names_the_file_the_place_and_the_remedy(read, kind, right, wrong, message):
    with pytest.raises(UserError, match=r"私の\.txt") as error:
        read(kind, kind.replace(right, wrong))
    assert message in str(error.value)


@pytest.mark.parametrize("kind", READERS, ids=["train", "route", "config", "script"])
class TestEveryKind:
    def test_saved_on_windows(self, read, kind):
        assert read(kind, "\ufeff" + kind.replace("\n", "\r\n\r\n")) == read(kind, kind)

    def test_in_another_encoding(self, read, kind):
        with pytest.raises(UserError, match="Save the file as UTF-8"):
            read(kind, kind.encode("utf-16"))

    def test_endless(self, kind):
        with pytest.raises(UserError, match="over the limit"):
            READERS[kind](Path("/dev/zero"))


@pytest.mark.parametrize(
    "text",
    [
        "My run;;\n;;\nTime_s;POWER;Brake\n0;5;0\n;;\n12,5;0;8\n",
        'sep=,\n"brake","note","time_s","power"\n"0","a, b","0","5"\n"8","","12.5","0.0"',
        "time_s\tpower\tbrake\r0\t5\t0\r12.5\t0\t8\r",
        " time_s , power , brake ,\n# off we go\n 0 , 5 , 0 ,\n12.5,0,8,\n",
    ],
)
def test_a_script_from_a_spreadsheet(read, text):
    assert read(SCRIPT, text) == [(0, Demand(5, 0)), (12.5, Demand(0, 8))]


def test_a_timetable_may_cross_midnight(read):
    assert [times for _, *times in read(ROUTE, ROUTE).times()] == [[None, 86340], [86490, None]]


def test_files_named_in_the_config_are_relative_to_it(read, tmp_path):
    config = read(CONFIG, 'train = "mine.toml"\nroute = "flat"')
    assert (config.train, config.route) == (str(tmp_path / "mine.toml"), "flat")


@pytest.mark.parametrize("call", ["os.fsync", "os.replace"])
def test_a_kill_during_a_write_leaves_the_old_file(tmp_path, call):
    write_atomically(path := tmp_path / "kept.toml", b"old")
    program = (
        f"import os, sys, pathlib; {call} = lambda *_: os.kill(os.getpid(), 9)\n"
        "from bridge.files.writing import write_atomically\n"
        "write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", program, path], check=False).returncode == -signal.SIGKILL
    assert path.read_bytes() == b"old"


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_atomically(path := tmp_path / "own" / "kept.toml", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        write_atomically(path, b"new")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]
