"""The steps of `firmware calibrate` with no board, and what it writes back."""

import tomllib

import pytest

from bridge.boards.parts import CamPart, MeterPart
from bridge.boards.storing import store_rows
from bridge.boards.walks import CamWalk, NeedleWalk, printed_readings
from bridge.errors import UserError

METER = MeterPart(kind="meter", shows="speed", pins=(5,), marks=((0, 0), (100, 100)))


def press(walk, keys):
    for key in keys.split():
        walk.press(key)


@pytest.mark.parametrize(
    ("answer", "readings"),
    [
        ("0 10  20", [0, 10, 20]),
        ("0, 2.5; 5,", [0, 2.5, 5]),
        ("-500 TO 500 by 500", [-500, 0, 500]),
        ("0 to 50 by 20", [0, 20, 40, 50]),
        ("0 to 0.3 by 0.1", [0, 0.1, 0.2, 0.3]),
    ],
)
def test_printed_marks_as_people_list_them(answer, readings):
    assert printed_readings(answer) == readings


@pytest.mark.parametrize(
    "answer", ["5", "0 0,5 1", "0 nan", "0-160", "0 to 9 by 0", "0 to 999999999 by 0.0001", "9 to 0 by 1"]
)
def test_a_list_that_will_not_do_is_refused(answer):
    with pytest.raises(ValueError, match=r"^(Write|Give|Go) "):
        printed_readings(answer)


def test_the_needle_starts_each_mark_where_the_last_two_point():
    walk = NeedleWalk(METER, 2, [0, 20, 40, 60])
    press(walk, "up " * 30)
    assert walk.request() == "N,2,10000"  # held at full output
    press(walk, "enter" + " down" * 5 + " left enter")
    assert (walk.rows, walk.position) == ([(0, 100), (20, 80)], 60)  # 51 levels of 255 are 20 %


def test_a_mark_out_of_order_is_refused_and_can_be_skipped_or_gone_back_on():
    walk = NeedleWalk(METER, 1, [0, 100, 120])
    press(walk, "b enter enter")
    with pytest.raises(ValueError, match="not past the last mark"):
        walk.press("enter")
    press(walk, "b s")
    with pytest.raises(ValueError, match="needs two marks"):
        walk.press("s")
    walk.press("enter")
    assert walk.done and walk.rows == [(0, 0), (120, 100)]


def test_a_cams_code_is_taken_only_once_it_is_steady_after_enter():
    walk = CamWalk(CamPart(kind="cam", handle="brake", pins=(2, 3, 4)), ["B0", "B1", "EB"])
    for time_s in 0, 1:
        walk.hear(["W", "1", "4"], time_s)
    walk.press("enter")
    for time_s, heard in (1.1, "W,1,4"), (1.2, "W,1,0"), (1.3, "W,1,0"), (1.4, "W,0,0"), (1.4, "W,1,x"):
        walk.hear(heard.split(","), time_s)
    assert walk.rows == []
    walk.hear(["W", "1", "0"], 1.4)
    with pytest.raises(ValueError, match="no service notch"):
        walk.press("s")
    walk.press("enter")
    for time_s in 2, 2.2:
        walk.hear(["W", "1", "1"], time_s)
    assert walk.rows == [("B0", "000"), ("B1", "100")]
    assert "reads as B0" in walk.advice()


BEFORE = """board = "uno"  # mine
[parts.a]
kind = "meter"
shows = "speed"
pins = [5]
marks = [  # measured [roughly]
  [0, 0],  # peg
  # the middle is bent
  [50, 40], # goes
  [100, 90]  # top
  # end
]  # after

[parts.b]
kind = "cam"
handle = "reverser"
pins = [2, 3]  # blue, red

# Next comes c.
[parts.c]
kind = "fault_lamp"
pins = [13]
"""
AFTER = """board = "uno"  # mine
[parts.a]
kind = "meter"
shows = "speed"
pins = [5]
marks = [
    # measured [roughly]
    [0, 1.5],  # peg
    [60, 50],
    # the middle is bent
    # goes
    [100, 91],  # top
    # end
]  # after

[parts.b]
kind = "cam"
handle = "reverser"
pins = [2, 3]  # blue, red
codes = [
    ["F", "10"],
    ["N", "00"],
]

# Next comes c.
[parts.c]
kind = "fault_lamp"
pins = [13]
"""
MARKS, CODES = [(0.0, 1.5), (60.0, 50.0), (100.0, 91.0)], [("F", "10"), ("N", "00")]


@pytest.mark.parametrize(("start", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_every_comment_is_kept_in_its_place(tmp_path, start, ending):
    path = tmp_path / "desk.toml"
    path.write_bytes((start + BEFORE.replace("\n", ending)).encode())
    for _ in range(2):
        store_rows(path, "a", "marks", MARKS)
        store_rows(path, "b", "codes", CODES)
        assert path.read_bytes().decode() == AFTER.replace("\n", ending)


@pytest.mark.parametrize(
    "part",
    [
        '[parts.b]\nkind = "cam"\nhandle = "reverser"\npins = [2, 3] # no last newline',
        '[parts]\nb = { kind = "cam", handle = "reverser", pins = [2, 3] }\n',
        'parts.b.kind = "cam"\nparts.b.handle = "reverser"\nparts.b.pins = [2, 3]\n',
        '[parts]\nb.kind = "cam"\nb.handle = "reverser"\nb.pins = [2, 3]\nb.codes = []\n',
    ],
)
def test_a_part_may_be_written_in_any_of_tomls_ways(tmp_path, part):
    path = tmp_path / "desk.toml"
    path.write_text('board = "uno"\n' + part)
    store_rows(path, "b", "codes", CODES)
    cam = {"kind": "cam", "handle": "reverser", "pins": [2, 3], "codes": [["F", "10"], ["N", "00"]]}
    assert tomllib.loads(path.read_text()) == {"board": "uno", "parts": {"b": cam}}


def test_a_file_that_was_spoiled_meanwhile_is_left_alone_and_the_marks_are_printed(tmp_path):
    path = tmp_path / "desk.toml"
    path.write_text(BEFORE + "half typed")
    with pytest.raises(UserError, match=r"marks = \[\[0, 1.5\], \[60, 50\], \[100, 91\]\]"):
        store_rows(path, "a", "marks", MARKS)
    assert path.read_text() == BEFORE + "half typed"
