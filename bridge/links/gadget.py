"""An emulated device on this machine's USB device port, for another computer or a console to read.

Root has built the gadget. It is bound to the port, which plugs it in, only while this is open.
"""

import fcntl
import os
import struct
import subprocess
from contextlib import ExitStack, suppress

from bridge.emulation.emulator import Shape
from bridge.errors import UserError
from bridge.links import gadget_files

# From linux/usb/g_hid.h. The argument is a report ID, a flag, the report's size, the report and padding.
GADGET_HID_WRITE_GET_REPORT = 0x40486742
_ANSWER = struct.Struct("=BBH64s4x")
_UNBIND = b"\n"


class Gadget:
    def __init__(self, shape: Shape, first_answer: bytes) -> None:
        gadget_files.check_fit_for_usb(shape)
        if obstacles := gadget_files.obstacles(shape):
            raise UserError(".\nAlso, ".join(obstacles) + ".")
        with ExitStack() as stack:
            self._binding = os.open(gadget_files.FOLDER / "UDC", os.O_WRONLY)
            stack.callback(os.close, self._binding)
            try:
                fcntl.flock(self._binding, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(
                    "another cabbridge has the gadget. If that is the service: "
                    "sudo systemctl stop 'cabbridge@*'"
                ) from None
            stack.enter_context(self._start_guard())
            stack.callback(self._unbind)
            self._bind()
            self._descriptor = os.open(gadget_files.NODE, os.O_RDWR | os.O_NONBLOCK)
            stack.callback(os.close, self._descriptor)
            self._store_answer(first_answer)
            self._opened = stack.pop_all()

    def _start_guard(self) -> subprocess.Popen[bytes]:
        """Starts a shell that unplugs the gadget when we end, even by SIGKILL.

        Otherwise the host would go on obeying the last report.
        """
        return subprocess.Popen(
            ["/bin/sh", "-c", "read -r line; echo"],
            stdin=subprocess.PIPE,
            stdout=self._binding,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of Ctrl-C
        )

    def _bind(self) -> None:
        self._unbind()  # a run that died along with its guard shell may have left reports waiting
        port = gadget_files.usable_port()
        try:
            os.write(self._binding, port.name.encode() if port else _UNBIND)
        except OSError as error:
            raise UserError(
                f"the USB device port refuses the gadget: {error.strerror}. `sudo dmesg` says why."
            ) from error

    def _unbind(self) -> None:
        """Unplugs the gadget. That is also the only way to drop the reports that a host has yet to read."""
        with suppress(OSError):  # it was not bound
            os.write(self._binding, _UNBIND)

    def _store_answer(self, answer: bytes) -> None:
        """Sets the reply to a host's GET_REPORT. The default, all zeros, is full power on a DGOC-44U."""
        self._answer = answer
        with suppress(OSError):  # before Linux 6.12, the answer cannot be set
            fcntl.ioctl(
                self._descriptor, GADGET_HID_WRITE_GET_REPORT, _ANSWER.pack(0, 0, len(answer), answer)
            )

    def send(self, report: bytes, answer: bytes) -> bool:
        if answer != self._answer:
            self._store_answer(answer)
        with suppress(OSError):  # a host's own reports mean nothing here, but left unread they would stall it
            os.read(self._descriptor, 64)
        try:
            os.write(self._descriptor, report)
        except OSError:  # EAGAIN while the host is not reading, and ESHUTDOWN while there is none
            return False
        return True

    def close(self) -> None:
        self._opened.close()
