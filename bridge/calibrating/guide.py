"""Runs a guided calibration between a device and the user."""

import logging
from collections import deque
from contextlib import ExitStack, closing, suppress

from bridge.calibrating.flow import Flow, Stage
from bridge.calibrating.screen import CalibrationView
from bridge.controllers.matching import Node
from bridge.errors import UserError
from bridge.links.link import DescriptorLink, Link
from bridge.links.opening import explain, open_link
from bridge.links.port_watch import PortWatch
from bridge.links.terminal import TerminalKeys, has_keyboard
from bridge.loop import Loop
from bridge.views.mismatches import mismatch_text
from bridge.wire import LineSplitter

DRAW_EVERY_TICKS = 3
_MEANINGS = {b"": True, b"y": True, b"yes": True, b"n": False, b"no": False, b"q": False}


class _Answers:
    """The user's answers: keys from a terminal, or lines from a pipe, which may precede their questions."""

    def __init__(self, loop: Loop, flow: Flow) -> None:
        self._loop, self._flow, self._by_key = loop, flow, has_keyboard()
        self._link = TerminalKeys() if self._by_key else DescriptorLink(0)
        self._lines = LineSplitter()
        self._waiting: deque[bool] = deque()
        self._ended = False

    def _read(self) -> None:
        self._loop.forget(0)  # until another answer is wanted, so that an endless pipe is not read on
        try:
            words = self._words(b"".join(self._link.read()))
        except OSError:
            self._ended = True
            words = list(filter(None, self._lines.split(b"\n")))  # a last line without its newline
        meanings = (_MEANINGS.get(word.strip().lower()) for word in words)
        self._waiting += [meaning for meaning in meanings if meaning is not None]

    def _words(self, data: bytes) -> list[bytes]:
        if not self._by_key:
            return self._lines.split(data.replace(b"\r", b""))
        # Enter pressed twice must not measure the next position too.
        return [data[:1]] if data and self._flow.wants_answer else []

    def pass_on(self) -> None:
        if self._waiting and self._flow.wants_answer:
            self._flow.answer(self._waiting.popleft())
        elif self._ended and self._flow.wants_answer:
            raise UserError("Standard input ended before the last answer. Run this from a terminal.")
        elif not self._waiting and not self._ended:
            self._loop.watch(0, self._read)

    def close(self) -> None:
        if self._by_key:
            self._link.close()


def _news(watch: PortWatch, link: Link, now_s: float) -> list[str]:
    """A line for the user, given once, if the port sends something other than the named model's protocol."""
    before = watch.mismatch
    if question := watch.tick(now_s):
        with suppress(OSError):
            link.write(question)
    return [f"{mismatch_text(watch.mismatch)}."] if watch.mismatch and watch.mismatch != before else []


def guide(flow: Flow, node: Node, baud: int) -> None:
    """Runs the flow on the device until the user accepts the result. A signal raises KeyboardInterrupt."""
    try:
        link, first_reports, remembered = open_link(node.link, node.path, baud)
    except OSError as error:
        raise UserError(f"{explain(error, node.link, node.path)}.") from error
    loop, profile = Loop(), flow.sampler.profile
    watch = PortWatch(profile.model, node.path, baud, profile, None, 0) if node.link == "serial" else None
    logging.getLogger(Loop.__module__).setLevel(logging.ERROR)  # with no train, a stall costs nothing

    def read() -> None:
        try:
            for data in link.read():
                flow.sampler.feed(data, loop.now_s())
                if watch:
                    watch.hear(data, loop.now_s())
        except OSError as error:
            raise UserError(f"{node.path} was unplugged. Plug it in, and start again.") from error

    def tick() -> None:
        if watch and flow.sampler.heard_s < 0:
            flow.lines += _news(watch, link, loop.now_s())
        flow.tick(loop.now_s())
        if flow.lines or loop.ticks % DRAW_EVERY_TICKS == 0:
            view.show()
        answers.pass_on()
        if flow.stage is Stage.ACCEPTED:
            loop.stop()

    with loop.stopped_by_signals(), ExitStack() as stack:
        stack.callback(link.wait_closed)
        stack.callback(link.close)
        answers = stack.enter_context(closing(_Answers(loop, flow)))
        view = stack.enter_context(closing(CalibrationView(flow)))
        for report in filter(None, [remembered, *first_reports]):
            flow.sampler.feed(report, 0)
        for descriptor in link.descriptors():
            loop.watch(descriptor, read)
        loop.run(tick)
    if flow.stage is not Stage.ACCEPTED:
        raise KeyboardInterrupt
