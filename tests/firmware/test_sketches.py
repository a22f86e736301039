"""What a builder reads, beside each example and in the manual, agrees with what the board does."""

import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bridge.boards.board_file import read_board_file
from bridge.boards.parts import PART_KINDS
from tests.firmware.examples import BOARD_FILES, generated_files
from tests.firmware.simulator import A0, DIRECTION, compile_image

NAMES = ["FullCab", "Levers", "LeversAndDashboard", "Speedometer"]
PORT_REGISTERS = {0x2B: range(8), 0x25: range(8, 14), 0x28: range(14, 20)}
DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("name", NAMES)
def test_each_example_is_made_from_its_board_file(name):
    for path, text in generated_files(BOARD_FILES[name]).items():
        assert path.read_text() == text, "run python -m tests.firmware.examples"


@pytest.mark.parametrize("name", NAMES)
def test_the_pin_table_and_the_picture_have_just_the_pins_that_the_board_uses(board, name):
    uno = board(name)
    used = set()
    for pin in range(20):
        uno.listen(DIRECTION + pin, lambda time_s, is_output, pin=pin: used.add(pin))
    for analog_input in range(6):  # each has its own voltage, so that a reading names its pin
        uno.set_volts(A0 + analog_input, (analog_input + 0.5) * 100 / 1023 * 5)
    uno.run(0.05)
    for register, pins in PORT_REGISTERS.items():  # a switch has its pull-up on
        used |= {pin for bit, pin in enumerate(pins) if uno.peek(register) >> bit & 1}
    used |= {A0 + int(reading) // 100 for _, fields in uno.lines("L") for reading in fields[:2]}

    names = {f"D{pin}" if pin < A0 else f"A{pin - A0}" for pin in used - {13}}
    assert (
        set(re.findall(r"\*\*([AD]\d+)\*\*", BOARD_FILES[name].with_name("README.md").read_text())) == names
    )
    words = ElementTree.parse(BOARD_FILES[name].with_name("wiring.svg")).getroot().itertext()
    assert {word for word in words if re.fullmatch(r"[AD]\d+", word)} == names


def test_the_guide_has_no_cpp_and_its_parts_make_one_sound_board(tmp_path):
    guide = (DOCS / "dashboard.md").read_text()
    assert "```cpp" not in guide and "cab::" not in guide
    blocks = [block.replace("\n   ", "\n") for block in re.findall(r"```toml(\n.*?)```", guide, re.DOTALL)]
    (tmp_path / "desk.toml").write_text("".join(blocks))
    assert {part.kind for part in read_board_file(tmp_path / "desk.toml").parts.values()} >= {
        "stepper",
        "cam",
    }
    assert tomllib.loads(blocks[0])["parts"]["speedometer"]["pins"] == [6, 7, 8, 9]  # as in its picture


def test_the_reference_names_every_kind_and_key():
    reference = (DOCS / "board-files.md").read_text()
    for kind, shape in PART_KINDS.items():
        assert [
            word for word in (kind, *shape.__struct_fields__) if not re.search(f"`{word}[` ]", reference)
        ] == []


def test_the_references_code_compiles(avr_tools, tmp_path):
    (code,) = re.findall(r"```cpp\n(.*?)```", (DOCS / "board-files.md").read_text(), re.DOTALL)
    sketch = tmp_path / "Manual/Manual.ino"
    sketch.parent.mkdir()
    sketch.write_text(code)
    assert compile_image(sketch, tmp_path, "nano").stat().st_size > 0
