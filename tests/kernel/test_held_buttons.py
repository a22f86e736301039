"""A pad that is plugged in with a button already down."""

import time

import pytest

from tests.kernel.units import published

pytestmark = pytest.mark.usefixtures("input_group")
EAST = 0b10  # releases the brake


def test_it_releases_no_brake_until_it_has_been_let_go_and_pressed_again(start, plug):
    cab = start("--controller", "gamepad")
    pad = plug(published("zuiki-mascon", product="HORIPAD S"))

    def send(buttons, stick=128):
        pad.send(bytes([buttons, 0, 0x0F, stick, 128, 128, 128, 0]))

    def tremble():
        for stick in (0, 255) * 5:
            send(EAST, stick)
            time.sleep(0.02)

    for _ in range(100):
        tremble()  # so it speaks while it is being opened
        if "gamepad: connected on" in cab.process.log:
            break
    tremble()
    send(0)
    pad.send(bytes([0b01, 0, 0x0F, 128, 128, 128, 128, 0]))  # SOUTH, which adds a notch to full service
    assert set(cab.handles(0, 9)) <= {("", "", "")}  # before it, no handle was known
