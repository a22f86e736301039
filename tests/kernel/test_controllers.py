"""Plug it in and it works."""

from tests.kernel.cab import CONTROLLER_LOST, EMERGENCY, HORN_LAMP, INTERLOCK_LAMP
from tests.kernel.models import FOUND, NAMED
from tests.kernel.units import B1, B8, P2, P3, P5, N, joystick, published, serial_board, stick, zuiki
from tests.rig import sealed, wait_for

TYPE_2_OFF, TYPE_2_P5 = bytes.fromhex("017981ff0800"), bytes.fromhex("017900ff0800")


def test_each_known_id_is_found_and_read(start, plug):
    cab = start()
    for order, (model, device, report, handles) in enumerate(FOUND):
        plug(device)
        cab.connected(model, times=sum(each.model == model for each in FOUND[: order + 1]))
        device.send(report)
        cab.handles(*handles)
        device.unplug()
    assert "no known mascon" not in cab.process.log
    assert "no permission" not in cab.process.log


def test_a_shared_id_is_read_once_its_model_is_named(start, plug):
    cab = start(*(f"--controller={each.model}" for each in NAMED))
    for model, device, report, handles in NAMED:
        plug(device)
        cab.connected(model)
        device.send(report)
        cab.handles(*handles)
        device.unplug()


def test_a_controller_that_answers_shows_b8_unmoved_and_stays_connected_in_silence(start, plug):
    mascon = plug(published("zuiki-mascon", state=zuiki(B8), answers=True))
    cab = start()
    cab.handles(0, 8)
    cab.shows(brake=8, lamps=1)  # doors closed, and no interlock
    assert {state["fault"] for state in cab.states(180)} == {0}
    mascon.send(zuiki(P2, buttons=0b100))
    assert cab.shows(power=2, brake=0)["lamps"] & HORN_LAMP
    assert cab.process.log.count("zuiki-mascon:") == 1


def test_a_silent_controller_is_unknown_until_it_moves(start, plug):
    refuses = plug(published("zuiki-mascon", state=zuiki(P5)))
    says_zeros = plug(published("zuiki-mascon-pro", state=bytes(8), answers=True))  # which would be EB
    type_2 = plug(published("tcpp-20009"))
    cab = start()
    for name in "zuiki-mascon", "zuiki-mascon-pro", "tcpp-20009":
        cab.connected(name)
    type_2.send(bytes.fromhex("010000ff0800"))  # which would be P5
    assert {(state["power"], state["brake"], state["fault"]) for state in cab.states(90)} == {(0, 8, 0)}
    for device in says_zeros, type_2:
        device.unplug()
    refuses.send(zuiki(B1))
    assert cab.handles(0, 1) == []
    cab.shows(brake=1, fault=0)  # those two were never in use, so their loss is no fault

    ignores = plug(published("dgoc-44u", answers=None))
    wait_for(lambda: ignores.unanswered)
    ignores.send(bytes.fromhex("948100000000"))
    cab.handles(0, 2)
    assert ignores.unanswered, "the handle had to wait for the kernel to give up its question"


def held_at_p5(cab):
    cab.handles(5, 0)
    states = cab.states()
    assert all(state["power"] == 0 and state["brake"] >= 8 and state["speed"] == 0 for state in states)
    return states[-1]


def test_p5_gives_no_traction_at_the_start_or_after_a_replug(start, plug):
    """Through hidapi and then through libusb, at one desk."""
    hid = published("zuiki-mascon", state=zuiki(P5), answers=True), "zuiki-mascon", zuiki(N), zuiki(P5)
    usb = published("tcpp-20009"), "tcpp-20009", TYPE_2_OFF, TYPE_2_P5
    plug(hid[0])
    cab = start()
    for device, name, off, p5 in hid, usb:
        if not device.answers:
            plug(device).send(p5)
        assert held_at_p5(cab)["lamps"] & INTERLOCK_LAMP
        device.send(off, p5)
        cab.shows(power=5, brake=0)

        device.unplug()
        cab.shows(power=0, brake=EMERGENCY, fault=CONTROLLER_LOST)
        cab.process.wait_to_say(f"{name} lost: unplugged")
        cab.shows(speed=0)
        device.plug()
        if not device.answers:
            device.send(p5)
        assert held_at_p5(cab)["fault"] == CONTROLLER_LOST
        device.send(off)
        cab.shows(power=0, brake=0, fault=0)


