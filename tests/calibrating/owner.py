"""An owner with a noisy lever, on a fake clock or on a pseudo-terminal."""

import os
import random
import re
import select
import subprocess
import threading
from contextlib import suppress

from bridge.calibrating.flow import Flow, Stage
from bridge.calibrating.levers import LeverTask
from bridge.calibrating.prompts import LANDMARKS
from bridge.calibrating.store import Store
from tests.bench import SHIPPED
from tests.rig import Board, daemon, sealed, wait_for

# On a byte's scale, in the order that they are asked for: the two stops, half way, then the four landmarks.
BRAKE = (35, 225, 130, 45, 100, 137, 200)
BRAKE_LEVELS = {35: 0, 45: 0, 100: 3, 137: 4, 200: 6, 225: 7}


def lever_line(*readings):
    fields = ("" if each is None else min(max(round(4 * each), 0), 1023) for each in readings)
    return sealed(f"L,{','.join(map(str, fields))},0")


class Rehearsal:
    """The flow on a fake clock. `report(place, tick)` is what the device sends."""

    def __init__(self, task, store, report):
        self.store, self.report, self.ticks = store, report, 0
        self.flow = Flow(store.current(), task, store.preview)

    def stay(self, place, ticks=1):
        for _ in range(ticks):
            self.ticks += 1
            if (report := self.report(place, self.ticks)) is not None:
                self.flow.sampler.feed(report, self.ticks / 60)
            self.flow.tick(self.ticks / 60)
        return self.flow.sampler.decoder.handles

    def visit(self, *places):
        for place in places:
            self.stay(place)
            assert self.flow.stage is Stage.ASKING
            self.flow.answer(True)
            while self.flow.stage is Stage.MEASURING:
                self.stay(place)
        return self

    @property
    def said(self):
        return "\n".join(self.flow.lines)

    def save(self):
        assert self.flow.stage is Stage.TRYING
        self.store.save(self.flow.task.result())
        return self.store.current()


def noisy(deviation=0.5, field=1, others=(0, 128, 128)):
    rng = random.Random(1)

    def report(place, tick):
        readings = list(others)
        readings[field] = place + rng.gauss(0, deviation)
        return lever_line(*readings)

    return report


def ends_first(*places):
    return places[0], places[-1], *places[1:-1]


def tapered(swing, low=30, high=225):
    """The reading of an audio-taper potentiometer, which gives a tenth of its travel at half its swing."""
    return low + (high - low) * (81**swing - 1) / 80


def rehearse(report=None, role="brake", route=LANDMARKS, model="levers", is_valve=False):
    store = Store(SHIPPED.get(model), "unit")
    return Rehearsal(LeverTask(store.current(), role, route, is_valve), store, report or noisy())


class LeverBoard(Board):
    """Sends its brake 100 times a second, with noise. Every 50th report is a spike, if `spiky`."""

    def __init__(self, link=None, deviation=0.15, spiky=True):
        super().__init__(link)
        os.set_blocking(self.fd, False)
        self.brake, self.spiky, self._deviation = BRAKE[0], spiky, deviation
        self._rng, self._reports, self._stop = random.Random(2), 0, threading.Event()
        self._sender = threading.Thread(target=self._send_all)
        self._sender.start()

    def line(self):
        self._reports += 1
        spike = self.spiky and self._reports % 50 == 0
        reading = self._rng.uniform(0, 255) if spike else self.brake + self._rng.gauss(0, self._deviation)
        return lever_line(0, reading, None)

    def _send_all(self):
        while not self._stop.wait(0.01):
            with suppress(BlockingIOError):  # nobody is listening yet
                self.send(self.line())

    def unplug(self):
        self._stop.set()
        self._sender.join()
        super().unplug()


def calibrating(*words):
    return daemon("calibrate", *words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


class Pipes:
    def __init__(self, process):
        self.process, self.said, self._read_to = process, "", 0

    def expect(self, pattern):
        def probe():
            while select.select([self.process.stdout], [], [], 0)[0]:
                data = self.process.stdout.read(4096)
                self.said += data.decode()
                if not data:
                    assert re.search(pattern, self.said[self._read_to :]), self.said + self.process.log
                    break
            return re.search(pattern, self.said[self._read_to :])

        self._read_to += wait_for(probe, pattern).end()

    def visit(self, board, *places):
        for place in places:
            self.expect("Press Enter")
            board.brake = place
            self.process.stdin.write(b"\n")
