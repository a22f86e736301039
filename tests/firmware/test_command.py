"""`cabbridge firmware export`, `build` and `flash`."""

import os
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from select import select

import pytest

from bridge.boards.toolchain import DEBIAN_HARDWARE
from bridge.cli.main import main
from tests.firmware.parts import FourPinMotor, Pin, state
from tests.rig import Board, daemon, wait_for


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def firmware(capsys):
    def run(*words):
        status = main(["firmware", *map(str, words)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """An empty PATH."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def bootloader(avr_tools, tmp_path):
    """Optiboot from the core's source: Debian's ready-made image runs past the end of the flash."""
    options = ["-w", "-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-mmcu=atmega328p"]
    options += [
        "-DF_CPU=16000000L",
        "-DBAUD_RATE=115200",
        "-DLED_START_FLASHES=0",
        "-nostartfiles",
        "-nostdlib",
    ]
    options += ["-Wl,--section-start=.text=0x7e00,--section-start=.version=0x7ffe,--relax"]
    source = DEBIAN_HARDWARE / "arduino/avr/bootloaders/optiboot/optiboot.c"
    subprocess.run(["avr-gcc", *options, "-o", "boot.elf", source], check=True)
    subprocess.run(["avr-objcopy", "-j", ".text", "-O", "ihex", "boot.elf", "boot.hex"], check=True)
    return tmp_path / "boot.hex"


@pytest.fixture
def port():
    with Board() as silent:
        yield silent.path


def write_sketch(name, parts):
    path = Path(name, f"{name}.ino")
    path.parent.mkdir()
    loop = 'void setup() { cab::begin("mine"); }\nvoid loop() { cab::update(); }\n'
    path.write_text(f"#include <CabBridge.h>\nusing namespace cab;\n{parts}\n{loop}")
    return path


def test_export_fills_the_sketchbook_and_keeps_edited_sketches(firmware, home):
    assert firmware("export")[0] == 0
    for name in "library.properties", "src/CabBridge.h", "examples/Levers/Levers.ino":
        assert (home / "Arduino/libraries/CabBridge" / name).is_file()
    assert {path.name for path in (home / "Arduino/FullCab").iterdir()} == {
        "FullCab.toml",
        "FullCab.ino",
        "README.md",
        "wiring.svg",
    }

    (home / "Arduino/FullCab/FullCab.ino").write_text("mine")
    status, printed = firmware("export", "--overwrite")
    assert status == 0 and f"Kept {home}/Arduino/FullCab" in printed
    assert (home / "Arduino/FullCab/FullCab.ino").read_text() == "mine"


def test_export_replaces_an_edited_library_only_when_told_to(firmware):
    firmware("export", "book")
    header = Path("book/libraries/CabBridge/src/CabBridge.h")
    header.write_text("mine")
    status, printed = firmware("export", "book")
    assert (status, header.read_text()) == (1, "mine")
    assert str(header) in printed and "--overwrite" in printed
    assert firmware("export", "book", "--overwrite")[0] == 0
    assert "#pragma once" in header.read_text()


def test_an_edited_export_builds_for_a_nano_with_the_users_other_libraries(
    firmware, board, home, monkeypatch
):
    firmware("export")
    monkeypatch.chdir(home / "Arduino")
    Path("libraries/CabBridge/src/CabBridge.h").write_text("#error an old version")
    Path("libraries/Names").mkdir()
    Path("libraries/Names/Names.h").write_text('#define NAME "edited"\n')
    sketch = Path("Speedometer/Speedometer.ino")
    sketch.write_text("#include <Names.h>\n" + sketch.read_text().replace('"Speedometer"', "NAME"))

    status, printed = firmware("build", "Speedometer", "--board", "nano-old", "--output", "my cab.hex")
    assert status == 0 and "Maximum is 30720 bytes" in printed
    uno = board(home / "Arduino/my cab.hex")
    uno.run(0.02)
    assert uno.lines("I")[0][1][2] == "edited"


def test_a_needle_on_the_wrong_pin_stops_the_build(firmware, avr_tools):
    parts = "MeterNeedle a(Value::Speed, Dial(160, 100), 4);\nServoNeedle b(Value::Speed, Dial(160, 180), 5);"
    status, printed = firmware("build", write_sketch("Wrong", parts))
    assert status == 1 and "Wrong.ino did not build" in printed
    assert "needs a PWM pin" in printed and "needs pin 9 or 10" in printed


def test_flashing_through_the_bootloader(firmware, board, bootloader):
    uno = board(bootloader)
    with uno.plugged_in(ready_to_boot=lambda port: select([port], [], [], 0)[0]) as port:
        status, printed = firmware("flash", "speedometer", port)
    assert status == 0, printed

    uno.output.clear()
    uno.reset()
    needle = FourPinMotor(uno)
    uno.run(1.2)  # the bootloader listens for a second
    uno.stream(state(speed=160), 3)
    assert b"$I,1,dashboard,Speedometer," in uno.output
    assert needle.position == 81


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["build", "spedometer"], "Did you mean 'Speedometer'?"),
        (["build", "desk"], "Did you mean 'desk.toml'?"),
        (["flash", os.devnull, "desk.toml"], "is a port. Name the board file or the sketch first"),
        (["build", "nowhere/mine.ino"], "nowhere/mine.ino"),
        (["build", "loose.ino"], "in a folder named loose"),
        (["flash", "FullCab", "absent"], "absent is not there"),
        (["flash", "FullCab", "loose.ino"], "loose.ino does not open as a serial device"),
        (["export", "loose.ino"], "Cannot write loose.ino/"),
    ],
)
def test_mistakes_are_named(firmware, words, message):
    Path("loose.ino").touch()
    Path("desk.toml").touch()
    status, printed = firmware(*words)
    assert status == 1 and message in printed


def test_a_port_that_the_daemon_has_is_not_flashed(firmware, port):
    with daemon("run", "--route", "flat", "--display", port) as running:
        running.wait_to_say("connected")
        status, printed = firmware("flash", "Speedometer", port)
    assert status == 1 and f"{port} is busy" in printed


def test_missing_tools_are_named(firmware, tools, port):
    status, printed = firmware("build", "FullCab")
    assert status == 1 and "sudo apt install arduino-builder" in printed and "avrdude" not in printed
    assert "avrdude" in firmware("flash", "FullCab", port)[1]


def test_arduino_cli_serves_where_debians_tools_are_missing(firmware, tools, port):
    """Against a stand-in that fails to upload, since Debian 12 has no arduino-cli."""
    (tools / "arduino-cli").write_text('#!/bin/sh\necho "$@"\n[ "$1" = compile ]\n')
    (tools / "arduino-cli").chmod(0o755)
    status, printed = firmware("flash", "Levers", port, "--board", "nano-old")
    assert "compile --fqbn arduino:avr:nano:cpu=atmega328old --library " in printed
    assert f"upload --verify --fqbn arduino:avr:nano:cpu=atmega328old --port {port} --input-dir " in printed
    assert status == 1 and f"{port} was not flashed" in printed


def test_any_fqbn_goes_to_arduino_cli_even_where_debians_tools_are_there(firmware, home, monkeypatch):
    fqbn = "esp32:esp32:esp32s3:USBMode=hwcdc,CDCOnBoot=cdc"
    Path("desk.toml").write_text(f'board = "{fqbn}"\n[parts.a]\nkind = "fault_lamp"\npins = [38]\n')
    monkeypatch.setenv("PATH", str(home))
    status, printed = firmware("build", "desk.toml")
    assert status == 1 and "needs arduino-cli" in printed and "core install esp32:esp32\n" in printed
    monkeypatch.setenv("PATH", f"{home}:{os.defpath}")
    (home / "arduino-cli").write_text('#!/bin/sh\necho "$@"\ncat "$8" > "$7/desk.ino.bin"\n')
    (home / "arduino-cli").chmod(0o755)
    status, printed = firmware("build", "desk.toml", "--output", "kept")
    assert status == 0 and f"compile --fqbn {fqbn} --library " in printed
    assert "FaultLamp part1_a(38);" in Path("kept").read_text() == firmware("sketch", "desk.toml")[1]


def test_a_board_file_is_flashed_through_a_megas_bootloader(firmware, board):
    mega = board(DEBIAN_HARDWARE / "arduino/avr/bootloaders/stk500v2/stk500boot_v2_mega2560.hex", "mega")
    Path("desk.toml").write_text('board = "mega"\n[parts.a]\nkind = "lamp"\nshows = "horn"\npins = [22]\n')
    with mega.plugged_in(ready_to_boot=lambda port: select([port], [], [], 0)[0]) as port:
        status, printed = firmware("flash", "desk.toml", port)
    assert status == 0 and f"cabbridge run --display {port}" in printed, printed
    lamp = Pin(mega, 22)
    mega.stream(state(lamps=64), 0.2)
    assert lamp.high


def test_a_leonardo_is_rebooted_at_1200_baud_and_flashed_on_the_port_that_then_appears(
    firmware, avr_tools, home, monkeypatch, port
):
    """Against a stand-in for avrdude, since the simulator has no USB host."""
    (home / "avrdude").write_text('#!/bin/sh\necho "$@"\nexit 1\n')
    (home / "avrdude").chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
    monkeypatch.setattr("bridge.boards.port.PORTS_FOLDER", home)
    (home / "ttyACM0").touch()  # some other board

    def reboot():
        with open(port, "rb", opener=lambda path, _: os.open(path, os.O_RDONLY | os.O_NOCTTY)) as line:
            wait_for(lambda: termios.tcgetattr(line)[4] == termios.B1200)
        (home / "ttyACM1").touch()

    with ThreadPoolExecutor() as leonardo:
        rebooted = leonardo.submit(reboot)
        _, printed = firmware("flash", "Speedometer", port, "--board", "leonardo")
        rebooted.result()
    assert f"-c avr109 -p m32u4 -P {home}/ttyACM1 -b 57600" in printed


def test_a_board_file_that_would_overrun_the_stack_is_refused(firmware, avr_tools):
    marks = [[reading, reading] for reading in range(50)]
    parts = (
        f'[parts.m{pin}]\nkind = "meter"\nshows = "speed"\npins = [{pin}]\nmarks = {marks[pin:]}\n'
        for pin in (3, 5, 6, 9)
    )
    Path("desk.toml").write_text('board = "uno"\n' + "".join(parts))
    status, printed = firmware("build", "desk.toml")
    assert status == 1 and "Use fewer marks" in printed
