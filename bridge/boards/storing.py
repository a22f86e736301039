"""Puts a calibration into a board file, and leaves the rest of the file as its owner wrote it."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from tomlkit.items import Array, Table

from bridge.boards.board_file import board_from_tables, read_board_file
from bridge.errors import UserError
from bridge.files.reading import read_text
from bridge.files.writing import write_atomically

Rows = Sequence[Sequence[float | str]]


def _row_text(row: Sequence[float | str]) -> str:
    return "[" + ", ".join(f'"{cell}"' if isinstance(cell, str) else f"{cell:.10g}" for cell in row) + "]"


def _array_text(rows: Rows, old: Array) -> str:
    """The rows as a TOML array, one a line, with the comments of the `old` array kept.

    A row that stays keeps its comment beside it, and every other comment gets a line of its own.
    """
    new_index = {row[0]: index for index, row in enumerate(rows)}
    kept = [new_index.get(row[0]) for row in old.unwrap()]  # where each old row is now, if anywhere
    beside = [""] * len(rows)
    above: list[list[str]] = [[] for _ in range(len(rows) + 1)]
    rows_passed = 0
    for line in old.as_string()[1:-1].split("\n"):
        cells, mark, words = line.partition("#")  # no cell can hold a #
        rows_passed += cells.count("]")
        if mark and "]" in cells and (index := kept[rows_passed - 1]) is not None:
            beside[index] = f"  #{words}"
        elif mark:
            above[next((at for at in kept[rows_passed:] if at is not None), len(rows))].append(f"#{words}")
    lines = []
    for index, row in enumerate(rows):
        lines += [*above[index], f"{_row_text(row)},{beside[index]}"]
    return "[\n" + "".join(f"    {line}\n" for line in lines + above[-1]) + "]"


def with_rows(text: str, part_name: str, key: str, rows: Rows) -> str:
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    part = document["parts"][part_name]
    array = tomlkit.array(_array_text(rows, part.get(key, tomlkit.array())))
    # tomlkit takes the comments above the next part to be the end of this one.
    body = part.value.body if isinstance(part, Table) and key not in part else []
    last_key = max((index for index, (name, _) in enumerate(body) if name is not None), default=-1)
    following = body[last_key + 1 :]
    del body[last_key + 1 :]
    part[key] = array
    body += following
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def store_rows(path: Path, part_name: str, key: str, rows: Rows) -> None:
    """Saves a part's calibration in its board file, which is read afresh in case it was edited meanwhile.

    If saving fails, the error includes the rows, so that they are not lost.
    """
    try:
        if part_name not in read_board_file(path).parts:
            raise UserError(f"{path} no longer has the part {part_name}.")
        text = with_rows(read_text(path), part_name, key, rows)
        board_from_tables(
            {name: value for name, value in tomllib.loads(text).items() if name != "format"}, path
        )
        write_atomically(path, text.encode())
    except UserError as error:
        line = f"{key} = [{', '.join(map(_row_text, rows))}]"
        raise UserError(
            f"{error}\nSo that nothing is lost, put this under {part_name} yourself:\n{line}"
        ) from error
