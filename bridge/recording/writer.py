"""Writes a recording from a thread. A slow or full disk ends the recording, and never the drive."""

import logging
import os
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from msgspec import json
from msgspec.structs import replace

from bridge.controllers.profile import Profile
from bridge.errors import UserError, printable
from bridge.files.writing import set_aside
from bridge.game_state import Trouble
from bridge.recording.entries import (
    Connect,
    Disconnect,
    Entry,
    FromGame,
    GameLost,
    Header,
    Input,
    Progress,
    Recall,
)

log = logging.getLogger(__name__)

FLUSH_EVERY_TICKS = 15
MAX_WAITING_BATCHES = 240
CLOSE_WAIT_S = 5.0


class Recorder:
    def __init__(self, path: Path, header: Header) -> None:
        try:
            if path.is_file() and path.stat().st_size:
                log.warning("The earlier %s is now %s", path, set_aside(path).name)
            # A pipe with no reader would otherwise hold us here for ever.
            self._file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK, 0o666), "wb")
            os.set_blocking(self._file.fileno(), True)
        except OSError as error:
            raise UserError(f"Cannot record to {path}: {error.strerror}. Name another file.") from error
        self._path, self._ticks, self._stopped = path, 0, False
        self._entries: list[Entry] = []
        self._batches: SimpleQueue[bytes | None] = SimpleQueue()
        self._encoder = json.Encoder()
        self._batches.put(self._encoder.encode_lines([header]))
        self._writer = Thread(target=self._write_out, daemon=True)
        self._writer.start()

    def _write_out(self) -> None:
        try:
            with self._file:
                while (batch := self._batches.get()) is not None:
                    self._file.write(batch)
                    self._file.flush()
        except OSError as error:
            self._stop(str(error.strerror))

    def _stop(self, why: str) -> None:
        self._stopped = True
        log.warning("Recording to %s stopped: %s. It replays as far as it goes.", self._path, why)

    def connect(self, ticks: int, name: str, profile: Profile, identity: str = "") -> None:
        """Records a connection. A port named by the user's own symlink is recorded as the real device."""
        if "/" in identity and not identity.startswith("/dev/"):
            identity = os.path.realpath(identity)
        profile = replace(profile, model=printable(profile.model))  # from a file name, so may not be UTF-8
        self._entries.append(Connect(ticks, name, profile, printable(identity)))

    def feed(self, ticks: int, name: str, data: bytes, now_s: float) -> None:
        self._entries.append(Input(ticks, name, now_s, data.hex()))

    def recall(self, ticks: int, name: str, report: bytes) -> None:
        self._entries.append(Recall(ticks, name, report.hex()))

    def disconnect(self, ticks: int, name: str, why: str) -> None:
        self._entries.append(Disconnect(ticks, name, why))

    def hear_game(self, message: bytes) -> None:
        text = message.decode(errors="surrogateescape")
        is_text = text.replace("\n", "").replace("\r", "").replace("\t", "").isprintable()
        self._entries.append(
            FromGame(self._ticks, text) if is_text else FromGame(self._ticks, data=message.hex())
        )

    def lose_game(self, trouble: Trouble) -> None:
        self._entries.append(GameLost(self._ticks, trouble))

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)

    def new_route(self, route_json: bytes) -> None:
        """Writes a `NewRoute` entry in pieces, since joining them could take a whole tick."""
        self._flush(end=False)
        if not self._stopped:
            for piece in b'{"type":"route","tick":%d,"route":' % self._ticks, route_json, b"}\n":
                self._batches.put(piece)

    def tick(self, ticks: int) -> None:
        self._ticks = ticks
        if ticks % FLUSH_EVERY_TICKS == 0:
            self._flush(end=False)

    def _flush(self, end: bool) -> None:
        if not self._stopped and self._batches.qsize() > MAX_WAITING_BATCHES:
            self._stop("the disk has stalled")
        if not self._stopped:
            self._batches.put(self._encoder.encode_lines([*self._entries, Progress(self._ticks, end)]))
        self._entries.clear()

    def close(self) -> None:
        self._flush(end=True)
        self._batches.put(None)
        self._writer.join(CLOSE_WAIT_S)
