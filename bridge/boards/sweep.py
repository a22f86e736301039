"""Plays made-up frames to one board."""

from collections.abc import Callable
from contextlib import suppress

from bridge.boards.port import UNPLUGGED
from bridge.displays.cab_line import CabLine
from bridge.displays.display import Display
from bridge.errors import UserError
from bridge.frame import CabFrame
from bridge.links.link import Link
from bridge.links.outbox import Outbox
from bridge.loop import Loop
from bridge.wire import LineSplitter, seal, unseal

# A board that did not reboot when its port opened has neither said who it is nor homed its needles.
_GREETING = seal("Q") + seal("Z")


class Sweep:
    def __init__(
        self,
        port: Link,
        baud: int,
        start_display: Callable[[float], Display],
        frame_at: Callable[[int], CabFrame],
        say: Callable[[str], None],
    ) -> None:
        self._port, self._frame_at, self._say = port, frame_at, say
        self._loop, self._outbox, self._lines = Loop(), Outbox(port, baud), LineSplitter()
        self._display = start_display(self._loop.now_s())
        self._greeting = _GREETING if isinstance(self._display, CabLine) else b""
        self._introduced = False

    def run(self, duration_s: float | None) -> None:
        self._loop.watch(self._port.fileno(), self._read)
        with self._loop.stopped_by_signals():
            self._loop.run(self._show, duration_s)

    def _show(self) -> None:
        now_s = self._loop.now_s()
        with suppress(OSError):  # a port that has gone turns readable, and `_read` reports it
            if self._outbox.has_room(now_s) and (
                data := self._display.show(self._frame_at(self._loop.ticks), now_s)
            ):
                self._outbox.send(self._greeting + data, now_s)
                self._greeting = b""

    def _read(self) -> None:
        now_s = self._loop.now_s()
        try:
            data = b"".join(self._port.read())
            if reply := self._display.receive(data, self._frame_at(self._loop.ticks), now_s):
                self._outbox.send(reply, now_s)
        except OSError as error:
            raise UserError(UNPLUGGED) from error
        for line in self._lines.split(data):
            match unseal(line):
                case ["I", version, role, name, *_] if not self._introduced:
                    self._introduced = True
                    self._say(f"The board is {name} (role: {role}; protocol version {version})")
