"""Text and TOML files, within limits of size."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from bridge.errors import UserError
from bridge.files.validation import validate

T = TypeVar("T")

FORMAT_VERSION = 1
MEGABYTE = 1_000_000


def read_text(path: Path, max_bytes: int = MEGABYTE) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the name and its permissions.") from error
    if len(data) > max_bytes:
        raise UserError(f"{path} is over the limit of {max_bytes // MEGABYTE} MB. Is it the right file?")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error


def check_format_version(version: object, source: object) -> None:
    if type(version) is not int:
        raise UserError(f"{source}: format is {version!r:.40}. Write {FORMAT_VERSION}, without quotes.")
    if version != FORMAT_VERSION:
        raise UserError(
            f"{source}: format is {version!r}, and this cabbridge reads format {FORMAT_VERSION}. "
            "Upgrade cabbridge, or correct the number."
        )


def read_toml(path: Path, max_bytes: int = MEGABYTE) -> dict[str, Any]:
    """The file's tables, less its `format` key. A file without one is format 1."""
    try:
        tables = tomllib.loads(read_text(path, max_bytes))
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{path}: not valid TOML: {error}. "
            'Write key = value, with plain spaces, text in "quotes" and numbers like 1.5.'
        ) from error
    check_format_version(tables.pop("format", 1), path)
    return tables


def laid_over(base: dict[str, Any], tables: dict[str, Any], merged: tuple[str, ...]) -> dict[str, Any]:
    """A file's keys replace the base's, except that the `merged` tables are joined key by key."""
    joined = {key: base.get(key, {}) | tables[key] for key in merged if isinstance(tables.get(key), dict)}
    return base | tables | joined


def load_toml(path: Path, shape: type[T], max_bytes: int = MEGABYTE) -> T:
    return validate(read_toml(path, max_bytes), shape, path)
