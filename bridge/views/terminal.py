"""The terminal cab's process. It outlives the daemon just long enough to restore the screen."""

import sys
from contextlib import suppress

from bridge.views.feed import Feed, leave_signals_to_the_daemon


def main() -> None:
    leave_signals_to_the_daemon()  # before the slow imports
    from msgspec import json
    from rich.console import Console

    from bridge.views.cab import draw_cab
    from bridge.views.screen import Screen

    feed, console = Feed(int(sys.argv[1])), Console(markup=False, emoji=False, highlight=False)
    with suppress(OSError), console.screen() as screen:
        while (messages := feed.read()) is not None:
            if messages:
                screen.update(draw_cab(json.decode(messages[-1], type=Screen), console.size))


if __name__ == "__main__":
    main()
