"""The terminal cab's process. It outlives the daemon just long enough to restore the screen."""

import sys
import termios
import tty
from contextlib import suppress

lazy from msgspec import json
lazy from rich.console import Console
lazy from rich.control import Control

from bridge.views.feed import Feed, leave_signals_to_the_daemon
lazy from bridge.views.cab import draw_cab
lazy from bridge.views.screen import Screen


def _restore_line_editing() -> None:
    """Restores the terminal's echo and line editing, in case the daemon was killed before it could."""
    with suppress(termios.error):
        modes = termios.tcgetattr(0)
        if modes[tty.CC][termios.VSUSP] != b"\0":
            return  # these are no longer the daemon's modes: the shell has set its own
        modes[tty.LFLAG] |= termios.ECHO | termios.ICANON
        modes[tty.CC][termios.VSUSP] = b"\x1a"
        termios.tcsetattr(0, termios.TCSANOW, modes)


def main() -> None:
    leave_signals_to_the_daemon()  # before the slow imports
    feed, console = Feed(int(sys.argv[1])), Console(markup=False, emoji=False, highlight=False)
    with suppress(OSError), console.screen() as screen:
        while (messages := feed.read()) is not None:
            if messages:
                with console:  # one write, from the top: `update` alone scrolls the last picture away
                    console.control(Control.home())
                    screen.update(draw_cab(json.decode(messages[-1], type=Screen), console.size))
    _restore_line_editing()


if __name__ == "__main__":
    main()
