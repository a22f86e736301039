"""Every test in this folder runs inside the guest, all in one boot, and is reported here as usual.

To add some, add a test_*.py file. The host imports it too, so it must touch no device on import.
"""

import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from tests.kernel import machine
from tests.kernel.cab import CONFIG_FOLDER, HOME, USER, running_cab
from tests.rig import cabbridge

REPORTS = "reports.jsonl"


def _is_ours(item):
    return item.path.is_relative_to(machine.HERE)


@cache
def _run_in_guest(session):
    """Each selected test's reports, and what the guest printed."""
    compileall.compile_dir(machine.PROJECT / "bridge", quiet=2)  # ten times as slow in there
    tests = [item.nodeid for item in session.items if _is_ours(item)]
    options = ["-p", "no:cacheprovider", "-v", "--tb=short", f"--confcutdir={machine.HERE}"]
    script = f"""
        cd {shlex.quote(str(session.config.rootpath))}
        PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.join([sys.executable, "-m", "pytest", *options, *tests])}
    """
    reports = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        (written := Path(folder, REPORTS)).touch()
        printed = machine.boot(script, Path(folder))
        for line in written.read_text().splitlines():
            report = session.config.hook.pytest_report_from_serializable(
                config=session.config, data=json.loads(line)
            )
            if isinstance(report.longrepr, list):  # a skip's place and reason
                report.longrepr = tuple(report.longrepr)
            reports[report.nodeid].append(report)
    return reports, printed


def pytest_collection_modifyitems(items):
    if not machine.IN_GUEST and (ours := list(filter(_is_ours, items))) and (reason := machine.why_not()):
        for item in ours:
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item):
    if machine.IN_GUEST or not _is_ours(item) or item.get_closest_marker("skip"):
        return None
    by_test, printed = _run_in_guest(item.session)
    reports = by_test[item.nodeid]
    if not any(report.when == "teardown" for report in reports):
        why = f"The guest did not finish this test. It printed:\n{printed[-6000:]}"
        reports = [pytest.TestReport(item.nodeid, item.location, {}, "failed", why, "call")]
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if machine.IN_GUEST:
        data = item.config.hook.pytest_report_to_serializable(config=item.config, report=report)
        with (machine.EXCHANGE / REPORTS).open("a") as file:
            print(json.dumps(data), file=file)
    return report


@pytest.fixture(scope="session")
def setup():
    """Does `sudo cabbridge setup WORDS` for the user."""
    assert machine.IN_GUEST, "this would change the machine that it runs on"

    def run(*words):
        done = cabbridge("setup", *words, env=os.environ | {"SUDO_USER": USER})
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture(scope="session", autouse=True)
def guest(setup):
    """A running udev, a user who is not root, and the rules."""
    script = f"""
        rm -f /etc/shadow /etc/gshadow  # unless QEMU runs as root, it cannot read them
        groupadd --force --system input
        useradd --create-home --home-dir {HOME} --groups dialout {USER}
        modprobe -a vhci-hcd usbhid hid-generic hid-dr hid-sjoy evdev joydev cdc-acm
        /usr/lib/systemd/systemd-udevd --daemon
    """
    subprocess.run(["sh", "-ec", script], check=True)
    python = Path(sys.executable)
    for needed in machine.HERE, python, python.resolve(), Path(sys.base_prefix):
        for folder in needed.parents:  # they may be in a private home, or be reached through one
            folder.chmod(folder.stat().st_mode | 0o055)
    setup()


@pytest.fixture(autouse=True)
def config_folder():
    """The user's own, empty."""
    shutil.rmtree(CONFIG_FOLDER, ignore_errors=True)
    CONFIG_FOLDER.mkdir(parents=True)
    return CONFIG_FOLDER


@pytest.fixture(scope="module")
def input_group():
    """Lets the user read any joystick, as a seat at the screen would."""
    subprocess.run(["gpasswd", "--add", USER, "input"], check=True)
    yield
    subprocess.run(["gpasswd", "--delete", USER, "input"], check=True)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def plug(cleanup):
    """Plugs a device in until the test ends."""

    def plug_in(device):
        cleanup.callback(device.unplug)
        return device.plug()

    return plug_in


@pytest.fixture
def start(cleanup):
    """Starts `cabbridge run WORDS` as the user until the test ends, and gives its `Cab`."""
    return lambda *words: cleanup.enter_context(running_cab(*words))
