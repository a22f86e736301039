"""Reading and checking board files, and what is made from them. None of it needs a compiler."""

import os
import random
import re
import tomllib
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest
import tomlkit
from markdown_it import MarkdownIt

from bridge.boards.board_file import read_board_file
from bridge.boards.models import MODELS
from bridge.boards.picture import wiring_picture
from bridge.boards.readings import LAMPS, NUMBERS
from bridge.boards.sketch import fingerprint, sketch_text
from bridge.boards.toolchain import DEBIAN_HARDWARE
from bridge.boards.wiring import next_commands, wiring_page
from bridge.cli.main import main
from bridge.displays.readings import READINGS
from bridge.errors import UserError
from bridge.handles import CabFunction

EVERY_KIND = Path(__file__).with_name("every_kind.toml")
PICO = "rp2040:rp2040:rpipico"


def needle(kind, *pins, **more):
    return {"kind": kind, "shows": "speed", "pins": pins, "marks": [[0, 0], [100, 90]]} | more


def lamp(pin, kind="lamp"):
    return {"kind": kind, "shows": "horn", "pins": [pin]}


def switch(pin, function="horn"):
    return {"kind": "switch", "function": function, "pins": [pin]}


def lever(pin, handle="power"):
    return {"kind": "lever", "handle": handle, "pins": [pin]}


def cam(handle, codes):
    return {
        "kind": "cam",
        "handle": handle,
        "pins": [2, 3, 4],
        "codes": [each.split("=") for each in codes.split()],
    }


@pytest.fixture
def read(tmp_path):
    def read_parts(board, parts):
        (tmp_path / "desk.toml").write_text(tomlkit.dumps({"format": 1, "board": board, "parts": parts}))
        return read_board_file(tmp_path / "desk.toml")

    return read_parts


