"""Boards that the simulator does not run."""

import subprocess
from pathlib import Path

import pytest
from pytest import approx

from bridge.boards.board_file import read_board_file
from bridge.boards.sketch import sketch_text
from bridge.wire import unseal
from tests.firmware.host_compiler import DRIVERS, LIBRARY, compile_native
from tests.firmware.parts import state

pytestmark = pytest.mark.tools

EVERY_KIND = Path(__file__).with_name("every_kind.toml")


@pytest.mark.parametrize(("core", "pwm_levels"), [("ESP32", 255), ("RENESAS", 4095)])
def test_the_library_works_with_no_avr_header_and_other_widths(tmp_path, core, pwm_levels):
    """As one translation unit, which compiles several times faster."""
    includes = "".join(f'#include "{path}"\n' for path in sorted(LIBRARY.glob("*.cpp")))
    (tmp_path / "sketch.cpp").write_text(includes + sketch_text(read_board_file(EVERY_KIND)))
    # A part adds itself to its list before its own constructor has run, which the vptr check dislikes.
    options = f"-DARDUINO_ARCH_{core}", "-fno-sanitize=vptr", "-I", DRIVERS, "-I", LIBRARY.parent
    program = compile_native(tmp_path, *options, tmp_path / "sketch.cpp", DRIVERS / "other_chip.cpp")
    printed = subprocess.run([program], input=state(speed=805, cylinder=100), capture_output=True, check=True)
    request, introduction, *_, report, outputs = printed.stdout.splitlines()
    assert unseal(introduction)[:4] == ["I", "1", "both", "every_kind"]
    assert unseal(request) == ["T"]
    assert unseal(report)[:2] == ["M", "256"]
    duty, pulse_us = map(float, outputs.split())
    assert duty == approx(0.754962, abs=0.51 / pwm_levels)  # 100 kPa is 14.5038 psi, down from 90 %
    assert pulse_us == approx(544 + 95 / 180 * 1856, abs=3)


def test_a_leonardo_compiles_with_every_example(image):
    for name in "FullCab", "LeversAndDashboard", "EveryPart":
        symbols = subprocess.check_output(
            ["avr-nm", "-C", image(name, "leonardo").with_suffix(".elf")], text=True
        )
        assert "Serial_::write" in symbols  # its port is USB
