"""`cabbridge monitor`."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing

from bridge.cli.options import (
    add_config_option,
    add_controller_option,
    add_duration_option,
    settings,
)
from bridge.config import load_catalogue
from bridge.daemon.connections import Connections
from bridge.daemon.logbook import open_logbook
from bridge.daemon.monitor import Monitor
from bridge.errors import printable
from bridge.links.wiring import wire
from bridge.loop import Loop

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_controller_option(parser)
    add_duration_option(parser)
    add_config_option(parser)


def main(arguments: Namespace) -> None:
    config = settings(arguments)
    catalogue, loop, monitor = load_catalogue(config), Loop(), Monitor()
    named = config.controllers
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
