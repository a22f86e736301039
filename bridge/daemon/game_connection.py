"""One game through all its starts and stops. It moves bytes; `games/` decides what they mean."""

import re
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic

from bridge.errors import UserError
from bridge.files.reading import read_text
from bridge.game_state import Cause, GameError
from bridge.games.messages import MAX_BYTES_PER_S
from bridge.games.setup import Endpoint, GameSetup
from bridge.games.table import GAMES
from bridge.games.train import GameTrain
from bridge.handles import Demand
from bridge.links.sockets import DatagramLink, GameLink, Peer, StreamLink, explain_socket, resolve
from bridge.loop import Loop
from bridge.recording.writer import Recorder
from bridge.units import TICKS_PER_S
lazy from bridge.links.http import HttpLink

RETRY_S = 1.0
FLOOD_REST_S = 3.0
MAX_MESSAGES_PER_S = 2000
REPLY_WAIT_S = 3.0
# A longer message can take milliseconds to parse, so it is left until just after the next tick.
PARSED_AT_ONCE_BYTES = 20_000
# A silent datagram socket is reopened after this long, since the host's name may now have another address.
RENEW_DATAGRAMS_S = 10.0


def _read_key(file: str) -> str:
    with suppress(UserError):
        if re.fullmatch(r"[!-~]{1,256}", key := read_text(Path(file)).strip()):
            return key
    raise GameError(Cause.NO_KEY)


def _open_links(setup: GameSetup, endpoint: Endpoint) -> list[GameLink]:
    """Opens a game's links, and may block. HTTP gets two, so the brake never waits behind a slow poll."""
    if endpoint.socket:
        return [StreamLink(Peer(socket.AF_UNIX, endpoint.socket))]
    peer, transport = resolve(setup.host, setup.port), GAMES[setup.name].transport
    if transport == "datagrams":
        return [DatagramLink(peer, endpoint.reply_port)]
    if transport == "stream":
        return [StreamLink(peer)]
    key = endpoint.key_file and _read_key(endpoint.key_file)
    return [HttpLink(peer, setup.host, key), HttpLink(peer, setup.host, key)]


