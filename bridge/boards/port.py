"""Opens a board's serial port, for commands that should fail at once if it is absent rather than wait."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bridge.errors import UserError
from bridge.links.opening import explain
from bridge.links.serial_port import SerialPort

BAUD = 115200
UNPLUGGED = "The board was unplugged. If you did not do it, check its cable and power."
BOOTLOADER_WAIT_S = 4.0  # a Leonardo's bootloader listens for 8 s
PORTS_FOLDER = Path("/dev")
_REBOOT_BAUD = 1200


@contextmanager
def open_port(path: str, baud: int) -> Iterator[SerialPort]:
    try:
        port = SerialPort(path, baud)
    except OSError as error:
        raise UserError(f"{explain(error, 'serial', path)}.") from error
    with closing(port):
        yield port


def start_usb_bootloader(port: Path) -> Path:
    """Reboots a Leonardo by closing its port at 1200 baud, and returns the port of its bootloader.

    The bootloader is a new device, perhaps under another name. If no new port appears, it may be running
    already, so the same port is returned.
    """
    node = port.resolve()

    def usable() -> set[Path]:  # udev grants access a moment after a node appears
        return {path for path in PORTS_FOLDER.glob("ttyACM*") if os.access(path, os.W_OK)}

    before = usable()
    with open_port(str(node), _REBOOT_BAUD):
        pass
    give_up_s = time.monotonic() + BOOTLOADER_WAIT_S
    while time.monotonic() < give_up_s:
        now = usable()
        if now - before:
            return min(now - before)
        before = now
        time.sleep(0.02)
    return node