FOUR_MOTORS = {f"m{n}": needle("stepper", *range(22 + 4 * n, 26 + 4 * n)) for n in range(4)}
MISTAKES = [
    (
        "uno",
        {"a": lamp(5), "b": switch(5)},
        "pin D5 is used more than once, by a and b. Move b to D2, D3, D4, D6",
    ),
    ("uno", {"a": lamp(14), "b": lever("A0")}, "pin A0 is used more than once, by a and b. Move b to A1,"),
    ("leonardo", {"a": lamp(4), "b": lever("A6")}, "pin D4 is used more than once"),
    ("uno", {"a": needle("stepper", 6, 7, 7, 9)}, "pin D7 is used more than once, by a."),
    ("uno", {"a": lamp(3, "buzzer"), "b": lamp(3)}, "by a and b"),
    ("uno", {"a": lamp(22)}, "a is on pin D22, which the Uno does not have. Move a to D2"),
    ("uno", {"a": lever("A6")}, "which the Uno does not have"),
    ("uno", {"a": lamp(-1)}, "which the Uno does not have"),
    ("uno", {"a": lamp(1)}, "a is on pin D1, which carries the serial link"),
    ("mega", {"a": switch(0)}, "carries the serial link"),
    ("uno", {"a": needle("meter", 4)}, "which has no PWM. Move a to D3, D5, D6, D9, D10 or D11."),
    ("uno", {"a": needle("servo", 5)}, "cannot drive a servo. Move a to D9 or D10."),
    ("uno", {"a": lever(2)}, "is not an analog input. Move a to A0"),
    ("nano", {"a": switch("A7")}, "is only an analog input"),
    ("nano", {"a": switch(13)}, "the board's LED pulls low"),
    (
        "uno",
        {"a": needle("meter", 11), "b": lamp(4, "buzzer")},
        "a on pin D11 needs timer 2, which is taken by b. Move a to D5, D6, D9 or D10.",
    ),
    (
        "uno",
        {"a": needle("servo", 9), "b": needle("meter", 10)},
        "b on pin D10 needs timer 1, which is taken by a",
    ),
    ("mega", {"a": needle("meter", 9), "b": lamp(30, "buzzer")}, "needs timer 2"),
    ("mega", {"a": needle("meter", 5), "b": needle("servo", 2)}, "needs timer 3"),
    ("leonardo", {"a": needle("servo", 5), "b": lamp(7, "buzzer")}, "taken by b. Move a to D9 or D10."),
    (
        "uno",
        {"a": needle("servo", 9), "b": needle("servo", 10), "c": needle("servo", 9)},
        "No free pin suits c",
    ),
    (
        "mega",
        FOUR_MOTORS,
        "m0, m1, m2 and m3 draw 40 mA each, and the board can power 3 motors. Put m3 behind",
    ),
    ("arduino:renesas_uno:minima", {"a": needle("stepper", 2, 3, 4, 5)}, "cannot give a motor 20 mA at 5 V"),
    (PICO, {"a": lamp(5), "b": lamp("5")}, "Give b another pin"),
    (PICO, {"a": lamp("5); evil(")}, "Write a number"),
    (PICO, {"a": lamp(300)}, "Write a number"),
    ("uno", {"a": lever("A0", "brake"), "b": cam("combined", "")}, "a and b are both the brake handle"),
    (
        "uno",
        {"a": needle("meter", 5, marks=[[0, 0], [40, 9], [20, 50]])},
        "parts.a: marks are out of order: 20 follows 40",
    ),
    ("uno", {"a": needle("meter", 5, marks=[[0, 0], [20, 60], [40, 50]])}, "20 is at 60, and 40 at 50"),
    ("uno", {"a": needle("meter", 5, marks=[[0, 5], [20, 5]])}, "must all rise, or all fall"),
    ("uno", {"a": needle("meter", 5, marks=[[0, 0], [20, 255]])}, "goes from 0 to 100 percent"),
    ("uno", {"a": needle("meter", 5, marks=[[0, 0], [float("inf"), 9]])}, "the reading inf"),
    ("uno", {"a": needle("meter", 5, marks=[[0, 0], [9, float("nan")]])}, "puts 9 at nan"),
    ("uno", {"a": needle("meter", 5, unit="psi")}, "speed cannot be shown in 'psi'. Choose from: kmh, mph."),
    ("uno", {"a": needle("meter", 5, shows="sped")}, "Did you mean 'speed'?"),
    ("uno", {"a": needle("meter", 5, shows="brake pipe")}, "Did you mean 'brake' or 'pipe'?"),
    ("uno", {"a": needle("meter", 5, shows="speed_limit")}, "Did you mean 'speed' or 'limit'?"),
    ("uno", {"a": needle("meter", 5, shows="horn")}, "That is for a lamp"),
    ("uno", {"a": needle("meter", 5, mark=1)}, "parts.a: unknown key 'mark'. Did you mean 'marks'?"),
    (
        "uno",
        {"a": needle("stepper", 5, 6)},
        "takes pins for contact 1, contact 2, contact 3, contact 4, and this has 2",
    ),
    ("uno", {"a": needle("metre", 5)}, "Did you mean 'meter'?"),
    ("uno", {"a": switch(5, "power_up")}, "there is no function 'power_up'"),
    ("uno", {"a": cam("power", "N=100 P1=000")}, "a pulled connector would be power"),
    ("uno", {"a": cam("power", "N=100 P1=100")}, "P1 has the same code as N"),
    ("uno", {"a": cam("power", "N=100 P1=10")}, "for each of the 3 pins"),
    ("uno", {"a": cam("power", "P1=100 P2=010")}, "codes has no N"),
    ("uno", {"a": cam("power", "N=100 P2=010 P1=001")}, "codes are out of order"),
    ("uno", {"a": cam("brake", "B0=100 P1=010")}, "'P1' is not a position of a brake lever"),
    ("uno", {"a": cam("brake", "B0=100 B=010")}, "give B a number"),
    ("unno", {"a": lamp(5)}, "Did you mean 'uno'?"),
    ("--help:a:b", {"a": lamp(5)}, "goes by its FQBN"),
    ("uno", {f"p{n}": lamp(5) for n in range(101)}, "at most 100"),
]


