"""HTTP to a game, one request at a time and without blocking. It follows no redirect and uses no proxy."""

import errno
import os
import select
import socket

import h11

from bridge.game_state import Cause, GameError
from bridge.games.messages import MAX_MESSAGE_BYTES, HttpReply, too_large
from bridge.links.sockets import READ_BYTES, Peer, stream_socket

MAX_PIECES = 500  # the most HTTP events parsed from one read: each costs time on the tick's thread
SHORTEST_REAL_KEY = 8  # a shorter API key is not masked in replies: it could match readings by chance
_ANY_REQUEST = h11.Request(method="GET", target="/", headers=[("Host", "game")])


class HttpLink:
    """Carries the messages of `games/messages.py` over HTTP, and keeps the API key out of the replies.

    A game may keep a connection or close it after each reply, so the descriptor that the loop watches is
    an epoll, which outlives the sockets.
    """

    def __init__(self, peer: Peer, host: str, key: str = "") -> None:
        self._peer, self._key = peer, key.encode()
        authority = f"[{host}]" if ":" in host else host
        headers = f"Host: {authority}:{peer.address[1]}\r\n" + (key and f"DTGCommKey: {key}\r\n")
        self._headers = headers.encode()
        self._epoll = select.epoll()
        self._socket: socket.socket | None = None
        self._message = self._unsent = self._body = b""
        self._parser: h11.Connection | None = None  # once the reply has begun
        self._status, self._reply_bytes, self._is_reused = 0, 0, False
        self.is_busy = False

    def fileno(self) -> int:
        return self._epoll.fileno()

    def send(self, message: bytes) -> None:
        line, _, body = message.partition(b"\n")
        kind = b"Content-Type: application/json\r\n" if body else b""
        head = b"%b HTTP/1.1\r\n%b%bContent-Length: %d\r\n\r\n" % (line, self._headers, kind, len(body))
        self._message, self._unsent, self.is_busy = message, head + body, True
        self._is_reused = self._socket is not None
        self._write(self._socket or self._connect())

    def _connect(self) -> socket.socket:
        self._socket = stream = stream_socket(self._peer)
        stream.setblocking(False)
        self._epoll.register(stream, select.EPOLLIN)
        if (code := stream.connect_ex(self._peer.address)) not in (0, errno.EINPROGRESS):
            raise OSError(code, os.strerror(code))
        return stream

    def _write(self, stream: socket.socket) -> None:
        try:
            self._unsent = self._unsent[stream.send(self._unsent) :]
        except BlockingIOError:  # it is still connecting
            pass
        except ConnectionResetError, BrokenPipeError:
            self._on_closed()
            return
        self._epoll.modify(stream, select.EPOLLIN | select.EPOLLOUT * bool(self._unsent))

    def _hang_up(self) -> None:
        if self._socket:
            self._epoll.unregister(self._socket)
            self._socket.close()
            self._socket = None

    def _on_closed(self) -> None:
        """Retries on a new connection if the game closed an idle one just as it was reused."""
        self._hang_up()
        if self.is_busy and not self._is_reused:
            raise GameError(Cause.HUNG_UP)
        if self.is_busy:
            self.send(self._message)

    def read(self) -> list[bytes]:
        if self._socket and self._unsent:
            self._write(self._socket)
        if self._socket is None:
            return []
        try:
            data = self._socket.recv(4 * READ_BYTES)
        except BlockingIOError:
            return []
        except ConnectionResetError:
            data = b""
        if not data and self._parser is None:
            self._on_closed()
            return []
        if not self.is_busy:
            raise GameError(Cause.GARBLED, "a reply to no request")
        try:
            return self._parse(data)
        except h11.RemoteProtocolError:  # its text quotes the reply, which could hold the key
            raise (GameError(Cause.GARBLED, "no HTTP reply") if data else GameError(Cause.HUNG_UP)) from None

    def _parse(self, data: bytes) -> list[bytes]:
        if self._parser is None:
            self._parser, self._body, self._reply_bytes = h11.Connection(h11.CLIENT), b"", 0
            self._parser.send(_ANY_REQUEST)  # h11 parses a reply only once it has seen a request
            self._parser.send(h11.EndOfMessage())
        self._reply_bytes += len(data)
        if self._reply_bytes > MAX_MESSAGE_BYTES:
            raise too_large()
        self._parser.receive_data(data)
        for _ in range(MAX_PIECES):
            event = self._parser.next_event()
            if event is h11.NEED_DATA:
                return []
            if isinstance(event, h11.Response):
                self._status = event.status_code
            elif isinstance(event, h11.Data):
                self._body += event.data
            elif isinstance(event, h11.EndOfMessage):
                if self._parser.their_state is not h11.DONE:
                    self._hang_up()
                return [self._finish()]
        raise GameError(Cause.OVER_LIMIT, f"over {MAX_PIECES} HTTP chunks at once")

    def _finish(self) -> bytes:
        self._parser, self.is_busy = None, False
        method, target = self._message.partition(b"\n")[0].decode().split(" ")
        # An error may quote the key. Its status says all that is needed, so its text is not kept.
        body = self._body if self._status < 300 else b""
        is_secret = len(self._key) >= SHORTEST_REAL_KEY
        return HttpReply(
            self._status, method, target, body.replace(self._key, b"KEY") if is_secret else body
        ).pack()

    def close(self) -> None:
        self._hang_up()
        self._epoll.close()