def test_gamepads_with_a_mascons_id_are_not_taken_for_one(start, plug):
    horipad = plug(published("zuiki-mascon", product="HORIPAD S", state=zuiki(N), answers=True, repeats=True))
    dragonrise = plug(
        joystick("0079:0006", "Generic USB Joystick", state=stick(buttons=[7, 9]), repeats=True)
    )
    cab = start()
    cab.process.wait_to_say("HORIPAD S is no known mascon. To drive with it, add --controller gamepad")
    cab.process.wait_to_say("Joystick is no known mascon. To drive with it, add --controller ohc-pc01 or")
    horipad.state, dragonrise.state = zuiki(P3), stick(buttons=[7, 8, 9, 10])
    plug(published("zuiki-mascon", state=zuiki(B1), answers=True))
    assert cab.handles(0, 1) == []
    assert cab.process.log.count("connected on") == 2  # the mascon and the dashboard


def test_a_mascon_and_a_brake_valve_are_one_cab(start, plug):
    mascon = plug(published("zuiki-mascon", state=zuiki(N), answers=True))
    valve = plug(joystick("0ae4:0008"))
    cab = start()
    cab.connected("dyc-288")
    cab.handles(0, 0)
    valve.send(stick(x=36, y=0))  # released, power off
    mascon.send(zuiki(P3))
    cab.shows(power=3, brake=0)
    valve.send(stick(x=200, y=0))  # the last of its six notches
    cab.shows(brake=8)
    valve.unplug()
    cab.shows(power=0, brake=EMERGENCY, fault=CONTROLLER_LOST)


def test_a_users_own_id_works_once_setup_has_seen_it(start, plug, config_folder, setup):
    (config_folder / "profiles").mkdir()
    (config_folder / "profiles/zuiki-mascon.toml").write_text('ids = [{ id = "33dd:00AB" }]')
    plug(published("zuiki-mascon", usb_id="33dd:00ab", state=zuiki(B1), answers=True))
    cab = start()
    cab.process.wait_to_say("zuiki-mascon: no permission to open /dev/hidraw")
    setup()
    cab.handles(0, 1)


def test_a_serial_port_is_followed_to_another_number_behind_its_link(start, plug):
    board, other = serial_board("FIRST"), serial_board("SECOND")
    first_number = plug(board).node("ttyACM*")
    cab = start("--controller", "master-controller:/dev/serial/by-id/usb-Maker_Uno_FIRST-if00")
    cab.connected("master-controller")
    board.send(b"TSA50\rTSA65\r")
    cab.shows(power=2, brake=0)

    board.unplug()
    cab.shows(brake=EMERGENCY, fault=CONTROLLER_LOST)
    plug(other)
    assert board.plug().node("ttyACM*") != first_number == other.node("ttyACM*")
    cab.connected("master-controller", times=2)
    board.send(b"TSA45\r")
    cab.shows(power=0, brake=1, fault=0)
    assert not other.was_opened()


def test_one_usb_serial_board_is_levers_and_dashboard(start, plug):
    board = plug(serial_board("BOTH"))
    cab = start("--controller", f"levers:{board.node('ttyACM*')}", "--display", board.node("ttyACM*"))
    cab.connected("levers")
    board.send(sealed("L,0,0,,0"))
    wait_for(lambda: sealed("H,0,0,") in (heard := b"".join(board.written)) and b"$S," in heard)
