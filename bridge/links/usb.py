"""The PS2 controllers, which get no HID node and so need libusb."""

import errno
import os
import select
import struct
from contextlib import ExitStack, suppress
from threading import Thread

import usb1

from bridge.links.link import CLOSE_WAIT_S, Link

ENDPOINT_IN = 0x81
PACKET_BYTES = 8
WRITE_TIMEOUT_MS = 500
MAX_WRITES_UNDER_WAY = 3
_SETUP = struct.Struct("<BBHH")
_ERROR_NUMBERS = {usb1.USBErrorBusy: errno.EBUSY, usb1.USBErrorNoDevice: errno.ENODEV}


def load_libusb() -> None:
    try:
        usb1.loadLibrary()
    except OSError as error:
        raise OSError(errno.ELIBACC, "libusb is not installed") from error


class UsbDevice(Link):
    """Reads and writes are libusb's asynchronous transfers, so neither waits for the device."""

    def __init__(self, path: str) -> None:
        """`path` is the device's node under /dev/bus/usb."""
        with ExitStack() as stack:
            descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
            stack.callback(os.close, descriptor)
            load_libusb()
            try:
                self._context = stack.enter_context(usb1.USBContext())
                # The context closes this handle. Its own `close` fails an assertion in libusb1.
                self._handle = self._context.wrapSysDevice(descriptor)
                with suppress(usb1.USBErrorNotSupported):
                    self._handle.setAutoDetachKernelDriver(True)
                self._handle.claimInterface(0)
                self._reading = self._handle.getTransfer()
                self._reading.setInterrupt(ENDPOINT_IN, PACKET_BYTES)
                self._reading.submit()
            except usb1.USBError as error:
                number = _ERROR_NUMBERS.get(type(error), errno.EINVAL)
                raise OSError(number, os.strerror(number)) from error
            # A USB node turns *writable* when a transfer ends. An epoll of libusb's descriptors turns
            # readable whenever any of them is ready, which is what the loop waits for.
            self._ready = stack.enter_context(select.epoll())
            for watched, events in self._context.getPollFDList():
                self._ready.register(watched, events)
            self._opened = stack.pop_all()
        self._writes = [self._handle.getTransfer() for _ in range(MAX_WRITES_UNDER_WAY)]
        self._closer = Thread(target=self._finish_and_close, daemon=True)

    def fileno(self) -> int:
        return self._ready.fileno()

    def read(self) -> list[bytes]:
        reading = self._reading
        try:
            self._context.handleEventsTimeout(0)
            if reading.isSubmitted():  # it was a write that ended
                return []
            if reading.getStatus() != usb1.TRANSFER_COMPLETED:
                raise OSError(errno.ENODEV, "unplugged")
            report = bytes(reading.getBuffer()[: reading.getActualLength()])
            reading.submit()
        except usb1.USBErrorInterrupted:
            return []
        except usb1.USBError as error:
            raise OSError(errno.ENODEV, "unplugged") from error
        return [report] if report else []

    def write(self, data: bytes) -> int:
        """`data` is a control transfer: bmRequestType, bRequest, wValue and wIndex, then its payload."""
        transfer = next((each for each in self._writes if not each.isSubmitted()), None)
        if transfer is None:
            return 0
        transfer.setControl(*_SETUP.unpack_from(data), data[_SETUP.size :], timeout=WRITE_TIMEOUT_MS)
        with suppress(usb1.USBError):  # `read` reports an unplug, and a refused lamp is no reason to brake
            transfer.submit()
        return len(data)

    def _writes_under_way(self) -> int:
        return sum(transfer.isSubmitted() for transfer in self._writes)

    def is_sending(self) -> bool:
        return self._writes_under_way() > 1

    def close(self) -> None:
        self._closer.start()

    def _finish_and_close(self) -> None:
        with self._opened, suppress(usb1.USBError):
            while self._writes_under_way():  # the last one blanks the gauges
                self._context.handleEvents()

    def wait_closed(self) -> None:
        self._closer.join(CLOSE_WAIT_S)
