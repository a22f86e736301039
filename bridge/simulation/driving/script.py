"""A handle script: CSV, each row holding until the next."""

import csv
import re
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from bridge.errors import UserError, closest, quoted
from bridge.files.reading import MEGABYTE, read_text
from bridge.handles import Demand, Notches

MAX_SCRIPT_BYTES = 20 * MEGABYTE
MAX_TIME_S = 7 * 24 * 3600
COLUMNS = ("time_s", "power", "brake")
TITLE_ROWS = 20


class Row(NamedTuple):
    time_s: float
    demand: Demand


def _column_name(cell: str) -> str:
    return cell.strip('" \t\xa0').lower().replace(" ", "_").replace("-", "_")


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line index, the separator that it uses, and its column names."""
    for index, line in enumerate(lines[:TITLE_ROWS]):
        for separator in ",;\t|":
            names = [_column_name(cell) for cell in line.split(separator)]
            if len({*names} & {*COLUMNS}) < 2:
                continue
            for column in (*COLUMNS, "reverser"):
                count = names.count(column)
                near = column if count else closest(column, {*names} - {*COLUMNS})
                if count > 1 or (not count and (near or column in COLUMNS)):
                    found = f", which has {quoted(near)}{f' {count} times' if count else ''}" if near else ""
                    raise UserError(f"{path}, line {index + 1}: put one '{column}' in the header{found}.")
            return index, separator, names
    raise UserError(f"{path}: no header found. Start the script with the line {','.join(COLUMNS)}")


def _number(cell: str, column: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"{column} '{cell}' could be thousands or decimals. Write it without the comma")
    try:
        if isfinite(number := float(cell.replace(",", ".").replace("\u2212", "-"))):
            return number
    except ValueError:
        pass
    raise ValueError(f"{column} is '{cell:.40}'. Write a number")


def _notch(cell: str, column: str, lowest: int, highest: int, note: str = "") -> int:
    number = _number(cell, column)
    if not number.is_integer() or not lowest <= number <= highest:
        raise ValueError(f"{column} is {cell}. Write a whole number from {lowest} to {highest}{note}")
    return int(number)


def _row(cells: dict[str, str], notches: Notches, earliest_s: float) -> Row:
    time_s = _number(cells.get("time_s", ""), "time_s")
    if not earliest_s <= time_s <= MAX_TIME_S:
        raise ValueError(
            f"time_s is {time_s:g}. Write rising times, here from {earliest_s:g} to {MAX_TIME_S}"
        )
    power = _notch(cells.get("power", ""), "power", -notches.dynamic, notches.power)
    brake = _notch(cells.get("brake", ""), "brake", 0, notches.emergency, ", which is emergency")
    return Row(time_s, Demand(power, brake, _notch(cells.get("reverser", "1"), "reverser", -1, 1)))


def read_script(path: Path, notches: Notches) -> list[Row]:
    lines = read_text(path, MAX_SCRIPT_BYTES).splitlines()
    index, separator, names = _header(path, lines)
    reader = csv.reader(lines[index + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    places = {column: names.index(column) for column in (*COLUMNS, "reverser") if column in names}
    rows: list[Row] = []
    try:
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            if not any(cells) or cells[0].startswith("# "):  # a spreadsheet's #N/A is no comment
                continue
            if any(cells[len(names) :]):
                raise ValueError("there are more cells than columns. Write decimals with a point")
            named = {column: cells[at] if at < len(cells) else "" for column, at in places.items()}
            rows.append(_row(named, notches, rows[-1].time_s if rows else 0))
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path}, line {index + 1 + reader.line_num}: {error}.") from error
    if not rows:
        raise UserError(f"{path}: there is nothing under the header. Add a row such as 0,5,0")
    return rows
