"""What the benchmarks share: `--short`, an optional size, and a config folder of their own."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

IS_SHORT = "--short" in sys.argv


def numbers() -> list[int]:
    return [int(word) for word in sys.argv[1:] if word != "--short"]


def size(full: int, short: int) -> int:
    """The number on the command line, if there is one."""
    return next(iter(numbers()), short if IS_SHORT else full)


@contextmanager
def empty_config_folder() -> Iterator[Path]:
    """So that the user's own config and calibrations neither count nor change."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_CONFIG_HOME"] = home
        (folder := Path(home, "cabbridge")).mkdir()
        yield folder
