"""Checks a file's tables against their shape, and puts msgspec's complaints in a user's words."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from bridge.errors import UserError, suggest

T = TypeVar("T")

_PLAIN_WORDS = {
    " | null": "",
    " | ": "` or `",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "`time`": "a time such as 10:02:30",
    ">=": "at least",
    "<=": "at most",
    ">": "above",
    "<": "below",
}


class Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table in a user's file. `__post_init__` may raise ValueError with the cause and the remedy."""


def validate(tables: dict[str, Any], shape: type[T], source: object) -> T:
    try:
        return msgspec.convert(tables, shape)
    except msgspec.ValidationError as error:
        complaint, _, path = str(error).partition(" - at `")
        steps = re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path)
        place, value, expected = _follow(steps, tables, inspect.type_info(shape))
        where = f"{source}: {place}" if place else str(source)
        raise UserError(f"{where}: {_explain(complaint, value, expected)}") from error


def _alternatives(expected: inspect.Type) -> list[inspect.Type]:
    if isinstance(expected, inspect.Metadata):
        return _alternatives(expected.type)
    if isinstance(expected, inspect.UnionType):
        return [plain for member in expected.types for plain in _alternatives(member)]
    return [expected]


def _keys(expected: inspect.Type) -> dict[str, inspect.Field]:
    tables = [shape for shape in _alternatives(expected) if isinstance(shape, inspect.StructType)]
    return {field.encode_name: field for table in tables for field in table.fields}


def _inner(expected: inspect.Type) -> inspect.Type:
    shape = _alternatives(expected)[0]
    return getattr(shape, "item_type", None) or getattr(shape, "value_type", inspect.AnyType())


def _follow(
    steps: list[tuple[str, str]], value: Any, expected: inspect.Type
) -> tuple[str, Any, inspect.Type]:
    """The place in words, the value there (None where msgspec does not say which) and its shape."""
    place = ""
    for key, index in steps:
        if key:
            place += f".{key}" if place else key
            value = value.get(key) if isinstance(value, dict) else None
            expected = field.type if (field := _keys(expected).get(key)) else inspect.AnyType()
            continue
        expected = _inner(expected)
        if index.isdigit():
            place += f"[{int(index) + 1}]"
            value = value[int(index)] if isinstance(value, list) else None
        elif isinstance(value, dict) and len(value) == 1:
            [(name, value)] = value.items()
            place += f".{name}"
        else:
            place, value = f"{place}.*", None
    return place, value, expected


def _explain(complaint: str, value: Any, expected: inspect.Type) -> str:
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.DOTALL):
        return f"unknown key '{found[1]}'. {suggest(found[1], _keys(expected))}"
    if found := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        return f"'{found[1]}' is missing. Add a line: {found[1]} = ..."
    if found := re.fullmatch(r"Invalid enum value '?(.*?)'?", complaint, re.DOTALL):
        choices = [str(each) for shape in _alternatives(expected) for each in getattr(shape, "values", ())]
        return f"'{found[1]}' is not allowed. {suggest(found[1], choices)}"
    if found := re.fullmatch(r"Expected (.*?)(, got .*)?", complaint):
        wanted = found[1]
        for jargon, words in _PLAIN_WORDS.items():
            wanted = wanted.replace(jargon, words)
        shown = "the value" if value is None else f"{value!r:.60}"
        return f"{shown} will not do. Write {wanted}."
    if complaint.startswith("Invalid RFC3339"):
        return f"{value!r} will not do. Write {_PLAIN_WORDS['`time`']}."
    return complaint
