"""Each emulated device, read back through evdev as a game would."""

import os
import random
from contextlib import suppress
from threading import Thread

import evdev
import pytest
import pyudev
from evdev.ecodes import ABS_X, ABS_Y, ABS_Z, BTN_TRIGGER, EV_ABS, EV_KEY, KEY

from tests.emulation import games
from tests.kernel.cab import as_user, settle
from tests.kernel.units import B3, B8, EB, P2, P5, N, published, zuiki
from tests.rig import Board, cabbridge, daemon, wait_for

# A Type 2 controller's codes, and the Zuiki's from EB to P5, from the published tables.
POWER, BRAKE = bytes.fromhex("816d543f2100"), bytes.fromhex("798a949aa2a8afb2b5b9")
ZUIKI = bytes.fromhex("000513202e3c495765809fb7cee6ff")


def type_2(power, brake):
    return bytes([1, BRAKE[brake], POWER[power], 0xFF, 8, 0])


def emulated():
    return [device for device in map(evdev.InputDevice, evdev.list_devices()) if device.phys == "cabbridge"]


class Reader(Thread):
    """Follows the one emulated device until it goes."""

    def __init__(self, on_press=lambda name: None):
        super().__init__(daemon=True)
        (self.device,) = wait_for(emulated, "the emulated device")
        self.ranges = dict(self.device.capabilities().get(EV_ABS, ()))
        self.axes = {code: axis.value for code, axis in self.ranges.items()}
        self.down, self._on_press = set(self.device.active_keys()), on_press
        self.start()

    def run(self):
        with suppress(OSError):
            for event in self.device.read_loop():
                if event.type == EV_ABS:
                    self.axes[event.code] = event.value
                elif event.type == EV_KEY and event.value:
                    self.down.add(event.code)
                    self._on_press(KEY.get(event.code))
                elif event.type == EV_KEY:
                    self.down.discard(event.code)

    def is_a(self, kind):
        settle()
        return (
            f"ID_INPUT_{kind}"
            in pyudev.Devices.from_device_file(pyudev.Context(), self.device.path).properties
        )

    def sees_the_end_of(self, process):
        process.terminate()
        wait_for(lambda: not self.is_alive(), "the device to go")
        assert not self.down


def test_the_joystick_gives_openbve_and_pcsx2_each_notch_and_then_the_brake(plug, start):
    controller = plug(published("tcpp-20009"))
    cab = start("--emulate", "joystick")
    game = Reader()
    assert game.is_a("JOYSTICK")
    assert {axis[1:5] for axis in game.ranges.values()} == {(0, 255, 0, 0)}

    def shows(power, brake):
        x, y = game.axes[ABS_X], game.axes[ABS_Y]
        in_openbve = games.openbve_notch(x, 5), games.openbve_notch(y, 9)
        return in_openbve == tuple(map(games.pcsx2_notch, (x, y), games.PCSX2_TYPE_2)) == (power, brake)

    assert shows(0, 8)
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
    game = Reader()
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
    game = Reader()
    assert (game.device.info.vendor, game.device.info.product) == (0x33DD, 0x0002)
    for kind in EV_KEY, EV_ABS:
        assert game.device.capabilities(absinfo=False)[kind] == real.capabilities(absinfo=False)[kind]
    assert all(axis[1:3] == real.absinfo(code)[1:3] for code, axis in game.ranges.items())

    def alike(handle):
        axes = {code: real.absinfo(code).value for code in game.axes}
        return axes[ABS_Y] == handle and (game.axes, game.down) == (axes, set(real.active_keys()))

    cab.connected("zuiki-mascon")
    for bit, handle in enumerate(ZUIKI):
        # A real one presses ZL in emergency, and has no buttons on bits 10 and 11.
        controller.send(zuiki(handle, 0x40 if handle == EB else 1 << bit - 1 & 0x33FF))
        wait_for(lambda handle=handle: alike(handle), f"{handle:#x}")
    assert game.device.path not in cabbridge("devices", **as_user()).stdout
    assert cab.process.log.count("connected on") == 2  # the controller and the dashboard
    game.sees_the_end_of(cab.process)
    assert game.axes[ABS_Y] == EB


@pytest.mark.parametrize("name", games.BINDINGS)
def test_keys_end_on_the_controllers_notch_and_then_on_the_brake(plug, start, name):
    controller, game, chance = plug(published("zuiki-mascon")), games.Game(name), random.Random(name)
    cab = start("--emulate", name)
    keyboard = Reader(game.press)
    assert keyboard.is_a("KEYBOARD")
    cab.connected("zuiki-mascon")
    controller.send(zuiki(N), zuiki(N, buttons=0x100), zuiki(N))  # resync: the reader may have come late
    for handle, handles in (B3, (0, 3, 1)), (P5, (5, 0, 1)):
        for _ in range(8):
            controller.send(zuiki(chance.choice(ZUIKI)))
            cab.states(chance.randint(1, 12))
        controller.send(zuiki(handle))
        wait_for(lambda handles=handles: game.handles == handles, handles)
    controller.send(zuiki(P5, buttons=4))
    wait_for(lambda: evdev.ecodes.KEY_ENTER in keyboard.down, "the horn")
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
            keyboard = Reader(type_here_too)
            process.wait_to_say("zuiki-mascon: connected")
            process.wait_to_say("keyboard: connected")
            controller.send(zuiki(N), zuiki(N, buttons=0x100))
            for handle, handles in (P2, (2, 0)), (B8, (0, 8)), (N, (0, 0)):
                controller.send(zuiki(handle))
                wait_for(lambda handles=handles: game.handles[:2] == handles, handles)
            keyboard.sees_the_end_of(process)
        with daemon(*words, "--controller", "keyboard", stdin=stdin, **as_user()) as refused:
            refused.wait_to_say("would read the keys that --emulate types")
