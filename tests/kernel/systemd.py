"""A real systemd, as the first process of a namespace in the guest, with none of Debian's units."""

import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.kernel import machine
from tests.rig import wait_for

UNITS, STUBS = Path("/etc/systemd/system"), Path("/run/stub-units")
WRAPPER = Path("/usr/sbin/systemctl")  # before the real one on the search path
COMMAND = [
    "unshare",
    "--pid",
    "--fork",
    "--mount-proc",
    "/usr/lib/systemd/systemd",
    "--unit=multi-user.target",
]


def systemctl(*words):
    return subprocess.run(["systemctl", *words], capture_output=True, text=True).stdout.strip()


@contextmanager
def running_systemd():
    assert machine.IN_GUEST, "this would change the machine that it runs on"
    with ExitStack() as stack:
        shutil.rmtree(UNITS)
        for folder in UNITS, STUBS:
            folder.mkdir()
            stack.callback(shutil.rmtree, folder)
        for name in "sysinit", "basic", "multi-user", "shutdown":
            (STUBS / f"{name}.target").write_text("[Unit]\nDefaultDependencies=no\n")
        settings = {"container": "test", "SYSTEMD_UNIT_PATH": f"{UNITS}:{STUBS}", "PATH": os.environ["PATH"]}
        outer = stack.enter_context(subprocess.Popen(COMMAND, env=settings, stdin=subprocess.DEVNULL))
        pid = int(wait_for(Path(f"/proc/{outer.pid}/task/{outer.pid}/children").read_text))
        stack.callback(shutil.rmtree, "/run/systemd/system")
        stack.callback(os.kill, pid, signal.SIGKILL)
        # systemd refuses a client from outside its namespace.
        WRAPPER.write_text(f'#!/bin/sh\nexec nsenter --target {pid} --pid --mount /usr/bin/systemctl "$@"\n')
        WRAPPER.chmod(0o755)
        stack.callback(WRAPPER.unlink)
        wait_for(lambda: systemctl("is-active", "multi-user.target") == "active", "systemd to start")
        stack.callback(systemctl, "stop", "cabbridge*")
        stack.callback(lambda: print(systemctl("status", "cabbridge*")))  # pytest shows it if the test failed
        yield
