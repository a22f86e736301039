"""What a builder buys and connects for a board file: a parts list and a pin table."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from string import punctuation
from typing import NamedTuple

from bridge.boards.board_file import BoardFile
from bridge.boards.parts import BoardPart, CamPart, LampPart, LeverPart, RingPart, SwitchPart
from bridge.errors import printable

GROUND, OWN_SUPPLY = "GND", "own 5 V"
_LOGIC = "logic"  # stands for the board's logic supply
_LEVER_ENDS = {
    "power": ("full power", "off"),
    "brake": ("emergency", "release"),
    "reverser": ("forward", "reverse"),
}


class Lead(NamedTuple):
    terminal: str
    pin: str
    through: str = ""


class Component(NamedTuple):
    """One box of the picture."""

    title: str
    icon: str
    purchase: str
    leads: list[Lead]
    note: str = ""


class _Recipe(NamedTuple):
    icon: str
    purchase: str
    supplies: tuple[Lead, ...] = ()
    through: str = ""  # the resistor in each wire from a pin
    note: str = ""


_LED = _Recipe("led", "LED, with a 1 kΩ resistor", (Lead("cathode", GROUND),), "1 kΩ")
_RELAY = _Recipe("chip", "relay board that switches on a low input", (Lead("VCC", "5V"), Lead("GND", GROUND)))
_RECIPES = {
    "stepper": _Recipe(
        "dial",
        "X27.168 or VID29 stepper",
        note="A stepper's contacts 1 and 2 are one coil, and 3 and 4 the other.",
    ),
    "stepper_driver": _Recipe(
        "dial",
        "X27.168 or VID29 stepper, on a VID6606 driver or its kin",
        (Lead("VDD", "5V"), Lead("VSS", GROUND)),
        note="A driver's RESET must be low for 1 ms at power-up, and then high.",
    ),
    "meter": _Recipe(
        "dial",
        "moving-coil meter, with a series resistor",
        (Lead("-", GROUND),),
        "resistor",
        "A meter's resistor is the board's voltage over its full-scale current: 4.7 kΩ for 1 mA at 5 V. "
        "One that needs more than a pin gives, 20 mA on an Uno, needs a transistor.",
    ),
    "servo": _Recipe(
        "dial",
        "hobby servo, with its own 5 V supply",
        (Lead("+", OWN_SUPPLY), Lead("-", GROUND)),
        note="Join the ground of a servo's supply to the board's.",
    ),
    "tm1637": _Recipe("digits", "four-digit TM1637 module", (Lead("VCC", _LOGIC), Lead("GND", GROUND))),
    "max7219": _Recipe("digits", "eight-digit MAX7219 module", (Lead("VCC", "5V"), Lead("GND", GROUND))),
    "ring": _Recipe(
        "chip",
        "ring of LEDs, with a 1 kΩ resistor each and a 74HC595 for every eight",
        (Lead("VCC (16), SRCLR (10)", _LOGIC), Lead("GND (8), OE (13)", GROUND)),
    ),
    "lamp": _LED,
    "fault_lamp": _LED,
    "buzzer": _Recipe("buzzer", "passive piezo, with a 220 Ω resistor", (Lead("-", GROUND),), "220 Ω"),
    "reverser": _Recipe(
        "switch",
        "on-off-on switch",
        (Lead("common", GROUND),),
        note="A reverser that is in the board file must be wired, or the train stays in neutral.",
    ),
    "switch": _Recipe("button", "push button, normally open", (Lead("other side", GROUND),)),
    "cam": _Recipe("switch", "cam switch, cut off from any other supply", (Lead("common", GROUND),)),
}


def _lever(name: str, part: LeverPart, pin: str) -> Iterator[Component]:
    high, low = _LEVER_ENDS[part.handle]
    leads = [Lead(f"{high} end", _LOGIC), Lead("wiper", pin), Lead(f"{low} end", GROUND)]
    yield Component(name, "lever", "10 kΩ linear potentiometer", leads)
    leads = [Lead("one end", pin), Lead("other end", _LOGIC if part.handle == "brake" else GROUND)]
    note = "Mount each 220 kΩ resistor at the board, so that a broken wiper wire is noticed."
    yield Component(f"{name}: 220 kΩ", "resistor", "220 kΩ resistor", leads, note)


def _component(name: str, part: BoardPart, pins: list[str]) -> Component:
    recipe, terminals = _RECIPES[part.kind], part.terminals
    if isinstance(part, LampPart) and part.on_when_low:
        recipe, terminals = _RELAY, ("IN",)
    elif isinstance(part, SwitchPart) and part.normally_closed:
        recipe = recipe._replace(purchase="push button, normally closed")
    elif isinstance(part, RingPart):
        limits = f"{', '.join(map(str, part.limits))} {part.dial_unit.label}".strip()
        chain = " Each further chip's SER goes to QH' (9) of the one before." * (len(part.limits) > 8)
        recipe = recipe._replace(note=f"The ring's LEDs go from QA onward to ground, for {limits}.{chain}")
    leads = [Lead(terminal, pin, recipe.through) for terminal, pin in zip(terminals, pins, strict=True)]
    return Component(name, recipe.icon, recipe.purchase, [*leads, *recipe.supplies], recipe.note)


def _is_boards_own_led(part: BoardPart, pins: list[str]) -> bool:
    return part.kind == "fault_lamp" and pins[0] in ("D13", "LED_BUILTIN")


def components(board: BoardFile) -> list[Component]:
    """The physical components that a board file calls for. Buzzers that share a pin are one piezo."""
    found: list[Component] = []
    for name, part in board.parts.items():
        title, pins = printable(name), board.pins(part)
        if isinstance(part, LeverPart):
            found += _lever(title, part, pins[0])
        elif not _is_boards_own_led(part, pins):
            component = _component(title, part, pins)
            twin = next((at for at, other in enumerate(found) if other.leads == component.leads), None)
            if twin is None:
                found.append(component)
            else:
                found[twin] = component._replace(title=f"{found[twin].title}, {title}")
    supply = board.model.logic_supply
    return [
        each._replace(
            leads=[lead._replace(pin=supply) if lead.pin == _LOGIC else lead for lead in each.leads]
        )
        for each in found
    ]


def lever_calibration(part: LeverPart, port: str) -> str:
    return shlex.join(["cabbridge", "calibrate", f"levers:{port}", "--lever", part.handle])


def next_commands(board: BoardFile, port: str) -> list[str]:
    """The commands to run once the board is flashed. The last one starts a drive with the board."""
    kinds, inputs = {part.kind for part in board.parts.values()}, {"lever", "reverser", "switch", "cam"}
    firmware, run = ["cabbridge", "firmware"], ["cabbridge", "run"]
    unlearned = [name for name, part in board.parts.items() if isinstance(part, CamPart) and not part.codes]
    commands = [shlex.join([*firmware, "calibrate", str(board.path), name, port]) for name in unlearned]
    if unlearned:
        commands.append(shlex.join([*firmware, "flash", str(board.path), port]))
    # Levers need calibrating: a brake that uses only the middle of its potentiometer would otherwise reach
    # neither release nor emergency.
    commands += [
        lever_calibration(part, port) for part in board.parts.values() if isinstance(part, LeverPart)
    ]
    if kinds & inputs:
        run += ["--controller", f"levers:{port}"]
    if kinds - inputs:
        run += ["--display", port]
        commands.append(shlex.join([*firmware, "sweep", port]))
    return [*commands, shlex.join(run)]


def _as_text(words: str) -> str:
    """Escapes the user's text for Markdown, apart from common punctuation that is harmless in a line."""
    special = re.escape("".join(set(punctuation) - set("_,.:;'\"-?%/=")))
    return re.sub(rf"[{special}]|(?<![^\W_])_|_(?![^\W_])|^[-=]|(?<=\d)\.(?= )", r"\\\g<0>", printable(words))


def wiring_page(board: BoardFile, picture_link: str) -> str:
    """A board's wiring guide, in Markdown: the parts list, the picture, the pin table and notes."""
    found = components(board)
    purchases = Counter(each.purchase for each in found)
    notes = [*dict.fromkeys(each.note for each in found if each.note)]
    if any(_is_boards_own_led(part, board.pins(part)) for part in board.parts.values()):
        notes.append("The board's own LED is the fault lamp.")
    rows = [
        f"| {_as_text(each.title)} | "
        + "; ".join(
            f"{lead.terminal}: **{lead.pin}**{lead.through and f' ({lead.through})'}" for lead in each.leads
        )
        + " |"
        for each in found
    ]
    blocks = [
        f"# {_as_text(board.path.stem)}",
        _as_text(board.description),
        "\n".join(
            [
                f"- {_as_text(board.model.title)}",
                *(f"- {count} \N{MULTIPLICATION SIGN} {item}" for item, count in purchases.items()),
            ]
        ),
        f"![Wiring]({picture_link})",
        "\n".join(["| Part | Terminal: pin (resistor) |", "|---|---|", *rows]),
        " ".join(notes),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
