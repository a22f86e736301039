"""Draws a board's wiring as SVG: the board in the middle, and its parts down both sides."""

from collections.abc import Iterator
from html import escape

from rich.cells import cell_len

from bridge.boards.board_file import BoardFile
from bridge.boards.wiring import GROUND, OWN_SUPPLY, Component, Lead, components
from bridge.errors import printable

_ROW, _GAP, _TOP = 24, 16, 76
_BOARD_WIDTH, _WIRE_LENGTH, _PART_WIDTH, _MARGIN = 150, 120, 230, 20
_CELL_WIDTH = 8.5  # the rough width of one letter of a title
_SUPPLY_COLOURS = {"5V": "#d22", "3V3": "#d22", OWN_SUPPLY: "#d22", GROUND: "#222"}
_SIGNAL_COLOURS = ("#1769c4", "#1a8a3c", "#c76a00", "#8a3fc0")
_ON_BOARD = ' fill="#fff" font-weight="bold"'

# The parts' icons, as SVG. Each lies within 20 units of the origin.
_DIAL = '<circle r="19"/><path d="M-11 11A15 15 0 1 1 11 11" stroke-dasharray="1 5"/><path d="M0 0 9-11"/>'
_RESISTOR = '<path d="M-20 0h6M14 0h6"/><rect x="-14" y="-6" width="28" height="12"/>'
_ICONS = {
    "dial": _DIAL,
    "resistor": _RESISTOR,
    "lever": _RESISTOR + '<path d="M0 18V7m-4 6 4-6 4 6"/>',
    "led": '<path d="M-8 13V-6a8 8 0 0 1 16 0V13Z" fill="#fc4"/><path d="M-4 13v8M4 13v5"/>',
    "button": '<path d="M-18 8h9M9 8h9M-11 0h22M0 0v-9m-5 0h10"/>',
    "switch": '<path d="M-18 0h8L8-5M10-12h8M10 12h8"/>',
    "buzzer": '<circle r="16" fill="#333"/><circle r="4"/>',
    "chip": '<path d="M-12-14v28M-4-14v28M4-14v28M12-14v28"/><path d="M-18-9h36v18h-36Z" fill="#333"/>',
    "digits": '<path d="M-20-12h40v24h-40Z" fill="#333"/>'
    '<text y="5" fill="#f55" stroke="none" text-anchor="middle">120</text>',
}


def _label(x: int, y: int, words: str, anchor: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def _title(x: int, y: int, words: str, room: int, style: str) -> str:
    """A centred title, in smaller type if it would not otherwise fit in `room`."""
    size = min(14, 14 * (room - 12) / (_CELL_WIDTH * cell_len(words) or 1))
    return _label(x, y, words, "middle", f'{style} font-size="{size:.3g}"')


def _wire(lead: Lead, row: int, edge_x: int, y: int, side: int) -> Iterator[str]:
    """`side` is 1 to the right of the board and -1 to the left."""
    inward, outward = ("end", "start")[::side]
    part_x, middle_x = edge_x + side * _WIRE_LENGTH, edge_x + side * _WIRE_LENGTH // 2
    colour = _SUPPLY_COLOURS.get(lead.pin, _SIGNAL_COLOURS[row % len(_SIGNAL_COLOURS)])
    start_x = edge_x + side * 80 if lead.pin == OWN_SUPPLY else edge_x
    yield _label(start_x - side * 10, y + 5, lead.pin, inward, _ON_BOARD if start_x == edge_x else "")
    yield f'<path d="M{start_x} {y}H{part_x}" fill="none" stroke="{colour}" stroke-width="3"/>'
    if lead.through:
        yield f'<rect x="{middle_x - 30}" y="{y - 9}" width="60" height="18" fill="#f3e2b8" stroke="#222"/>'
        yield _label(middle_x, y + 4, lead.through, "middle", ' font-size="12"')
    yield _label(part_x + side * 8, y + 5, lead.terminal, outward)


def _side(parts: list[Component], edge_x: int, side: int) -> tuple[list[str], int]:
    """Draws the parts on one side of the board. Returns the SVG shapes, and how far down they reach."""
    shapes, top = [], _TOP
    for part in parts:
        height = _ROW * (len(part.leads) + 1)
        near_x = edge_x + side * _WIRE_LENGTH
        left_x = min(near_x, near_x + side * _PART_WIDTH)
        icon_at = f"translate({near_x + side * (_PART_WIDTH - 30)} {top + (height + _ROW) // 2 - 2})"
        shapes += [
            f'<rect x="{left_x}" y="{top}" width="{_PART_WIDTH}" height="{height}" '
            'rx="6" fill="#f2f4f6" stroke="#778"/>',
            _title(left_x + _PART_WIDTH // 2, top + 18, part.title, _PART_WIDTH, ' font-weight="bold"'),
            f'<g transform="{icon_at}" fill="#fff" stroke="#222" stroke-width="2">{_ICONS[part.icon]}</g>',
        ]
        for row, lead in enumerate(part.leads):
            shapes += _wire(lead, row, edge_x, top + _ROW * (row + 1) + _ROW // 2 - 2, side)
        top += height + _GAP
    return shapes, top


def wiring_picture(board: BoardFile) -> str:
    parts = components(board)
    heights = [len(part.leads) + 2 for part in parts]
    on_left = min(range(len(parts) + 1), key=lambda count: max(sum(heights[:count]), sum(heights[count:])))
    board_x = _MARGIN + (_WIRE_LENGTH + _PART_WIDTH if on_left else 0)
    left, left_bottom = _side(parts[:on_left], board_x, -1)
    right, right_bottom = _side(parts[on_left:], board_x + _BOARD_WIDTH, 1)
    width, bottom = (
        board_x + _BOARD_WIDTH + _WIRE_LENGTH + _PART_WIDTH + _MARGIN,
        max(left_bottom, right_bottom),
    )
    middle_x = board_x + _BOARD_WIDTH // 2
    note = (
        f"{printable(board.path.stem)}. Go by the pins' names, not their places; pins of one name are joined."
    )
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 36}" '
        'font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<rect x="{board_x}" y="30" width="{_BOARD_WIDTH}" height="{bottom - 30}" rx="10" fill="#00747c"/>',
        f'<rect x="{middle_x - 25}" y="14" width="50" height="30" fill="#ccc" stroke="#778"/>',
        _label(middle_x, 34, "USB", "middle"),
        _title(middle_x, 68, board.model.title, _BOARD_WIDTH, _ON_BOARD),
        *left,
        *right,
        _label(width // 2, bottom + 24, note, "middle", ' font-size="12"'),
    ]
    return "\n".join([*shapes, "</svg>\n"])
