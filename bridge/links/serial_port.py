"""A serial port. pyserial opens it; its own `write` can block or spin, so the descriptor does the rest."""

import errno
import os
import termios
from contextlib import suppress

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
        with suppress(ValueError):  # only some drivers have it; FTDI's holds input 16 ms without
            self._port.set_low_latency_mode(True)
        super().__init__(self._port.fileno())

    def close(self) -> None:
        # Closing waits up to 30 s for unsent bytes, which a stalled board never takes.
        with suppress(OSError, termios.error):
            if self._port.out_waiting:
                self._port.reset_output_buffer()
        with suppress(OSError):
            self._port.close()
