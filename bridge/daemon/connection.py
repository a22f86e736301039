"""One device through all its plugs and unplugs."""

import logging
from collections.abc import Callable
from contextlib import suppress
from math import inf
from threading import Thread
from time import monotonic, sleep
from typing import Any, Protocol

from bridge.calibrating.overlay import calibrated
from bridge.controllers.gamepad import with_pad_layout
from bridge.controllers.inputs import Report
from bridge.controllers.matching import Node
from bridge.controllers.profile import LinkKind, Profile
from bridge.displays.controller_gauges import controller_gauges
from bridge.displays.display import Display
from bridge.errors import UserError, printable
from bridge.frame import CabFrame
from bridge.handles import Handles
from bridge.holds import Mismatch
from bridge.links.discovery import node_at
from bridge.links.link import Link
from bridge.links.opening import Opened, explain, open_link
from bridge.links.outbox import Outbox
from bridge.links.port_watch import PortWatch
from bridge.links.wiring import Wanted
from bridge.loop import Loop
from bridge.units import TICK_S
from bridge.views.mismatches import mismatch_text

log = logging.getLogger(__name__)

RETRY_S = 0.25
# The flood limit: twice what a megabaud line carries.
MAX_BYTES_PER_S = 200_000
FLOOD_REST_S = 5.0
GOODBYE_WAIT_S = 0.3


class Listener(Protocol):
    """The receiver of controllers' input."""

    def connect(self, name: str, profile: Profile, node: Node) -> None: ...

    def feed(self, name: str, data: Report, now_s: float) -> None: ...

    def recall(self, name: str, report: Report) -> None:
        """Takes a state that the kernel remembered. The device may have moved since."""

    def disconnect(self, name: str, why: str) -> None: ...

    def miss(self, name: str, why: str) -> None:
        """Takes the latest reason why a controller is unavailable. Empty means that it is no longer muted."""


def _why_not_open(error: Exception, kind: LinkKind, path: str) -> str:
    if isinstance(error, UserError):
        return str(error)
    return explain(error, kind, path) if isinstance(error, OSError) else f"{path} did not open ({error!r})"


