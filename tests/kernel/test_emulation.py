"""Each emulated device on this machine, read back as a game would."""

import os
import random
import subprocess
from contextlib import closing
from pathlib import Path

import evdev
import pytest
from evdev.ecodes import (
    ABS_GAS,
    ABS_X,
    ABS_Y,
    ABS_Z,
    BTN_SOUTH,
    BTN_TRIGGER,
    EV_ABS,
    EV_KEY,
    KEY_B,
    KEY_ENTER,
    KEY_SPACE,
)

from bridge.emulation import usages
from bridge.emulation.descriptors import (
    KEYBOARD_DESCRIPTOR,
    joystick_descriptor,
    keyboard_report,
    plain_report,
)
from bridge.emulation.emulator import Shape
from bridge.links.uhid import UhidDevice
from tests.emulation import games
from tests.kernel.cab import as_user
from tests.kernel.host import EventReader, ReportReader, discovered
from tests.kernel.units import B3, B8, EB, P2, P5, ZUIKI, N, published, type_2, zuiki
from tests.rig import Board, daemon, wait_for


@pytest.fixture(scope="module", autouse=True)
def emulation_access(setup):
    setup("--emulate")
    yield
    Path("/etc/udev/rules.d/70-cabbridge-emulation.rules").unlink()
    undo = "rm -f /run/udev/static_node-tags/uaccess/u*; chmod 600 /dev/uhid /dev/uinput; udevadm control -R"
    subprocess.run(["sh", "-ec", undo], check=True)


def test_the_joystick_gives_openbve_and_pcsx2_each_notch_and_then_the_brake(plug, start):
    controller = plug(published("tcpp-20009"))
    cab = start("--emulate", "joystick")
    game = EventReader()
    assert game.is_a("JOYSTICK")
    assert {axis[1:4] for axis in game.ranges.values()} == {(0, 255, 0)}  # the ends, and no fuzz
    # Games keep their bindings under this.
    assert (game.device.name, *game.device.info[:3]) == ("cabbridge joystick", 3, 0, 0)

    def shows(power, brake):
        x, y = game.axes[ABS_X], game.axes[ABS_Y]
        in_openbve = games.openbve_notch(x, 5), games.openbve_notch(y, 9)
        return (
            in_openbve
            == tuple(map(games.pcsx2_notch, (x, y), games.PCSX2_TYPE_2, strict=True))
            == (power, brake)
        )

    wait_for(lambda: shows(0, 8), "full service")
    assert game.axes[ABS_Z] == 255
    cab.connected("tcpp-20009")
    for handles in [*((0, brake) for brake in range(9, -1, -1)), *((power, 0) for power in range(1, 6))]:
        controller.send(type_2(*handles))
        wait_for(lambda handles=handles: shows(*handles), handles)
    controller.unplug()
    wait_for(lambda: shows(0, 9), "emergency")


@pytest.mark.parametrize(
    ("name", "at_p2", "at_exit"),
    [
        ("joystick-one-handle", {ABS_X: 255, ABS_Y: 178}, {ABS_Y: 0}),
        ("joystick-shinkansen", {ABS_X: 85}, {ABS_X: 0, ABS_Y: 255}),
    ],
)
def test_the_other_joysticks_end_braked_with_the_horn_let_go(plug, start, name, at_p2, at_exit):
    controller = plug(published("zuiki-mascon"))
    cab = start("--emulate", name)
    game = EventReader()
    assert game.is_a("JOYSTICK")
    cab.connected("zuiki-mascon")
    controller.send(zuiki(N), zuiki(P2, buttons=4))
    wait_for(lambda: at_p2.items() <= game.axes.items() and game.down == {BTN_TRIGGER}, "P2 and the horn")
    game.sees_the_end_of(cab.process)
    assert at_exit.items() <= game.axes.items()


def test_the_emulated_zuiki_is_what_the_kernel_makes_of_a_real_one_and_we_never_read_it(plug, start):
    controller = plug(published("zuiki-mascon"))
    real = evdev.InputDevice(controller.node("event*"))
    cab = start("--emulate", "zuiki")
    game = EventReader()
    assert (game.device.info.vendor, game.device.info.product) == (0x33DD, 0x0002)
    for kind in EV_KEY, EV_ABS:
        assert game.device.capabilities(absinfo=False)[kind] == real.capabilities(absinfo=False)[kind]
    assert all(axis[1:] == real.absinfo(code)[1:] for code, axis in game.ranges.items())

    def alike(handle):
        axes = {code: real.absinfo(code).value for code in game.axes}
        return axes[ABS_Y] == handle and (game.axes, game.down) == (axes, set(real.active_keys()))

    cab.connected("zuiki-mascon")
    for bit, handle in enumerate(ZUIKI):
        # A real one presses ZL in emergency, and has no buttons on bits 10 and 11.
        controller.send(zuiki(handle, 0x40 if handle == EB else 1 << bit - 1 & 0x33FF))
        wait_for(lambda handle=handle: alike(handle), f"{handle:#x}")
    with ReportReader() as raw:  # SDL knows a Zuiki's layout only through this node
        wait_for(lambda: raw.newest() == controller.state, "the real one's report")
        assert raw.ask() == zuiki(N)
        assert subprocess.run(["sh", "-c", ': <> "$0"', raw.path], **as_user()).returncode == 0
    assert discovered() == {str(controller.sys_path)}
    assert cab.process.log.count("connected on") == 2  # the controller and the dashboard
    game.sees_the_end_of(cab.process)
    assert game.axes[ABS_Y] == EB


