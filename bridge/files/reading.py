"""Text and TOML files, within limits of size."""

import re
import tomllib
from pathlib import Path
from typing import Any

from bridge.errors import UserError, quoted
from bridge.files.validation import validate

FORMAT_VERSION = 1
MEGABYTE = 1_000_000
MAX_KEY_PARTS = 32

# tomllib's time and memory grow with the square of the number of parts in a dotted key.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_ENDLESS_KEY = f"{_KEY_PART}(?:{_KEY_PART}){{{MAX_KEY_PARTS - 1}}}"


def read_text(path: Path, max_bytes: int = MEGABYTE) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the name and its permissions.") from error
    except ValueError as error:
        raise UserError(f"{path}: no file can have this name. Take out the NUL character.") from error
    if len(data) > max_bytes:
        raise UserError(f"{path} is over the limit of {max_bytes // MEGABYTE} MB. Is it the right file?")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from error


def check_format_version(version: object, source: object) -> None:
    if type(version) is not int:
        raise UserError(f"{source}: format is {quoted(version)}. Write {FORMAT_VERSION}, without quotes.")
    if version != FORMAT_VERSION:
        raise UserError(
            f"{source}: format is {quoted(version)}, and this cabbridge reads format {FORMAT_VERSION}. "
            "Upgrade cabbridge, or correct the number."
        )


def parse_toml(text: str) -> dict[str, Any]:
    """Parses TOML, refusing input that would overwhelm tomllib. Raises ValueError with the cause."""
    if found := re.search(_ENDLESS_KEY, text, re.ASCII):
        line = text.count("\n", 0, found.start()) + 1
        raise ValueError(f"a key has more than {MAX_KEY_PARTS} dotted parts (at line {line})")
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("its brackets are nested too deeply") from error


def _shortened(message: str) -> str:
    """Cuts the middle out of a long tomllib error, which quotes a whole key and ends with the line number."""
    return message if len(message) < 200 else f"{message[:100]}...{message[-50:]}"


def read_toml(path: Path, max_bytes: int = MEGABYTE) -> dict[str, Any]:
    """The file's tables, less its `format` key. A file without one is format 1."""
    try:
        tables = parse_toml(read_text(path, max_bytes))
    except ValueError as error:
        raise UserError(
            f"{path}: not valid TOML: {_shortened(str(error))}. "
            'Write key = value, with plain spaces, text in "quotes" and numbers like 1.5.'
        ) from error
    check_format_version(tables.pop("format", 1), path)
    return tables


def laid_over(base: dict[str, Any], tables: dict[str, Any], merged: tuple[str, ...]) -> dict[str, Any]:
    """A file's keys replace the base's, except that the `merged` tables are joined key by key."""
    joined = {key: base.get(key, {}) | tables[key] for key in merged if isinstance(tables.get(key), dict)}
    return base | tables | joined


def load_toml[T](path: Path, shape: type[T], max_bytes: int = MEGABYTE) -> T:
    return validate(read_toml(path, max_bytes), shape, path)
