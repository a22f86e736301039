"""Home-made boards that print their levers as plain numbers: `512,100,900` or `Levers 512 100 900`.

Such lines have no checksum. So a number is known by its line's label and count as well as its order, as in
"2 of 3 after Levers". A line that is cut short, run into the next or printed for debugging moves nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import inf

from bridge.controllers.profile import Place, Profile
from bridge.controllers.reports import ReportDecoder
from bridge.handles import Notches
from bridge.wire import LineSplitter

Span = tuple[float, float]

MAX_PRINTED_BYTES = 255
ANALOG_READ_SPAN: Span = (0, 1024)

# A name that ends in digits, such as `A0:` or `pot1 512`, is passed over. `P512B100` has two numbers.
_NAME_OR_NUMBER = re.compile(
    r"(?<=[A-Za-z_])[0-9]+(?=\s*[:=]|\s+-?[0-9])|((?:(?<![0-9])-)?[0-9]+(?:\.[0-9]+)?)"
)
_AROUND_A_LABEL = " :=,;[({<\"'"


def printed_numbers(line: bytes) -> dict[Place, float]:
    """Each number by its place. Empty for a line that is damaged, or has none."""
    text = " ".join(line.decode(errors="surrogateescape").split())
    if len(line) > MAX_PRINTED_BYTES or not text.isprintable():
        return {}
    numbers = [found for found in _NAME_OR_NUMBER.finditer(text) if found[1]]
    label = text[: numbers[0].start()].strip(_AROUND_A_LABEL) if numbers else ""
    line_name = f" of {len(numbers)}" + (label and f" after {label}")
    return {f"{order}{line_name}": float(found[1]) for order, found in enumerate(numbers, 1)}


def as_reading(number: float, span: Span) -> float:
    return 256 * (number - span[0]) / (span[1] - span[0])


def spans_of(profile: Profile) -> dict[Place, Span]:
    analog = (lever for lever in profile.levers().values() if not lever.codes)
    return {lever.at: lever.span or ANALOG_READ_SPAN for lever in analog if lever.at}


class NumbersDecoder(ReportDecoder):
    """Decodes printed numbers. A lever whose own line stops while other lines go on has a broken wire."""

    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._printed, self._has_line_start = LineSplitter(MAX_PRINTED_BYTES + 1), False
        self._places, self._spans = set(profile.places()), spans_of(profile)
        self._latest: dict[Place, tuple[float, float]] = {}  # each value, and when it came
        self._lasts_s = (profile.heartbeat_ms or inf) / 1000

    def split(self, data: bytes) -> Iterable[bytes]:
        """Drops the first line: the port may have opened part way through, and `12,100,900` looks whole."""
        lines = self._printed.split(data)
        if lines and not self._has_line_start:
            self._has_line_start = True
            return lines[1:]
        return lines

    def read(self, report: bytes, now_s: float) -> bool:
        numbers = {at: number for at, number in printed_numbers(report).items() if at in self._places}
        if not numbers:
            return False
        for at, number in numbers.items():
            self._latest[at] = as_reading(number, self._spans[at]) if at in self._spans else number, now_s
        fresh = {at: value for at, (value, came_s) in self._latest.items() if now_s - came_s <= self._lasts_s}
        self._take(defaultdict(lambda: None, fresh), now_s)
        self.has_power_lever = self._power is not None  # even while its own line has yet to come
        return True
