"""An emulated device on this machine. Like a real one, it gets a hidraw node as well as an event node.

The messages are those of linux/uhid.h. The kernel fills a short one up with zeros.
"""

import errno
import os
import struct
from contextlib import suppress

from bridge.emulation.emulator import Shape
from bridge.links.discovery import OWN_DEVICE_PHYS
from bridge.links.inspection import cannot_emulate

NODE = "/dev/uhid"
BUS_USB, HID_VERSION = 3, 0x0111

START, GET_REPORT, GET_REPORT_REPLY, CREATE, INPUT, SET_REPORT, SET_REPORT_REPLY = 2, 9, 10, 11, 12, 13, 14
INPUT_REPORT = 2
# The messages' layouts. Each starts with the message's type, and the comments name the fields after it.
_CREATE = struct.Struct(
    "=I128s64s64sHHIIII"
)  # name, phys, serial, descriptor's size, bus, ID, version, country
_INPUT = struct.Struct("=IH")  # the report's size
_REQUEST = struct.Struct("=IIBB")  # its number, the report's ID and the report's type
_REPLY = struct.Struct("=IIHH")  # the request's number, an errno and the report's size


class UhidDevice:
    def __init__(self, shape: Shape) -> None:
        try:
            self._descriptor = os.open(NODE, os.O_RDWR | os.O_NONBLOCK)
        except OSError as error:
            raise cannot_emulate(NODE) from error
        self._started = False
        name = f"{shape.maker} {shape.name}" if shape.maker else shape.name  # as Linux names a USB device
        texts = (text.encode() for text in (name, OWN_DEVICE_PHYS, shape.serial_number))
        creation = _CREATE.pack(
            CREATE, *texts, len(shape.descriptor), BUS_USB, *shape.id_numbers, HID_VERSION, 0
        )
        os.write(self._descriptor, creation + shape.descriptor)

    def send(self, report: bytes, answer: bytes) -> bool:
        with suppress(BlockingIOError):
            while message := os.read(self._descriptor, _REQUEST.size):
                self._obey(message, answer)
        if self._started:
            os.write(self._descriptor, _INPUT.pack(INPUT, len(report)) + report)
        return self._started

    def _obey(self, message: bytes, answer: bytes) -> None:
        """Handles a kernel message. Every request gets a reply, or its program would wait up to 5 s."""
        kind, number, _, report_type = _REQUEST.unpack(message)
        if kind == START:
            self._started = True
        elif kind == GET_REPORT and report_type == INPUT_REPORT:
            data = b"\0" + answer  # the report's ID comes first
            os.write(self._descriptor, _REPLY.pack(GET_REPORT_REPLY, number, 0, len(data)) + data)
        elif kind in (GET_REPORT, SET_REPORT):
            reply = GET_REPORT_REPLY if kind == GET_REPORT else SET_REPORT_REPLY
            os.write(self._descriptor, _REPLY.pack(reply, number, errno.EIO, 0))

    def close(self) -> None:
        os.close(self._descriptor)
