"""The rules that `setup` installed, and what `devices` and `monitor` tell a user who is not root."""

import select
import shutil
import subprocess
import sys
from pathlib import Path

import pyudev

from tests.kernel.cab import as_user
from tests.kernel.units import B8, P2, joystick, plain_hid, published, serial_board, zuiki
from tests.rig import PATIENCE_S, cabbridge, daemon

RELEASED_UINPUT_RULE = (
    'SUBSYSTEM=="misc", KERNEL=="uinput", MODE="0660", GROUP="cabbridge", TAG+="uaccess", '
    'OPTIONS+="static_node=uinput"\n'
)


def opens(path, **who):
    return subprocess.run(["sh", "-c", ': <> "$0"', path], capture_output=True, **who).returncode == 0


def known_to_udev(path):
    return pyudev.Devices.from_device_file(pyudev.Context(), path)


def devices(**who):
    """What it says of each device, by the device's path."""
    done = cabbridge("devices", **who)
    assert (done.returncode, done.stderr) == (0, "")
    print(done.stdout)
    entries = done.stdout.replace("\n    ", " | ").splitlines()
    return {entry.partition("] on ")[2].partition(" |")[0]: entry for entry in entries if "] on " in entry}


def pose_as(program, cleanup, folder):
    """`devices` knows ModemManager and brltty by their names in the list of processes."""
    process = cleanup.enter_context(
        subprocess.Popen([shutil.copy("/usr/bin/sleep", folder / program), "600"])
    )
    cleanup.callback(process.terminate)


def test_the_rules_open_controllers_to_the_group_and_nothing_else(plug):
    mascon, type_2 = plug(published("zuiki-mascon")), plug(published("tcpp-20009"))
    kato, stranger = plug(joystick("2e8a:106d")), plug(joystick("046d:c215"))
    for path in mascon.node("hidraw*"), mascon.node("event*"), type_2.node("usb"), kato.node("event*"):
        assert opens(path, **as_user()), path
        assert not opens(path, **as_user(groups=[])), path
        assert "uaccess" in known_to_udev(path).tags, path
    for path in stranger.node("hidraw*"), stranger.node("event*"), stranger.node("usb"), mascon.node("usb"):
        assert not opens(path, **as_user()), path
    assert known_to_udev(plug(serial_board("A")).node("ttyACM*")).properties["ID_MM_DEVICE_IGNORE"] == "1"


def test_plain_setup_lets_nobody_type_and_takes_back_what_the_first_release_granted(setup):
    subprocess.run(["modprobe", "--all", "uhid", "uinput"], check=True)
    with Path("/etc/udev/rules.d/70-cabbridge.rules").open("a") as rules:
        rules.write(RELEASED_UINPUT_RULE)
    subprocess.run("udevadm control --reload; udevadm trigger --settle /dev/uinput", shell=True, check=True)
    assert opens("/dev/uinput", **as_user())
    setup()
    for path in "/dev/uinput", "/dev/uhid":
        assert not opens(path, **as_user())
        assert "uaccess" not in known_to_udev(path).properties.get("CURRENT_TAGS", "")
    assert not list(Path("/run/udev").glob("static_node-tags/uaccess/u*"))


def test_setup_without_root_gives_the_command_that_has_it():
    done = cabbridge("setup", "--service", "--emulate", "--gadget=zuiki", **as_user())
    assert done.returncode == 1
    assert f"sudo {sys.executable} -m bridge setup --service --emulate --gadget zuiki" in done.stderr
    assert not Path("/etc/systemd/system/cabbridge@.service").exists()