class GameConnection:
    """The link to a game, which `tick` keeps open and polls. `handles` returns what to send, or None.

    None means that we are only watching. Requests are paced in real time, not the loop's: ticks catch up
    after a stall, and requests must not.
    """

    def __init__(
        self,
        train: GameTrain,
        endpoint: Endpoint,
        loop: Loop,
        handles: Callable[[], Demand | None] = lambda: None,
        recorder: Recorder | None = None,
    ) -> None:
        self._train, self._endpoint, self._loop = train, endpoint, loop
        self._handles, self.recorder = handles, recorder
        self._by_datagram = GAMES[train.setup.name].transport == "datagrams"
        self.links: list[GameLink] = []  # the first is for asking, and the last for the handles
        self._watched: list[GameLink] = []
        self._opened: SimpleQueue[list[GameLink] | OSError | GameError] = SimpleQueue()
        self._opening = self._closed = False
        self._retry_s = self._counted_since_s = -inf
        self._unparsed: deque[bytes] = deque()
        self._sent_tick: dict[GameLink, int] = {}
        self._heard_tick = self._bytes = self._messages = 0

    def _since_s(self, tick: int) -> float:
        """Seconds since `tick`, counted in ticks so that a stall of ours is not blamed on the game."""
        return (self._loop.ticks - tick) / TICKS_PER_S

    def tick(self) -> None:
        if self._unparsed:
            self._hear(self._unparsed.popleft())
        if not self.links:
            self._keep_opening()
        elif self._by_datagram:
            has_rested = not self._watched and monotonic() >= self._retry_s
            if has_rested or self._since_s(self._heard_tick) > RENEW_DATAGRAMS_S:
                self._hang_up()
        elif self._since_s(self._heard_tick) > self._train.dialogue.patience_s or any(
            link.is_busy and self._since_s(self._sent_tick[link]) > REPLY_WAIT_S for link in self.links
        ):
            self._fail(GameError(Cause.SILENT))
        self.send_handles()
        self._ask()

    def _keep_opening(self) -> None:
        if not self._opened.empty():
            self._opening = False
            if isinstance(opened := self._opened.get(), list):
                self.links, self._watched, self._heard_tick = opened, list(opened), self._loop.ticks
                for link in opened:
                    self._loop.watch(link.fileno(), partial(self.read, link))
            else:
                self._fail(opened)
        elif not (self._opening or self._closed or monotonic() < self._retry_s):
            self._opening = True
            Thread(target=self._open, daemon=True).start()

    def _open(self) -> None:
        try:
            self._opened.put(_open_links(self._train.setup, self._endpoint))
        except (OSError, GameError) as error:
            self._opened.put(error)
        if self._closed:
            self._close_unclaimed()

    def read(self, link: GameLink) -> None:
        if link not in self._watched:
            return
        try:
            for message in link.read():
                self._count(message)
                (self._hear if len(message) <= PARSED_AT_ONCE_BYTES else self._unparsed.append)(message)
        except (OSError, GameError) as error:
            self._fail(error)
        if not self._by_datagram:  # a reply frees its link for the next request
            self.send_handles()
            self._ask()

    def _hear(self, message: bytes) -> None:
        if self.recorder:
            self.recorder.hear_game(message)
        try:
            self._train.hear(message)
        except GameError as error:
            self._fail(error)

    def _count(self, message: bytes) -> None:
        self._heard_tick = self._loop.ticks
        if (now_s := monotonic()) - self._counted_since_s >= 1:
            self._counted_since_s, self._bytes, self._messages = now_s, 0, 0
        self._bytes += len(message)
        self._messages += 1
        if self._bytes > MAX_BYTES_PER_S or self._messages > MAX_MESSAGES_PER_S:
            limits = f"{MAX_BYTES_PER_S // 1000} kB or {MAX_MESSAGES_PER_S} messages"
            raise GameError(Cause.OVER_LIMIT, f"over {limits} in a second")

    def send_handles(self) -> None:
        if self.links:
            train = self._train
            self._send(self.links[-1], partial(train.dialogue.command, self._handles(), train.notches))

    def _ask(self) -> None:
        if self.links and not self._unparsed:
            self._send(self.links[0], self._train.dialogue.ask)

    def _send(self, link: GameLink, next_message: Callable[[float], bytes]) -> None:
        try:
            while not link.is_busy and (message := next_message(monotonic())):
                link.send(message)
                self._sent_tick[link] = self._loop.ticks
        except (OSError, GameError) as error:
            self._fail(error)

    def _fail(self, error: OSError | GameError) -> None:
        """Marks the game lost. A datagram socket stays open to send the brake, but a flood is not read."""
        trouble = (explain_socket(error) if isinstance(error, OSError) else error).trouble
        is_flood = trouble.cause is Cause.OVER_LIMIT
        if not self._by_datagram:
            self._hang_up()
        elif is_flood:
            self._stop_watching()
        elif trouble == self._train.loss and self.links:
            return
        self._retry_s = monotonic() + (FLOOD_REST_S if is_flood else RETRY_S)
        if self.recorder:
            self.recorder.lose_game(trouble)
        self._train.lose(trouble)

    def _stop_watching(self) -> None:
        while self._watched:
            self._loop.forget(self._watched.pop().fileno())

    def _hang_up(self) -> None:
        self._stop_watching()
        for link in self.links:
            link.close()
        self.links, self._sent_tick = [], {}
        self._unparsed.clear()

    def _close_unclaimed(self) -> None:
        with suppress(Empty):
            opened = self._opened.get_nowait()
            for link in opened if isinstance(opened, list) else ():
                link.close()

    def close(self) -> None:
        self._closed = True
        self._hang_up()
        self._close_unclaimed()
