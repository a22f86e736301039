"""Feeds the browser panel."""

from bridge.daemon.output import Output


class WebOutput(Output):
    def __init__(self, address: str) -> None:
        raise NotImplementedError
