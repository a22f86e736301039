"""What every kind of link offers."""

import errno
import os
from typing import Protocol


class Link(Protocol):
    """An open device. No method blocks, and any may raise OSError when the device has gone."""

    def fileno(self) -> int:
        """Readable when `read` has something to say."""

    def read(self) -> list[bytes]:
        """Whole reports, or a piece of a stream."""

    def write(self, data: bytes) -> int:
        """How many bytes were taken."""

    def is_sending(self) -> bool:
        """Whether the driver still holds earlier bytes, behind which new ones would grow old."""

    def close(self) -> None: ...


class DescriptorLink:
    """A stream on a non-blocking descriptor."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def fileno(self) -> int:
        return self._descriptor

    def read(self) -> list[bytes]:
        try:
            data = os.read(self._descriptor, 1024)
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

    def is_sending(self) -> bool:
        return False

    def close(self) -> None:
        os.close(self._descriptor)
