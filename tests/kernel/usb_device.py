"""A USB device played by a thread, on the kernel's virtual host controller.

It speaks USB/IP (the kernel's Documentation/usb/usbip_protocol.rst) over a socket pair. So the kernel gets a
real unit's descriptors byte for byte, and all its own drivers from the hub up take part.
"""

import errno
import itertools
import select
import socket
import struct
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

from tests.kernel.cab import settle
from tests.rig import PATIENCE_S, wait_for

HOST_CONTROLLER = Path("/sys/devices/platform/vhci_hcd.0")
FULL_SPEED = 2
SUBMIT, UNLINK, SUBMITTED, UNLINKED = 1, 2, 3, 4
COMMAND = struct.Struct(">7I12x8s")
REPLY = struct.Struct(">II12xiI20x")
SETUP = struct.Struct("<BBHHH")
GET_DESCRIPTOR, GET_REPORT, SET_CONTROL_LINES = 6, (0xA1, 1), (0x21, 0x22)
REPEAT_S = 0.01

_turn = itertools.count()


class UsbDevice:
    """`standard` is the device descriptor and then the configuration. Data comes in on endpoint 1.

    `state` is the latest report. A device gives it when asked only if it `answers`, and over and over only
    if it `repeats`. With `answers` None it does not even refuse, and the question stays in `unanswered`
    until the host gives up.

    What the host sends is kept: `written` has the data of OUT endpoints, and `requests` has control
    transfers as (bmRequestType, bRequest, wValue, wIndex, data). A device that `dawdles` leaves each write
    with the host until `take_write`, as a native-USB board does while its sketch is busy.
    """

    def __init__(
        self, standard, report_descriptor=b"", product="", serial="", state=b"", answers=False, repeats=False
    ):
        self._descriptors = {0x100: standard[:18], 0x200: standard[18:], 0x2200: report_descriptor}
        self._strings = {standard[14]: "Maker", standard[15]: product, standard[16]: serial}
        self._strings[0] = "\u0409"  # the list of languages
        self._usb_id = "{:04x}:{:04x}".format(*struct.unpack_from("<HH", standard, 8))
        self.state, self.answers, self.repeats = state, answers, repeats
        self.written, self.requests, self.unanswered = [], [], set()
        self.dawdles, self.waiting_writes = False, {}
        self._lock, self._socket = Lock(), None

    def plug(self):
        """Returns once udev has dealt with it."""
        self._polls, self._unsent, self._configured = deque(), deque(), Event()
        self._socket, kernels_end = socket.socketpair()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()
        rows = [line.split() for line in (HOST_CONTROLLER / "status").read_text().splitlines()]
        free = [int(row[1]) for row in rows if row[0] == "hs" and row[2] == "004"]
        port = free[next(_turn) % len(free)]
        with kernels_end:
            (HOST_CONTROLLER / "attach").write_text(f"{port} {kernels_end.fileno()} 1 {FULL_SPEED}")
        assert self._configured.wait(PATIENCE_S), f"the kernel did not take {self._usb_id}"
        (self.sys_path,) = HOST_CONTROLLER.glob(f"usb*/*-{port + 1}")
        (self.sys_path / "bConfigurationValue").read_text()  # blocks while the drivers are probing
        settle()
        return self

    def unplug(self):
        if self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)
            self._thread.join()
            self._socket.close()
            self._socket = None
            wait_for(lambda: not self.sys_path.exists(), "the kernel to notice the unplug")

    def node(self, pattern):
        """The path of its `hidraw*`, `event*` or `ttyACM*` node, or with "usb" of the device itself."""
        folder = self.sys_path if pattern == "usb" else next(self.sys_path.rglob(f"{pattern}/dev")).parent
        return "/dev/" + (folder / "uevent").read_text().partition("DEVNAME=")[2].split()[0]

    def send(self, *reports):
        with self._lock:
            self.state = reports[-1]
            self._unsent.extend(reports)
            self._deliver()

    def wait_until_taken(self):
        wait_for(lambda: not self._unsent, "the host to take every report")

    def take_write(self):
        """The oldest of those that are waiting."""
        wait_for(lambda: self.waiting_writes, "a write")
        with self._lock:
            number = next(iter(self.waiting_writes))
            self._reply(number, taken=len(data := self.waiting_writes.pop(number)))
        return data

    def was_opened(self):
        """Of a serial port: opening one raises DTR, which is what reboots an Arduino."""
        return any(request[:2] == SET_CONTROL_LINES and request[2] & 1 for request in self.requests)

    def _deliver(self):
        while self._polls and self._unsent:
            self._reply(self._polls.popleft(), self._unsent.popleft())

    def _reply(self, number, data=b"", status=0, taken=0, kind=SUBMITTED):
        self._socket.sendall(REPLY.pack(kind, number, status, taken or len(data)) + data)

    def _serve(self):
        with suppress(OSError, struct.error):  # unplugged
            while True:
                if self.repeats and not select.select([self._socket], [], [], REPEAT_S)[0]:
                    if self._polls:
                        self.send(self.state)
                    continue
                command = COMMAND.unpack(self._socket.recv(COMMAND.size, socket.MSG_WAITALL))
                with self._lock:
                    self._obey(*command)

    def _obey(self, kind, number, _device, is_in, endpoint, target, length, setup):
        if kind == UNLINK:
            with suppress(ValueError):
                self._polls.remove(target)
            self.unanswered.discard(target)
            self.waiting_writes.pop(target, None)
            self._reply(number, status=-errno.ECONNRESET, kind=UNLINKED)
        elif not is_in:
            data = self._socket.recv(length, socket.MSG_WAITALL) if length else b""
            if endpoint and self.dawdles:
                self.waiting_writes[number] = data
                return
            if endpoint:
                self.written.append(data)
            else:
                self.requests.append((*SETUP.unpack(setup)[:4], data))
            self._reply(number, taken=length)
            if not endpoint and setup[:2] == b"\x00\x09":  # SET_CONFIGURATION
                self._configured.set()
        elif endpoint == 1:
            self._polls.append(number)
            self._deliver()
        elif self.answers is None and tuple(setup[:2]) == GET_REPORT:
            self.unanswered.add(number)
        elif endpoint == 0:
            answer = self._answer(*SETUP.unpack(setup)[:3])
            self._reply(number, answer[:length], status=0 if answer else -errno.EPIPE)

    def _answer(self, request_type, request, value):
        """Nothing is a stall."""
        if (request_type, request) == GET_REPORT:
            return self.state if self.answers else b""
        if request != GET_DESCRIPTOR:
            return b""
        if value >> 8 == 3:
            text = self._strings.get(value & 0xFF, "").encode("utf-16-le")
            return bytes([len(text) + 2, 3]) + text
        return self._descriptors.get(value, b"")
