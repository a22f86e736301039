"""Densha de GO! Final, read from the memory of PCSX2 through PINE. Nothing is ever written."""

import os
import struct
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict

from bridge.files.validation import Table
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.dialogue import Dialogue, Pace, Telemetry
from bridge.games.setup import Endpoint, GameSettings, GameSetup

POLL_S = 0.1
READ_32_BITS, STATUS = 0x02, 0x0F
PAUSED, SHUT_DOWN = 1, 2
# Any float of a useful size, read as an integer, is larger than this. So a word's size tells its type.
LARGEST_INTEGER = 1 << 20
_SENSIBLE = {
    "speed": (-50, 400),
    "limit": (0, 999),
    "atc": (0, 999),
    "stop": (-10_000, 500_000),
    "power": (0, 15),
    "brake": (0, 15),
}
_Address = Annotated[int, Meta(ge=0, lt=1 << 32)]


class MemoryAddresses(Table, frozen=True):
    """Where each reading is in the game's memory. An address of 0 leaves that reading out.

    The defaults come from a single report on the game's internals, which names no disc revision.
    """

    speed: Annotated[int, Meta(gt=0, lt=1 << 32)] = 0x6D2470
    limit: _Address = 0x6D2E2C
    atc: _Address = 0x6D2E48
    stop: _Address = 0x6EC1C4
    power: _Address = 0x6D1A44
    brake: _Address = 0x6D1A3C


class DenshaSettings(GameSettings, frozen=True, kw_only=True):
    socket: str = ""
    addresses: MemoryAddresses = MemoryAddresses()


def _value(word: bytes) -> float:
    integer = int.from_bytes(word, "little", signed=True)
    return integer if abs(integer) < LARGEST_INTEGER else float(struct.unpack("<f", word)[0])


class DenshaFinal(Dialogue[DenshaSettings]):
    settings_shape = DenshaSettings
    takes_handles = False

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._addresses = {name: at for name, at in asdict(self.settings.addresses).items() if at}
        reads = b"".join(struct.pack("<BI", READ_32_BITS, at) for at in self._addresses.values())
        self._request = struct.pack("<I", 4 + len(reads) + 1) + reads + bytes([STATUS])
        self._poll, self._awaits_reply, self._unread = Pace(POLL_S), False, b""

    @classmethod
    def endpoint(cls, settings: DenshaSettings, is_addressed: bool) -> Endpoint:
        """PCSX2 uses a Unix socket on Linux, and TCP on Windows."""
        usual = f"{os.environ.get('XDG_RUNTIME_DIR', '/tmp')}/pcsx2.sock"
        return Endpoint(socket="" if is_addressed else settings.socket or usual)

    def ask(self, now_s: float) -> bytes:
        if self._awaits_reply or not self._poll.take(now_s):
            return b""
        self._awaits_reply = True
        return self._request

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        self._unread += data
        news = None
        while len(self._unread) >= 4:
            length = int.from_bytes(self._unread[:4], "little")
            if not 5 <= length <= 5 + 4 * (len(self._addresses) + 1):
                raise GameError(Cause.GARBLED, f"a PINE reply of {length} bytes")
            if len(self._unread) < length:
                break
            reply, self._unread, self._awaits_reply = self._unread[4:length], self._unread[length:], False
            news = self._read(reply)
        return news

    def _read(self, reply: bytes) -> Telemetry | Trouble:
        if reply[0]:
            return Trouble(Cause.NO_TRAIN)  # PCSX2 refuses to read memory while no game runs
        words = [_value(reply[at : at + 4]) for at in range(1, len(reply) - 3, 4)]
        if len(words) < len(self._addresses):
            raise GameError(Cause.GARBLED, "a PINE reply that is cut short")
        values, status = dict(zip(self._addresses, words, strict=False)), words[len(self._addresses) :]
        if status == [SHUT_DOWN] or not any(values.values()):
            return Trouble(Cause.NO_TRAIN)
        sound = {name: v for name, v in values.items() if _SENSIBLE[name][0] <= v <= _SENSIBLE[name][1]}
        flaw = next((Trouble(Cause.NONSENSE, name) for name in values if name not in sound), None)
        if flaw and "speed" not in sound:
            return flaw
        limits = [kmh for name in ("limit", "atc") if (kmh := sound.get(name))]
        return Telemetry(
            speed_kmh=sound["speed"],
            limit_kmh=min(limits, default=None),
            atc_kmh=sound.get("atc") or None,
            stop_m=sound.get("stop"),
            power=round(sound["power"]) if "power" in sound else None,
            brake=round(sound["brake"]) if "brake" in sound else None,
            paused=status == [PAUSED],
            flaw=flaw,
        )
