"""The steps of calibrating a needle, mark by mark, or a cam switch, notch by notch. It does no I/O."""

import re
from bisect import bisect_left
from itertools import pairwise
from math import inf
from typing import get_args

from bridge.boards.cams import SENSE_WIRE, CamHandle, check_code, missing_position
from bridge.boards.parts import MAX_MARKS, CamPart, NeedlePart

_NUDGES = {"left": -1, "right": 1, "down": -10, "up": 10}  # in the part's finest moves
# A cam switch's code is taken once it has stood this long after Enter.
STEADY_S = 0.15
_NUMBER = r"(-?\d{1,9}(?:\.\d{1,4})?)"


def printed_readings(answer: str) -> list[float]:
    """Parses a dial's marks, such as `0 10 20 40` or `0 to 160 by 20`. Raises ValueError with the remedy."""
    if found := re.fullmatch(rf"{_NUMBER} *to *{_NUMBER} *by *{_NUMBER}", answer.strip().lower()):
        first, last, step = map(float, found.groups())
        if step <= 0 or last <= first:
            raise ValueError("Go from the lowest to the highest, as in 0 to 160 by 20.")
        count = min(int((last - first) / step - 1e-9), MAX_MARKS) + 1
        readings = [*(round(first + step * index, 4) for index in range(count)), last]
    else:
        words = re.split(r"[,; ]+", answer.strip(",; "))
        if not all(re.fullmatch(_NUMBER, word) for word in words):
            raise ValueError("Write numbers, as in 0 10 20 40, or 0 to 160 by 20.")
        readings = [float(word) for word in words]
    if not 2 <= len(readings) <= MAX_MARKS:
        raise ValueError(f"Give from 2 to {MAX_MARKS} marks.")
    if any(low >= high for low, high in pairwise(readings)):
        raise ValueError("Give each mark once, the lowest first, with a point for decimals.")
    return readings


class Walk[Stop, Found]:
    """Visits each stop (a dial's mark or a handle's position) in turn, and keeps what was found there.

    `prompt` and `advice` return text for the user. A method refuses a key by raising ValueError.
    """

    KEY: str  # the board file's key under which the rows are stored
    HELP: str

    def __init__(self, stops: list[Stop]) -> None:
        self._stops = stops
        self._found: list[Found | None] = []  # None for a stop that was skipped
        self._arrive()

    @property
    def done(self) -> bool:
        return len(self._found) == len(self._stops)

    @property
    def stop(self) -> Stop:
        return self._stops[len(self._found)]

    @property
    def rows(self) -> list[tuple[Stop, Found]]:
        return [
            (stop, found) for stop, found in zip(self._stops, self._found, strict=False) if found is not None
        ]

    @property
    def progress(self) -> str:
        return f"[{len(self._found) + 1}/{len(self._stops)}]"

    def press(self, key: str) -> None:
        if key == "b" and self._found:
            self._found.pop()
            self._arrive()
        elif key == "s":
            self._check_enough([stop for stop, _ in self.rows] + self._stops[len(self._found) + 1 :])
            self._take(None)

    def _take(self, found: Found | None) -> None:
        self._found.append(found)
        if not self.done:
            self._arrive()

    def _arrive(self) -> None:
        raise NotImplementedError

    def _check_enough(self, stops: list[Stop]) -> None:
        raise NotImplementedError

    def request(self) -> str:
        """The body of the line to send on each tick."""
        raise NotImplementedError

    def hear(self, fields: list[str], now_s: float) -> None:
        """Takes a line from the board."""

    def prompt(self) -> str:
        raise NotImplementedError

    def advice(self) -> str:
        """What to tell the user once the walk is done, if anything."""
        return ""


