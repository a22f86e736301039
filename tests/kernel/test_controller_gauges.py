"""The controllers' own lamps and gauges, as they arrive at the devices."""

import pytest

from tests.kernel.units import EB, plain_hid, published, zuiki
from tests.rig import wait_for


def shinkansen(payload):
    return 0x40, 0x09, 0x0301, 0, bytes.fromhex(payload)


def lamps(value):
    return 0x40, 0x50, value, 0, b""


# The device, a report from it, what it then shows, and what blanks it. Report ID 0 stays off the wire.
CASES = {
    "tcpp-20011": (
        lambda: published("tcpp-20011"),
        bytes.fromhex("1c12ff080000"),
        shinkansen("00 00 80 00 0000 FFFF"),
        shinkansen("00 00 00 00 FFFF FFFF"),
    ),
    "mtc-p5b7": (lambda: published("mtc-p5b7"), bytes([1, 0x89, 0, 0]), lamps(0x10), lamps(0)),
    "zuiki-mascon-pro": (
        lambda: published("zuiki-mascon-pro"),
        zuiki(EB),
        bytes([0, 0, 0, 1, 1, 0, 0, 0]),
        bytes(8),
    ),
    "raildriver": (
        lambda: plain_hid("05f3:00d2", 14),
        bytes([67, 176, 204]) + bytes(11),
        b"\x86\x3f" + bytes(6),
        b"\x86" + bytes(7),
    ),
}


@pytest.mark.parametrize("model", CASES)
def test_it_shows_the_train_and_is_blank_after_the_run(plug, start, model):
    make, report, shown, blank = CASES[model]
    device = plug(make())
    received = device.written if isinstance(shown, bytes) else device.requests
    cab = start()
    cab.connected(model)
    device.send(report)
    wait_for(lambda: received[-1:] == [shown], shown)
    cab.process.terminate()
    cab.process.wait()
    assert received[-2:] == [shown, blank]
