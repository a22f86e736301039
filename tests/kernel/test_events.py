"""Joysticks and gamepads, through evdev."""

import csv
import signal
import subprocess
from pathlib import Path

import evdev
import pytest

from tests.kernel.cab import CONTROLLER_LOST, EMERGENCY, HORN_LAMP, INTERLOCK_LAMP
from tests.kernel.units import joystick, published, stick, xbox_pad
from tests.rig import cabbridge, wait_for

pytestmark = pytest.mark.usefixtures("input_group")

# The ends and the middle of the axis, which /dev/input/js* would flatten into three values.
FINE_PROFILE = """
title = "Notches a count apart"
type = 2
link = "evdev"
ids = [{ id = "1209:0001" }]
[handle]
at = "axis0"
codes = { EB = 0, B3 = 1, B2 = 5, B1 = 121, N = 127, P1 = 128, P2 = 138, P3 = 254, P4 = 255 }
"""


def test_the_kernels_dead_zone_merges_no_notches(start, plug, config_folder):
    (config_folder / "profiles").mkdir()
    (config_folder / "profiles/fine.toml").write_text(FINE_PROFILE)
    device = plug(joystick("1209:0001"))
    assert evdev.InputDevice(device.node("event*")).absinfo(0).flat == 15
    cab = start()
    cab.connected("fine")
    for code, power, brake in zip(
        (0, 1, 5, 121, 127, 128, 138, 254, 255),
        (0, 0, 0, 0, 0, 1, 2, 3, 4),
        (4, 3, 2, 1, 0, 0, 0, 0, 0),
        strict=True,
    ):
        device.send(stick(x=code))
        assert cab.handles(power, brake) == []


def test_dropped_events_are_recovered_from(start, plug):
    kato = plug(joystick("2e8a:106d"))
    cab = start()
    cab.connected("kato-ec1")
    kato.send(stick(buttons=[7, 9]), stick(buttons=[7, 9]))
    cab.handles(0, 0, 1)

    witness = evdev.InputDevice(kato.node("event*"))  # its queue is as long as the daemon's
    cab.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: "stopped" in Path(f"/proc/{cab.process.pid}/status").read_text())
    # The handle and the reverser move, and the wobble of an unused axis pushes that out of the queue.
    kato.send(*(stick(x=count % 2, y=0, buttons=[8, 10]) for count in range(300)))
    kato.wait_until_taken()
    cab.process.send_signal(signal.SIGCONT)
    first = witness.read_one()
    assert (first.type, first.code) == (evdev.ecodes.EV_SYN, evdev.ecodes.SYN_DROPPED)
    cab.handles(0, 5, -1)


def test_a_device_that_speaks_at_the_start_corrects_the_kernels_state(start, plug):
    silent = plug(joystick("2e8a:106d"))
    talking = plug(joystick("0ae4:0008"))
    for device, report in (silent, stick(buttons=[9])), (talking, stick(x=36, y=0)):
        earlier_reader = evdev.InputDevice(device.node("event*"))
        device.send(report)
        wait_for(earlier_reader.read_one)
        earlier_reader.close()
    talking.state, talking.repeats = stick(x=36, y=0xF0), True  # moved from off to P4 while nobody listened
    cab = start()
    cab.connected("kato-ec1")
    cab.connected("dyc-288")
    cab.states(60)
    silent.send(stick(buttons=[7, 9]))  # from B8 to off
    cab.handles(4, 0, 1)
    assert all(state["lamps"] & INTERLOCK_LAMP and state["power"] == 0 for state in cab.states())


def test_an_off_that_the_kernel_only_remembers_does_not_end_the_interlock(start, plug):
    kato = plug(joystick("2e8a:106d"))
    earlier_reader = evdev.InputDevice(kato.node("event*"))
    kato.send(stick(buttons=[7, 9]))
    wait_for(earlier_reader.read_one)
    earlier_reader.close()  # from here on, a move to P5 goes unheard
    cab = start()
    cab.connected("kato-ec1")
    assert all(state["brake"] == 8 for state in cab.states(60))
    kato.send(stick(buttons=[7, 8, 9]))  # from P5 to P4
    cab.handles(4, 0, 1)
    assert all(state["lamps"] & INTERLOCK_LAMP and state["power"] == 0 for state in cab.states())


def test_a_joysticks_axis_is_a_handle_and_its_brake_counts_from_the_start(start, plug):
    device = plug(joystick("046d:c215", state=stick(y=14), repeats=True))
    cab = start("--controller", "joystick")
    cab.handles(None, 8)
    device.send(stick(y=127))
    cab.handles(0, 0)
    device.send(stick(y=255))
    cab.shows(power=5, brake=0)
    device.send(stick(y=0))
    cab.shows(power=0, brake=EMERGENCY, fault=0)


def test_a_joystick_is_recorded_as_text_and_replays(start, plug, config_folder):
    config_folder.chmod(0o777)
    device = plug(joystick("046d:c215", state=stick(y=14), repeats=True))
    cab = start("--controller", "joystick", "--record", recording := config_folder / "drive.jsonl")
    cab.handles(None, 8)  # as the kernel remembers it
    device.send(stick(y=127))
    cab.handles(0, 0)
    device.send(stick(y=255, buttons=[1]))
    cab.board.state(lambda state: state["power"] == 5 and state["speed"] > 0)
    cab.process.terminate()
    cab.process.wait()
    assert b"axis0=128 axis1=255 key288 button1".hex() in recording.read_text()
    last_frame = list(csv.DictReader(cabbridge("replay", recording).stdout.splitlines()))[-1]
    assert (last_frame["power"], last_frame["brake"]) == ("5", "0")


def test_a_gamepad_steps_the_handles_and_a_mascon_is_not_taken_for_one(start, plug):
    plug(published("zuiki-mascon"))
    cab = start("--controller", "gamepad")
    pad = plug(published("zuiki-mascon", product="HORIPAD S"))
    cab.process.wait_to_say(f"gamepad: connected on {pad.node('event*')}")

    def press(buttons=0, hat=0x0F):
        pad.send(bytes([buttons, 0, hat, 128, 128, 128, 128, 0]), bytes([0, 0, 0x0F, 128, 128, 128, 128, 0]))

    for brake in range(7, -1, -1):
        press(buttons=0b10)  # EAST
        cab.handles(0, brake)
    press(hat=0)  # up
    cab.shows(power=1, brake=0)
    pad.unplug()
    cab.shows(power=0, brake=EMERGENCY, fault=CONTROLLER_LOST)


def test_an_xbox_pad_of_any_make_has_its_horn_in_the_north_and_power_off_in_the_west(start, plug):
    subprocess.run(["modprobe", "xpad"], check=True)
    pad = plug(xbox_pad("046d:c21d"))  # a Logitech F310
    cab = start("--controller", "gamepad")
    cab.connected("gamepad")
    right_bumper, b_in_the_east, x_in_the_west, y_in_the_north = 0x02, 0x20, 0x40, 0x80

    def hold(*states):
        pad.send(*(bytes([0, 20, 0, buttons, *bytes(16)]) for buttons in states))

    hold(*[b_in_the_east, 0] * 8, right_bumper, y_in_the_north)
    assert cab.board.state(lambda state: state["lamps"] & HORN_LAMP and state["power"] == 1)["brake"] == 0
    hold(x_in_the_west)
    assert not cab.shows(power=0)["lamps"] & HORN_LAMP
