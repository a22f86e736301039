"""A board's port, for a command that should fail at once rather than wait for it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from bridge.errors import UserError
from bridge.links.opening import explain
from bridge.links.serial_port import SerialPort


@contextmanager
def open_port(path: str, baud: int) -> Iterator[SerialPort]:
    try:
        port = SerialPort(path, baud)
    except OSError as error:
        raise UserError(f"{explain(error, 'serial', path)}.") from error
    with closing(port):
        yield port
