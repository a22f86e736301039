"""The daemon's log, written from a thread so that a stuck terminal or pipe never holds up a tick."""

import logging
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue
from threading import Thread

from bridge.errors import printable

MAX_WAITING_LINES = 1000
CLOSE_WAIT_S = 1.0


class _Writer(QueueListener):
    def handle(self, record: logging.LogRecord) -> None:
        """A StreamHandler would hold its lock while stuck, and Python waits for that lock as it exits."""
        with suppress(OSError):
            os.write(2, f"{printable(record.getMessage())}\n".encode())


class Logbook(QueueHandler):
    """The log handler. While `held`, as when the terminal cab fills the screen, lines go only to `recent`."""

    queue: SimpleQueue[logging.LogRecord]

    def __init__(self) -> None:
        super().__init__(SimpleQueue())
        self.held = False
        self.recent: deque[logging.LogRecord] = deque(maxlen=20)

    def enqueue(self, record: logging.LogRecord) -> None:
        if self.held:
            self.recent.append(record)
        elif self.queue.qsize() < MAX_WAITING_LINES:
            self.queue.put(record)

    def let_go(self) -> None:
        """Stops holding lines, and logs the held warnings, which would otherwise vanish with the screen."""
        self.held = False
        while self.recent:
            if (record := self.recent.popleft()).levelno >= logging.WARNING:
                self.enqueue(record)


@contextmanager
def open_logbook() -> Iterator[Logbook]:
    logbook, logger = Logbook(), logging.getLogger("bridge")
    writer = _Writer(logbook.queue)
    writer.start()
    logger.setLevel(logging.INFO)
    logger.addHandler(logbook)
    try:
        yield logbook
    finally:
        logger.removeHandler(logbook)
        stopper = Thread(target=writer.stop, daemon=True)  # `stop` waits for the last line without a limit
        stopper.start()
        stopper.join(CLOSE_WAIT_S)
