"""A library that fails in its own way, as pyudev does when a device goes at the wrong moment."""

from bridge.controllers.matching import Node
from bridge.daemon import connection, connections
from bridge.daemon.monitor import Monitor
from bridge.links.wiring import Wanted
from bridge.loop import Loop
from tests.bench import SHIPPED
from tests.rig import PATIENCE_S, Board


def failing_once(then):
    failures = [LookupError("no device at that path")]

    def call(*arguments):
        if failures:
            raise failures.pop()
        return then(*arguments)

    return call


def state_once_open(wanted):
    loop = Loop()
    devices = connections.Connections([wanted], SHIPPED, loop, Monitor(), discover=False)

    def tick():
        devices.keep_open(loop.now_s())
        if devices.all[0].link:
            loop.stop()

    loop.run(tick, PATIENCE_S)
    devices.close()
    return devices.all[0].state


def test_a_device_is_tried_again_whatever_its_opening_raised(monkeypatch):
    monkeypatch.setattr(connection, "node_at", failing_once(Node))
    with Board() as board:
        assert (
            state_once_open(Wanted(board.path, SHIPPED.get("levers"), baud=9600))
            == f"connected on {board.path}"
        )


def test_a_scan_is_made_again_whatever_it_raised(monkeypatch):
    with Board() as board:
        found = [Node("serial", board.path, is_joystick=True)]
        monkeypatch.setattr(connections, "scan", failing_once(lambda: found))
        assert state_once_open(Wanted("", SHIPPED.get("levers"), baud=9600)) == f"connected on {board.path}"
