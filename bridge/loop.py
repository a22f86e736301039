"""The one place that knows the clock: waits on descriptors until the next tick is due."""

import logging
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from select import select
from time import monotonic

from bridge.units import TICK_S, TICKS_PER_S

log = logging.getLogger(__name__)

CATCH_UP_TICKS = 6
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class Loop:
    """Tick n is due at start + n/60, so lateness never adds up. `select` times out to the microsecond."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._start_s = clock()
        self._readers: dict[int, Callable[[], None]] = {}
        self._calls: deque[Callable[[], None]] = deque()
        self._wake = os.eventfd(0, os.EFD_NONBLOCK | os.EFD_CLOEXEC)
        self.watch(self._wake, self._make_calls)
        self.ticks = self.lost_ticks = 0
        self._stopped = False

    def now_s(self) -> float:
        """Seconds since the start, less any lost to stalls, and never later than the next tick's due time."""
        now_s, next_s = self._clock() - self._start_s, (self.ticks + 1) * TICK_S
        return now_s if now_s < next_s else next_s

    def lateness_s(self) -> float:
        """How long ago the latest tick was due."""
        return self._clock() - self._start_s - self.ticks * TICK_S

    def watch(self, descriptor: int, on_readable: Callable[[], None]) -> None:
        self._readers[descriptor] = on_readable

    def forget(self, descriptor: int) -> None:
        del self._readers[descriptor]

    def call_from_thread(self, call: Callable[[], None]) -> None:
        self._calls.append(call)
        os.eventfd_write(self._wake, 1)

    def _make_calls(self) -> None:
        with suppress(BlockingIOError):
            os.eventfd_read(self._wake)
        while self._calls:
            self._calls.popleft()()

    def stop(self) -> None:
        self._stopped = True

    @contextmanager
    def stopped_by_signals(self) -> Iterator[None]:
        before = {number: signal.signal(number, lambda *_: self.stop()) for number in STOP_SIGNALS}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def run(self, on_tick: Callable[[], None], duration_s: float | None = None) -> None:
        # The longest that a helper thread may keep the GIL. Python's usual 5 ms is a third of a tick.
        sys.setswitchinterval(0.0002)
        readers, clock = self._readers, self._clock
        last_tick = None if duration_s is None else round(duration_s * TICKS_PER_S)
        self._start_s = clock() - self.ticks * TICK_S
        while not self._stopped and self.ticks != last_tick:
            due_s = self._start_s + (self.ticks + 1) * TICK_S
            # Input is read before a tick even when the tick is overdue, but a flood of input cannot delay it.
            for descriptor in select(readers, (), (), max(due_s - clock(), 0))[0]:
                if descriptor in readers:
                    readers[descriptor]()
            if (late_s := clock() - due_s) < 0:
                continue
            if (lost := int(late_s * TICKS_PER_S) - CATCH_UP_TICKS) > 0:
                self._start_s += lost * TICK_S
                self.lost_ticks += lost
                log.warning("Stalled for %.2f s. The train stood still for %d ticks.", late_s, lost)
                continue
            self.ticks += 1
            on_tick()