class Connection:
    def __init__(self, name: str, wanted: Wanted, loop: Loop, listener: Listener) -> None:
        self.name, self.wanted, self._loop, self._listener = name, wanted, loop, listener
        self.node: Node | None = None  # where discovery found it, if no path was named
        self.state = "not plugged in"
        self.link: Link[Any] | None = None
        self._screen: tuple[Display, Outbox] | None = None
        self._opener: Thread | None = None
        self._retry_s = self._counted_since_s = 0.0
        self._bytes_read = 0
        self._frame: CabFrame | None = None
        self._newest_move = b""
        self._behind = False
        self._watch: PortWatch | None = None
        self.has_failed = False  # whether the latest attempt to open the device failed
        self.is_muted = False  # whether the device's input is being thrown away

    @property
    def mismatch(self) -> Mismatch | None:
        return self._watch.mismatch if self._watch else None

    def _set_state(self, state: str, level: int = logging.WARNING) -> None:
        state = printable(state)  # it may hold a path that is not UTF-8
        if state != self.state:
            self.state = state
            log.log(level, "%s: %s", self.name, state)

    def keep_open(self, now_s: float) -> None:
        if self.link or self._opener or now_s < self._retry_s:
            return
        if self.wanted.link == "terminal":  # no thread: it cannot block, and a quick exit must restore it
            self._retry_s = inf
            self._open(None)()
        elif self.wanted.path or self.node:
            node = self.node
            self._opener = Thread(target=lambda: self._loop.call_from_thread(self._open(node)), daemon=True)
            self._opener.start()

    def check_port(self, now_s: float) -> None:
        """Called on every tick. Warns if a serial port sends a protocol other than the one named."""
        if self._watch is None or self.link is None:
            return
        before = self._watch.mismatch
        if question := self._watch.tick(now_s):
            with suppress(OSError):
                (self._screen[1] if self._screen else Outbox(self.link)).send(question, now_s)
        if (mismatch := self._watch.mismatch) and mismatch != before:
            log.warning("%s", mismatch_text(mismatch))

    def mute(self, why: str) -> None:
        """Discards the device's input for the reason `why`. An empty `why` unmutes it."""
        if self.link and self.is_muted != bool(why):
            self.is_muted = bool(why)
            self._listener.miss(self.name, why)

    def _open(self, node: Node | None) -> Callable[[], None]:
        """Opens the device, which may block. Returns a function to finish the job on the loop's thread."""
        wanted = self.wanted
        path = node.path if node else wanted.path
        try:
            found = node or (
                node_at(wanted.link, path) if path and wanted.profile else Node(wanted.link, path)
            )
            profile = wanted.profile and with_pad_layout(calibrated(wanted.profile, found.identity), found)
            opened = open_link(wanted.link, path, wanted.baud, wanted.types_keys)
        except Exception as error:  # libraries raise all sorts if a device is unplugged while it opens
            why = _why_not_open(error, wanted.link, path)
            return lambda: self._failed(why)
        return lambda: self._attach(opened, found, profile)

    def _failed(self, why: str) -> None:
        self._opener, self._retry_s = None, max(self._retry_s, self._loop.now_s() + RETRY_S)
        self.has_failed = True
        self._set_state(why)
        if self.wanted.profile:
            self._listener.miss(self.name, self.state)

    def _attach(self, opened: Opened, node: Node, profile: Profile | None) -> None:
        now_s, wanted = self._loop.now_s(), self.wanted
        self._opener, self.link, self.has_failed = None, opened.link, False
        if wanted.link == "serial":
            self._watch = PortWatch(self.name, node.path, wanted.baud, profile, wanted.display, now_s)
        for descriptor in opened.link.descriptors():
            self._loop.watch(descriptor, self._read)
        self._set_state(f"connected on {node.path}" if node.path else "connected", logging.INFO)
        if wanted.display:
            self._screen = wanted.display.start(now_s), Outbox(opened.link, wanted.baud)
        elif profile and profile.output and (gauges := controller_gauges(profile.output)):
            self._screen = gauges, Outbox(opened.link)
        if profile:
            self._listener.connect(self.name, profile, node)
            if opened.remembered:
                self._listener.recall(self.name, opened.remembered)
            for report in opened.first_reports:
                if profile.steps_handles:  # a pad's button that is already down is no press
                    self._listener.recall(self.name, report)
                else:
                    self._listener.feed(self.name, report, now_s)

    def _read(self) -> None:
        assert self.link
        now_s = self._loop.now_s()
        try:
            for data in self.link.read():
                if self.wanted.profile and not self.is_muted:
                    self._listener.feed(self.name, data, now_s)
                if (
                    self._screen
                    and self._frame
                    and (reply := self._screen[0].receive(data, self._frame, now_s))
                ):
                    self._screen[1].send(reply, now_s)
                if self._watch:
                    self._watch.hear(data, now_s)
                self._bytes_read += len(data)
        except OSError:
            self._drop("unplugged")
            return
        if self._bytes_read > MAX_BYTES_PER_S and now_s - self._counted_since_s < 1:
            self._drop(
                f"sent over {MAX_BYTES_PER_S // 1000} kB in a second. Check its firmware", FLOOD_REST_S
            )
        elif now_s - self._counted_since_s >= 1:
            self._bytes_read, self._counted_since_s = 0, now_s

    def _drop(self, why: str, rest_s: float = RETRY_S) -> None:
        if self.link is None:
            return
        for descriptor in self.link.descriptors():
            self._loop.forget(descriptor)
        self.link.close()
        self.link = self._screen = self._watch = None
        self._newest_move, self._retry_s = b"", max(self._retry_s, self._loop.now_s() + rest_s)
        if self.wanted.profile:
            self._listener.disconnect(self.name, why)
        self._set_state(why)

    def show(self, frame: CabFrame, now_s: float) -> None:
        self._frame = frame
        if self._screen and self.link:
            display, outbox = self._screen
            with suppress(OSError):  # a device that has gone turns readable, and `_read` deals with it
                self._behind = not outbox.has_room(now_s) or self.link.is_sending()
                if not self._behind and (data := self._newest_move + display.show(frame, now_s)):
                    self._newest_move = b""
                    outbox.send(data, now_s)

    def moved(self, handles: Handles, now_s: float) -> None:
        if self._screen and (data := self._screen[0].moved(handles, now_s)):
            outbox = self._screen[1]
            try:
                # While frames are being dropped, handle messages wait too, so as not to crowd them out.
                if not self._behind and outbox.has_room(now_s):
                    outbox.send(data, now_s)
                    data = b""
            except OSError:
                pass
            self._newest_move = data

    def close(self) -> None:
        if self.link is None:
            return
        if self._screen and (data := self._screen[0].goodbye()):
            with suppress(OSError):
                outbox, now_s = self._screen[1], self._loop.now_s()
                outbox.send(data, now_s)
                outbox.has_room(now_s)
                # Closing discards what the board has yet to take.
                give_up_s = monotonic() + GOODBYE_WAIT_S
                sleep(min(outbox.backlog_s(now_s), GOODBYE_WAIT_S))
                while self.link.is_sending() and monotonic() < give_up_s:
                    sleep(TICK_S)
        self.link.close()
        self.link.wait_closed()
