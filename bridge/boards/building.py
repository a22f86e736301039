"""Builds a board file or a sketch into a firmware image, and flashes that to a board."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bridge.boards.board_file import BoardFile, read_board_file
from bridge.boards.models import MODELS, BoardModel
from bridge.boards.port import BAUD, open_port
from bridge.boards.sketch import sketch_name, sketch_text
from bridge.boards.sources import find_sketch
from bridge.boards.toolchain import Toolchain
from bridge.errors import UserError, say
from bridge.files.writing import write_atomically

# Memory to leave free for the stack, since the compiler counts only globals. The deepest stack measured, with
# every kind of part, is 226 bytes.
STACK_BYTES = 300


def find_source(name: str, model: BoardModel | None) -> tuple[BoardFile | Path, BoardModel]:
    """A board file or a sketch, and the board to build it for."""
    if name.lower().endswith(".toml"):
        board = read_board_file(Path(name), model)
        return board, board.model
    if Path(name).is_char_device():
        raise UserError(f"{name} is a port. Name the board file or the sketch first, and then the port.")
    return find_sketch(name), model or MODELS["uno"]


def _check_room(board: BoardFile, account: str) -> None:
    if (found := re.search(r"leaving (\d+) bytes", account)) and int(found[1]) < STACK_BYTES:
        raise UserError(
            f"{board.path} leaves {found[1]} bytes of memory, and the {board.model.title} needs "
            f"{STACK_BYTES} to run. Use fewer marks (8 bytes each) or parts, or a Mega."
        )


@contextmanager
def _built(source: BoardFile | Path, model: BoardModel, flashing: bool) -> Iterator[tuple[Toolchain, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        toolchain = Toolchain(model, Path(folder), flashing)
        if isinstance(source, Path):
            say(f"Building {source}")
            say(toolchain.build(source))
            yield toolchain, source
        else:
            say(f"Building {source.path} for the {model.title}")
            sketch = Path(folder, "sketch", sketch_name(source), f"{sketch_name(source)}.ino")
            write_atomically(sketch, sketch_text(source).encode())
            say(account := toolchain.build(sketch))
            _check_room(source, account)
            yield toolchain, sketch


def build(source: BoardFile | Path, model: BoardModel, output: Path | None) -> None:
    with _built(source, model, flashing=False) as (toolchain, sketch):
        if output:
            write_atomically(output, toolchain.image(sketch).read_bytes())
            say(f"Wrote {output}")


def flash(source: BoardFile | Path, model: BoardModel, port: Path) -> None:
    with open_port(str(port), BAUD):
        pass  # avrdude would ignore a running daemon's lock, and fail with no word of why
    with _built(source, model, flashing=True) as (toolchain, sketch):
        say(f"Flashing {port}")
        toolchain.flash(sketch, port)
