"""Trains, routes, config and scripts, as users get them wrong and as they really save them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.json import encode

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
BREAK_SPEEDS = "constant_force_to_kmh = {}\nconstant_power_to_kmh = {}"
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
    (
        TRAIN,
        "cars = 11",
        'cars = "11"',
        "cars: '11' will not do. Write a whole number at least 1 and at most 100.",
    ),
    (TRAIN, "340.8", "-3", "data_sheet.mass_t: -3 will not do. Write a number at least 1 and at most 20000."),
    (TRAIN, "340.8", "nan", "data_sheet.mass_t: nan will not do"),
    (TRAIN, "340.8", "340,8", "line 12"),
    (TRAIN, "cars = 11", "", "'cars' is missing"),
    (TRAIN, '"dc"', '"DC"', "motor: 'DC' is not allowed. Did you mean 'dc'?"),
    (TRAIN, "motors = 24", "", "data_sheet: give both motors and motor_kw"),
    (TRAIN, "motors = 24", "constant_force_to_kmh = 40", "yet that is given too. Keep one."),
    (TRAIN, "motors = 24\nmotor_kw = 140", BREAK_SPEEDS.format(42, 30), "constant power ends below"),
    (TRAIN, "motors", "emergency_kmhs = 4\nmotors", "weaker than full service"),
    (TRAIN, "motors", "passengers = 9\nmotors", "Did you mean 'passengers', outside this table?"),
    (TRAIN, "cars =", "mass_t = 9\ncars =", "unknown key 'mass_t'. Did you mean 'data_sheet.mass_t'?"),
    (TRAIN, "cars =", "model = [1]\ncars =", "model: [1] is not allowed. Choose from: electric,"),
    (TRAIN, "top_speed_kmh = 120", "", "Add a line: top_speed_kmh = ... (or top_speed_mph = ...)"),
    (TRAIN, "cars =", "top_speed_mph = 75\ncars =", "'top_speed_mph' and 'top_speed_kmh' are both given"),
    (
        TRAIN,
        "speed_kmh = 120",
        "speed_mph = 400",
        "mph: 400 will not do. Write a number above 0 and at most 372.823.",
    ),
    (TRAIN, "speed_kmh = 120", "speed_mph = true", "top_speed_mph: True will not do"),
    (TRAIN, "speed_kmh = 120", "speed_mhp = 75", "Did you mean 'top_speed_mph'?"),
    (TRAIN, '"E235 commuter"', '""', "Write text in quotes with a length of at least 1 and at most 80."),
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
    (ROUTE, "to_km = 1", "to_km = 0", "grades[1]: its end is not beyond its start"),
    (ROUTE, "= 5 }", "= 5 }, { from_km = 0.5, to_km = 2, permille = 1 }", "grades[1] and grades[2] overlap"),
    (ROUTE, "km = 2", "mile = 2", "stations[2]: unknown key 'mile'. Did you mean 'miles'?"),
    (ROUTE, "grades", "loop_miles = 1\ngrades", "stations[2] lies outside the loop"),
    (ROUTE, "grades", "limits = 60\ngrades", "limits: 60 will not do. Write a list."),
    (ROUTE, "grades", 'train = "a\\u0000.toml"\ngrades', "train: no path or address can hold a NUL"),
    (CONFIG, "controller", "controler", "Did you mean 'controller'?"),
    (
        CONFIG,
        "duration = 5",
        "web = true",
        "web: True will not do. Write text in quotes or a whole number.",
    ),
    (CONFIG, "= 5", "= -5", "duration: -5 will not do. Write a number above 0 and at most 315360000."),
    (
        CONFIG,
        '"horn"',
        '"hron"',
        "models.levers.functions.BUTTON0: 'hron' is not allowed. Did you mean 'horn'?",
    ),
    (
        CONFIG,
        '"horn" }',
        '"horn", BUTTON1 = "dors" }\n[models.classic]',
        "models.levers.functions.BUTTON1: 'dors' is not allowed. Did you mean 'doors'?",
    ),
    (
        CONFIG,
        "duration = 5",
        "bids = { version = 101 }",
        "bids.version: 101 is not allowed. Did you mean '100'?",
    ),
    (CONFIG, "duration = 5", "bids = { version = '100' }", "'100' will not do. Write one of 100, 202."),
    (SCRIPT, "brake", "brake,brake", "put one 'brake' in the header, which has 'brake' 2 times"),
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


def test_a_route_and_a_train_in_miles_are_the_same_as_in_km(read):
    route = """name = "Line"
    loop_{km} = {10}
    limit_{kmh} = {50}
    stations = [{{ name = "A", {km} = 0 }}, {{ name = "B", {km} = {5} }}]
    atc = [{{ from_{km} = {5}, to_{km} = {10}, {kmh} = {25} }}]
    signals = [{{ {km} = 0 }}]
    train_ahead = {{ {km} = {5}, {kmh} = {25} }}"""
    train = """name = "Car"
    cars = 1
    top_speed_{kmh} = {50}
    data_sheet = {{ mass_t = 30, motors = 4, motor_kw = 90, start_{kmh}s = {2}, service_{kmh}s = {5} }}"""
    in_km = {2: 3.218688, 5: 8.04672, 10: 16.09344, 25: 40.2336, 50: 80.4672}
    for kind, text in (ROUTE, route), (TRAIN, train):
        miles = read(kind, text.format(*range(51), km="miles", kmh="mph"))
        km = read(kind, text.format(*map(in_km.get, range(51)), km="km", kmh="kmh"))
        assert json.loads(encode(miles), parse_float=lambda x: round(float(x), 9)) == json.loads(encode(km))


@pytest.mark.parametrize("key", ["controller", "display", "train", "route", "web", "emulate", "record"])
def test_a_nul_in_a_path_is_refused(read, key):
    with pytest.raises(UserError, match=f"{key}: .* NUL character"):
        read(CONFIG, f'{key} = "~a\\u0000.toml"')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a." * 400_000 + "a = 1", "more than 32 dotted parts (at line 1)"),
        ("\n[" + "'a' . \"b\"." * 90_000 + "a]", "more than 32 dotted parts (at line 2)"),
        ("a" * 900_000 + " = 1", "unknown key 'aaa"),
        (f"[{'a' * 400_000}]\n" * 2, "line 2"),
        ("name = " + "[" * 5000, "nested too deeply"),
        ("name = " + "{a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a=" * 200 + "1" + "}" * 200, "will not do"),
        ("limit_mph = 0x" + "f" * 9000, "will not do"),
    ],
    ids=lambda text: text[:12],
)
def test_an_absurd_key_or_value_gets_a_short_refusal(read, text, message):
    with pytest.raises(UserError) as error:
        read(ROUTE, text)
    assert message in str(error.value)
    assert len(str(error.value)) < 600


def test_a_script_may_have_a_very_wide_header(read):
    """Reading every column of every row would take 2,500 million steps."""
    header = "time_s,power,brake" + "".join(f",c{n}" for n in range(50_000))
    assert len(read(SCRIPT, header + "\n0,5,0" * 50_000)) == 50_000


def test_control_characters_in_names_become_spaces(read):
    route = read(ROUTE, ROUTE.replace("山手線", r"山\u0000手\u001b線").replace("品川", r"品\n川\uffff\u3000"))
    assert (route.name, route.stations[0].name) == ("山 手 線", "品 川 \u3000")
    assert load_train("tram", {"name": "a\x9bb"}).name == "a b"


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