class NeedleWalk(Walk[float, float]):
    KEY = "marks"
    HELP = "← → nudge the needle, ↑ ↓ move it further, and Enter takes the mark."

    def __init__(self, part: NeedlePart, number: int, readings: list[float]) -> None:
        self._part, self._number = part, number
        super().__init__(readings)

    def _by_the_file(self, reading: float) -> float:
        marks = self._part.marks
        above = min(max(bisect_left([mark[0] for mark in marks], reading), 1), len(marks) - 1)
        (low, start), (high, end) = marks[above - 1 : above + 1]
        return start + (reading - low) / (high - low) * (end - start)

    def _arrive(self) -> None:
        """Moves the needle to a first guess: the file's position, corrected as the last two marks were."""
        guess = self._by_the_file(self.stop)
        pairs = [(self._by_the_file(reading), position) for reading, position in self.rows[-2:]]
        if pairs:
            (old_before, new_before), (old_last, new_last) = pairs[0], pairs[-1]
            stretch = (new_last - new_before) / (old_last - old_before) if old_last != old_before else 1
            guess = new_last + (guess - old_last) * stretch
        self._move_to(guess)

    def _move_to(self, position: float) -> None:
        finest = self._part.finest_move
        self.position = round(min(max(round(position / finest) * finest, 0.0), self._part.top_position), 2)

    def press(self, key: str) -> None:
        if key in _NUDGES:
            self._move_to(self.position + _NUDGES[key] * self._part.finest_move)
        elif key == "enter":
            positions = [*(position for _, position in self.rows), self.position]
            ways = {(after > before) - (after < before) for before, after in pairwise(positions)}
            if 0 in ways or len(ways) > 1:
                raise ValueError(
                    "The needle is not past the last mark. If it cannot reach this one, press s."
                )
            self._take(self.position)
        else:
            super().press(key)

    def _check_enough(self, stops: list[float]) -> None:
        if len(stops) < 2:
            raise ValueError("A dial needs two marks, so this one cannot be skipped.")

    def request(self) -> str:
        return f"N,{self._number},{round(self.position * 100)}"

    def prompt(self) -> str:
        mark = f"{self.stop:g} {self._part.dial_unit.label}".strip()
        position = f"{self.position:.1f} {self._part.POSITION_UNIT}"
        return f"{self.progress} Put the needle on {mark}. It is at {position}"


class CamWalk(Walk[str, str]):
    KEY = "codes"
    HELP = "Move the handle to each position, and press Enter."

    def __init__(self, part: CamPart, names: list[str]) -> None:
        self._part, self._code = part, ""
        self._number = get_args(CamHandle).index(part.handle)
        super().__init__(names)

    def _arrive(self) -> None:
        self._wanted, self._steady_since_s = False, inf

    def press(self, key: str) -> None:
        if key == "enter":
            self._wanted = True
        else:
            super().press(key)

    def _check_enough(self, stops: list[str]) -> None:
        if missing := missing_position(self._part.handle, stops):
            raise ValueError(f"The handle would have no {missing}, so this cannot be skipped.")

    def request(self) -> str:
        return f"W,{self._number}"

    def hear(self, fields: list[str], now_s: float) -> None:
        if (
            len(fields) < 3
            or ",".join(fields[:2]) != self.request()
            or not re.fullmatch("[0-9A-F]+", fields[2])
        ):
            return
        before, self._code = self._code, f"{int(fields[2], 16):0{len(self._part.pins)}b}"[::-1]
        if not self._wanted:
            return
        self._steady_since_s = min(self._steady_since_s, now_s) if self._code == before else now_s
        if now_s - self._steady_since_s >= STEADY_S:
            self._arrive()
            check_code(self.stop, self._code, tuple(self.rows))
            self._take(self._code)

    def prompt(self) -> str:
        return f"{self.progress} Put the handle at {self.stop}. Its contacts read {self._code or '...'}"

    def advice(self) -> str:
        open_at = next((name for name, code in self.rows if "1" not in code), "EB")
        if open_at == "EB":
            return ""
        return (
            f"Every contact is open at {open_at}. So a connector that is pulled there, one notch away or "
            f"before a start reads as {open_at}, and does not brake the train.\n"
            f"{SENSE_WIRE} Then delete `codes`, flash, and calibrate again."
        )
