"""A run: the engine between its controllers and everything that shows it."""

import logging

from bridge.controllers.matching import Node
from bridge.controllers.profile import Profile
from bridge.daemon.connection import Connection
from bridge.daemon.connections import Connections
from bridge.daemon.output import Output
from bridge.engine import Engine
from bridge.handles import Handles
from bridge.loop import Loop
from bridge.recording.writer import Recorder

log = logging.getLogger(__name__)


class Session:
    def __init__(self, engine: Engine, loop: Loop, outputs: list[Output], recorder: Recorder | None) -> None:
        self._engine, self._desk, self._loop, self._recorder = engine, engine.desk, loop, recorder
        self._outputs = outputs
        self._dashboards: list[Connection] = []
        self._now_s = 0.0
        self._said = {"notice": "", "report": ""}
        engine.desk.on_move = self._moved

    def connect(self, name: str, profile: Profile, node: Node) -> None:
        self._desk.connect(name, profile)
        if self._recorder:
            self._recorder.connect(self._engine.ticks, name, profile, node.identity)

    def feed(self, name: str, data: bytes, now_s: float) -> None:
        self._now_s = now_s
        self._desk.feed(name, data, now_s)
        if self._recorder:
            self._recorder.feed(self._engine.ticks, name, data, now_s)

    def disconnect(self, name: str, why: str) -> None:
        self._desk.disconnect(name, why)
        if self._recorder:
            self._recorder.disconnect(self._engine.ticks, name, why)

    def _moved(self, handles: Handles) -> None:
        for connection in self._dashboards:
            connection.moved(handles, self._now_s)

    def run(self, connections: Connections, duration_s: float | None) -> None:
        self._dashboards = [each for each in connections.all if each.wanted.display]
        engine = self._engine

        def tick() -> None:
            self._now_s = now_s = self._loop.now_s()
            engine.step()
            frame = engine.frame()
            for connection in connections.all:
                connection.show(frame, now_s)
            for output in self._outputs:
                output.show(frame)
            if self._recorder:
                self._recorder.tick(engine.ticks)
            if frame.notice != self._said["notice"] or frame.report != self._said["report"]:
                self._say(notice=frame.notice, report=frame.report)
            connections.keep_open(now_s)
            if engine.quit:
                self._loop.stop()

        first_frame = engine.frame()  # a board may ask a question before the first tick
        for connection in connections.all:
            connection.show(first_frame, 0)
        self._loop.run(tick, duration_s)

    def _say(self, **texts: str) -> None:
        for key, text in texts.items():
            if text and text != self._said[key]:
                log.info("%s", text)
        self._said = texts
