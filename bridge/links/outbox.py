"""Output that never blocks, never queues stale state, and finishes a half-written message."""

from math import inf

from bridge.links.link import Link

BITS_PER_BYTE = 10  # 8N1
# The most output to have in flight, as time on the wire. More would only wait in the driver, growing stale.
BACKLOG_S = 0.03
MAX_UNSENT_BYTES = 4096


class Outbox:
    """Paces output to one link. Ask `has_room` before making a message, so that the newest is always sent."""

    def __init__(self, link: Link, baud: float = inf) -> None:
        self._link, self._byte_s = link, BITS_PER_BYTE / baud
        self._unsent = b""
        self._wire_free_s = -inf

    def has_room(self, now_s: float) -> bool:
        if self._unsent:
            self._unsent = self._unsent[self._link.write(self._unsent) :]
        return not self._unsent and self._wire_free_s - now_s < BACKLOG_S

    def send(self, data: bytes, now_s: float) -> None:
        """Sends the whole message, now or later; or none of it, if the device has long stopped reading."""
        if not self._unsent:
            self._unsent = data[self._link.write(data) :]
        elif len(self._unsent) < MAX_UNSENT_BYTES:
            self._unsent += data
        else:
            return
        # The backlog is capped at 2 s, so that a display soon resumes after a burst of replies.
        self._wire_free_s = min(max(self._wire_free_s, now_s), now_s + 2) + len(data) * self._byte_s

    def backlog_s(self, now_s: float) -> float:
        return max(self._wire_free_s - now_s, 0)
