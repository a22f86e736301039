"""The gadget, on a device port that the kernel's dummy_hcd loops back to a host port of the same guest."""

import platform
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from evdev.ecodes import ABS_X, ABS_Y, ABS_Z, BTN_TRIGGER, KEY_ENTER

from bridge.cli.main import main
from bridge.emulation.loading import load_emulator
from bridge.system.service import gadget_script
from tests.emulation import games
from tests.kernel.cab import USER, as_user
from tests.kernel.host import EventReader, ReportReader, discovered, emulated_hidraw
from tests.kernel.systemd import running_systemd, systemctl
from tests.kernel.units import B3, BRAKE, EB, P2, P5, POWER, PUBLISHED, ZUIKI, N, published, type_2, zuiki
from tests.rig import cabbridge, wait_for

GADGETS = Path("/sys/kernel/config/usb_gadget")
HOST = Path("/sys/devices/platform/dummy_hcd.0")
ANSWERS_REQUESTS = [int(part) for part in platform.release().split(".")[:2]] >= [6, 12]


@pytest.fixture(autouse=True)
def port():
    subprocess.run(["modprobe", "dummy_hcd"], check=True)


@pytest.fixture
def build(cleanup, tmp_path):
    """Does what the root unit would for a preset, until the test ends."""
    script = tmp_path / "gadget.sh"

    def build_it(name):
        script.write_text(gadget_script(load_emulator(str(name)).shape))
        subprocess.run(["sh", script, "build"], check=True)
        cleanup.callback(subprocess.run, ["sh", script, "remove"], check=True)

    return build_it


@pytest.fixture
def drive(build, plug, start):
    """Starts a cab that turns a controller into a gadget."""

    def start_it(controller, model, name):
        build(name)
        plug(controller)
        cab = start("--emulate", name, "--gadget")
        cab.connected(model)
        return cab

    return start_it


@pytest.fixture
def devices(capsys):
    def about_the_gadget():
        capsys.readouterr()
        assert main(["devices"]) == 0
        return capsys.readouterr().out.partition("USB gadget:")[2]

    return about_the_gadget


def on_the_host():
    return next(HOST.glob("usb*/*-1"))


def set_cable(plugged):
    next(HOST.glob("usb*/*:1.0/usb*-port1/disable")).write_text("0" if plugged else "1")
    wait_for(lambda: bool(emulated_hidraw()) == plugged, "the host to notice the cable")


def is_like_the_real(model, usb_id, product, packet_bytes, endpoints):
    """As far as Linux lets a gadget be."""
    device = on_the_host()
    standard, report_descriptor = PUBLISHED[model][:2]

    def read(pattern):
        return [path.read_text().strip() for path in device.glob(pattern)]

    assert read("idVendor") + read("idProduct") + read("product") == [*usb_id.split(":"), product]
    assert (device / "descriptors").read_bytes()[12:14].hex() == standard[24:28]  # bcdDevice
    assert next(device.glob("*/*/report_descriptor")).read_bytes().hex() == report_descriptor
    assert read("*/ep_*/wMaxPacketSize") == [f"{packet_bytes:04x}"] * endpoints
    assert read("speed") == ["12"]


def is_never_discovered(cab, controller):
    assert emulated_hidraw()
    assert discovered() == {str(controller.sys_path)}
    assert cab.process.log.count("connected on") == 2  # the controller and the dashboard


def test_a_zuiki_comes_back_as_itself_beside_a_real_one_with_the_same_id(drive):
    name = "One Handle MasCon for Nintendo Switch Exclusive Edition"
    controller = published("zuiki-mascon", "33dd:0002", name)
    cab = drive(controller, "zuiki-mascon", "zuiki")
    with ReportReader("zuiki-mascon") as host:
        is_like_the_real("zuiki-mascon", "33dd:0002", name, 64, endpoints=2)
        host.decodes(0, 8)
        for _ in range(6):  # more than the gadget has buffers for
            host.write(bytes(8))
        controller.send(zuiki(N))
        for notch, code in enumerate(ZUIKI, -9):
            controller.send(zuiki(code))
            host.decodes(max(notch, 0), max(-notch, 0), ["ZL"] * (code == EB))
        buttons = ["Y", "B", "A", "X", "L", "R", "ZL", "ZR", "MINUS", "PLUS", "", "", "HOME", "CAPTURE"]
        for bit, button in enumerate(buttons):
            controller.send(zuiki(P5, 1 << bit))
            host.decodes(5, 0, button.split())
        for hat, held in enumerate(
            ["UP", "UP RIGHT", "RIGHT", "DOWN RIGHT", "DOWN", "DOWN LEFT", "LEFT", "UP LEFT"]
        ):
            controller.send(zuiki(P5, hat=hat))
            host.decodes(5, 0, held.split())
        is_never_discovered(cab, controller)
        cab.process.terminate()
        assert host.last_before_it_goes() == zuiki(EB, 0x40)  # ZL is part of a real one's emergency


