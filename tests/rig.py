"""Real processes and pseudo-terminals."""

import binascii
import os
import select
import subprocess
import sys
import time
import tty
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "bridge"]
PATIENCE_S = 30
STATE_FIELDS = (
    *("seq", "speed", "limit", "atc", "power", "brake", "next_limit", "next_limit_m", "stop_dm", "cylinder"),
    *("pipe", "current", "lamps", "fault", "permitted", "braking_m", "draft", "buff"),
)


def cabbridge(*words, stdin="", **more):
    return subprocess.run(
        [*COMMAND, *map(str, words)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **more,
    )


def wait_for(probe, what="the condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return found


def sealed(body):
    """A cab line, made without the code under test."""
    return f"${body}*{binascii.crc_hqx(body.encode(), 0xFFFF):04X}\n".encode()


class Daemon(subprocess.Popen):
    """`cabbridge WORDS`, with its log gathered as it comes."""

    def __init__(self, *words, **more):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        super().__init__([*COMMAND, *map(str, words)], **streams | more)
        self._log = b""

    @property
    def log(self):
        while select.select([self.stderr], [], [], 0)[0] and (data := os.read(self.stderr.fileno(), 65536)):
            self._log += data
        return self._log.decode()

    def wait_to_say(self, text, times=1):
        wait_for(lambda: self.log.count(text) >= times or self.poll() is not None, f"{text!r} in the log")
        assert self.log.count(text) >= times, self.log


@contextmanager
def daemon(*words, **more):
    with Daemon(*words, **more) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_S)
            finally:
                process.kill()
        assert process.stderr is None or "Traceback" not in process.log, process.log


class Board:
    """The device's end of a serial cable. With `link`, the port is reached through that symbolic link."""

    def __init__(self, link=None):
        self.fd, self._port = os.openpty()
        tty.setraw(self._port)
        self.path = os.ttyname(self._port)
        self._buffer = b""
        if link:
            link.unlink(missing_ok=True)
            link.symlink_to(self.path)
            self.path = str(link)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def unplug(self):
        if self.fd is not None:
            os.close(self.fd)
            os.close(self._port)
            self.fd = None

    def send(self, data):
        os.write(self.fd, data)

    def greet(self):
        """Ends the host's two seconds of quiet."""
        self.send(sealed("I,1,dashboard,test"))

    def read_until(self, ending=b"\n"):
        while ending not in self._buffer:
            assert select.select([self.fd], [], [], PATIENCE_S)[0], "the port stayed silent"
            self._buffer += os.read(self.fd, 65536)
        message, _, self._buffer = self._buffer.partition(ending)
        return message + ending

    def fields(self):
        """Of the next line, which must be valid."""
        line = self.read_until()
        body = line[1:-6].decode()
        assert line == sealed(body)
        assert len(line) <= 80
        return body.split(",")

    def state(self, wanted=lambda state: True):
        """The next `$S` that is as wanted, by field name."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            kind, *fields = self.fields()
            if kind == "S":
                state = dict(zip(STATE_FIELDS, (int(each) if each else None for each in fields), strict=True))
                if wanted(state):
                    return state
                assert time.monotonic() < deadline, f"gave up waiting, at {state}"
