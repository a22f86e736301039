import shutil
from functools import cache
from pathlib import Path

import pytest

from bridge.boards.toolchain import missing_packages
from tests.firmware.simulator import SIMAVR_HEADERS, Mega, Uno, compile_image, compile_simulator

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def avr_tools():
    if missing := missing_packages(flashing=True):
        pytest.skip(f"the AVR tools are missing: apt install {' '.join(missing)}")


@pytest.fixture(scope="session")
def image(avr_tools, tmp_path_factory):
    """Builds a shipped sketch, or a sketch or board file of this folder, once. Gives its .hex file."""

    @cache
    def build(name, model):
        source = HERE / name if (HERE / name).exists() else name
        return compile_image(source, tmp_path_factory.mktemp("build"), model)

    return lambda name, model="uno": build(name, model)


@pytest.fixture(scope="session")
def simulator(tmp_path_factory):
    if not (shutil.which("cc") and SIMAVR_HEADERS.is_dir()):
        pytest.skip("the AVR simulator is missing: apt install gcc libsimavr-dev libelf-dev")
    return compile_simulator(tmp_path_factory.mktemp("simulator"))


@pytest.fixture
def board(simulator, image):
    """Makes an Uno or a Mega that holds what `image` builds from a name, or any other image, by its path."""
    made = []

    def make(program, model="uno"):
        path = program if isinstance(program, Path) else image(program, model)
        made.append({"uno": Uno, "mega": Mega}[model](simulator, path))
        return made[-1]

    yield make
    for each in made:
        each.close()
