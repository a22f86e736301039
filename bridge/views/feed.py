"""The view process's end of the pipe from the daemon."""

import os
import signal

READ_BYTES = 1 << 20


def leave_signals_to_the_daemon() -> None:
    """Ignores Ctrl-C and a service's stop, which reach us too. The daemon ends us by closing the pipe."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGTTOU):
        signal.signal(number, signal.SIG_IGN)


class Feed:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._unfinished = b""

    def read(self) -> list[bytes] | None:
        """Waits for more, and returns the messages that it completes; None once the daemon has gone."""
        if not (data := os.read(self.descriptor, READ_BYTES)):
            return None
        *messages, self._unfinished = (self._unfinished + data).split(b"\n")
        return messages
