"""What a BIDS board's line asks for. The decoder obeys a request, and the display answers it."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Literal, NamedTuple

from bridge.handles import FORWARD, NEUTRAL, REVERSE

# Below what LineSplitter keeps, so that the tail of an endless line is never taken for a request.
MAX_REQUEST_BYTES = 63
HIGHEST_BUTTON = 127

Verb = Literal[
    "version",
    "power",
    "brake",
    "handle",
    "reverser",
    "press",
    "release",
    "read",
    "subscribe",
    "unsubscribe",
    "refused",
]


class Error(IntEnum):
    """BIDS's error numbers, as in its reference implementation, BIDS_Server."""

    OUT_OF_RANGE = 2
    BAD_TYPE = 3
    BAD_COMMAND = 4
    OVERFLOW = 5
    NO_SUCH_ITEM = 7
    CANNOT_SUBSCRIBE = 9
    NOT_A_NUMBER = 10


class Request(NamedTuple):
    verb: Verb
    number: int  # for a refused request, the error's number
    group: str = ""  # an item's type letter
    line: str = ""  # to be echoed


_NUMBERED: dict[str, Verb] = {
    "TRV": "version",
    "TRP": "power",
    "TRB": "brake",
    "TRS": "handle",
    "TOP": "power",
    "TOB": "brake",
    "TOH": "power",
}
_OF_AN_ITEM: dict[str, Verb] = {"TRI": "read", "TRA": "subscribe", "TRD": "unsubscribe"}
_GROUPS = frozenset("CEHDPSps")
_REVERSER = {"F": FORWARD, "1": FORWARD, "N": NEUTRAL, "0": NEUTRAL, "R": REVERSE, "-1": REVERSE}
_NUMBER = re.compile(r" *[+-]?[0-9]+ *")


def _with_number(verb: Verb, text: str, line: str, group: str = "") -> Request:
    if not _NUMBER.fullmatch(text):
        return Request("refused", Error.BAD_TYPE if verb == "read" else Error.NOT_A_NUMBER)
    number = int(text)
    if not -(2**31) <= number < 2**31:
        return Request("refused", Error.OVERFLOW)
    if verb in ("press", "release") and not 0 <= number <= HIGHEST_BUTTON:
        return Request("refused", Error.OUT_OF_RANGE)
    return Request(verb, -number if line.startswith("TOH") else number, group, line)


@lru_cache(maxsize=256)  # a board repeats a few lines, and the decoder and the display each read them
def parse_request(raw: bytes) -> Request | None:
    """Parses a board's line. None if it needs no reply: debug text, or data, which contains an X."""
    if not raw.startswith((b"TR", b"TO")) or b"X" in raw or len(raw) > MAX_REQUEST_BYTES:
        return None
    line = raw.decode("ascii", "replace")
    command, rest = line[:3], line[3:]
    if command in _NUMBERED:
        return _with_number(_NUMBERED[command], rest, line)
    if command in _OF_AN_ITEM and rest[:1] in _GROUPS:
        return _with_number(_OF_AN_ITEM[command], rest[1:], line, rest[0])
    if command in ("TRR", "TOR"):
        position = REVERSE if line == "TORB" else _REVERSER.get(rest)
        if position is None:
            return Request("refused", Error.NO_SUCH_ITEM)
        return Request("reverser", position, line=line)
    if command == "TRK" and rest.startswith(("P", "R")):
        return _with_number("press" if rest[0] == "P" else "release", rest[1:], line)
    if command == "TOK" and rest.endswith(("D", "U")):
        return _with_number("press" if rest[-1] == "D" else "release", rest[:-1], line)
    known = command in (*_OF_AN_ITEM, "TRK", "TOK")
    return Request("refused", Error.BAD_TYPE if known else Error.BAD_COMMAND)
