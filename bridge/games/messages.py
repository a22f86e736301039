"""JSON from a game, within limits; and HTTP as the single messages that `links/http.py` carries."""

from typing import NamedTuple

from msgspec import DecodeError, json

from bridge.game_state import Cause, GameError

MAX_MESSAGE_BYTES = 256_000
MAX_DATAGRAM_BYTES = 16_000
MAX_DEPTH = 16
MAX_BYTES_PER_S = 1_000_000

_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'{}[]"'))


def too_large() -> GameError:
    return GameError(Cause.OVER_LIMIT, f"a message of over {MAX_MESSAGE_BYTES // 1000} kB")


def too_deep() -> GameError:
    return GameError(Cause.OVER_LIMIT, f"data nested over {MAX_DEPTH} deep")


def _is_too_deep(text: bytes) -> bool:
    """Whether JSON nests beyond MAX_DEPTH. Strips the innermost brackets repeatedly, which runs in fast C."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(unescaped.translate(_AS_BRACKETS, _NOT_STRUCTURE).split(b'"')[::2])
    if b"[" * (MAX_DEPTH + 1) in brackets:
        return True
    for _ in range(MAX_DEPTH):
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets


def parse_json[T](text: bytes, decoder: json.Decoder[T]) -> T:
    if _is_too_deep(text):
        raise too_deep()
    try:
        return decoder.decode(text.removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise too_deep() from None
    except (DecodeError, UnicodeDecodeError) as error:
        raise GameError(Cause.GARBLED, str(error)) from None


def http_request(method: str, target: str, body: bytes = b"") -> bytes:
    return f"{method} {target}\n".encode() + body


class HttpReply(NamedTuple):
    """A reply that also names its request, because a recording holds only what the game sent."""

    status: int
    method: str
    target: str
    body: bytes

    def pack(self) -> bytes:
        return f"{self.status} {self.method} {self.target}\n".encode() + self.body

    @classmethod
    def unpack(cls, message: bytes) -> HttpReply:
        head, _, body = message.partition(b"\n")
        try:
            status, method, target = head.decode().split(" ")
            return cls(int(status), method, target, body)
        except ValueError:
            raise GameError(Cause.GARBLED, "no HTTP reply") from None
