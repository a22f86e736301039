"""Someone at `cabbridge firmware calibrate`, who looks at the simulated needles and presses real keys."""

import os
import re
import select
from contextlib import contextmanager

from tests.rig import PATIENCE_S, daemon, wait_for

ARROWS = {1: "\x1b[C", -1: "\x1b[D", 10: "\x1b[A", -10: "\x1b[B"}


class Builder:
    def __init__(self, process, terminal, uno):
        self.process, self.terminal, self._uno = process, terminal, uno
        self._screen, self._read_to = b"", 0

    def type(self, keys):
        os.write(self.terminal, keys.encode())

    def _look(self):
        while select.select([self.terminal], [], [], 0)[0]:
            self._screen += os.read(self.terminal, 4096)
        return self._screen.decode(errors="ignore")

    def sees(self, words):
        """Waits for the next time that they appear."""

        def appeared():
            has_ended = self.process.poll() is not None
            found = re.compile(re.escape(words)).search(self._look(), self._read_to)
            assert found or not has_ended, self._look() + self.process.log
            return found

        self._read_to = wait_for(appeared, repr(words)).end()

    def answer(self, question, words):
        self.sees(question)
        self.type(words + "\n")

    def _let_it_settle(self, where):
        while True:
            before, until_s = (where(), self._look()), self._uno.now_s + 0.12
            wait_for(lambda until_s=until_s: self._uno.now_s > until_s)
            if (where(), self._look()) == before:
                return

    def put_needle_on(self, mark, printed_at, where, nudge):
        """`where()` is the needle's place, and `nudge` is about how far one press moves it."""
        self.sees(f"Put the needle on {mark}")
        for _ in range(30):
            self._let_it_settle(where)
            presses = round((printed_at - where()) / nudge)
            if presses == 0:
                return self.type("\r")
            way, (far, near) = (1 if presses > 0 else -1), divmod(abs(presses), 10)
            self.type(ARROWS[10 * way] * far + ARROWS[way] * near)
        raise AssertionError(f"the needle never reached {mark}")

    def finishes(self):
        return self.process.wait(PATIENCE_S), self._look() + self.process.log


@contextmanager
def calibrating(path, part, port, uno):
    ours, theirs = os.openpty()
    try:
        with daemon("firmware", "calibrate", path, part, port, stdin=theirs, stdout=theirs) as process:
            yield Builder(process, ours, uno)
    finally:
        os.close(ours)
        os.close(theirs)
