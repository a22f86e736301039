"""Runs the cab: passes controllers' input in, and frames out to the displays and other outputs."""

from msgspec.structs import replace

from bridge.cab.cab import Cab
from bridge.controllers.inputs import Report
from bridge.controllers.matching import Node
from bridge.controllers.profile import Profile
from bridge.daemon.connection import Connection
from bridge.daemon.connections import Connections
from bridge.frame import CabFrame
from bridge.loop import Loop
from bridge.recording.writer import Recorder


class Output:
    """What a run feeds besides its displays: the screens, an emulated controller. No method may block."""

    def show(self, frame: CabFrame) -> None:
        """Called on every tick."""

    def follow(self) -> None:
        """Called the moment that the desk's demand or a button changes."""

    def close(self) -> None:
        """Called however the run ends."""


class Daemon:
    """The connections' `Listener`. It passes their input to the desk, and into the recording."""

    def __init__(self, cab: Cab, loop: Loop, outputs: list[Output], recorder: Recorder | None) -> None:
        self._cab, self._desk, self._loop, self._recorder = cab, cab.desk, loop, recorder
        self._outputs = outputs
        self._dashboards: list[Connection] = []
        self._now_s = 0.0
        cab.desk.on_move, cab.desk.on_change = self._tell_dashboards, self._tell_outputs

    def connect(self, name: str, profile: Profile, node: Node) -> None:
        self._desk.connect(name, profile)
        if self._recorder:
            self._recorder.connect(self._cab.ticks, name, profile, node.identity)

    def feed(self, name: str, data: Report, now_s: float) -> None:
        self._now_s = now_s
        self._desk.feed(name, data, now_s)
        if self._recorder:
            self._recorder.feed(self._cab.ticks, name, bytes(data), now_s)

    def recall(self, name: str, report: Report) -> None:
        self._desk.recall(name, report)
        if self._recorder:
            self._recorder.recall(self._cab.ticks, name, bytes(report))

    def disconnect(self, name: str, why: str) -> None:
        self._desk.disconnect(name, why)
        if self._recorder:
            self._recorder.disconnect(self._cab.ticks, name, why)

    def miss(self, name: str, why: str) -> None:
        if why:
            self._desk.absences[name] = why
        else:
            self._desk.absences.pop(name, None)

    def _tell_dashboards(self) -> None:
        if not self._dashboards:
            return
        handles = self._desk.handles()
        for connection in self._dashboards:
            connection.moved(handles, self._now_s)

    def _tell_outputs(self) -> None:
        for output in self._outputs:
            output.follow()

    def run(self, connections: Connections, duration_s: float | None) -> None:
        self._dashboards = [each for each in connections.all if each.wanted.display]
        cab = self._cab

        def tick() -> None:
            self._now_s = now_s = self._loop.now_s()
            cab.step()
            if self._recorder:
                self._recorder.tick(cab.ticks)
            frame = cab.frame()
            if mismatches := connections.mismatches():
                frame = replace(frame, mismatches=mismatches)
            for connection in connections.all:
                connection.show(frame, now_s)
            for output in self._outputs:
                output.show(frame)
            connections.keep_open(now_s)
            if "quit" in cab.pressed:
                self._loop.stop()

        first_frame = cab.frame()  # a board may ask a question before the first tick
        for connection in connections.all:
            connection.show(first_frame, 0)
        self._loop.run(tick, duration_s)
