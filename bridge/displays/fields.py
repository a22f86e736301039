"""A template's line: text, and `{reading:format}` fields whose width no value can change."""

import re
from bisect import bisect_right
from collections.abc import Callable
from string import Formatter

from bridge.displays.readings import reading
from bridge.frame import CabFrame

_Format = Callable[[float | None], str]

_NUMBER = re.compile(r"(\+?)(0?)([1-9]|1[0-2])(?:\.([1-6])|(X))?")
_WORD = re.compile(r" *(-?[0-9]{1,6})=(.*)", re.DOTALL)


def _number_format(sign: str, zeros: str, width: int, decimals: int, base: int) -> _Format:
    room = width - len(sign)
    digits = room - bool(decimals)
    if digits <= decimals:
        raise ValueError(f"a width of {width} leaves no room for a whole digit. Widen it.")
    highest: int = base**digits - 1
    layout = f"{zeros}{room}" + (f".{decimals}f" if decimals else "X" if base == 16 else "d")

    def write(value: float | None) -> str:
        if value is None and not zeros:
            return " " * width
        count = round((value or 0) * 10**decimals)
        size = min(abs(count), highest)
        mark = sign and ("+" if count > 0 else "-" if count else " ")
        return mark + format(size / 10**decimals if decimals else size, layout)

    return write


def _word_format(words: dict[int, str]) -> _Format:
    starts, width = sorted(words), max(map(len, words.values()))
    return lambda value: words[starts[max(bisect_right(starts, round(value or 0)) - 1, 0)]].ljust(width)


def _format(spec: str) -> _Format:
    if found := _NUMBER.fullmatch(spec):
        sign, zeros, width, decimals, hexadecimal = found.groups()
        return _number_format(sign, zeros, int(width), int(decimals or 0), 16 if hexadecimal else 10)
    words = [_WORD.fullmatch(each) for each in spec.split(",")]
    if not all(words):
        raise ValueError(
            "give a width up to 12, as in :3, :04, :+06, :5.1 or :02X; or words, as in :0=off,1=on."
        )
    return _word_format({int(word[1]): word[2] for word in words if word})


def _field(expression: str, spec: str) -> Callable[[CabFrame], str]:
    try:
        read, write = reading(expression), _format(spec)
    except ValueError as error:
        raise ValueError(f"in the field {{{expression:.40}{spec and ':'}{spec:.40}}}, {error}") from None
    if _NUMBER.fullmatch(spec):
        return lambda frame: write(read(frame))
    blank = " " * len(write(0))  # the word for 0 would claim to know what a game has not said
    return lambda frame: blank if (value := read(frame)) is None and frame.game else write(value)


def line_writer(line: str) -> Callable[[CabFrame], str]:
    """A function that fills in a template's line from a frame. Raises ValueError with the remedy."""
    try:
        parts = list(Formatter().parse(line))
    except ValueError:
        raise ValueError(
            f"the braces in {line!r:.60} do not pair. For a brace itself, write it twice."
        ) from None
    if any(conversion for *_, conversion in parts):
        raise ValueError(f"a field in {line!r:.60} has a '!'. Write fields such as {{speed:3}}.")
    pieces = [(text, None if name is None else _field(name, spec or "")) for text, name, spec, _ in parts]
    return lambda frame: "".join([text + field(frame) if field else text for text, field in pieces])
