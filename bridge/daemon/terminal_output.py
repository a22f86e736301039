"""Feeds the terminal cab."""

from bridge.daemon import connection, log_output
from bridge.daemon.connections import Connections
from bridge.daemon.daemon import Output
from bridge.daemon.logbook import Logbook
from bridge.daemon.view_process import ViewProcess
from bridge.errors import printable
from bridge.frame import CabFrame
from bridge.views.screen import DeviceState, Screen

DRAW_EVERY_TICKS = 5
_SHOWN_ELSEWHERE = (log_output.log.name, connection.log.name)


class TerminalOutput(Output):
    def __init__(self, connections: Connections, logbook: Logbook) -> None:
        self._connections, self._logbook = connections, logbook
        self._process = ViewProcess("bridge.views.terminal")
        logbook.held = True

    def show(self, frame: CabFrame) -> None:
        if frame.tick % DRAW_EVERY_TICKS:
            return
        if not self._process.alive:
            self._logbook.let_go()
            return
        devices = [
            DeviceState(
                each.name if each.wanted.profile else "display",
                each.link is not None,
                each.state,
            )
            for each in self._connections.all
        ]
        terminals = (each for each in self._connections.all if each.wanted.link == "terminal")
        profiles = (each.wanted.profile for each in terminals if not each.is_muted)
        keys = next((profile.functions for profile in profiles if profile), {})
        # The cab has places of its own for the notices and the devices' states.
        others = [each for each in self._logbook.recent if each.name not in _SHOWN_ELSEWHERE]
        self._process.send(
            Screen(frame, devices, dict(keys), printable(others[-1].getMessage()) if others else "")
        )

    def close(self) -> None:
        self._process.close()
        self._logbook.let_go()
