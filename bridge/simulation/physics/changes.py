"""What `--set` and the config's `[set]` do to the tables of a train's file."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from bridge.errors import UserError, quoted
from bridge.files.reading import MAX_KEY_PARTS
from bridge.units import key_in_miles

# A data sheet says where its force begins to fall in one of these two ways.
_BY_POWER, _BY_SPEED = (
    {"motors", "motor_kw", "motor_volts"},
    {"constant_force_to_kmh", "constant_force_to_mph"},
)


def with_changes(tables: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `tables` with the changes applied in order. A key may be a path: `tables.units[2].mass_t`."""
    changed = deepcopy(tables)
    for path, value in changes.items():
        *steps, key = (step.strip() for step in path.split("."))
        if len(steps) >= MAX_KEY_PARTS:
            raise UserError(f"{quoted(path)} has too many parts. Write a key such as data_sheet.mass_t")
        table = changed
        for step in steps:
            table = _inner_table(table, step, path)
        _set(table, key, value)
    return changed


def _inner_table(table: dict[str, Any], step: str, path: str) -> dict[str, Any]:
    if found := re.fullmatch(r"(\w+)\[([1-9]\d?)\]", step):
        rows, number = table.get(found[1]), int(found[2])
        inner = rows[number - 1] if isinstance(rows, list) and number <= len(rows) else None
    else:
        inner = table.setdefault(step, {})
    if not isinstance(inner, dict):
        remedy = f"Say which, as in {step}[1]." if isinstance(inner, list) else "Check the train's file."
        raise UserError(f"Cannot set {quoted(path)}: {quoted(step)} is not one table of this train. {remedy}")
    return inner


def _set(table: dict[str, Any], key: str, value: Any) -> None:
    if isinstance(value, dict) and isinstance(table.get(key), dict):
        for inner_key, inner_value in value.items():
            _set(table[key], inner_key, inner_value)
        return
    for other in [other for other in table if _say_the_same(key, other) or _say_the_same(other, key)]:
        del table[other]
    table[key] = value.copy() if isinstance(value, dict) else value


def _say_the_same(key: str, other: str) -> bool:
    return key_in_miles(key) == other or (key in _BY_POWER and other in _BY_SPEED)
