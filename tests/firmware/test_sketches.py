"""What a builder reads beside each sketch agrees with the sketch."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bridge.boards.sources import shipped_sketches
from bridge.boards.toolchain import BOARDS, Toolchain
from tests.firmware.uno import A0, DIRECTION
from tests.firmware.wiring import draw, pin_table

NAMES = ["FullCab", "Levers", "LeversAndDashboard", "Speedometer"]
PORT_REGISTERS = {0x2B: range(8), 0x25: range(8, 14), 0x28: range(14, 20)}


@pytest.mark.parametrize("name", NAMES)
def test_the_picture_is_drawn_from_the_pin_table(name):
    sketch = shipped_sketches()[name]
    picture = sketch.with_name("wiring.svg").read_text()
    assert picture == draw(sketch), "run python -m tests.firmware.wiring"
    words = set(ElementTree.fromstring(picture).itertext())
    assert {wire.pin for wire in pin_table(sketch) if wire.on_board} <= words


@pytest.mark.parametrize("name", NAMES)
def test_the_pin_table_lists_just_the_pins_that_the_board_uses(board, name):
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

    listed = (re.fullmatch(r"([AD])(\d+)", wire.pin) for wire in pin_table(shipped_sketches()[name]))
    assert used - {13} == {int(pin[2]) + (A0 if pin[1] == "A" else 0) for pin in listed if pin}


def test_the_manuals_code_compiles(avr_tools, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/dashboard.md").read_text()
    blocks = re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL)
    lines = re.findall(r"^\|[^|]+\| `(.*?;)` \|", manual, re.MULTILINE)
    assert len(blocks) > 1 and len(lines) > 10
    sketch = tmp_path / "Manual/Manual.ino"
    sketch.parent.mkdir()
    sketch.write_text("\n".join(blocks + lines))
    assert "Sketch uses" in Toolchain(BOARDS["nano"], tmp_path, flashing=False).build(sketch)
