"""The keys of the terminal on standard input."""

import errno
import os
import termios
import tty
from contextlib import suppress

from bridge.links.link import DescriptorLink


def has_keyboard() -> bool:
    """Whether a terminal's keys can be read. A background job would be stopped for using its terminal."""
    try:
        return os.isatty(0) and os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # a terminal, though not the controlling one
        return True


class TerminalKeys(DescriptorLink):
    def __init__(self) -> None:
        if not has_keyboard():
            raise OSError(errno.ENOTTY, "standard input is no terminal")
        self._modes = termios.tcgetattr(0)
        modes = termios.tcgetattr(0)
        modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON)
        # No Ctrl-Z, which would leave the shell inside the cab's screen.
        for name, value in (termios.VMIN, 0), (termios.VTIME, 0), (termios.VSUSP, 0):
            modes[tty.CC][name] = value
        termios.tcsetattr(0, termios.TCSANOW, modes)
        super().__init__(0)

    def close(self) -> None:
        with suppress(termios.error):  # the terminal itself may be what has gone
            termios.tcflush(0, termios.TCIFLUSH)
            termios.tcsetattr(0, termios.TCSANOW, self._modes)
