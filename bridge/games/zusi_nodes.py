"""Zusi's framing: nested nodes of attributes, little-endian, with no types on the wire."""

import struct
from typing import NamedTuple

from bridge.game_state import Cause, GameError
from bridge.games.dialogue import number
from bridge.games.messages import MAX_DEPTH, MAX_MESSAGE_BYTES, too_deep, too_large

_OPEN, _CLOSE = 0, 0xFFFFFFFF


def node(node_id: int, *contents: bytes) -> bytes:
    return struct.pack("<IH", _OPEN, node_id) + b"".join(contents) + struct.pack("<I", _CLOSE)


def attribute(attribute_id: int, data: bytes) -> bytes:
    return struct.pack("<IH", 2 + len(data), attribute_id) + data


def word(attribute_id: int, value: int) -> bytes:
    return attribute(attribute_id, value.to_bytes(2, "little", signed=value < 0))


def single(data: bytes | None) -> float | None:
    return number(struct.unpack("<f", data)[0]) if data and len(data) == 4 else None


def integer(data: bytes | None) -> int | None:
    return int.from_bytes(data, "little", signed=True) if data and len(data) <= 2 else None


class ZusiNode(NamedTuple):
    id: int
    attributes: dict[int, bytes]
    children: list[ZusiNode]

    def each(self, child_id: int) -> list[ZusiNode]:
        return [child for child in self.children if child.id == child_id]


class NodeReader:
    """Parses incrementally as bytes arrive, so that a long message never holds up a tick."""

    def __init__(self) -> None:
        self._unread = b""
        self._open: list[ZusiNode] = []
        self._message_bytes = 0

    def read(self, data: bytes) -> list[ZusiNode]:
        """The messages that `data` completes."""
        data, at, messages = self._unread + data, 0, []
        while at + 4 <= len(data):
            length = int.from_bytes(data[at : at + 4], "little")
            if length == 1 or (length != _OPEN and not self._open):
                raise GameError(Cause.GARBLED, "no Zusi message")
            size = 4 if length == _CLOSE else 4 + (length or 2)
            if self._message_bytes + size > MAX_MESSAGE_BYTES:
                raise too_large()
            if at + size > len(data):
                break
            self._message_bytes += size
            item_id = int.from_bytes(data[at + 4 : at + 6], "little")
            if length == _OPEN:
                if len(self._open) == MAX_DEPTH:
                    raise too_deep()
                self._open.append(ZusiNode(item_id, {}, []))
            elif length != _CLOSE:
                self._open[-1].attributes[item_id] = data[at + 6 : at + size]
            elif len(self._open) > 1:
                closed = self._open.pop()
                self._open[-1].children.append(closed)
            else:
                messages.append(self._open.pop())
                self._message_bytes = 0
            at += size
        self._unread = data[at:]
        return messages
