"""Every device of a run: those that the user named, and those that discovery finds."""

import logging
from collections.abc import Callable, Iterator
from threading import Thread

from bridge.controllers.calibrations import calibrated
from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node, best_profile, nodes_for
from bridge.controllers.profile import Profile
from bridge.daemon.connection import Connection, Listener
from bridge.daemon.wiring import MAX_PORTS, Wanted
from bridge.links.discovery import HotPlug, scan
from bridge.loop import Loop

log = logging.getLogger(__name__)


class Connections:
    def __init__(
        self,
        ports: list[Wanted],
        catalogue: Catalogue,
        loop: Loop,
        listener: Listener,
        *,
        discover: bool,
        calibrate: Callable[[Profile, str], Profile] = calibrated,
    ) -> None:
        """With `discover`, any known controller that is plugged in joins the cab."""
        self._profiles = list(catalogue.profiles.values())
        self._loop, self._listener, self._discover, self._calibrate = loop, listener, discover, calibrate
        self.all: list[Connection] = []
        self._scanning = self._changed = False
        self._mentioned: set[str] = set()
        for wanted in ports:
            self._add(wanted)
        if discover or any(self._findable()):
            self._hot_plug = HotPlug()
            loop.watch(self._hot_plug.fileno(), self._on_hot_plug)
            self._changed = True
        self.keep_open(0)

    def _add(self, wanted: Wanted) -> Connection:
        name = stem = wanted.profile.model if wanted.profile else f"display {wanted.path}"
        if twins := sum(each.name.split("#")[0] == stem for each in self.all):
            name = f"{stem}#{twins + 1}"
        connection = Connection(name, wanted, self._loop, self._listener, self._calibrate)
        self.all.append(connection)
        return connection

    def _findable(self) -> Iterator[Connection]:
        return (each for each in self.all if not each.wanted.path and each.wanted.link != "terminal")

    def _on_hot_plug(self) -> None:
        self._hot_plug.drain()
        self._changed = True

    def keep_open(self, now_s: float) -> None:
        if self._changed and not self._scanning:
            self._changed, self._scanning = False, True
            Thread(target=self._scan, daemon=True).start()
        for connection in self.all:
            if connection.link is None:
                connection.keep_open(now_s)

    def _scan(self) -> None:
        nodes = scan()
        self._loop.call_from_thread(lambda: self._assign(nodes))

    def _assign(self, nodes: list[Node]) -> None:
        """A controller that comes back takes its model's free place, and with it the fault to be cleared."""
        self._scanning = False
        for connection in self._findable():
            if connection.node not in nodes:
                connection.node = None
        free = [node for node in nodes if all(node != each.node for each in self.all)]
        for connection in self._findable():
            if connection.node is None and (profile := connection.wanted.profile):
                fitting = [node for node in nodes_for(profile, nodes, self._profiles) if node in free]
                if self._discover:
                    fitting = [node for node in fitting if best_profile(node, self._profiles) is profile]
                if fitting:
                    connection.node = fitting[0]
                    free.remove(fitting[0])
        if self._discover:
            self._claim(free, nodes)
        self.keep_open(self._loop.now_s())

    def _claim(self, free: list[Node], nodes: list[Node]) -> None:
        for node in free:
            if (profile := best_profile(node, self._profiles)) and len(self.all) < MAX_PORTS:
                self._add(Wanted(profile=profile)).node = node
        claimed = {each.node.device for each in self.all if each.node}
        for node in nodes:
            if node.is_joystick and node.device not in claimed and node.usb_id not in self._mentioned:
                self._mentioned.add(node.usb_id)
                log.info("%s is no known mascon. To drive with it, add --controller gamepad", node.product)

    def close(self) -> None:
        for connection in self.all:
            connection.close()
