"""Building and flashing with whichever Arduino tools are installed."""

import re
import shutil
import subprocess
from pathlib import Path

from bridge.boards.models import BoardModel
from bridge.boards.port import start_usb_bootloader
from bridge.boards.sources import LIBRARY_NAME, default_sketchbook
from bridge.errors import UserError
from bridge.files.places import shipped_folder

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
_BUILDER_SETTINGS = Path("/usr/share/arduino-builder")
# Debian 12's core uses a macro that its compiler does not define for C++.
_CORE_FIX = "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"
_UPLOAD_TIMEOUT_S = 90
_BUILD_TIMEOUT_S = 600


def missing_packages(flashing: bool) -> list[str]:
    """The Debian packages that building, or flashing too, needs and that are not installed."""
    installed = {
        "arduino-builder": shutil.which("arduino-builder"),
        "arduino-core-avr": (DEBIAN_HARDWARE / "arduino/avr").is_dir(),
        "gcc-avr": shutil.which("avr-g++"),
        "avrdude": not flashing or shutil.which("avrdude"),
    }
    return [package for package, found in installed.items() if not found]


def _run(command: list[str | Path], folder: Path, timeout_s: int, failure: str) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=timeout_s,
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"{command[0]} had not finished after {timeout_s} s.\n{failure}") from None
    if done.returncode != 0:
        raise UserError(f"{command[0]} failed:\n{done.stdout.expandtabs().strip()}\n\n{failure}")
    return done.stdout.strip()


class Toolchain:
    """Debian's arduino-builder and avrdude, or else arduino-cli, working in an empty folder."""

    def __init__(self, board: BoardModel, folder: Path, flashing: bool) -> None:
        self._board = board
        self._folder = folder
        self._output = folder / "output"
        missing = missing_packages(flashing)
        self._bootloader = None if missing else board.bootloader  # without one, arduino-cli does everything
        if self._bootloader is None and not shutil.which("arduino-cli"):
            remedy = f"{board.fqbn} needs arduino-cli. Install it, and run: {self._core_command}"
            if board.bootloader:
                remedy = f"Some Arduino tools are missing. Run: sudo apt install {' '.join(missing)}"
                remedy += "\nOr install arduino-cli."
            raise UserError(f"{remedy}\nFor the Arduino IDE, see `cabbridge firmware export` and `sketch`.")

    @property
    def _core_command(self) -> str:
        return f"arduino-cli core install {':'.join(self._board.fqbn.split(':')[:2])}"

    def image(self, sketch: Path) -> Path:
        """The firmware image that `build` made. An AVR's is in Intel hex; other cores make other formats."""
        images = (self._output / f"{sketch.name}.{kind}" for kind in ("uf2", "hex", "bin"))
        if image := next(filter(Path.is_file, images), None):
            return image
        raise UserError(
            f"The core of {self._board.fqbn} made no image that can be kept. Flash the board instead."
        )

    def build(self, sketch: Path) -> str:
        """Compiles the sketch, and returns the compiler's report of the memory used."""
        libraries = self._folder / "libraries"
        libraries.mkdir()
        self._output.mkdir()
        failure = f"{sketch.name} did not build. Mend the first error above."
        (libraries / LIBRARY_NAME).symlink_to(shipped_folder("firmware"))
        command: list[str | Path]
        if self._bootloader is None:
            command = ["arduino-cli", "compile", "--fqbn", self._board.fqbn]
            command += ["--library", libraries / LIBRARY_NAME, "--build-path", self._output]
            failure += f" If the platform is missing, run: {self._core_command}"
        else:
            # Link in the user's other libraries, but always build with the shipped version of CabBridge.
            for library in (default_sketchbook() / "libraries").glob("*/"):
                if library.name != LIBRARY_NAME:
                    (libraries / library.name).symlink_to(library)
            command = ["arduino-builder", "-compile", "-fqbn", self._board.fqbn, "-prefs", _CORE_FIX]
            command += ["-hardware", _BUILDER_SETTINGS, "-hardware", DEBIAN_HARDWARE, "-tools", libraries]
            command += ["-libraries", libraries, "-build-path", self._output]
        account = _run([*command, sketch], self._folder, _BUILD_TIMEOUT_S, failure)
        # Debian leaves out a Leonardo's bootloader, which flashing through it does not need.
        return re.sub(r"Bootloader file specified but missing.*\n", "", account)

    def flash(self, sketch: Path, port: Path) -> None:
        """Writes what `build` made through the board's bootloader, and reads it back."""
        command: list[str | Path]
        if self._bootloader is None:
            command = ["arduino-cli", "upload", "--verify", "--fqbn", self._board.fqbn]
            command += ["--port", port, "--input-dir", self._output, sketch]
        else:
            chip, protocol, baud, in_sketch_usb = self._bootloader
            listening = start_usb_bootloader(port) if in_sketch_usb else port
            command = [
                "avrdude",
                "-q",
                "-q",
                "-c",
                protocol,
                "-p",
                chip,
                "-P",
                listening,
                "-b",
                str(baud),
                "-D",
            ]
            command += ["-U", f"flash:w:{self.image(sketch).name}:i"]
            if protocol == "arduino":
                command += ["-x", "attempts=3"]  # ten attempts, the default, take a minute to fail
        failure = (
            f"{port} was not flashed. Close whatever else has it open, free pins 0 and 1, "
            "and check which board it is: many Nanos need nano-old."
        )
        _run(command, self._output, _UPLOAD_TIMEOUT_S, failure)
