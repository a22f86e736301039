"""`cabbridge demo`."""

from argparse import ArgumentParser, Namespace

from bridge.daemon.demo import demonstrate


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "On a terminal it draws the cab and serves the browser panel. Ctrl-C ends it early."


def main(arguments: Namespace) -> None:
    demonstrate()
