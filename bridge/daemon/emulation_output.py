"""Feeds an emulated controller from the desk's handles, unaffected by our own train's ATS, ATC or doors."""

import logging
import time
from math import ceil, inf

from bridge.cab.cab import Cab
from bridge.config import Config
from bridge.daemon.daemon import Output
from bridge.emulation.emulator import Target
from bridge.emulation.loading import load_emulator
from bridge.errors import UserError
from bridge.frame import CabFrame
from bridge.handles import FORWARD
from bridge.links.outlet import open_outlet
from bridge.units import TICK_S

log = logging.getLogger(__name__)

# A desktop takes a moment to open a newly connected keyboard, and misses what is typed until then.
ARRIVAL_S = 0.5
# A host that is reading takes a report every 10 ms. One that has refused them for this long has stopped.
INTERRUPTION_S = 0.1
# A host that has refused reports for this long is worth a line in the log, and no longer holds up an exit.
ABSENCE_S = 1.0
# Unread reports are lost when the device closes, so on exit the game gets this long to see the brake.
LINGER_S = 0.25
# Braking by keystrokes on exit can take seconds, and a host that reads fitfully could drag it out for ever.
LONGEST_EXIT_S = 30


class EmulationOutput(Output):
    """Sends the handles to the emulated controller.

    It uses real time, not the loop's: ticks catch up after a stall, which would cut a key press short. Every
    tick sends the whole state again, so a host that comes back needs nothing more.
    """

    def __init__(self, config: Config, cab: Cab) -> None:
        if not config.emulate:
            raise UserError("--gadget needs to know which device to be. Add a preset, as in --emulate zuiki.")
        self._cab, self._emulator = cab, load_emulator(config.emulate)
        cab.is_emulating = True
        self.types_keys = self._emulator.shape.is_keyboard
        self._reverser, self._running = FORWARD, False
        self._taking_since_s = self._refusing_since_s = inf  # inf unless the host is doing so now
        self._said_absent = False
        first_report = self._emulator.passive_report(self._target())
        try:
            self._outlet = open_outlet(self._emulator.shape, first_report, gadget=config.gadget)
        except UserError as error:
            raise UserError(f"--emulate {config.emulate}: {error}") from error

    def _target(self) -> Target:
        desk = self._cab.desk
        power, brake, self._reverser = desk.demand(self._emulator.notches)[:3]
        return Target(power, ceil(brake), self._reverser, frozenset() if desk.fault else desk.held())

    def _send(self, target: Target) -> bool:
        """True once the host has taken all that the target calls for."""
        now_s, emulator = time.monotonic(), self._emulator
        passive = emulator.passive_report(target)
        is_ready = not self.types_keys or now_s - self._taking_since_s >= ARRIVAL_S
        if not self._outlet.send(emulator.report(target, now_s) if is_ready else passive, answer=passive):
            self._note_refusal(now_s)
            return False
        self._taking_since_s, self._refusing_since_s = min(self._taking_since_s, now_s), inf
        if self._said_absent:
            self._said_absent = False
            log.info("The host is reading the emulated controller")
        if is_ready:
            emulator.sent()
        return is_ready and emulator.settled

    def _note_refusal(self, now_s: float) -> None:
        self._refusing_since_s = min(self._refusing_since_s, now_s)
        refused_s = now_s - self._refusing_since_s
        if refused_s >= INTERRUPTION_S:
            self._taking_since_s = inf
            self._emulator.interrupt()
        if refused_s >= ABSENCE_S and not self._said_absent:
            self._said_absent = True
            log.info("No host is reading the emulated controller. `cabbridge devices` says more")

    def follow(self) -> None:
        self._send(self._target())

    def show(self, frame: CabFrame) -> None:
        self._running = True
        if "resync" in self._cab.pressed:
            self._emulator.resync()
        self.follow()

    def close(self) -> None:
        try:
            if (
                self._running
            ):  # a run that failed to start has nothing to undo, and must not type at the shell
                self._apply_the_brake()
        finally:
            self._outlet.close()

    def _apply_the_brake(self) -> None:
        self._emulator.stop()
        emergency = Target(0, self._emulator.notches.emergency, self._reverser)
        lingered_s, give_up_s = 0.0, time.monotonic() + LONGEST_EXIT_S
        while lingered_s < LINGER_S and time.monotonic() < give_up_s:
            lingered_s += TICK_S * self._send(emergency)
            if self._said_absent:
                return
            time.sleep(TICK_S)
