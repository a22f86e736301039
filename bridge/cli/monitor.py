"""`cabbridge monitor`."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing

from bridge.cli.options import add_config_option, load_catalogue, number, settings
from bridge.config import MAX_DURATION_S
from bridge.daemon.connections import Connections
from bridge.daemon.logbook import open_logbook
from bridge.daemon.monitor import Monitor
from bridge.daemon.wiring import wire
from bridge.errors import printable
from bridge.loop import Loop

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--controller",
        action="append",
        metavar="MODEL[:PATH]",
        help="repeatable; without it, controllers are found",
    )
    parser.add_argument(
        "--duration", type=number(0.01, MAX_DURATION_S), metavar="SECONDS", help="stop after this"
    )
    add_config_option(parser)


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    catalogue, loop, monitor = load_catalogue(config), Loop(), Monitor()
    named = (config.controller,) if isinstance(config.controller, str) else config.controller
    ports = wire(named, (), catalogue, {})
    with loop.stopped_by_signals(), open_logbook():
        log.info("Waiting for input. Some controllers say nothing until a handle moves. Ctrl-C stops.")
        with closing(Connections(ports, catalogue, loop, monitor, discover=not named)) as connections:

            def tick() -> None:
                for line in monitor.take_lines(loop.now_s()):
                    print(printable(line), flush=True)
                connections.keep_open(loop.now_s())
                if monitor.quit:
                    loop.stop()

            loop.run(tick, arguments.duration)
