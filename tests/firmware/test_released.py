"""Version 0.1.0's sketches on today's library, and boards that still hold 0.1.0 on today's daemon."""

import re
import tarfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.firmware.parts import FourPinMotor, Pin, ShiftRegister, Tm1637, state
from tests.firmware.simulator import A0, A1, A2, A3, A4, compile_image
from tests.rig import Board, daemon, wait_for

# As a builder who needed a cam switch wrote one. Its names are the ones that the library might have taken.
OWN_PARTS = """
const float MPH = 1.609;
struct CamNotch {};
class CamSwitch : public Control {
 public:
  void begin() override {}
  void sample(Positions &positions) override {
    positions.lever(Handle::Brake) = 77;
    positions.buttons |= 0x100;
  }
} cam;
class Coil : public Needle {
 public:
  Coil() : Needle(Value::Speed, Dial(100 * MPH, 255)) {}
  void begin() override {}
  void moveTo(float level) override { analogWrite(6, level); }
} coil;
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Its library, its examples and its manual."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("released-0.1.0.tar.gz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture(scope="module")
def flashed_then(avr_tools, released, tmp_path_factory):
    @cache
    def build(name):
        with patch("bridge.boards.toolchain.shipped_folder", lambda _: released / "firmware"):
            return compile_image(released / "firmware/examples" / name, tmp_path_factory.mktemp("then"))

    return build


def what_it_does(uno):
    needle, digits, ring = FourPinMotor(uno, position=0), Tm1637(uno), ShiftRegister(uno, 11, 12, 10, 8)
    lamps = [Pin(uno, pin) for pin in (A0, A1, A2, A3, A4, 13)]
    seen = []
    uno.run(2.6)
    for step, line in enumerate(
        [state(speed=300, limit=90, atc=45, cylinder=200, lamps=41), state(speed=0), b""]
    ):
        uno.set_volts(A0, step)
        uno.set_volts(A1, 5 - step * 2)
        uno.press(10, step == 1)
        uno.press(A2, step == 2)
        uno.stream(line, 0.6)
        levers = [fields for _, fields in uno.lines("L")[-1:]]
        outputs = needle.position, digits.texts[-1][1], ring.outputs, uno.pwm_percent(5)
        seen.append((*outputs, [lamp.high for lamp in lamps], levers))
    return seen, uno.lines("I")[0][1][:3]


@pytest.mark.parametrize("name", ["FullCab", "Levers", "LeversAndDashboard", "Speedometer"])
def test_an_old_example_and_its_board_file_do_what_it_did(board, released, flashed_then, tmp_path, name):
    before = what_it_does(board(flashed_then(name)))
    assert before[0][0] != before[0][1] != before[0][2]
    assert what_it_does(board(compile_image(released / "firmware/examples" / name, tmp_path))) == before
    assert what_it_does(board(name)) == before


def test_every_line_of_the_old_manual_and_a_builders_own_parts_still_work(board, released, tmp_path):
    manual = (released / "docs/dashboard.md").read_text()
    blocks = re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL)
    lines = re.findall(r"^\|[^|]+\| `(.*?;)` \|", manual, re.MULTILINE)
    assert (len(blocks), len(lines)) == (2, 13)
    sketch = tmp_path / "Manual/Manual.ino"
    sketch.parent.mkdir()
    sketch.write_text("\n".join([*blocks, *lines, OWN_PARTS]))
    uno = board(compile_image(sketch, tmp_path))
    uno.run(0.05)
    assert uno.lines("I")[0][1] == ["1", "both", "My cab"]
    _, brake, _, buttons = uno.lines("L")[-1][1]
    assert (brake, int(buttons, 16) & 0x100) == ("77", 0x100)


def test_an_old_board_drives_and_follows_todays_daemon(board, flashed_then):
    uno = board(flashed_then("LeversAndDashboard"))
    needle = FourPinMotor(uno, position=0)
    with Board() as witness, uno.plugged_in() as port:
        words = "--controller", f"levers:{port}", "--display", port, "--display", witness.path
        with daemon("run", "--route", "flat", *words):

            def drives(state):
                uno.set_volts(A0, 0 if state["lamps"] & 256 else 5)  # off, whenever the interlock asks
                return state["speed"] >= 60

            witness.state(drives)
            wait_for(lambda: needle.position >= 30, "the needle to pass 6 km/h")
            uno.press(10)
            witness.state(lambda state: state["lamps"] & 64)  # the horn