@pytest.mark.parametrize(
    ("board", "parts", "message"), MISTAKES, ids=[message[:40] for *_, message in MISTAKES]
)
def test_a_mistake_is_named_with_its_parts_and_its_remedy(read, board, parts, message):
    with pytest.raises(UserError, match="desk.toml: .*" + re.escape(message)):
        read(board, parts)


def test_every_wiring_mistake_is_told_at_once(read):
    with pytest.raises(UserError) as refusal:
        read(
            "uno",
            {"a": lamp(1), "b": lamp(5), "c": switch(5), "d": needle("meter", 3), "e": lamp(4, "buzzer")},
        )
    assert len(str(refusal.value).splitlines()) == 3


@pytest.mark.parametrize(
    ("board", "parts"),
    [
        ("uno", {"a": lamp(3, "buzzer"), "b": lamp(3, "buzzer"), "c": lamp(11)}),
        (
            "uno",
            {
                "a": needle("servo", 9),
                "b": needle("servo", 10),
                "c": needle("meter", 3),
                "d": needle("meter", 11),
            },
        ),
        ("leonardo", {"a": lamp(0), "b": needle("meter", 3), "c": lamp(4, "buzzer")}),
        ("mega", {"a": needle("servo", 9), "b": needle("meter", 10)}),
        ("arduino:avr:mega", {"a": lever("A15")}),
    ],
)
def test_sound_wiring_passes(read, board, parts):
    assert list(read(board, parts).parts) == list(parts)


@pytest.mark.parametrize(
    ("model", "variant"), [("uno", "standard"), ("mega", "mega"), ("leonardo", "leonardo")]
)
def test_the_timers_are_those_of_arduinos_core(avr_tools, model, variant):
    header = (DEBIAN_HARDWARE / f"arduino/avr/variants/{variant}/pins_arduino.h").read_text()
    table = re.search(r"digital_pin_to_timer_PGM\[\] = \{(.*?)\}", header, re.DOTALL)[1]
    table = re.sub(r"#if defined\(__AVR_ATmega8__\).*?#else|//[^\n]*|/\*.*?\*/", "", table, flags=re.DOTALL)
    entries = enumerate(re.findall(r"NOT_ON_TIMER|TIMER(\d)", table))
    assert MODELS[model].pinout.pwm_timers == {f"D{pin}": int(timer) for pin, timer in entries if timer}


def test_a_file_as_people_type_it_makes_the_same_sketch(read):
    tidy = needle("stepper_driver", 2, 14, unit="kmh"), cam("combined", "EB=011 B1=001 N=000 P1=100")
    typed = (
        needle("Stepper-Driver", "d2", " a0", unit="km/h", shows="Speed"),
        cam("Combined", "eb=011 b1=001 n=000 p1=100"),
    )
    for one, other in zip(tidy, typed, strict=True):
        assert sketch_text(read("uno", {"a": one})) == sketch_text(read("UNO", {"a": other}))


def test_a_leonardos_analog_input_on_a_digital_pin_goes_by_its_analog_name(read):
    assert "(Handle::Power, A6)" in sketch_text(read("leonardo", {"a": lever(4)}))


def test_every_name_of_a_template_can_be_shown_and_every_cab_function_switched(read):
    assert set(READINGS) - {*NUMBERS, *LAMPS} == {"own_brake", "own_reverser"}  # a SELD Controller's
    for function in (*get_args(CabFunction), "emergency", "quit"):
        assert function in sketch_text(read("uno", {"a": switch(2, function)})).lower()


def test_the_fingerprint_follows_the_wiring_and_not_the_marks(read):
    def of(**more):
        return fingerprint(read("uno", {"a": needle("stepper", 6, 7, 8, 9) | more}))

    assert of() == of(marks=[[0, 3], [50, 200]]) == of(unit="mph")
    assert len({of(), of(pins=[9, 7, 8, 6]), of(reversed=True)}) == 3


