"""The real daemon, run by a user who is not root, and seen through a dashboard's serial port."""

import os
import pwd
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.rig import PATIENCE_S, Board, daemon

USER = "cab-driver"
HOME = Path("/run") / USER
CONFIG_FOLDER = HOME / ".config/cabbridge"

# Values of `$S` fields, from docs/protocol.md. The default train has eight service notches.
EMERGENCY, CONTROLLER_LOST, HORN_LAMP, INTERLOCK_LAMP = 9, 1, 64, 256


def as_user(groups=None):
    """Keywords for subprocess. The groups are those of a fresh login, unless given."""
    user = pwd.getpwnam(USER)
    return {
        "user": user.pw_uid,
        "group": user.pw_gid,
        "extra_groups": os.getgrouplist(USER, user.pw_gid) if groups is None else groups,
        "env": {"HOME": user.pw_dir, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"},
    }


def settle():
    subprocess.run(["udevadm", "settle"], check=True)


class Cab:
    def __init__(self, process, board):
        self.process, self.board = process, board

    def connected(self, name, times=1):
        self.process.wait_to_say(f"\n{name}: connected on", times)

    def handles(self, power, brake, reverser=None):
        """Waits for the `$H` line with these notches, the controller's own. Returns those before it."""
        wanted = tuple("" if notch is None else str(notch) for notch in (power, brake, reverser))
        deadline, before = time.monotonic() + PATIENCE_S, []
        while True:
            kind, *fields = self.board.fields()
            if kind == "H":
                if tuple(fields) == wanted:
                    return before
                before.append(tuple(fields))
            assert time.monotonic() < deadline, f"no handles at {wanted}, only {before}\n{self.process.log}"

    def shows(self, **wanted):
        """Waits for a `$S` line with these fields."""
        return self.board.state(lambda state: wanted.items() <= state.items())

    def states(self, count=30):
        return [self.board.state() for _ in range(count)]


@contextmanager
def running_cab(*words):
    with Board() as board:
        Path(board.path).chmod(0o666)
        with daemon("run", "--route", "flat", "--display", board.path, *words, **as_user()) as process:
            cab = Cab(process, board)
            cab.connected(f"display {board.path}")
            board.greet()
            try:
                yield cab
            finally:
                print(process.log)  # pytest shows it if the test failed
