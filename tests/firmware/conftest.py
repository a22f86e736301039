import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from bridge.boards.sources import find_sketch
from bridge.boards.toolchain import BOARDS, Toolchain, missing_packages
from tests.firmware.uno import Uno

HERE = Path(__file__).parent
SIMAVR_HEADERS = Path("/usr/include/simavr")


@pytest.fixture(scope="session")
def avr_tools():
    if missing := missing_packages(flashing=True):
        pytest.skip(f"the AVR tools are missing: apt install {' '.join(missing)}")


@pytest.fixture(scope="session")
def image(avr_tools, tmp_path_factory):
    """Builds a sketch once, and gives its .hex file."""

    @cache
    def build(name):
        sketch = find_sketch(str(HERE / name) if (HERE / name).is_dir() else name)
        toolchain = Toolchain(BOARDS["uno"], tmp_path_factory.mktemp(name), flashing=False)
        toolchain.build(sketch)
        return toolchain.image(sketch)

    return build


@pytest.fixture(scope="session")
def simulator(tmp_path_factory):
    if not (shutil.which("cc") and SIMAVR_HEADERS.is_dir()):
        pytest.skip("the AVR simulator is missing: apt install gcc libsimavr-dev libelf-dev")
    library = tmp_path_factory.mktemp("simulator") / "uno.so"
    compiler = ["cc", "-O2", "-Wall", "-Werror", "-shared", "-fPIC", "-isystem", SIMAVR_HEADERS]
    subprocess.run([*compiler, "-o", library, HERE / "native/uno.c", "-lsimavr"], check=True)
    return library


@pytest.fixture
def board(simulator, image):
    """Makes an Uno that holds a sketch, by its name, or any other image, by its path."""
    made = []

    def make(program):
        made.append(Uno(simulator, program if isinstance(program, Path) else image(program)))
        return made[-1]

    yield make
    for uno in made:
        uno.close()
