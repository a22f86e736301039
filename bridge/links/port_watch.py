"""Notices when a serial port does not speak the protocol that the user named, and works out what it does.

A silent board is fine, and so is any board that has once been understood, whatever else it prints.
"""

import re
from math import inf

from bridge.controllers.bids_requests import parse_request
from bridge.controllers.numbers import MAX_PRINTED_BYTES, printed_numbers
from bridge.controllers.profile import Profile
from bridge.controllers.protocols import make_decoder
from bridge.displays.cab_line import BOOT_QUIET_S, CabLine
from bridge.displays.kinds import DisplayKind
from bridge.errors import printable
from bridge.holds import Mismatch, Traffic
from bridge.wire import LineSplitter, seal, unseal

# A board has this long from its first strange byte to say something that makes sense.
PATIENCE_S = 2.0
# Some chips' boot loaders print at a rate of their own, after which a dashboard may never speak.
BOOT_LOADER_S = 1.0
# Text is more than a greeting once it has gone on for this long, or for this many lines.
GREETING_S, GREETING_LINES = 1.0, 20
# A board that reports all the time is checked again this long after it was last understood.
TRUST_S = 1.0
QUESTIONS, ANSWER_S = 3, 1.0
LEAST_NOISE_BYTES, LEAST_NOISE_SHARE = 4, 0.25
KEPT_BYTES = 2 * MAX_PRINTED_BYTES
SAMPLE_CHARACTERS = 28

_MASTER_CONTROLLER_WORD = re.compile(rb"TS[ABEGKXYZ][0-9]{2}")
# A zero, or a byte that is no UTF-8. Reading at the wrong rate gives many of both.
_NOISE = re.compile("[\0\udc80-\udcff]")


def _sample(text: str) -> str:
    return text if len(text) <= SAMPLE_CHARACTERS else f"{text[:SAMPLE_CHARACTERS]}..."


def _as_text(line: bytes) -> str:
    return _sample(printable(line.decode(errors="backslashreplace").replace("\t", " ").strip()))


class PortWatch:
    """Watches one open port. `controller` is its name at the desk, and `profile` is already calibrated."""

    def __init__(
        self,
        controller: str,
        path: str,
        baud: int,
        profile: Profile | None,
        display: DisplayKind | None,
        opened_s: float,
    ) -> None:
        self._port = (controller if profile else "", printable(path), baud)
        self._profile, self._decoder = profile, profile and make_decoder(profile)
        self._binary_ending = display.binary_ending if display else b""
        self._is_cab_line = (
            profile.protocol == "levers" if profile else bool(display and display.start is CabLine)
        )
        # BIDS and SerialOutput sketches print debugging text on the same port.
        self._minds_text = profile.protocol != "bids" if profile else self._is_cab_line
        self._awaits_replies = self._is_cab_line or bool(profile and profile.protocol == "bids")
        self._reports_all_the_time = bool(profile and profile.heartbeat_ms)
        self._opened_s, self._lines = opened_s, LineSplitter(MAX_PRINTED_BYTES + 1)
        self._question_s, self._questions_left = opened_s + BOOT_QUIET_S, QUESTIONS * self._is_cab_line
        self._trusted_until_s = -inf
        self._forget()

    def _forget(self) -> None:
        self.mismatch: Mismatch | None = None
        self._recognised: tuple[Traffic, str] | None = None
        self._bytes, self._line_count = b"", 0
        self._first_s, self._last_s = inf, -inf

    def hear(self, data: bytes, now_s: float) -> None:
        if now_s < self._trusted_until_s:
            return
        lines = list(filter(None, self._lines.split(data)))
        ending = self._binary_ending
        if (ending and ending in self._bytes + data) or any(self._understands(line, now_s) for line in lines):
            self._trusted_until_s = now_s + TRUST_S if self._reports_all_the_time else inf
            self._questions_left = 0
            self._forget()
            return
        for line in lines:
            self._recognise(line)
        if self._profile or self._recognised or now_s - self._opened_s > BOOT_LOADER_S:
            self._bytes, self._line_count = (self._bytes + data)[-KEPT_BYTES:], self._line_count + len(lines)
            self._first_s, self._last_s = min(self._first_s, now_s), now_s

    def _understands(self, line: bytes, now_s: float) -> bool:
        if self._decoder:
            return self._decoder.read(line, now_s)
        fields = unseal(line) if self._is_cab_line else None
        if not fields or fields[0] in ("L", "M"):
            return False
        return fields[0] != "I" or fields[2:3] != ["levers"]

    def _recognise(self, line: bytes) -> None:
        """Notes a line that belongs to another known protocol. A board's `$I` overrides its other lines."""
        match unseal(line):
            case ["I", _, role, *rest]:
                has_gauges = role == "dashboard" or (role == "both" and not self._profile)
                self._recognised = (
                    Traffic.DASHBOARD if has_gauges else Traffic.LEVERS,
                    _sample("".join(rest[:1])),
                )
                self._questions_left = 0
            case _ if self._recognised:
                pass
            case ["L" | "M", *_] if not (self._profile and self._is_cab_line):
                self._recognised = Traffic.LEVERS, ""
            case _ if (request := parse_request(line)) and request.verb != "refused":
                self._recognised = Traffic.BIDS, _as_text(line)
            case _ if _MASTER_CONTROLLER_WORD.fullmatch(line) and not (
                self._profile and self._profile.fewest_notches
            ):
                self._recognised = Traffic.MASTER_CONTROLLER, _as_text(line)

    def tick(self, now_s: float) -> bytes:
        """Updates `mismatch`, and returns what to send: `$Q`, if the board's `$I` would show what it is."""
        has_had_time = now_s - self._first_s >= PATIENCE_S
        can_have_answered = not self._is_cab_line or now_s - self._opened_s >= BOOT_QUIET_S + ANSWER_S
        # An unrecognised port keeps its first sample, so that the message on the screen does not keep
        # changing.
        if has_had_time and can_have_answered and (self._recognised or not self.mismatch):
            found = self._recognised or self._unrecognised()
            self.mismatch = found and Mismatch(*self._port, *found)
        if self._questions_left and now_s >= self._question_s and (self._profile or self._bytes):
            self._questions_left, self._question_s = self._questions_left - 1, now_s + ANSWER_S
            return seal("Q")
        return b""

    def _unrecognised(self) -> tuple[Traffic, str] | None:
        noise = len(_NOISE.findall(self._bytes.decode(errors="surrogateescape")))
        # One bad byte may be all that comes: a port set too slow reads a fast board's whole request as one
        # byte, and the board may then wait for its reply for ever.
        one_will_do = self._awaits_replies and self._last_s - self._opened_s > BOOT_LOADER_S
        if noise >= max(1 if one_will_do else LEAST_NOISE_BYTES, LEAST_NOISE_SHARE * len(self._bytes)):
            return Traffic.NOISE, self._bytes[-4:].hex(" ")
        goes_on = self._last_s - self._first_s >= GREETING_S or self._line_count >= GREETING_LINES
        *whole, unfinished = re.split(rb"[\r\n]", self._bytes)
        line = next((line for line in (*whole[::-1], unfinished) if line.strip()), b"")
        if not (line and self._minds_text and (goes_on or self._reports_all_the_time)):
            return None
        if line.startswith(b"$") or not whole or not printed_numbers(line):
            return Traffic.TEXT, _as_text(line)
        reads_numbers = self._profile and self._profile.protocol == "numbers"
        return Traffic.UNKNOWN_NUMBERS if reads_numbers else Traffic.NUMBERS, _as_text(line)
