"""Every device of a run: those that the user named, and those that discovery finds."""

import logging
import os
from collections.abc import Iterator
from threading import Thread

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node, best_profile, is_mascon, nodes_for, sharing_profiles
from bridge.daemon.connection import Connection, Listener
from bridge.errors import printable
from bridge.holds import Mismatch
from bridge.links.discovery import HotPlug, scan
from bridge.links.wiring import MAX_PORTS, Wanted
from bridge.loop import Loop

log = logging.getLogger(__name__)


def _takes_any_joystick(connection: Connection) -> bool:
    return not (connection.wanted.profile and connection.wanted.profile.ids)


class Connections:
    def __init__(
        self,
        ports: list[Wanted],
        catalogue: Catalogue,
        loop: Loop,
        listener: Listener,
        *,
        discover: bool,
    ) -> None:
        """With `discover`, any known controller that is plugged in joins the cab."""
        self._profiles = list(catalogue.profiles.values())
        self._loop, self._listener, self._discover = loop, listener, discover
        self.all: list[Connection] = []
        self._scanning = self._changed = False
        self._mentioned: set[str] = set()
        self._named_paths = [wanted.path for wanted in ports if wanted.path]
        # Displays whose boards may also be keyboards, by path. Empty if the terminal is to read those keys.
        self._keyboard_models = {
            wanted.path: catalogue.get(wanted.display.keyboard)
            for wanted in ports
            if wanted.display and wanted.display.keyboard
            if not any(each.types_keys and each.link == "terminal" for each in ports)
        }
        self._keyboards: dict[str, Connection] = {}
        for wanted in ports:
            connection = self._add(wanted)
            if wanted.profile:
                listener.miss(connection.name, connection.state)
        if discover or self._keyboard_models or any(self._findable()):
            self._hot_plug = HotPlug()
            loop.watch(self._hot_plug.fileno(), self._on_hot_plug)
            self._changed = True
        self.keep_open(0)

    def _add(self, wanted: Wanted) -> Connection:
        name = stem = printable(wanted.profile.model if wanted.profile else f"display {wanted.path}")
        if twins := sum(each.name.split("#")[0] == stem for each in self.all):
            name = f"{stem}#{twins + 1}"
        connection = Connection(name, wanted, self._loop, self._listener)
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
            # During a scan, do not reopen a found node: its number may now belong to another device.
            if connection.link is None and not (connection.node and self._scanning):
                connection.keep_open(now_s)
            connection.check_port(now_s)
        self._guard_terminal()

    def _guard_terminal(self) -> None:
        """Mutes the terminal while a board's keyboard that we failed to grab can type into it.

        The keys for that board's reverser would otherwise apply power.
        """
        loose = next(
            (each for each in self.all if each.has_failed and each.node and each.wanted.types_keys), None
        )
        for connection in self.all:
            if connection.wanted.link == "terminal":
                connection.mute(f"off while {loose.name} can type here: {loose.state}" if loose else "")

    def mismatches(self) -> tuple[Mismatch, ...]:
        return tuple(each.mismatch for each in self.all if each.mismatch)

    def _scan(self) -> None:
        try:
            nodes = scan()
        except Exception:  # pyudev raises its own errors for a device unplugged during a scan
            self._loop.call_from_thread(self._scan_again)
            return
        named = {path: os.path.realpath(path) for path in self._named_paths}
        self._loop.call_from_thread(lambda: self._assign(nodes, named))

    def _scan_again(self) -> None:
        self._scanning, self._changed = False, True

    def _assign(self, nodes: list[Node], named: dict[str, str]) -> None:
        """Matches scanned devices to connections.

        A returning controller takes its model's free connection, and so inherits the fault to be cleared.
        """
        self._scanning = False
        for connection in self._findable():
            if connection.node not in nodes:
                connection.node = None
        taken = {*named.values()} | {each.node.path for each in self.all if each.node}
        free = [node for node in nodes if node.path not in taken]
        # A model with IDs chooses before one that would take any joystick.
        for connection in sorted(self._findable(), key=_takes_any_joystick):
            profile = connection.wanted.profile
            if profile and connection.node is None and connection not in self._keyboards.values():
                fitting = [node for node in nodes_for(profile, nodes, self._profiles) if node in free]
                if self._discover:
                    fitting = [node for node in fitting if best_profile(node, self._profiles) is profile]
                if fitting:
                    connection.node = fitting[0]
                    free.remove(fitting[0])
        for path in self._keyboard_models:
            boards = {node.device for node in nodes if node.path == named[path]}
            if keyboard := next((node for node in free if node.is_keyboard and node.device in boards), None):
                self._adopt_keyboard(path, keyboard)
                free.remove(keyboard)
        if self._discover:
            self._claim(free)
        self.keep_open(self._loop.now_s())

    def _adopt_keyboard(self, display_path: str, node: Node) -> None:
        if display_path not in self._keyboards:
            self._keyboards[display_path] = self._add(Wanted(profile=self._keyboard_models[display_path]))
        self._keyboards[display_path].node = node

    def _claim(self, free: list[Node]) -> None:
        for node in free:
            if (profile := best_profile(node, self._profiles)) and len(self.all) < MAX_PORTS:
                self._add(Wanted(profile=profile)).node = node
            elif (
                node.is_joystick
                and node.usb_id not in self._mentioned
                and not is_mascon(node, self._profiles)
            ):
                self._mentioned.add(node.usb_id)
                models = [each.model for each in sharing_profiles(node, self._profiles)]
                options = " or ".join(f"--controller {model}" for model in [*models, "gamepad"])
                log.info("%s is no known mascon. To drive with it, add %s", node.product, options)

    def close(self) -> None:
        for connection in self.all:
            connection.close()
