"""The menu and the results in words, as one kind of table that every screen and the log can show."""

from typing import NamedTuple
from unicodedata import east_asian_width

from bridge.frame import CabFrame
from bridge.menus import MenuKeys, MenuRow, MenuView
from bridge.results import PenaltyKind, Results, Section, is_on_time
from bridge.units import Units
from bridge.views.notices import KEY_SYMBOLS

PENALTY_NAMES: dict[PenaltyKind, str] = {
    "overspeed": "overspeed",
    "red_signal": "red signal",
    "jerk": "jolt",
    "overrun": "overrun",
    "missed_stop": "missed stop",
    "late": "late",
    "early": "left early",
    "doors": "doors",
}
_LABELS = {
    "resume": "Back to the cab",
    "retry": "Retry from",
    "restart": "Restart",
    "results": "Results",
    "route": "Route",
    "station": "Start at",
    "train": "Train",
    "autodrive": "Autodrive",
    "game": "Game",
    "back": "Back",
    "no": "No, keep this run",
    "yes": "Yes, end this run",
    "cancel": "Cancel",
}
_RESULTS_HEADINGS = ("Stop", "Mark", "Time", "Penalties", "Score", "Best")


class Sheet(NamedTuple):
    title: str
    place: str  # such as "3 of 12", when the list is longer than the sheet
    headings: tuple[str, ...]
    rows: list[tuple[str, ...]]
    cursor: int | None = None
    note: str = ""
    is_problem: bool = False


def _penalties(section: Section) -> str:
    return ", ".join(
        PENALTY_NAMES[kind] + f" x{count}" * (count > 1) for kind, count in section.penalties.items()
    )


def _section_row(section: Section, units: Units) -> tuple[str, ...]:
    if section.score is None:
        return (
            f"After {section.origin}" if section.origin else "On the way",
            "",
            "",
            _penalties(section),
            "",
            "",
        )
    error_m, late_s, mark, time = section.error_m, section.late_s, "", ""
    if error_m is not None:
        mark = f"{'+' if error_m >= 0 else '-'}{units.near.text(abs(error_m))}"
    if late_s is not None:
        time = "on time" if is_on_time(late_s) else f"{late_s:+.1f} s"
    best = "" if section.best is None else str(section.best)
    return section.station, mark, time, _penalties(section), str(section.score), best


def _score(results: Results) -> str:
    if not results.full_score:
        return "No stop was reached, so there is no score"
    score = f"Score {results.score} of {results.full_score}"
    if not results.counts:
        return f"{score}. Not counted for personal bests"
    if not results.is_complete:
        return score
    if results.score > (results.best or 0):
        return f"{score}: a personal best" + f", up from {results.best}" * bool(results.best)
    return score + f". Your best is {results.best}" * bool(results.best)


def results_sheet(results: Results, units: Units) -> Sheet:
    first, shown = results.first_row, len(results.sections)
    return Sheet(
        f"Results: {results.train} on {results.route}",
        f"{first + 1}-{first + shown} of {results.rows}" if shown < results.rows else "",
        _RESULTS_HEADINGS,
        [_section_row(section, units) for section in results.sections],
        note=_score(results),
    )


def _name(row: MenuRow) -> str:
    return row.name or ("The route's own train" if row.kind == "train" else "")


def _chosen_text(row: MenuRow) -> str:
    match row.kind:
        case "retry":
            return f"Retry from {row.name}"
        case "restart":
            return "Restart" + (row.name and f" from {row.name}")
        case "station":
            return f"Start at {row.name}"
        case "autodrive":
            return f"Restart with autodrive {'off' if row.name == 'on' else 'on'}"
        case _:
            return f"Change to {_name(row).replace('The ', 'the ', not row.name or row.kind == 'game')}"


def _menu_row(row: MenuRow, is_listing: bool) -> tuple[str, str]:
    if is_listing and row.kind != "back":
        return _name(row), ", ".join(filter(None, (row.file, "now" * row.is_current)))
    return _LABELS[row.kind] + " from" * bool(row.kind == "restart" and row.name), row.name


def _menu_sheet(menu: MenuView) -> Sheet:
    is_listing = menu.page in _LABELS
    title = _LABELS[menu.page] if is_listing else "Menu"
    if menu.chosen:
        title = _chosen_text(menu.chosen) + ("?" if menu.page == "confirm" else ": loading")
    place = f"{menu.cursor + 1} of {menu.row_count}" if menu.row_count > len(menu.rows) else ""
    rows: list[tuple[str, ...]] = [_menu_row(row, is_listing) for row in menu.rows]
    return Sheet(title, place, (), rows, menu.cursor - menu.first_row, menu.problem, bool(menu.problem))


def sheet(frame: CabFrame) -> Sheet | None:
    """The menu or the results, if either is covering the gauges."""
    if results := frame.menu.results if frame.menu else frame.results:
        return results_sheet(results, frame.units)
    return _menu_sheet(frame.menu) if frame.menu else None


def _button_name(button: str) -> str:
    if button.endswith("_SWITCH"):
        return f"the {button.removesuffix('_SWITCH').lower()} switch"
    return KEY_SYMBOLS.get(button, button)


def _working_hint(keys: MenuKeys, menu: MenuView) -> str:
    is_reading = menu.results is not None
    if keys.has_one_button:
        opener = _button_name(keys.opener)
        return f"Tap {opener}: next · Hold it: {'back' if is_reading else 'choose'}"
    moves = {"next": keys.next, "previous": keys.previous, "choose": keys.choose, "back": keys.back}
    if menu.results:
        moves = {**(moves if menu.results.pages > 1 else {}), "choose": (), "back": keys.back or keys.choose}
    return " · ".join(
        f"{'/'.join(map(_button_name, buttons))} {move}" for move, buttons in moves.items() if buttons
    )


def menu_hint(frame: CabFrame) -> str:
    """How to open the menu, or how to work it, with the buttons of one controller."""
    if (keys := frame.menu_keys) is None:
        return ""
    if frame.menu:
        return _working_hint(keys, frame.menu)
    if keys.restart:
        return f"To restart, hold {_button_name(keys.restart)}"
    opener = _button_name(keys.opener) or "a pause or ATS switch"
    how = f"hold {opener}" + f" for {keys.hold_s} s" * (keys.hold_s > 1) if keys.hold_s else f"press {opener}"
    is_alone = sum(not each.absence for each in frame.controllers) < 2
    return f"Menu: {how}" + f" on {keys.controller}" * (not is_alone)


def _columns(text: str) -> int:
    """The text's width on a terminal, where a Japanese character takes two columns."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def sheet_lines(shown: Sheet) -> list[str]:
    """The sheet as lines of plain text, in columns."""
    table = [shown.headings, *shown.rows]
    widths = [max(map(_columns, column)) for column in zip(*table, strict=True)]
    lines = (
        "  ".join(cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True))
        for row in table
    )
    return [shown.title, *(f"  {line}".rstrip() for line in lines), shown.note]
