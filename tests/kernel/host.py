"""The computer that an emulated device is plugged into, which here is the guest itself."""

import fcntl
import os
from contextlib import suppress
from threading import Thread

import evdev
import pyudev
from evdev.ecodes import EV_ABS, EV_KEY, KEY

from bridge.controllers.protocols import make_decoder
from bridge.links.discovery import scan
from tests.bench import profile
from tests.kernel.cab import settle
from tests.rig import wait_for

HIDIOCGINPUT = 0xC000480A


def _emulated(subsystem, pattern):
    """The paths of such nodes on uhid, uinput or the gadget's loop-back port. Real units are on USB/IP."""
    found = pyudev.Context().list_devices(subsystem=subsystem, sys_name=pattern).match_is_initialized()
    return [
        each.device_node for each in found if "/virtual/" in each.sys_path or "dummy_hcd" in each.sys_path
    ]


def emulated_hidraw():
    return _emulated("hidraw", "hidraw*")


def discovered():
    """The devices that a cab would look at, less the guest's own keyboard."""
    return {node.device for node in scan() if "i8042" not in node.device}


class EventReader(Thread):
    """Follows the one emulated device's event node until it goes."""

    def __init__(self, on_press=lambda name: None):
        super().__init__(daemon=True)
        (path,) = wait_for(lambda: _emulated("input", "event*"), "the emulated device")
        self.device = evdev.InputDevice(path)
        self.ranges = dict(self.device.capabilities().get(EV_ABS, ()))
        self.axes = {code: axis.value for code, axis in self.ranges.items()}
        self.down, self._on_press = set(self.device.active_keys()), on_press
        self.start()

    def run(self):
        with suppress(OSError):
            for event in self.device.read_loop():
                if event.type == EV_ABS:
                    self.axes[event.code] = event.value
                elif event.type == EV_KEY and event.value == 1:  # 2 is the kernel's repeat
                    self.down.add(event.code)
                    self._on_press(KEY.get(event.code))
                elif event.type == EV_KEY and event.value == 0:
                    self.down.discard(event.code)

    def is_a(self, kind):
        settle()
        known = pyudev.Devices.from_device_file(pyudev.Context(), self.device.path)
        return f"ID_INPUT_{kind}" in known.properties

    def sees_the_end_of(self, process):
        process.terminate()
        wait_for(lambda: not self.is_alive(), "the device to go")
        assert not self.down


class ReportReader:
    """Reads the one emulated device's hidraw node. A USB host polls the device only while that is open."""

    def __init__(self, model=None):
        (self.path,) = wait_for(emulated_hidraw, "the emulated device")
        self._descriptor = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)
        self._decoder = model and make_decoder(profile(model))
        self.reports, self.is_gone = [], False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self._descriptor)

    def newest(self):
        try:
            while True:
                self.reports.append(os.read(self._descriptor, 64))
        except OSError as error:
            self.is_gone = not isinstance(error, BlockingIOError)
        return self.reports[-1] if self.reports else b""

    def decodes(self, power, brake, buttons=()):
        """Waits until our own profile reads this."""

        def is_there():
            self._decoder.read(self.newest(), 0)
            handles = self._decoder.handles
            return (handles.power, handles.brake, set(handles.buttons)) == (power, brake, set(buttons))

        wait_for(is_there, (power, brake, buttons))

    def last_before_it_goes(self):
        wait_for(lambda: self.newest() is not None and self.is_gone, "the device to go")
        return self.reports[-1]

    def ask(self):
        """Makes a GET_REPORT request, for as many bytes as a report has."""
        buffer = bytearray(1 + len(wait_for(self.newest, "a report")))
        length = fcntl.ioctl(self._descriptor, HIDIOCGINPUT | len(buffer) << 16, buffer)
        return bytes(buffer[1:length])

    def write(self, report):
        os.write(self._descriptor, b"\0" + report)