def test_linux_reads_each_usage_as_the_key_or_axis_that_it_is_named_after():
    axes, buttons = list(usages.AXES), list(usages.BUTTONS)
    values = range(10, 10 + len(axes))
    for descriptor, keys, report in (
        (KEYBOARD_DESCRIPTOR, usages.KEYS, keyboard_report),
        (joystick_descriptor(axes, buttons), buttons, lambda down: plain_report(values, buttons, down)),
    ):
        with closing(UhidDevice(Shape("Every usage", descriptor))) as device:
            game = EventReader()
            game.device.grab()  # or the console would act on them
            for key in keys:
                assert device.send(report([key]), b"")
                assert game.device.active_keys() == [evdev.ecodes.ecodes[key]], key
            seen = {
                axis: game.device.absinfo(evdev.ecodes.ecodes[axis]).value for axis in axes if game.ranges
            }
    assert seen == dict(zip(axes, values, strict=True))


def test_a_preset_may_name_codes_that_only_linux_has(plug, start, config_folder):
    text = 'like = "joystick"\naxes.ABS_GAS.follows = "power"\n[buttons]\nhorn = "BTN_SOUTH"\ndoors = "KEY_B"'
    (config_folder / "mine.toml").write_text(text)
    controller = plug(published("zuiki-mascon"))
    cab = start("--emulate", config_folder / "mine.toml")
    game = EventReader()
    assert game.axes == {ABS_X: 0, ABS_Y: 235, ABS_Z: 255, ABS_GAS: 0}
    cab.connected("zuiki-mascon")
    controller.send(zuiki(N), zuiki(P2, buttons=0b1100))
    wait_for(lambda: game.axes[ABS_GAS] == 102 and game.down == {BTN_SOUTH, KEY_B}, "P2, horn and doors")
    assert discovered() == {str(controller.sys_path)}
    game.sees_the_end_of(cab.process)
    assert (game.axes[ABS_GAS], game.axes[ABS_Y]) == (0, 255)


@pytest.mark.parametrize("name", ["jrets", "bve", "openbve-one-handle", "openrails"])
def test_keys_end_on_the_controllers_notch_and_then_on_the_brake(plug, start, name):
    controller, game, chance = plug(published("zuiki-mascon")), games.Game(name), random.Random(name)
    cab = start("--emulate", name)
    keyboard = EventReader(game.press)
    assert keyboard.is_a("KEYBOARD")
    cab.connected("zuiki-mascon")
    controller.send(zuiki(N), zuiki(N, buttons=0x100), zuiki(N))  # resync: the reader may have come late
    for handle, handles in (B3, (0, 3, 1)), (P5, (game.top_power, 0, 1)):
        for _ in range(8):
            controller.send(zuiki(chance.choice(ZUIKI)))
            cab.states(chance.randint(1, 12))
        controller.send(zuiki(handle))
        wait_for(lambda handles=handles: game.handles == handles, handles)
    controller.send(zuiki(P5, buttons=4))
    wait_for(lambda: keyboard.down & {KEY_ENTER, KEY_SPACE}, "the horn")
    if name.endswith("handle"):
        controller.unplug()
        wait_for(lambda: game.handles == (0, 9, 1) and not keyboard.down, "the brake")
    keyboard.sees_the_end_of(cab.process)
    assert game.handles == (0, 9, 1)


def test_keys_that_land_in_our_own_terminal_do_nothing(plug):
    """Read as our keyboard, this preset's Q would quit."""
    controller, game = plug(published("zuiki-mascon")), games.Game("openbve-one-handle")
    with Board() as terminal, os.fdopen(os.open(terminal.path, os.O_RDWR | os.O_NOCTTY)) as stdin:

        def type_here_too(key):
            terminal.send(key[-1].lower().encode())
            game.press(key)

        words = "run", "--route", "flat", "--emulate", "openbve-one-handle"
        with daemon(*words, stdin=stdin, **as_user()) as process:
            keyboard = EventReader(type_here_too)
            process.wait_to_say("zuiki-mascon: connected")
            process.wait_to_say("keyboard: connected")
            controller.send(zuiki(N), zuiki(N, buttons=0x100))
            for handle, handles in (P2, (2, 0)), (B8, (0, 8)), (N, (0, 0)):
                controller.send(zuiki(handle))
                wait_for(lambda handles=handles: game.handles[:2] == handles, handles)
            keyboard.sees_the_end_of(process)
        with daemon(*words, "--controller", "keyboard", stdin=stdin, **as_user()) as refused:
            refused.wait_to_say("would read the keys that --emulate types")
