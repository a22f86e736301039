"""Lines on a serial wire: splitting a stream, and the cab line's `$BODY*CCCC` envelope."""

import re
from binascii import crc_hqx
from typing import Annotated

from msgspec import Meta

MAX_LINE_BYTES = 80
LOWEST_BAUD, HIGHEST_BAUD = 300, 4_000_000
Baud = Annotated[int, Meta(ge=LOWEST_BAUD, le=HIGHEST_BAUD)]

# A body holds no `$`, so a search finds the last start, whatever noise came before it.
_SEALED = re.compile(rb"\$([ -#%-)+-~]{1,73})\*([0-9A-F]{4})\Z")


class LineSplitter:
    """Cuts a stream at CR or LF. Of an unfinished line it keeps only the end, so memory is bounded."""

    def __init__(self, kept_bytes: int = MAX_LINE_BYTES) -> None:
        self._unfinished, self._kept_bytes = b"", kept_bytes

    def split(self, data: bytes) -> list[bytes]:
        """The lines that `data` completes. Some may be empty."""
        data = self._unfinished + data
        lines = data.splitlines()
        self._unfinished = lines.pop()[-self._kept_bytes :] if data and data[-1] not in (10, 13) else b""
        return lines


def seal(body: str) -> bytes:
    encoded = body.encode("ascii")
    return b"$%b*%04X\n" % (encoded, crc_hqx(encoded, 0xFFFF))


def sealed_body(line: bytes) -> str | None:
    """What a line without its ending holds between `$` and `*`; None if it is damaged."""
    found = _SEALED.search(line[-MAX_LINE_BYTES:])
    if found is None or crc_hqx(found[1], 0xFFFF) != int(found[2], 16):
        return None
    return found[1].decode()


def unseal(line: bytes) -> list[str] | None:
    """The fields of a line's body, the kind first; None if it is damaged."""
    body = sealed_body(line)
    return None if body is None else body.split(",")
