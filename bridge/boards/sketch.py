"""Generates the Arduino sketch for a board file. Of the user's text, only letters and digits get into it."""

import re
from binascii import crc_hqx
from collections.abc import Iterable
from textwrap import fill

from bridge.boards import parts as kinds
from bridge.boards.board_file import BoardFile
from bridge.boards.cams import notch_counts, notch_positions
from bridge.boards.readings import LAMPS, NUMBERS

# The functions that have a bit in `$L`. A board that has no others also works with an older cabbridge.
_KEYS = ("horn", "doors", "acknowledge", "pause", "resync")
_LINE_WIDTH = 110


def sketch_name(board: BoardFile) -> str:
    """The board file's name, made safe for a folder's name and for the board's `$I` line."""
    return re.sub(r"[^A-Za-z0-9]+", "_", board.path.stem).strip("_")[:32] or "board"


def needle_names(board: BoardFile) -> list[str]:
    """The names of the board's needles, in the order in which `$N` numbers them."""
    return [name for name, part in board.parts.items() if isinstance(part, kinds.NeedlePart)]


def _motor(part: kinds.StepperPart) -> str:
    figures = part.sweep_steps, part.sweep_degrees, part.degrees_per_second, part.reversed
    return f"Motor{{{', '.join(map(str, figures)).lower()}}}"


def fingerprint(board: BoardFile) -> int:
    """A checksum of the needles' and cams' setup, by which `firmware calibrate` recognises the flashed board.

    Marks and codes are left out, so every part can be calibrated after a single flash.
    """
    facts = [
        (
            part.kind,
            board.pins(part),
            _motor(part) if isinstance(part, kinds.StepperPart) else getattr(part, "handle", ""),
        )
        for part in board.parts.values()
        if isinstance(part, kinds.NeedlePart | kinds.CamPart)
    ]
    return crc_hqx(repr(facts).encode(), 0xFFFF) or 1  # 0 means that a sketch has none


def _array(declaration: str, items: Iterable[object]) -> str:
    """A C++ array definition, wrapped to the line width. No-break spaces keep each item on one line."""
    joined = ", ".join(str(item).replace(" ", "\xa0") for item in items)
    text = fill(
        f"const {declaration}[] = {{{joined}}};",
        _LINE_WIDTH,
        subsequent_indent="    ",
        break_on_hyphens=False,
    )
    return text.replace("\xa0", " ")


def _value(part: kinds.NumberPart) -> str:
    centre_zero = part.shows == "current" and isinstance(part, kinds.NeedlePart) and part.marks[0][0] < 0
    value = f"Value::{'SignedCurrent' if centre_zero else NUMBERS[part.shows][0]}"
    conversion = "" if isinstance(part, kinds.RingPart) else part.dial_unit.conversion
    return f"{conversion}({value})" if conversion else value


def _signals(part: kinds.OnOffPart) -> str:
    return " | ".join(dict.fromkeys(f"Signal::{signal}" for lamp in part.lamps for signal in LAMPS[lamp]))


def _needle(part: kinds.NeedlePart, name: str, pins: str) -> list[str]:
    marks = _array(
        f"Mark {name}_marks", (f"{{{reading:.7g}, {position:.7g}}}" for reading, position in part.marks)
    )
    classes = {"stepper": "Stepper", "stepper_driver": "StepDir", "meter": "Meter", "servo": "Servo"}
    motor = f", {_motor(part)}" if isinstance(part, kinds.StepperPart) else ""
    dial = f"Dial({name}_marks).withRoomPastTop()" if part.room_past_top else f"{name}_marks"
    return [marks, f"{classes[part.kind]}Needle {name}({_value(part)}, {dial}, {pins}{motor});"]


def _cam(part: kinds.CamPart, name: str, pins: str) -> list[str]:
    lines = [_array(f"uint8_t {name}_pins", pins.split(", "))]
    arguments = f"CamHandle::{part.handle.title()}, {name}_pins"
    if part.codes:
        counts, positions = notch_counts(part.codes), notch_positions(part.handle, part.codes)
        notches = (f"{{0b{code[::-1]}, {at}}}" for (_, code), at in zip(part.codes, positions, strict=True))
        lines.append(_array(f"CamNotch {name}_notches", notches))
        arguments += f", {name}_notches, {{{counts.power}, {counts.brake}, {counts.dynamic}}}"
    return [*lines, f"CamSwitch {name}({arguments});"]


def _switch(part: kinds.SwitchPart) -> str:
    if part.button is not None:
        return f"Key({part.button})"
    return f"Key::{part.function.title()}" if part.function in _KEYS else f'"{part.function}"'


def _declaration(part: kinds.BoardPart, name: str, pins: str) -> list[str]:
    match part:
        case kinds.NeedlePart():
            return _needle(part, name, pins)
        case kinds.CamPart():
            return _cam(part, name, pins)
        case kinds.Tm1637Part() | kinds.Max7219Part():
            arguments = f"{_value(part)}, {pins}, {part.decimals}, {part.brightness}"
            return [f"{part.kind.title()}Digits {name}({arguments});"]
        case kinds.RingPart():
            # Rounded as the host rounds a limit, so that 30 mph lights the lamp for 30.
            limits = _array(
                f"uint16_t {name}_limits", (round(each * part.dial_unit.wire_units) for each in part.limits)
            )
            return [limits, f"LimitRing {name}({_value(part)}, {name}_limits, {pins});"]
        case kinds.LampPart():
            return [f"Lamp {name}({_signals(part)}, {pins}{', LOW' * part.on_when_low});"]
        case kinds.BuzzerPart():
            return [f"Buzzer {name}({_signals(part)}, {pins}, {part.pitch_hz});"]
        case kinds.LeverPart():
            return [f"Lever {name}(Handle::{part.handle.title()}, {pins});"]
        case kinds.ReverserPart():
            return [f"ReverserSwitch {name}({pins});"]
        case kinds.SwitchPart():
            return [f"Button {name}({_switch(part)}, {pins}{', HIGH' * part.normally_closed});"]
        case _:
            return [f"FaultLamp {name}({pins});"]


def _pins(board: BoardFile, part: kinds.BoardPart) -> str:
    pins, pinout = board.pins(part), board.model.pinout
    if pinout is None:
        return ", ".join(pins)
    if part.kind == "lever":  # on a Leonardo, analogRead(4) would read A4, and D4 must be called A6
        pins = [
            next((alias for alias, to in pinout.aliases.items() if to == pin and alias[0] == "A"), pin)
            for pin in pins
        ]
    return ", ".join(pin.removeprefix("D") for pin in pins)


def sketch_text(board: BoardFile) -> str:
    has_cam = any(isinstance(part, kinds.CamPart) for part in board.parts.values())
    lines = [
        "// Made by cabbridge from a board file. Change that file, or take this over as your own sketch.",
        "#include <CabBridge.h>",
        *(["#include <cabbridge/CamSwitch.h>"] if has_cam else []),
        "using namespace cab;",
        "",
    ]
    for number, (name, part) in enumerate(board.parts.items(), start=1):
        # The number keeps the identifier distinct from every other part's, and from the Arduino core's
        # macros.
        identifier = "_".join([f"part{number}", *re.findall("[A-Za-z0-9]+", name)])
        lines += _declaration(part, identifier, _pins(board, part))
    begin = f'cab::begin("{sketch_name(board)}", {fingerprint(board)});'
    return "\n".join([*lines, "", f"void setup() {{ {begin} }}", "", "void loop() { cab::update(); }", ""])
