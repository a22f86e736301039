"""Small drawings in text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import SegmentLines
from rich.text import Text

_EIGHTHS = " ▏▎▍▌▋▊▉"
_DIGITS = {
    "0": ("┏━┓", "┃ ┃", "┗━┛"),
    "1": (" ┓ ", " ┃ ", " ┻ "),
    "2": ("┏━┓", "┏━┛", "┗━╸"),
    "3": ("╺━┓", " ━┫", "╺━┛"),
    "4": ("╻ ╻", "┗━┫", "  ╹"),
    "5": ("┏━╸", "┗━┓", "╺━┛"),
    "6": ("┏━╸", "┣━┓", "┗━┛"),
    "7": ("╺━┓", "  ┃", "  ╹"),
    "8": ("┏━┓", "┣━┫", "┗━┛"),
    "9": ("┏━┓", "┗━┫", "╺━┛"),
    " ": ("   ", "   ", "   "),
    "-": ("   ", "╺━╸", "   "),
}


def big_number(number: str, unit: str, style: str) -> Text:
    """Draws the number's whole part three rows high, with the full number and its unit beside it."""
    whole = number.partition(".")[0]
    rows = ["".join(_DIGITS[digit][row] for digit in whole) for row in range(3)]
    return Text.assemble(("\n".join(rows), f"bold {style}"), (f" {number.strip()}", style), (unit, "dim"))


def bar(share: float, width: int, colour: str, marks: Mapping[float, str]) -> Text:
    """A bar filled to `share`. `marks` maps other shares to the colour of a line drawn at each."""
    whole, eighths = divmod(round(min(max(share, 0), 1) * width * 8), 8)
    cells = [
        (glyph, f"{colour} on grey15") for glyph in ("█" * whole + _EIGHTHS[eighths]).ljust(width)[:width]
    ]
    for at, mark_colour in marks.items():
        if (cell := int(at * width)) < width:
            cells[cell] = ("┃", f"bold {mark_colour} on {colour if cell < whole else 'grey15'}")
    return Text.assemble(*cells)


def ladder(labels: list[str], current: int | None, colour: str, width: int) -> Text:
    pad = " " if sum(len(label) + 2 for label in labels) <= width else ""
    current = -1 if current is None else current
    while sum(len(label) + 1 for label in labels) > width:  # too narrow: keep the notches near the current
        labels, current = (labels[1:], current - 1) if current > len(labels) // 2 else (labels[:-1], current)
    return Text.assemble(
        *(
            (f"{pad}{label} ", f"bold black on {colour}" if index == current else "grey50")
            for index, label in enumerate(labels)
        )
    )


def close_up(place: float, width: int) -> Text:
    """The train's head at a `place` from -1 to 1, beside the stop mark. The box is the middle half."""
    middle = (width - 1) // 2
    cells = [
        ("━", "green") if abs(at - middle) <= middle / 2 else ("─", "grey50") for at in range(2 * middle + 1)
    ]
    cells[middle] = ("╋", "bold green")
    cells[middle + round(place * middle)] = (
        "▶",
        "bold bright_green" if abs(place) <= 0.5 else "bold bright_yellow",
    )
    return Text.assemble(*cells)


@dataclass
class FirstThatFits:
    """Draws the first of the layouts that needs no more than `rows`, or else the last."""

    layouts: Iterable[RenderableType]
    rows: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for layout in self.layouts:
            if len(lines := console.render_lines(layout, options.reset_height())) <= self.rows:
                break
        yield SegmentLines(lines, new_lines=True)
