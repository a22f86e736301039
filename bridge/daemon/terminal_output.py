"""Feeds the terminal cab."""

from bridge.daemon import connection, session
from bridge.daemon.connections import Connections
from bridge.daemon.logbook import Logbook
from bridge.daemon.output import Output
from bridge.daemon.view_process import ViewProcess
from bridge.engine import Engine
from bridge.frame import CabFrame
from bridge.handles import brake_label, power_label
from bridge.views.screen import DeviceState, Screen

DRAW_EVERY_TICKS = 5
_SHOWN_ELSEWHERE = (session.log.name, connection.log.name)


class TerminalOutput(Output):
    def __init__(self, engine: Engine, connections: Connections, logbook: Logbook) -> None:
        self._seats, self._connections, self._logbook = engine.desk.seats, connections, logbook
        self._process = ViewProcess("bridge.views.terminal")
        logbook.held = True

    def _handles(self, name: str) -> str:
        seat = self._seats.get(name)
        if seat is None or not seat.in_use:
            return ""
        power, brake = seat.handles[:2]
        labels = [] if power is None else [power_label(power)]
        return " ".join(labels + ([] if brake is None else [brake_label(brake, seat.decoder.notches)]))

    def show(self, frame: CabFrame) -> None:
        if frame.tick % DRAW_EVERY_TICKS:
            return
        if not self._process.alive:
            self._logbook.let_go()
            return
        devices = [
            DeviceState(
                each.name.removesuffix(f" {each.wanted.path}"),
                each.link is not None,
                each.state,
                self._handles(each.name),
            )
            for each in self._connections.all
        ]
        keys = next(
            (seat.profile.functions for seat in self._seats.values() if seat.profile.link == "terminal"), {}
        )
        # The cab has places of its own for the engine's words and the devices' states.
        others = [each for each in self._logbook.recent if each.name not in _SHOWN_ELSEWHERE]
        self._process.send(Screen(frame, devices, dict(keys), others[-1].getMessage() if others else ""))

    def close(self) -> None:
        self._process.close()
        self._logbook.let_go()
