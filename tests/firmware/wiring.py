"""Draws each sketch's wiring.svg from the pin table in its README.md: python -m tests.firmware.wiring"""

import re
from html import escape
from itertools import groupby
from typing import NamedTuple

from bridge.boards.sources import shipped_sketches

ROW, GAP, TOP = 24, 16, 76
BOARD_WIDTH, WIRE_LENGTH, PART_WIDTH, MARGIN = 150, 120, 230, 20
SUPPLY_COLOURS = {"5V": "#d22", "GND": "#222"}
SIGNAL_COLOURS = ("#1769c4", "#1a8a3c", "#c76a00", "#8a3fc0")

# By the last word of a part's name, each within 20 units of the origin.
DIAL = '<circle r="19"/><path d="M-11 11A15 15 0 1 1 11 11" stroke-dasharray="1 5"/><path d="M0 0 9-11"/>'
RESISTOR = '<path d="M-20 0h6M14 0h6"/><rect x="-14" y="-6" width="28" height="12"/>'
ICONS = {
    "stepper": DIAL,
    "meter": DIAL,
    "resistor": RESISTOR,
    "lever": RESISTOR + '<path d="M0 18V7m-4 6 4-6 4 6"/>',
    "LED": '<path d="M-8 13V-6a8 8 0 0 1 16 0V13Z" fill="#fc4"/><path d="M-4 13v8M4 13v5"/>',
    "button": '<path d="M-18 8h9M9 8h9M-11 0h22M0 0v-9m-5 0h10"/>',
    "switch": '<path d="M-18 0h8L8-5M10-12h8M10 12h8"/>',
    "Buzzer": '<circle r="16" fill="#333"/><circle r="4"/>',
    "74HC595": '<path d="M-12-14v28M-4-14v28M4-14v28M12-14v28"/><path d="M-18-9h36v18h-36Z" fill="#333"/>',
    "digits": '<path d="M-20-12h40v24h-40Z" fill="#333"/>'
    '<text y="5" fill="#f55" stroke="none" text-anchor="middle">120</text>',
}


class Wire(NamedTuple):
    part: str
    terminal: str
    through: str
    pin: str

    @property
    def on_board(self):
        return re.fullmatch(r"[AD]\d+|5V|GND", self.pin)


def pin_table(sketch):
    rows = [line for line in sketch.with_name("README.md").read_text().splitlines() if line.startswith("|")]
    return [Wire(*(cell.strip() for cell in row.split("|")[1:-1])) for row in rows[2:]]


def label(x, y, words, anchor, style=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{style}>{escape(words)}</text>'


def draw_wire(wire, row, edge_x, y, side):
    """`side` is 1 to the right of the board and -1 to the left."""
    inward, outward = ("end", "start")[::side]
    part_x, middle_x = edge_x + side * WIRE_LENGTH, edge_x + side * WIRE_LENGTH // 2
    colour = SUPPLY_COLOURS.get(wire.pin, SIGNAL_COLOURS[row % len(SIGNAL_COLOURS)])
    if wire.on_board:
        path = f"M{edge_x} {y}H{part_x}"
        yield label(edge_x - side * 10, y + 5, wire.pin, inward, ' fill="#fff" font-weight="bold"')
    else:  # one half of a link from a part's last terminal to the next part's first
        toward = -1 if row == 0 else 1
        path, colour = f"M{part_x} {y}H{edge_x + side * 16}v{toward * (ROW + GAP // 2)}", SIGNAL_COLOURS[0]
    yield f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="3"/>'
    if wire.through:
        yield f'<rect x="{middle_x - 27}" y="{y - 9}" width="54" height="18" fill="#f3e2b8" stroke="#222"/>'
        yield label(middle_x, y + 4, wire.through, "middle", ' font-size="12"')
    yield label(part_x + side * 8, y + 5, wire.terminal, outward)


def draw_side(parts, edge_x, side):
    """The shapes, and how far down they reach."""
    shapes, top = [], TOP
    for wires in parts:
        height = ROW * (len(wires) + 1)
        near_x = edge_x + side * WIRE_LENGTH
        left_x = min(near_x, near_x + side * PART_WIDTH)
        icon_at = f"translate({near_x + side * (PART_WIDTH - 30)} {top + (height + ROW) // 2 - 2})"
        shapes += [
            f'<rect x="{left_x}" y="{top}" width="{PART_WIDTH}" height="{height}" '
            'rx="6" fill="#f2f4f6" stroke="#778"/>',
            label(left_x + PART_WIDTH // 2, top + 18, wires[0].part, "middle", ' font-weight="bold"'),
            f'<g transform="{icon_at}" fill="#fff" stroke="#222" stroke-width="2">'
            f"{ICONS[wires[0].part.split()[-1]]}</g>",
        ]
        for row, wire in enumerate(wires):
            shapes += draw_wire(wire, row, edge_x, top + ROW * (row + 1) + ROW // 2 - 2, side)
        top += height + GAP
    return shapes, top


def draw(sketch):
    table = pin_table(sketch)
    parts = [list(wires) for _, wires in groupby(table, lambda wire: wire.part)]
    heights = [len(wires) + 2 for wires in parts]
    cuts = [count for count, wires in enumerate(parts) if wires[0].on_board]
    on_left = min(cuts, key=lambda count: max(sum(heights[:count]), sum(heights[count:])))
    board_x = MARGIN + (WIRE_LENGTH + PART_WIDTH if on_left else 0)
    left, left_bottom = draw_side(parts[:on_left], board_x, -1)
    right, right_bottom = draw_side(parts[on_left:], board_x + BOARD_WIDTH, 1)
    width, bottom = board_x + BOARD_WIDTH + WIRE_LENGTH + PART_WIDTH + MARGIN, max(left_bottom, right_bottom)
    middle_x = board_x + BOARD_WIDTH // 2
    note = f"{sketch.stem}. Go by the pins' names, not their places; pins of one name are joined."
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 36}" '
        'font-family="sans-serif" font-size="14">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<rect x="{board_x}" y="30" width="{BOARD_WIDTH}" height="{bottom - 30}" rx="10" fill="#00747c"/>',
        f'<rect x="{middle_x - 25}" y="14" width="50" height="30" fill="#ccc" stroke="#778"/>',
        label(middle_x, 34, "USB", "middle"),
        label(middle_x, 68, "Uno or Nano", "middle", ' fill="#fff" font-weight="bold"'),
        *left,
        *right,
        label(width // 2, bottom + 24, note, "middle", ' font-size="12"'),
    ]
    return "\n".join([*shapes, "</svg>\n"])


if __name__ == "__main__":
    for path in shipped_sketches().values():
        path.with_name("wiring.svg").write_text(draw(path))
