"""The PS2 controllers, which get no HID node and so need libusb."""

import errno
import os
import struct
from contextlib import ExitStack, suppress

import usb1

ENDPOINT_IN = 0x81
PACKET_BYTES = 8
WRITE_TIMEOUT_MS = 500
_SETUP = struct.Struct("<BBHH")
_ERROR_NUMBERS = {usb1.USBErrorBusy: errno.EBUSY, usb1.USBErrorNoDevice: errno.ENODEV}


def load_libusb() -> None:
    try:
        usb1.loadLibrary()
    except OSError as error:
        raise OSError(errno.ELIBACC, "libusb is not installed") from error


class UsbDevice:
    def __init__(self, path: str) -> None:
        """`path` is the device's node under /dev/bus/usb."""
        with ExitStack() as stack:
            descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
            stack.callback(os.close, descriptor)
            load_libusb()
            try:
                context = stack.enter_context(usb1.USBContext())
                # The context closes this handle. Its own `close` fails an assertion in libusb1.
                self._handle = context.wrapSysDevice(descriptor)
                with suppress(usb1.USBErrorNotSupported):
                    self._handle.setAutoDetachKernelDriver(True)
                self._handle.claimInterface(0)
            except usb1.USBError as error:
                number = _ERROR_NUMBERS.get(type(error), errno.EINVAL)
                raise OSError(number, os.strerror(number)) from error
            self._opened = stack.pop_all()

    def read(self, timeout_ms: int) -> bytes:
        try:
            return bytes(self._handle.interruptRead(ENDPOINT_IN, PACKET_BYTES, timeout_ms))
        except usb1.USBErrorTimeout as timeout:  # no unplug, and a report may have come in that very moment
            return bytes(timeout.received)
        except usb1.USBError as error:
            raise OSError(errno.ENODEV, "unplugged") from error

    def write(self, data: bytes) -> None:
        """`data` is a control transfer: bmRequestType, bRequest, wValue and wIndex, then its payload."""
        try:
            self._handle.controlWrite(*_SETUP.unpack_from(data), data[_SETUP.size :], WRITE_TIMEOUT_MS)
        except usb1.USBError as error:
            raise OSError(errno.EIO, str(error)) from error

    def close(self) -> None:
        self._opened.close()
