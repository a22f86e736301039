"""The server's process: `python -m bridge.views.web PIPE LISTENER`."""

import sys
lazy import asyncio
lazy import socket

from bridge.views.feed import Feed, leave_signals_to_the_daemon
lazy from bridge.views.web.server import serve


def main() -> None:
    leave_signals_to_the_daemon()  # before the slow imports
    pipe, listener = map(int, sys.argv[1:])
    asyncio.run(serve(Feed(pipe), socket.socket(fileno=listener)))


if __name__ == "__main__":
    main()
