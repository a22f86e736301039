"""What every kind of link offers."""

import errno
import os

CLOSE_WAIT_S = 1.0


class Link[Data = bytes]:
    """An open device. Only `wait_closed` blocks. Any method may raise OSError when the device has gone."""

    def fileno(self) -> int:
        raise NotImplementedError

    def descriptors(self) -> tuple[int, ...]:
        """Call `read` whenever any of these is readable."""
        return (self.fileno(),)

    def read(self) -> list[Data]:
        """Whole reports, or a piece of a stream."""
        raise NotImplementedError

    def write(self, data: bytes) -> int:
        """Writes what the device can take now, and returns how many bytes that was."""
        raise NotImplementedError

    def is_sending(self) -> bool:
        """Whether the driver still holds earlier bytes, behind which new ones would grow old."""
        return False

    def close(self) -> None:
        raise NotImplementedError

    def wait_closed(self) -> None:
        """Before the process ends: gives a link that closes in a thread CLOSE_WAIT_S for its last writes."""


class DescriptorLink(Link):
    """A non-blocking descriptor."""

    most_read_bytes = 1024

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def read(self) -> list[bytes]:
        try:
            data = os.read(self._descriptor, self.most_read_bytes)
        except BlockingIOError:
            return []
        if not data:  # readable yet empty
            raise OSError(errno.ENODEV, "hung up")
        return [data]

    def write(self, data: bytes) -> int:
        try:
            return os.write(self._descriptor, data)
        except BlockingIOError:
            return 0

    def close(self) -> None:
        os.close(self._descriptor)