def test_two_handles_come_back_from_the_switchs_zuiki_as_one_and_a_killed_cab_is_unplugged(drive):
    controller = published("tcpp-20009")
    cab = drive(controller, "tcpp-20009", "zuiki-switch")
    with ReportReader("zuiki-mascon") as host:
        is_like_the_real(
            "zuiki-mascon", "0f0d:00c1", "One Handle MasCon for Nintendo Switch", 64, endpoints=2
        )
        for power in range(6):
            for brake in range(9, -1, -1):
                controller.send(type_2(power, brake))
                host.decodes(0 if brake else power, brake, ["ZL"] * (brake == 9))
        for bit, button in enumerate(["A", "Y", "X", "B", "MINUS", "PLUS"]):
            controller.send(type_2(5, 0, 1 << bit))
            host.decodes(5, 0, [button])
        is_never_discovered(cab, controller)
        cab.process.send_signal(signal.SIGKILL)
        wait_for(lambda: not emulated_hidraw(), "the gadget to be unplugged")


def test_a_dgoc_44u_comes_back_as_itself_and_never_answers_with_power(drive):
    def dgoc(power, brake, buttons=0):
        return bytes([BRAKE[brake], POWER[power], 0, buttons, 0, 0])

    controller = published("dgoc-44u")
    cab = drive(controller, "dgoc-44u", "dgoc-44u")
    with ReportReader("dgoc-44u") as host:
        is_like_the_real("dgoc-44u", "0ae4:0003", "電車でGO! コントローラ USB版", 8, endpoints=1)
        assert [(on_the_host() / name).read_text() for name in ("manufacturer", "serial")] == [
            "TAITO\n",
            "TCPP20009\n",
        ]
        assert host.ask() == (dgoc(0, 8) if ANSWERS_REQUESTS else bytes(6))
        for power in range(6):
            for brake in range(10):
                controller.send(dgoc(power, brake))
                host.decodes(power, brake)
                assert not ANSWERS_REQUESTS or host.ask() == dgoc(0, brake)
        for bit, button in enumerate(["B", "A", "C", "D", "SELECT", "START"]):
            controller.send(dgoc(5, 0, 1 << bit))
            host.decodes(5, 0, [button])
        is_never_discovered(cab, controller)
        controller.unplug()
        host.decodes(0, 9)
        cab.process.terminate()
        assert host.last_before_it_goes() == dgoc(0, 9)


def test_a_host_that_is_away_never_blocks_a_tick_and_ends_on_the_newest_state(drive, devices):
    controller = published("zuiki-mascon")
    cab = drive(controller, "zuiki-mascon", "joystick")

    def moves_unseen(code, power, brake):
        controller.send(zuiki(N), zuiki(P5), zuiki(code))
        cab.handles(power, brake)
        numbers = [state["seq"] for state in cab.states(40)]
        assert len({(after - before) % 256 for before, after in pairwise(numbers)}) == 1

    def comes_back_to(power_and_brake):
        with ReportReader() as host:
            wait_for(lambda: host.newest() == bytes([*power_and_brake, 255, 0]), power_and_brake)

    cab.process.wait_to_say("No host is reading")  # nothing has the device open
    assert "Problem: no host is reading" in devices()
    moves_unseen(P2, 2, 0)
    comes_back_to((108, 0))
    cab.process.wait_to_say("The host is reading")

    (on_the_host() / "power/control").write_text("auto")
    wait_for(lambda: (on_the_host() / "power/runtime_status").read_text() == "suspended\n", "the suspend")
    assert "Problem: the host is asleep" in devices()
    moves_unseen(B3, 0, 3)
    comes_back_to((0, 94))

    (on_the_host() / "power/control").write_text("on")
    set_cable(False)
    assert "Problem:" in devices()
    moves_unseen(P5, 5, 0)
    set_cable(True)
    game = EventReader()
    assert game.is_a("JOYSTICK")
    controller.send(zuiki(P5, buttons=4))
    wait_for(lambda: game.axes == {ABS_X: 255, ABS_Y: 0, ABS_Z: 255} and game.down == {BTN_TRIGGER}, "P5")
    assert "cabbridge joystick [1d6b:0104] on dummy_udc.0\n    A host is reading it" in devices()

    set_cable(False)
    set_cable(True)
    cab.states(40)
    assert "Stalled" not in cab.process.log
    # Nothing has the device open, so P5 waits in the gadget. The host must not find it there later.
    assert emulated_hidraw()
    cab.process.terminate()
    assert cab.process.wait(5) == 0
    wait_for(lambda: not emulated_hidraw(), "the gadget to be unplugged")