def test_a_3_volt_board_is_not_drawn_with_5_volts_on_its_inputs(read):
    page = wiring_page(read(PICO, {"a": lever("A0")}), "")
    assert "**3V3**" in page and "5V" not in page


def test_the_steps_after_a_flash_leave_nothing_uncalibrated_or_unflashed(read):
    board = read("uno", {"a": cam("power", ""), "b": lever("A0", "brake")})
    assert next_commands(board, "PORT") == [
        f"cabbridge firmware calibrate {board.path} a PORT",
        f"cabbridge firmware flash {board.path} PORT",
        "cabbridge calibrate levers:PORT --lever brake",
        "cabbridge run --controller levers:PORT",
    ]


def test_the_page_warns_of_an_unwired_reverser_and_of_a_meter_too_heavy_for_a_pin(read):
    page = wiring_page(read("uno", {"a": {"kind": "reverser", "pins": [7, 8]}, "b": needle("meter", 5)}), "")
    assert "must be wired" in page and "needs a transistor" in page


HOSTILE = [
    "<script>&\"'</text>",
    "*/ #error x \\",
    "a\n#error y",
    "[x](y) | `z` _w_ <b>",
    "速度計",
    "??/",
    "loop",
    "\x1b[2J\0",
]


def test_names_stay_text_in_the_picture_and_the_page(read):
    board = read("uno", {name: lamp(pin) for pin, name in enumerate(HOSTILE, start=2)})
    shown = {ascii(name)[1:-1] if not name.isprintable() else name for name in HOSTILE}
    picture = ElementTree.fromstring(wiring_picture(board))
    assert shown <= set(picture.itertext())
    assert {each.tag.partition("}")[2] for each in picture.iter()} == {"svg", "rect", "text", "g", "path"}
    html = MarkdownIt("commonmark").enable("table").render(wiring_page(board, "w.svg"))
    cells = ElementTree.fromstring(f"<page>{html}</page>").findall(".//tbody/tr/td[1]")
    assert {cell.text for cell in cells} == shown and not any(len(cell) for cell in cells)


def test_names_stay_text_in_the_sketch(read, board, tmp_path):
    path = read("uno", {name: lamp(pin) for pin, name in enumerate(HOSTILE, start=2)}).path
    path = path.rename(path.with_name('my "cab"); *\\.toml'))
    assert main(["firmware", "build", str(path), "--output", str(tmp_path / "out.hex")]) == 0
    uno = board(tmp_path / "out.hex")
    uno.run(0.02)
    assert uno.lines("I")[0][1][2] == "my_cab"


def test_the_wiring_command_writes_the_page_and_the_picture_beside_the_file(read, capsys):
    path = read("mega", {"door lamp": lamp(22)}).path
    assert main(["firmware", "wiring", str(path)]) == 0
    assert "| door lamp | anode: **D22** (1 kΩ); cathode: **GND** |" in capsys.readouterr().out
    assert "(desk-wiring.svg)" in path.with_name("desk-wiring.md").read_text()
    assert {"Mega", "door lamp", "D22"} <= set(
        ElementTree.parse(path.with_name("desk-wiring.svg")).getroot().itertext()
    )


def test_any_damage_to_a_file_gives_a_board_or_a_message(read):
    rng, outcomes = random.Random(3), set()
    junk = [
        0,
        -1,
        2**40,
        1.5,
        True,
        "",
        "A0",
        "eb",
        [],
        [[]],
        [0],
        [[0, 0]],
        [["N", 1]],
        [["", ""]],
        {},
        {"a": 1},
    ]
    for _ in range(max(int(os.environ.get("CABBRIDGE_FUZZ_CASES", 0)) // 100, 200)):
        parts = tomllib.loads(EVERY_KIND.read_text())["parts"]
        holder, key = parts, rng.choice(list(parts))
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(junk)
        try:
            board = read("mega", parts)
            outcomes.add(bool(sketch_text(board) and wiring_picture(board) and wiring_page(board, "")))
        except UserError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
