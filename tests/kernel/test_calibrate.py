"""`calibrate` finds real USB devices, and `run` finds what it stored."""

import shutil
import subprocess

import pytest

from tests.calibrating.owner import Pipes
from tests.kernel.cab import USER, as_user, settle
from tests.kernel.units import joystick, plain_hid, stick
from tests.rig import PATIENCE_S, daemon

pytestmark = pytest.mark.usefixtures("input_group")


def guided(config_folder, device, words, reports):
    shutil.chown(config_folder, USER)
    settle()
    with daemon(
        "calibrate", *words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, **as_user()
    ) as process:
        owner = Pipes(process)
        owner.expect("Move a lever|1/")
        device.send(reports[0])
        for number, report in enumerate(reports, 1):
            if f"\n{number}/" not in owner.said:
                owner.expect(f"{number}/")
            device.send(report)
            device.wait_until_taken()
            process.stdin.write(b"\n")
        owner.expect("Save\\?")
        process.stdin.write(b"y\n")
        assert process.wait(PATIENCE_S) == 0, process.log
    print(owner.said)


def test_a_raildriver_is_found_and_calibrated(start, plug, config_folder):
    def report(brake):
        return bytes([67, 176, brake, 199, *bytes(9), 0x35])

    device = plug(plain_hid("05f3:00d2", 14))
    guided(config_folder, device, [], [report(brake) for brake in (150, 30, 50)])
    cab = start()
    cab.connected("raildriver")
    device.send(report(50))  # emergency, on the shipped curve
    cab.handles(0, 8, 1)


def test_an_unknown_adapter_is_learned(start, plug, config_folder):
    """Buttons 1 to 3 are the power contacts, 4 to 7 the brake's, and 8 to 12 the buttons."""
    device = plug(joystick("1209:0002"))
    power = [[1, 3], [3], [1, 2], [2, 3]]
    brake = [[2, 3, *closed] for closed in ([5, 6, 7], [4, 6, 7], [4, 5, 7], [4, 5, 6])]
    buttons = [[*brake[-1], button] for button in range(8, 13)]
    guided(config_folder, device, ["classic"], [stick(buttons=each) for each in (*power, *brake, *buttons)])
    cab = start("--controller", "classic")
    cab.connected("classic")
    device.send(stick(buttons=[1, 7]))
    cab.handles(5, 6)
