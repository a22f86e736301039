"""What a real cab hides, for the terminal: every coupler's force and slack, and every brake cylinder."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil

from rich.text import Text

from bridge.frame import Couplers

BARS = " ▁▂▃▄▅▆▇█"
FULL_BAR_KN = 1600
ALARM_KN = 1300
LABEL_WIDTH, FIGURE_WIDTH = 6, 10

Cell = tuple[str, str]  # a character and its style


def coupler_strip(couplers: Couplers, width: int) -> Text:
    """Four rows, head at the left. Where vehicles must share a column, it shows the worst of them."""
    columns = max(width - LABEL_WIDTH - FIGURE_WIDTH, 1)
    forces, slack, cylinders = couplers.force_kn, couplers.slack_percent, couplers.cylinder_percent
    loose = sum(abs(percent) < 100 for percent in slack)

    def row(label: str, values: Sequence[int], cell: Callable[[Sequence[int]], Cell], figure: str) -> Text:
        cells = [cell(group) for group in _groups(values, columns)]
        padding = " " * (min(len(cylinders), columns) - len(cells))
        return Text.assemble((label.ljust(LABEL_WIDTH), "dim"), *cells, padding, figure.rjust(FIGURE_WIDTH))

    rows = [
        row("Draft", forces, lambda group: _force(max(group), "yellow"), f"{couplers.peak_draft_kn:.0f} kN"),
        row("Buff", forces, lambda group: _force(-min(group), "cyan"), f"{couplers.peak_buff_kn:.0f} kN"),
        row("Slack", slack, _slack, f"{loose} loose"),
        row("Brake", cylinders, lambda group: (_bar(max(group) / 100), "green"), f"{max(cylinders)} %"),
    ]
    return Text("\n", no_wrap=True, overflow="crop").join(rows)


def _groups(values: Sequence[int], columns: int) -> list[Sequence[int]]:
    count = min(len(values), columns)
    edges = [len(values) * column // max(count, 1) for column in range(count + 1)]
    return [values[first:end] for first, end in pairwise(edges)]


def _bar(share: float) -> str:
    return BARS[ceil(min(max(share, 0), 1) * (len(BARS) - 1))]


def _force(force_kn: int, colour: str) -> Cell:
    return _bar(force_kn / FULL_BAR_KN), "bold red" if force_kn >= ALARM_KN else colour


def _slack(group: Sequence[int]) -> Cell:
    """The mark for a group's loosest coupler, which has a blow to come. High is stretched, low is bunched."""
    percent = min(group, key=abs)
    if abs(percent) == 100:
        return ("▔", "yellow") if percent > 0 else ("▁", "cyan")
    return "'" if percent > 33 else "." if percent < -33 else "·", "bold"
