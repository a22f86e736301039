"""Reads a recording a line at a time, and plays it into a cab."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from bridge.cab.cab import Cab
from bridge.errors import UserError
from bridge.files.reading import MEGABYTE, check_format_version
from bridge.game_state import GameError
from bridge.games.setup import GameSetup
from bridge.games.train import GameTrain
from bridge.recording.entries import (
    Connect,
    Disconnect,
    Entry,
    FromGame,
    GameLost,
    Header,
    Input,
    Listing,
    NewRoute,
    NewRun,
    Progress,
    Recall,
    Refusal,
)
from bridge.recording.writer import FLUSH_EVERY_TICKS
from bridge.results import Best
from bridge.simulation.engine import Engine, Scenario

MAX_LINE_BYTES = 64 * MEGABYTE  # one line may hold a whole route
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Version(msgspec.Struct, tag="cabbridge recording"):
    format: int


def _source(
    scenario: Scenario | None, game: GameSetup | None, bests: tuple[Best, ...] | None
) -> Engine | GameTrain:
    if scenario:
        engine = Engine(scenario)
        engine.scorecard.compete_with(bests)
        return engine
    if game is None:
        raise ValueError("it names neither a train nor a game")
    return GameTrain(game)


class Recording:
    """A recording being read. `route` is the latest run's. `cut_short` says why, if it ended early."""

    def __init__(self, file: BinaryIO, path: Path) -> None:
        self._file, self._path = file, path
        self.cut_short = ""
        line = file.readline(MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")
        try:
            check_format_version(msgspec.json.decode(line, type=_Version).format, path)
            header = msgspec.json.decode(line, type=Header)
            self.route = header.scenario.route if header.scenario else None
            self.cab = Cab(_source(header.scenario, header.game, header.bests), header.menu, header.units)
            self.cab.is_emulating = header.emulating
        except (*_DAMAGE, ValueError) as error:
            raise UserError(
                f"{path} does not start as a recording does ({error}). Make one with run --record."
            ) from error

    def entries(self) -> Iterator[Entry]:
        decoder = msgspec.json.Decoder(Entry)
        ticks, connected, ended = 0, set(), False
        for number, line in enumerate(iter(lambda: self._file.readline(MAX_LINE_BYTES), b""), 2):
            if not line.strip():
                continue
            try:
                entry: Entry = decoder.decode(line)
                if isinstance(entry, Connect):
                    connected.add(entry.controller)
                if not 0 <= entry.tick - ticks <= FLUSH_EVERY_TICKS:
                    raise ValueError(f"tick {entry.tick} does not follow {ticks}")
                if isinstance(entry, Input | Recall | Disconnect) and entry.controller not in connected:
                    raise ValueError(f"{entry.controller} was never connected")
            except (*_DAMAGE, ValueError) as error:
                self.cut_short = f"{self._path} is cut short or damaged at line {number} ({error})"
                return
            ticks, ended = entry.tick, isinstance(entry, Progress) and entry.end
            yield entry
        if not ended:
            self.cut_short = f"{self._path} is cut short"

    def play(self) -> Iterator[None]:
        """Plays the recording into `cab`, and yields after each tick."""
        cab = self.cab
        for entry in self.entries():
            while cab.ticks < entry.tick:
                cab.step()
                yield
            if isinstance(entry, Connect):
                cab.desk.connect(entry.controller, entry.profile)
            elif isinstance(entry, Input):
                cab.desk.feed(entry.controller, bytes.fromhex(entry.data), entry.time_s)
            elif isinstance(entry, Recall):
                cab.desk.recall(entry.controller, bytes.fromhex(entry.data))
            elif isinstance(entry, Disconnect):
                cab.desk.disconnect(entry.controller, entry.why)
            elif isinstance(entry, FromGame) and isinstance(cab.source, GameTrain):
                with suppress(GameError):  # the resulting loss is the recording's next entry
                    cab.source.hear(entry.text.encode() + bytes.fromhex(entry.data))
            elif isinstance(entry, GameLost) and isinstance(cab.source, GameTrain):
                cab.source.lose(entry.trouble)
            elif isinstance(entry, Listing) and cab.menu:
                cab.menu.library = entry.library
            elif isinstance(entry, Refusal):
                cab.refuse(entry.problem)
            elif isinstance(entry, NewRoute):
                self.route = entry.route
            elif isinstance(entry, NewRun):
                try:
                    self._start(entry)
                except (ValueError, UserError) as error:
                    self.cut_short = f"{self._path} is damaged where a new run begins ({error})"
                    return

    def _start(self, run: NewRun) -> None:
        scenario = run.duty.on(self.route) if run.duty and self.route else None
        self.cab.start(_source(scenario, run.game, run.bests), run.selection)


def open_recording(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the name and its permissions.") from error