def test_devices_gives_each_cause_its_own_remedy(plug, start, cleanup, tmp_path):
    ready, taken = plug(published("zuiki-mascon")), plug(published("tcpp-20011"))
    dgoc, shared = plug(published("dgoc-44u")), plug(joystick("0079:0006"))
    horipad = plug(published("zuiki-mascon", product="HORIPAD \x1b[2J"))
    unknown, cartridge = plug(plain_hid("1234:5678", 8)), plug(published("mtc-p4b7", release=0x0900))
    free, busy = plug(serial_board("FREE")), plug(serial_board("BUSY"))
    modem = plug(serial_board("MODEM", usb_id="1234:0001"))
    no_port = plug(published("mtc-p4b7", usb_id="2341:0001"))
    cab = start("--controller=tcpp-20011", f"--controller=master-controller:{busy.node('ttyACM*')}")
    cab.connected("tcpp-20011")
    cab.connected("master-controller")
    pose_as("ModemManager", cleanup, tmp_path)
    pose_as("brltty", cleanup, tmp_path)

    said = devices(**as_user())
    assert "zuiki-mascon: Zuiki one-handle" in said[ready.node("hidraw*")]
    assert "Ready" in said[ready.node("hidraw*")]
    assert "add --controller dgc-255" in said[dgoc.node("hidraw*")]
    assert "shared with ordinary gamepads. If this is a Sanying" in said[shared.node("event*")]
    assert "add --controller ohc-pc01" in said[shared.node("event*")]
    assert "HORIPAD \\x1b[2J" in said[horipad.node("event*")]
    assert "the ID of zuiki-mascon, but another name" in said[horipad.node("event*")]
    assert "No profile has the ID 1234:5678" in said[unknown.node("hidraw*")]
    assert "another name or release (0x0900)" in said[cartridge.node("usb")]
    for path in taken.node("usb"), busy.node("ttyACM*"):
        assert "is busy: python" in said[path]
        assert f"(process {cab.process.pid})" in said[path]
    assert "Problem" not in said[free.node("ttyACM*")]
    assert "--display /dev/serial/by-id/usb-Maker_Uno_FREE-if00" in said[free.node("ttyACM*")]
    assert "ModemManager may take it" in said[modem.node("ttyACM*")]
    assert "sudo apt remove brltty" in said[no_port.node("usb")]
    assert len(said) == 11  # one entry a device, and no hubs

    said = devices(**as_user(groups=[]))
    for path in ready.node("hidraw*"), taken.node("usb"), shared.node("event*"):
        assert f"no permission to open {path}. Run `cabbridge setup`" in said[path]
    assert "Join the dialout group" in said[free.node("ttyACM*")]
    assert busy.was_opened()
    assert not free.was_opened()
    assert not modem.was_opened()


def test_a_missing_libusb_is_named_and_the_other_controllers_work(plug, start, cleanup):
    for library in Path("/usr/lib/x86_64-linux-gnu").glob("libusb-1.0.so.0.*"):
        cleanup.callback(library.rename(library.with_name("hidden")).rename, library)
    type_2 = plug(published("tcpp-20009"))
    plug(published("zuiki-mascon", state=zuiki(B8), answers=True))
    remedy = "libusb is not installed. Install it: sudo apt install libusb-1.0-0"
    assert remedy in devices(**as_user())[type_2.node("usb")]
    cab = start()
    cab.handles(0, 8)
    cab.process.wait_to_say(f"tcpp-20009: {remedy}")


def test_monitor_shows_raw_input_beside_the_handles(plug):
    mascon = plug(published("zuiki-mascon", state=zuiki(B8), answers=True))
    with daemon("monitor", stdout=subprocess.PIPE, **as_user()) as monitor:
        assert select.select([monitor.stdout], [], [], 2 * PATIENCE_S)[0]
        assert monitor.stdout.readline().endswith(b"zuiki-mascon  00 00 0f 80 05 80 80 00  ->  N B8\n")
        mascon.send(zuiki(P2, buttons=0b100))
        assert select.select([monitor.stdout], [], [], PATIENCE_S)[0]
        assert monitor.stdout.readline().endswith(b"04 00 0f 80 b7 80 80 00  ->  P2 B0 A(horn)\n")
        mascon.unplug()
        monitor.wait_to_say("zuiki-mascon: unplugged")
