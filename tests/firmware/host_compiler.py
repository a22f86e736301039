"""Compiles the firmware's code for this machine, with sanitizers."""

import shutil
import subprocess
from pathlib import Path

import pytest

from bridge.files.places import shipped_folder

LIBRARY = shipped_folder("firmware") / "src/cabbridge"
DRIVERS = Path(__file__).with_name("native")


def compile_native(folder, *arguments):
    if not shutil.which("g++"):
        pytest.skip("no C++ compiler: apt install g++")
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined,float-cast-overflow"]
    program = folder / "program"
    subprocess.run(
        ["g++", *flags, "-fno-sanitize-recover=all", "-I", LIBRARY, "-o", program, *arguments], check=True
    )
    return program
