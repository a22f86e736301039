"""A terminal's keys, stepping the handles. No release is reported, so a held key is known by its pace."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import inf
from string import ascii_lowercase, digits, punctuation

from bridge.controllers.profile import Profile
from bridge.controllers.stepping import REPEAT_S, SteppingDecoder
from bridge.handles import Notches

# Terminals repeat a held key within these intervals. Quicker than that, keys were merely delivered together.
AUTO_REPEAT_S = (0.012, 0.1)
# The start of an escape sequence waits this long for its end. After that, it was Esc or Alt with a key.
SEQUENCE_WAIT_S = 0.5

# An escape sequence or a plain key. The Linux console's function keys have a second bracket.
_KEY = re.compile(rb"\x1b(?:\[\[|[\[O][0-9;]*)[@-~]|[ -~\r\n]")
_UNFINISHED_SEQUENCE = re.compile(rb"\x1b(?:\[\[|[\[O][0-9;]{0,32})?\Z")
_NAMES = {b" ": "space", b"\r": "enter", b"\n": "enter"} | {
    b"\x1b%b%b" % (mode, letter): name
    for mode in (b"[", b"O")
    for letter, name in {b"A": "up", b"B": "down", b"C": "right", b"D": "left"}.items()
}
KEY_NAMES = (*dict.fromkeys(_NAMES.values()), *ascii_lowercase, *digits, *punctuation)


@lru_cache(maxsize=256)
def key_name(key: bytes) -> str:
    return _NAMES.get(key) or key.decode("ascii", "replace").lower()


class KeySplitter:
    """Splits a terminal's bytes into keys. Over SSH or a serial console, an arrow may take two reads."""

    def __init__(self) -> None:
        self._unfinished, self._complete_s = b"", 0.0

    def split(self, data: bytes) -> list[bytes]:
        data = self._unfinished + data
        self._unfinished = found[0] if (found := _UNFINISHED_SEQUENCE.search(data)) else b""
        return _KEY.findall(data.removesuffix(self._unfinished))

    def wait(self, now_s: float) -> None:
        if not self._unfinished or now_s - self._complete_s > SEQUENCE_WAIT_S:
            self._unfinished, self._complete_s = b"", now_s


class KeyboardDecoder(SteppingDecoder):
    def __init__(self, profile: Profile, train: Notches) -> None:
        super().__init__(profile, train)
        self._key = ""
        self._key_s = self._step_s = -inf
        self._emergency_pending = False
        self._keys = KeySplitter()

    def split(self, data: bytes) -> Iterable[bytes]:
        return self._keys.split(data)

    def read(self, report: bytes, now_s: float) -> bool:
        key = key_name(report)
        gap_s = now_s - self._key_s if key == self._key else inf
        if key != self._key:
            self._confirm_emergency()
        self._key, self._key_s, self._emergency_pending = key, now_s, False
        fresh = gap_s > AUTO_REPEAT_S[1]
        if fresh or gap_s < AUTO_REPEAT_S[0] or now_s - self._step_s >= REPEAT_S:
            self._step_s = now_s
            handles = self.after(key, fresh)
            # A held key's first repeat looks like a fresh press, until the second one follows it.
            self._emergency_pending = (
                handles.brake == self.notches.emergency
                and self.after(key, fresh=False).brake == self.notches.brake
            )
            if not self._emergency_pending:
                self.handles = handles
        self.hold((key,))
        return True

    def _confirm_emergency(self) -> None:
        if self._emergency_pending:
            self.handles, self._emergency_pending = self.after(self._key, fresh=True), False

    def wait(self, now_s: float) -> None:
        self._keys.wait(now_s)
        if self.handles.buttons and now_s - self._key_s > AUTO_REPEAT_S[1]:
            self._confirm_emergency()
            self.hold(())
