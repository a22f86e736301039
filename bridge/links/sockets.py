"""Sockets to a game. Each speaks to one address and hears only that, and none of their methods blocks."""

import socket
from contextlib import suppress
from typing import Any, NamedTuple, Protocol

from bridge.game_state import Cause, GameError
from bridge.games.messages import MAX_DATAGRAM_BYTES

CONNECT_WAIT_S = 2.0
READ_BYTES = 4096  # little enough that parsing it is a small part of a tick
# A game that sends data unasked may be silent for long, so only TCP keep-alive shows that its computer is
# gone.
_KEEP_ALIVE = {socket.TCP_KEEPIDLE: 1, socket.TCP_KEEPINTVL: 1, socket.TCP_USER_TIMEOUT: 3000}


class GameLink(Protocol):
    """An open connection to a game. Any method may raise OSError or GameError."""

    def fileno(self) -> int: ...

    def read(self) -> list[bytes]:
        """Whole messages, or a piece of a stream."""

    @property
    def is_busy(self) -> bool:
        """True while a request awaits its reply. Nothing may be sent meanwhile."""

    def send(self, message: bytes) -> None: ...

    def close(self) -> None: ...


class Peer(NamedTuple):
    family: socket.AddressFamily
    address: Any


def resolve(host: str, port: int) -> Peer:
    """Looks up a host, which may block. IPv4 is preferred, since that is all that most games listen on."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except socket.gaierror, UnicodeError:
        raise GameError(Cause.UNKNOWN_HOST) from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return Peer(family, address)


def stream_socket(peer: Peer) -> socket.socket:
    """An unconnected stream socket. A TCP one has keep-alive on, and sends without delay."""
    stream = socket.socket(peer.family, socket.SOCK_STREAM)
    if peer.family != socket.AF_UNIX:
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in {socket.TCP_NODELAY: 1, **_KEEP_ALIVE}.items():
            stream.setsockopt(socket.IPPROTO_TCP, option, value)
    return stream


class StreamLink:
    """A TCP or Unix stream to a game. The constructor blocks while it connects."""

    is_busy = False

    def __init__(self, peer: Peer) -> None:
        self._socket = stream_socket(peer)
        try:
            self._socket.settimeout(CONNECT_WAIT_S)
            self._socket.connect(peer.address)
        except OSError:
            self._socket.close()
            raise
        self._socket.setblocking(False)

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self) -> list[bytes]:
        with suppress(BlockingIOError):
            if data := self._socket.recv(READ_BYTES):
                return [data]
            raise GameError(Cause.HUNG_UP)
        return []

    def send(self, message: bytes) -> None:
        """Sends a message. Ours are tiny, so a full buffer means that the game has long stopped reading."""
        try:
            sent = self._socket.send(message)
        except BlockingIOError:
            sent = 0
        if sent != len(message):
            raise GameError(Cause.SILENT)

    def close(self) -> None:
        self._socket.close()


class DatagramLink:
    """UDP to a game. With a `reply_port`, replies come to that port, from any port of the game's computer."""

    is_busy = False

    def __init__(self, peer: Peer, reply_port: int = 0) -> None:
        self._peer = peer
        self._out = self._in = socket.socket(peer.family, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        try:
            self._out.connect(peer.address)
            if reply_port:
                self._in = socket.socket(peer.family, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
                self._listen(reply_port)
        except OSError, GameError:
            self.close()
            raise

    def _listen(self, port: int) -> None:
        """Binds the reply port, only on the local address that faces the game."""
        host, _, *rest = self._out.getsockname()
        if (host, port) == self._peer.address[:2]:  # we would take the game's own port, and hear ourselves
            raise GameError(Cause.PORT_TAKEN, str(port))
        try:
            self._in.bind((host, port, *rest))
        except OSError:
            raise GameError(Cause.PORT_TAKEN, str(port)) from None

    def fileno(self) -> int:
        return self._in.fileno()

    def read(self) -> list[bytes]:
        try:
            data, sender = self._in.recvfrom(MAX_DATAGRAM_BYTES + 1)  # so that a longer one shows as such
        except BlockingIOError:
            return []
        if self._in is not self._out and sender[0] != self._peer.address[0]:
            return []
        return [data]

    def send(self, message: bytes) -> None:
        try:
            self._out.send(message)
        except BlockingIOError:  # as if it were lost on the way
            return

    def close(self) -> None:
        self._out.close()
        self._in.close()


def explain_socket(error: OSError) -> GameError:
    if isinstance(error, ConnectionRefusedError | FileNotFoundError):
        return GameError(Cause.NOT_LISTENING)
    if isinstance(error, ConnectionError):
        return GameError(Cause.HUNG_UP)
    if isinstance(error, TimeoutError):
        return GameError(Cause.SILENT)
    return GameError(Cause.UNREACHABLE, error.strerror or "")
