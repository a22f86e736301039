"""A view in a process of its own, so that drawing and serving can never delay a tick."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from msgspec import json

from bridge.links.link import DescriptorLink
from bridge.links.outbox import Outbox

CLOSE_WAIT_S = 2.0
_encode = json.Encoder().encode


class ViewProcess:
    """Runs `python -m MODULE DESCRIPTOR ...`, and pipes it JSON lines. The pipe closes when we exit."""

    def __init__(self, module: str, shared_descriptors: Sequence[int] = ()) -> None:
        read_end, write_end = os.pipe()
        descriptors = (read_end, *shared_descriptors)
        # -P keeps the working directory's files from being imported in place of ours.
        command = [sys.executable, "-P", "-m", module, *map(str, descriptors)]
        self._process = subprocess.Popen(command, pass_fds=descriptors)
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 10)
        os.close(read_end)
        os.set_blocking(write_end, False)
        self._pipe = DescriptorLink(write_end)
        self._outbox = Outbox(self._pipe)
        self.alive = True

    def send(self, message: object) -> None:
        try:
            if self._outbox.has_room(0):
                self._outbox.send(_encode(message) + b"\n", 0)
        except BrokenPipeError:
            self.alive = False

    def close(self) -> None:
        self._pipe.close()
        try:
            self._process.wait(CLOSE_WAIT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
