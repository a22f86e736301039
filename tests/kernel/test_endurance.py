"""A daemon that is left running."""

import re
import time
from pathlib import Path

from tests.kernel.units import B1, joystick, published, serial_board, stick, zuiki
from tests.rig import wait_for

REPLUGS = 6
PORT = "/dev/serial/by-id/usb-Maker_Uno_LEFT-if00"


def belongings(cab):
    process = Path(f"/proc/{cab.process.pid}")
    return len(list(process.glob("fd/*"))), len(list(process.glob("task/*")))


def assert_idle(cab):
    """It sleeps once a tick and reads next to nothing. A dead descriptor would be read without a pause."""

    def counts():
        text = "".join(Path(f"/proc/{cab.process.pid}/{name}").read_text() for name in ("status", "io"))
        sleeps, reads = (
            int(re.search(rf"^{key}:\s*(\d+)", text, re.M)[1]) for key in ("voluntary_ctxt_switches", "syscr")
        )
        return sleeps, reads, time.monotonic() * 60

    time.sleep(1)  # for the scan that follows an unplug
    before = counts()
    time.sleep(2)
    sleeps, reads, ticks = (after - earlier for earlier, after in zip(before, counts(), strict=True))
    print(f"{sleeps} sleeps and {reads} reads in {ticks:.0f} ticks")
    assert 0 < sleeps < 3 * ticks
    assert reads < ticks / 2


def test_replugs_leak_nothing_and_the_wait_is_idle(start, plug):
    """Every kind of link: hidapi, libusb, evdev and serial."""
    devices = {
        "zuiki-mascon": (published("zuiki-mascon"), zuiki(B1), (0, 1)),
        "tcpp-20011": (published("tcpp-20011"), bytes.fromhex("7012ff080000"), (0, 3)),
        "dyc-288": (joystick("0ae4:0008"), stick(x=120, y=0), (0, 4)),
        "master-controller": (serial_board("LEFT"), b"TSB40\r", (0, 7)),
    }
    cab = start(
        *(f"--controller={name}" for name in list(devices)[:3]), f"--controller=master-controller:{PORT}"
    )
    cab.process.wait_to_say(f"{PORT} is not there")
    assert_idle(cab)
    fewest = tuple(map(min, zip(*(belongings(cab) for _ in cab.states(20)), strict=True)))

    for count in range(1, REPLUGS + 1):
        for name, (device, report, handles) in devices.items():  # each brakes harder than the one before
            plug(device)
            cab.connected(name, times=count)
            device.send(report)
            cab.handles(*handles)
        assert belongings(cab) > fewest
        for device, _, _ in devices.values():
            device.unplug()
    cab.process.wait_to_say("zuiki-mascon: unplugged", times=REPLUGS)
    wait_for(lambda: belongings(cab) == fewest, f"{fewest} descriptors and threads again")
    assert_idle(cab)


def test_setting_the_clock_changes_nothing(start):
    """Only here may a test set the clock: it is the guest's own."""
    cab = start("--autodrive")
    cab.board.state(lambda state: state["speed"] > 0)
    year_s = 365 * 24 * 3600
    for jump_s in (-year_s, year_s):
        time.clock_settime(time.CLOCK_REALTIME, time.time() + jump_s)
        start_s = time.monotonic()
        while time.monotonic() - start_s < 1:
            assert cab.board.state()["fault"] == 0
    assert not re.search(r"Stalled for \d{3}", cab.process.log)