def test_a_key_counts_only_once_it_was_sent_and_none_stays_down(drive):
    controller, game = published("zuiki-mascon"), games.Game("openbve")
    cab = drive(controller, "zuiki-mascon", "openbve")
    keyboard = EventReader(game.press)
    assert keyboard.is_a("KEYBOARD")
    assert next(on_the_host().glob("*/bInterfaceProtocol")).read_text() == "01\n"
    controller.send(zuiki(N), zuiki(N, buttons=0x100), zuiki(B3))  # resync: the reader may have come late
    wait_for(lambda: game.handles == (0, 3, 1), "B3")
    for is_typing, code, handles in (False, P2, (2, 0, 1)), (True, B3, (0, 3, 1)):
        cab.states(30)
        if is_typing:
            controller.send(zuiki(P5))
            wait_for(lambda keyboard=keyboard: keyboard.down, "a key")
        set_cable(False)
        controller.send(zuiki(code))
        cab.states(60)
        set_cable(True)
        keyboard = EventReader(game.press)
        wait_for(lambda handles=handles: game.handles == handles, handles)
    controller.send(zuiki(P5, buttons=4))
    wait_for(lambda: game.handles == (5, 0, 1) and KEY_ENTER in keyboard.down, "P5 and the horn")
    with ReportReader() as host:
        cab.process.terminate()
        assert host.last_before_it_goes() == bytes(8)
    assert game.handles == (0, 9, 1)


def test_devices_and_run_say_why_a_gadget_is_not_working(build, devices, cleanup, capsys, tmp_path):
    def run(name):
        assert main(["run", "--gadget", "--emulate", name]) == 1
        return capsys.readouterr().err

    assert devices() == ""
    assert "the gadget is not built. Run `cabbridge setup --gadget`" in run("zuiki")
    name = "it's $(touch /run/ran) `touch /run/ran` %s\\n"
    (preset := tmp_path / "mine.toml").write_text(f"like = 'bve'\nname = '''{name}'''")
    build(preset)
    assert f"{name} [1d6b:0104]\n    Problem: no cab is running" in devices()
    assert not Path("/run/ran").exists()
    assert "the gadget is built as another device" in run("joystick")
    assert "no permission to use /dev/cabbridge-gadget" in cabbridge("devices", **as_user(groups=[])).stdout

    subprocess.run(["modprobe", "--remove", "dummy_hcd"], check=True)
    for said in devices(), run("jrets"):
        assert "no USB device port, or it is turned off" in said
        assert "dtoverlay=dwc2,dr_mode=peripheral" in said
    subprocess.run(["modprobe", "--all", "dummy_hcd", "g_serial"], check=True)
    cleanup.callback(subprocess.run, ["modprobe", "--remove", "g_serial"], check=True)
    assert "another gadget, g_serial, has the USB device port" in devices()


def test_the_units_run_the_gadget_without_root_and_unplug_it_after_a_crash(setup, plug, cleanup, capsys):
    service = f"cabbridge@{USER}.service"
    controller = plug(published("zuiki-mascon", state=zuiki(N), answers=True))
    cleanup.enter_context(running_systemd())
    setup("--gadget", "dgoc-44u", "--service")
    with ReportReader("dgoc-44u") as host:
        host.decodes(0, 0)
        controller.send(zuiki(P5))
        host.decodes(5, 0)
        assert main(["run", "--gadget", "--emulate", "dgoc-44u"]) == 1
        assert "another cabbridge has the gadget" in capsys.readouterr().err
        for name in "STOP", "KILL":  # the cab's guard goes with it, so only the unit can unbind
            systemctl("kill", f"--signal={name}", service)
        wait_for(lambda: not emulated_hidraw(), "the gadget to be unplugged")
        assert systemctl("show", "--value", "--property=SubState", service) != "running"
    with ReportReader("dgoc-44u") as host:  # the service starts again by itself
        host.decodes(0, 8)
    setup("--gadget", "zuiki")
    with ReportReader("zuiki-mascon") as host:
        wait_for(lambda: controller.send(zuiki(N), zuiki(P2)) or host.newest() == zuiki(P2), "P2")
        systemctl("stop", "--no-block", "cabbridge-gadget.service")
        assert host.last_before_it_goes() == zuiki(EB, 0x40)
    wait_for(lambda: not (GADGETS / "cabbridge").exists(), "the gadget to be removed")
