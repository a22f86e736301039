"""Reads a board file: one board, and the parts that are wired to it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from bridge.boards.checks import wiring_problems
from bridge.boards.models import BoardModel, board_model, pin_name
from bridge.boards.parts import PART_KINDS, BoardPart
from bridge.errors import UserError, suggest
from bridge.files.reading import read_toml
from bridge.files.validation import Table, validate

MAX_PARTS = 100
MAX_NAME_LENGTH = 40


class _Tables(Table, frozen=True, kw_only=True):
    board: str
    description: Annotated[str, Meta(max_length=500)] = ""
    parts: Annotated[dict[str, Any], Meta(min_length=1, max_length=MAX_PARTS)]


@dataclass(frozen=True)
class BoardFile:
    path: Path
    model: BoardModel
    description: str
    parts: dict[str, BoardPart]

    def pins(self, part: BoardPart) -> list[str]:
        return [pin_name(pin, self.model) for pin in part.pins]


def _in_one_spelling(key: str, value: Any) -> Any:
    """Normalises a value's spelling, since people write kPa, km/h, Fault-Lamp and eb."""
    if isinstance(value, list):
        return [_in_one_spelling(key, each) for each in value]
    if not isinstance(value, str):
        return value
    return (
        value.strip().upper()
        if key in ("pins", "codes")
        else re.sub("[ -]", "_", value.strip().lower()).replace("/", "")
    )


def _part(name: str, table: Any, path: Path) -> BoardPart:
    where = f"{path}: parts.{name:.{MAX_NAME_LENGTH}}"
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"{where}: give the part a name of 1 to {MAX_NAME_LENGTH} characters.")
    if not isinstance(table, dict):
        raise UserError(f"{where} is not a part. Begin each part with a line such as [parts.speedometer].")
    table = {key: _in_one_spelling(key, value) for key, value in table.items()}
    if (kind := str(table.get("kind", ""))) not in PART_KINDS:
        problem = f"there is no kind {kind!r:.60}" if kind else "'kind' is missing"
        raise UserError(f"{where}: {problem}. {suggest(kind, PART_KINDS)}")
    return validate(table, PART_KINDS[kind], where)


def board_from_tables(tables: dict[str, Any], path: Path, model: BoardModel | None = None) -> BoardFile:
    """`model` overrides the file's own board."""
    top = validate(tables, _Tables, path)
    try:
        model = model or board_model(top.board.strip())
    except ValueError as error:
        raise UserError(f"{path}: {error}") from None
    parts = {name: _part(name, table, path) for name, table in top.parts.items()}
    return BoardFile(path, model, top.description, parts)


def read_board_file(path: Path, model: BoardModel | None = None) -> BoardFile:
    board = board_from_tables(read_toml(path), path, model)
    if problems := wiring_problems(board.model, board.parts):
        raise UserError("\n".join(f"{path}: {problem}" for problem in problems))
    return board
