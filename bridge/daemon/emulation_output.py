"""Feeds an emulated controller from the handles, and never from what our own train makes of them."""

import time
from math import ceil

from bridge.cab.cab import Cab
from bridge.config import Config
from bridge.daemon.daemon import Output
from bridge.emulation.emulator import Target
from bridge.emulation.loading import load_emulator
from bridge.frame import CabFrame
from bridge.handles import FORWARD
from bridge.links.uinput import VirtualDevice
from bridge.units import TICK_S

# The desktop takes a moment to open a new keyboard, and misses what is typed before then.
ARRIVAL_S = 0.5
# A device's unread events go with it, so the game gets this long to see the brake.
LINGER_S = 0.25


class EmulationOutput(Output):
    """It keeps real time, not the loop's: ticks catch up after a stall, and a key's hold must not."""

    def __init__(self, config: Config, cab: Cab) -> None:
        name = str(config.emulate)
        self._cab, self._emulator = cab, load_emulator(name)
        shape = self._emulator.shape
        self.types_keys = not shape.axes
        self._reverser, self._running = FORWARD, False
        first = {} if self.types_keys else self._emulator.state(self._target(), time.monotonic())
        self._device = VirtualDevice(shape, first, f"--emulate {name}")
        self._ready_s = time.monotonic() + ARRIVAL_S * self.types_keys

    def _emergency(self) -> Target:
        return Target(0, self._emulator.notches.emergency, self._reverser)

    def _target(self) -> Target:
        desk = self._cab.desk
        power, brake, self._reverser = desk.demand(self._emulator.notches)[:3]
        return Target(power, ceil(brake), self._reverser, frozenset() if desk.fault else desk.held())

    def _send(self, target: Target) -> bool:
        """True once the game has all of it."""
        if (now_s := time.monotonic()) < self._ready_s:
            return False
        self._device.set(self._emulator.state(target, now_s))
        return self._emulator.settled

    def follow(self) -> None:
        self._send(self._target())

    def show(self, frame: CabFrame) -> None:
        self._running = True
        if "resync" in self._cab.pressed:
            self._emulator.resync()
        self.follow()

    def close(self) -> None:
        if self._running:  # a run that failed to start has nothing to undo, and must not type at the shell
            self._emulator.stop()
            while not self._send(self._emergency()):
                time.sleep(TICK_S)
            self._device.release_keys()
            time.sleep(LINGER_S)
        self._device.close()
