"""The menu or the results, drawn in the terminal cab in place of its gauges."""

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bridge.errors import printable
from bridge.views.sheets import Sheet

_FIGURES = ("Mark", "Time", "Score", "Best")
_LEAST_WIDTH = 12  # of a column of words


def _widths(shown: Sheet, rows: list[list[str]], width: int) -> list[int]:
    """The column widths. Figures are never cut: if room is short, the widest column of words shrinks."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    of_words = [at for at in range(len(widths)) if not shown.headings or shown.headings[at] not in _FIGURES]
    for _ in range(sum(widths) + 2 * len(widths) - width):
        widest = max(of_words, key=widths.__getitem__)
        widths[widest] -= widths[widest] > _LEAST_WIDTH
    return widths


def draw_sheet(shown: Sheet, width: int) -> RenderableType:
    rows = [list(map(printable, row)) for row in [shown.headings, *shown.rows] if row]
    if shown.cursor is not None:
        rows = [[("▶ " if at == shown.cursor else "  ") + row[0], *row[1:]] for at, row in enumerate(rows)]
    table = Table.grid(padding=(0, 2))
    for at, column_width in enumerate(_widths(shown, rows, width)):
        is_figure = bool(shown.headings) and shown.headings[at] in _FIGURES
        # A long list of penalties wraps, so that each is named.
        wraps = bool(shown.headings) and shown.headings[at] == "Penalties"
        table.add_column(width=column_width, justify="right" if is_figure else "left", no_wrap=not wraps)
    for at, row in enumerate(rows):
        style = "bold black on cyan" if at == shown.cursor else "dim" if shown.headings and not at else ""
        table.add_row(*map(Text, row), style=style)
    heading = Table.grid(padding=(0, 2), expand=True)
    heading.add_column(ratio=1, no_wrap=True)
    heading.add_column(no_wrap=True)
    heading.add_row(Text(printable(shown.title), "bold"), Text(shown.place, "dim"))
    note = [Text(printable(shown.note), "bright_red" if shown.is_problem else "bold")] if shown.note else []
    return Group(heading, table, *note)
