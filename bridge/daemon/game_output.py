"""Sends the desk's handles to a game, and brakes its train on leaving."""

import logging
from functools import lru_cache
from math import ceil, inf
from select import select
from time import monotonic

from bridge.cab.cab import Cab
from bridge.daemon.daemon import Output
from bridge.daemon.game_connection import GameConnection
from bridge.frame import CabFrame
from bridge.game_state import Cause
from bridge.games.setup import Endpoint
from bridge.games.train import GameTrain
from bridge.handles import Demand
from bridge.loop import Loop
from bridge.recording.writer import Recorder
from bridge.units import TICK_S

log = logging.getLogger(__name__)

# Long enough to repeat a datagram, and for the game to read a stream before it is closed.
LINGER_S = 0.3
LONGEST_LEAVING_S = 2.0


@lru_cache(maxsize=1024)
def _in_whole_notches(demand: Demand) -> Demand:
    return Demand(demand.power, ceil(demand.brake), demand.reverser)


class GameOutput(Output):
    """Drives a game. To leave it while the daemon runs on, call `leave`, then `show` until `has_left`."""

    def __init__(
        self, train: GameTrain, endpoint: Endpoint, cab: Cab, loop: Loop, recorder: Recorder | None = None
    ) -> None:
        self._train, self._cab = train, cab
        self._connection = GameConnection(train, endpoint, loop, self._handles, recorder)
        self._driven: Demand | None = None  # the handles last meant for the game
        self._left_s = inf
        self.has_left = False

    def _handles(self) -> Demand | None:
        train = self._train
        if self._left_s != inf:
            return self._driven and Demand(0, train.notches.emergency, self._driven.reverser)
        if train.watching or not self._cab.has_driver:
            return None
        self._driven = _in_whole_notches(self._cab.desk.settled_demand(train.notches))
        if self._driven.power > 0 and not train.takes_power:
            return self._driven._replace(power=0)
        return self._driven

    def follow(self) -> None:
        self._connection.send_handles()

    def show(self, frame: CabFrame) -> None:
        self._tick()

    def _tick(self) -> None:
        self._connection.tick()
        if self._left_s != inf and not self.has_left:
            self._finish_leaving(monotonic() - self._left_s)

    def _finish_leaving(self, since_s: float) -> None:
        loss, links = self._train.loss, self._connection.links
        is_sent = links and not (loss or links[-1].is_busy) and self._train.dialogue.is_settled
        has_no_train = loss and loss.cause in (Cause.NOT_LISTENING, Cause.NO_TRAIN)
        if not self._driven or (since_s >= LINGER_S and (is_sent or has_no_train)):
            self.has_left = True
        elif since_s >= LONGEST_LEAVING_S:
            log.warning("The game is not taking the handles, so it may have missed the emergency brake")
            self.has_left = True
        if self.has_left:
            self._connection.close()

    def leave(self) -> None:
        """Starts sending the emergency brake, without blocking. A game that was only watched gets nothing."""
        self._left_s = min(self._left_s, monotonic())
        self._connection.recorder = None
        self._tick()

    def close(self) -> None:
        """Leaves the game, blocking until it has the brake. The loop has stopped, so this polls by itself."""
        self.leave()
        while not self.has_left:
            for link in select(self._connection.links, (), (), TICK_S)[0]:
                self._connection.read(link)
            self._tick()
