"""A serial port. pyserial opens it; its own `write` can block or spin, so the descriptor does the rest."""

import errno
import os
import termios
from contextlib import suppress
from threading import Thread

import serial

from bridge.links.link import DescriptorLink


class SerialPort(DescriptorLink):
    def __init__(self, path: str, baud: int) -> None:
        try:
            self._port = serial.Serial(path, baud, timeout=0, exclusive=True)
        except (serial.SerialException, termios.error, ValueError) as error:
            # pyserial wraps the cause in a message, and a lock held by another program reads as "try again".
            cause = error.__context__ or error
            number = cause.args[0] if cause.args and isinstance(cause.args[0], int) else errno.EINVAL
            number = errno.EBUSY if number == errno.EAGAIN else number
            raise OSError(number, os.strerror(number)) from error
        with suppress(ValueError):  # only some drivers have this mode; without it, FTDI's delays input 16 ms
            self._port.set_low_latency_mode(True)
        super().__init__(self._port.fileno())

    def is_sending(self) -> bool:
        """Whether the driver holds unsent bytes.

        A native-USB board takes bytes at its own pace, whatever the baud, and cdc_acm queues 16 writes.
        """
        return bool(self._port.out_waiting)

    def close(self) -> None:
        """Closes the port, in a thread if it has unsent bytes.

        The kernel waits up to 30 s for those, and before Linux 6.6 cdc_acm cannot discard them. The end of
        the process cuts the thread's wait short.
        """
        with suppress(OSError, termios.error):
            if self.is_sending():
                self._port.reset_output_buffer()
                Thread(target=self._close_port, daemon=True).start()
                return
        self._close_port()

    def _close_port(self) -> None:
        with suppress(OSError):
            self._port.close()
