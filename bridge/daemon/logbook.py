"""The daemon's log, written from a thread so that a stuck terminal or pipe never holds up a tick."""

import logging
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Full, Queue
from threading import Thread

from bridge.errors import printable

MAX_WAITING_LINES = 1000
CLOSE_WAIT_S = 1.0


class Logbook(logging.Handler):
    """While `held`, as when the cab fills the screen, lines only go to `recent`."""

    def __init__(self) -> None:
        super().__init__()
        self.held = False
        self.recent: deque[logging.LogRecord] = deque(maxlen=20)
        self._lines: Queue[bytes | None] = Queue(MAX_WAITING_LINES)
        self._writer = Thread(target=self._write_out, daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self.held:
            self.recent.append(record)
        else:
            with suppress(Full):
                self._lines.put_nowait(f"{printable(record.getMessage())}\n".encode())

    def _write_out(self) -> None:
        while (line := self._lines.get()) is not None:
            with suppress(OSError):
                os.write(2, line)

    def let_go(self) -> None:
        """Warnings that were only on the cab's screen must outlast it."""
        self.held = False
        while self.recent:
            if (record := self.recent.popleft()).levelno >= logging.WARNING:
                self.emit(record)

    def finish(self) -> None:
        with suppress(Full):
            self._lines.put_nowait(None)
        self._writer.join(CLOSE_WAIT_S)


@contextmanager
def open_logbook() -> Iterator[Logbook]:
    logbook, logger = Logbook(), logging.getLogger("bridge")
    logger.setLevel(logging.INFO)
    logger.addHandler(logbook)
    try:
        yield logbook
    finally:
        logger.removeHandler(logbook)
        logbook.finish()
