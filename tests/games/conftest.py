import select
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from bridge.cab.cab import Cab
from bridge.daemon import game_connection, game_output
from bridge.games.loading import load_game
from bridge.games.train import GameTrain
from bridge.recording.entries import Header
from bridge.recording.writer import Recorder
from bridge.views.captions import captions
from tests.bench import profile
from tests.games.stand_ins import install


class Following:
    """The cab and its real sockets to a stand-in, on a fake clock. It is also their loop."""

    def __init__(self, game, settings, emulating, record):
        self.game, self.ticks, self._readers, self.frames = game, 0, {}, []
        game.clock = self.now_s
        setup, endpoint = load_game(game.spec(), {game.name: game.settings() | settings}, emulating=emulating)
        self.train = GameTrain(setup)
        self.cab, self.recorder = Cab(self.train), record and Recorder(record, Header(1, game=setup))
        self.output = game_output.GameOutput(self.train, endpoint, self.cab, self, self.recorder)
        self.cab.desk.on_change = self.output.follow

    def now_s(self):
        return self.ticks / 60

    def watch(self, descriptor, on_readable):
        self._readers[descriptor] = on_readable

    def forget(self, descriptor):
        del self._readers[descriptor]

    @property
    def open_descriptors(self):
        return len(self._readers)

    def settle(self):
        """Carries bytes both ways, with no tick."""
        for _ in range(5000):
            busy, ready = self.game.pump(), select.select(self._readers, [], [], 0)[0]
            for descriptor in ready:
                self._readers.get(descriptor, int)()
            if not (busy or ready):
                return

    def tick(self):
        if self.ticks % 6 == 0:
            self.game.tick()
        self.settle()
        self.ticks += 1
        self.cab.step()
        if self.recorder:
            self.recorder.tick(self.ticks)
        self.frames.append(frame := self.cab.frame())
        self.output.show(frame)
        return frame

    def run(self, seconds):
        return [self.tick() for _ in range(round(seconds * 60))][-1]

    def until(self, wanted, most_s=8):
        for _ in range(round(most_s * 60)):
            if wanted(frame := self.tick()):
                return frame
        raise AssertionError(f"not within {most_s} s: {frame}")

    def live(self):
        return self.until(lambda frame: frame.fault == 0)

    def lost(self, cause):
        frame = self.until(lambda frame: frame.game.loss and frame.game.loss.cause == cause)
        assert (frame.fault, frame.speed_kmh) == (5, None)
        return captions(frame).notice

    def plug(self, model="master-controller"):
        self.cab.desk.connect(model, profile(model))
        if self.recorder:
            self.recorder.connect(self.ticks, model, profile(model))

        def send(data):
            self.cab.desk.feed(model, data, self.now_s())
            if self.recorder:
                self.recorder.feed(self.ticks, model, data, self.now_s())
            self.settle()

        return send

    def leave(self):
        self.output.leave()
        self.until(lambda _: self.output.has_left, most_s=2.1)
        self.settle()


@pytest.fixture
def follow(monkeypatch, config_folder):
    install(config_folder)
    monkeypatch.setattr(game_connection, "Thread", lambda target, daemon: SimpleNamespace(start=target))
    with ExitStack() as stack:

        def start(game, emulating=False, record=None, **settings):
            following = Following(stack.enter_context(game), settings, emulating, record)
            for module in game_connection, game_output:
                monkeypatch.setattr(module, "monotonic", following.now_s)
            stack.callback(following.output._connection.close)
            return following

        yield start
