"""Feeds an emulated controller."""

from bridge.daemon.output import Output
from bridge.engine import Engine
from bridge.loop import Loop


class EmulationOutput(Output):
    def __init__(self, name: str, engine: Engine, loop: Loop) -> None:
        raise NotImplementedError
