"""Whenever the train is held, the notice gives the true reason and the next step."""

import pytest
from msgspec.structs import replace

from bridge.frame import Pacing
from bridge.holds import Mismatch, Traffic
from bridge.menus import MenuSetup, Selection
from bridge.views.notices import notice as notice_of
from tests.bench import Bench
from tests.mascon import B4, N, tap
from tests.rig import sealed

TO_DRIVE = "Braked. To drive, "
NO_BRAKE = "Braked: no controller has reported a brake handle. "
COUNTS_UNKNOWN = (
    "master-controller: notch counts not known yet, so emergency may be too weak. "
    "Quit, and run `cabbridge calibrate` on it"
)


@pytest.mark.parametrize(
    ("reports", "notice"),
    [
        ({}, "Braked: no controller is connected. Plug one in"),
        ({"keyboard": b""}, TO_DRIVE + "press ↑ on keyboard"),
        ({"bids": b"", "gamepad": b""}, TO_DRIVE + "move a handle of bids, or press UP on gamepad"),
        (
            {"master-controller": b"TSA95\r"},
            "Braked: the power handle of master-controller is at P5. Move it to off",
        ),
        (
            {"master-controller": b"TSG99\r"},
            "Braked: master-controller has yet to report its handle. Move it",
        ),
        ({"levers": sealed("L,0,,,0")}, NO_BRAKE + "Move or connect a brake handle"),
        ({"levers": sealed("L,0,,,0"), "keyboard": b""}, NO_BRAKE + "Press m on keyboard"),
        (
            {"levers": sealed("L,,200,,0"), "bids": b"TRP0\nTRP1\n"},
            "The brake of levers is at B1. Release it. If it is released, run `cabbridge calibrate`",
        ),
        ({"bids": b"TRP0\nTRB1\nTRP1\n"}, "The brake of bids is at B1. Release it"),
        ({"keyboard": b"z"}, "The brake of keyboard is at B8. Press m on keyboard"),
        ({"keyboard": b"mz."}, "The brake of keyboard is at B1. Press m on keyboard"),
        ({"keyboard": b"mv"}, "The reverser of keyboard is in neutral. Press f on keyboard"),
        (
            {"master-controller": b"TSA50\rTSG99\r", "bids": b"TRRR\n", "keyboard": b""},
            "The reversers disagree (master-controller F, bids R), which is neutral. Set all to forward",
        ),
        ({"keyboard": b"d,"}, "Doors open. To close them, press d on keyboard"),
        ({"keyboard": b"p"}, "Paused. To go on, press p on keyboard"),
        (
            {"raildriver": bytes([67, 176, 204, *bytes(8), 0x10, 0, 0x35])},
            "The stop button of raildriver is pressed. Let it go, and take power off",
        ),
        ({"master-controller": b"TSA25\r"}, COUNTS_UNKNOWN),
        ({"keyboard": b"/"}, ""),
    ],
)
def test_the_notice(reports, notice):
    bench = Bench(route={"grades": [{"from_km": -1, "to_km": 1, "permille": 35}]})
    for model, data in reports.items():
        send = bench.plug(model)
        if data:
            send(data)
    bench.run(0.05)
    assert bench.says.notice == notice


def test_an_absent_controller_is_named_with_its_remedy():
    bench = Bench()
    bench.desk.absences["levers"] = "no permission. Join the group"
    assert bench.says.notice == "Braked: levers is not connected: no permission. Join the group"
    bench.plug("keyboard")
    assert bench.says.notice.endswith("Join the group. Or press ↑ on keyboard")


def test_a_dynamic_brake_that_overrides_another_handle_s_power_is_named():
    bench = Bench("freight")
    bench.plug("bids")(b"TRB0\nTRP-3\n")
    bench.plug("master-controller")(b"TSA50\r")
    assert bench.says.notice == COUNTS_UNKNOWN
    bench.desk.feed("master-controller", b"TSA55\r", 0)
    assert bench.says.notice == "No power: bids is in dynamic brake, at D3. Move it to off"


def test_autodrive_is_named_when_its_reverser_disagrees():
    bench = Bench(autodrive=True)
    bench.plug("bids")(b"TRRR\n")
    bench.tick()
    assert "(bids R, autodrive F)" in bench.says.notice


def test_a_train_that_the_look_ahead_holds_at_a_red_says_so():
    bench = Bench("advtrains", {"signals": [{"km": 0.005, "red": True}]}).hold(5, 0)
    bench.run(10)
    assert bench.says.notice.startswith("Held at a red signal")


def test_power_against_a_brake_is_no_hold_while_the_train_moves():
    bench = Bench(speed_kmh=30)
    bench.plug("bids")(b"TRP0\nTRB1\nTRP3\n")
    assert (bench.tick().power, bench.says.notice) == (3, "")


def test_advice_gives_way_to_every_reason_and_on_the_move_to_the_pace_cue():
    bench = Bench()
    send = bench.plug("master-controller")
    send(b"TSA50\rTSG50\r")
    assert "is in neutral" in bench.says.notice
    send(b"TSG99\rTSA95\r")
    frame = bench.run(5)
    assert (frame.power, notice_of(frame)) == (5, COUNTS_UNKNOWN)
    paced = replace(frame, pacing=Pacing("coast", "Halt", 3))
    assert (notice_of(paced), notice_of(replace(paced, speed_kmh=0))) == ("", COUNTS_UNKNOWN)


def test_a_cam_brake_is_not_sent_to_calibrate():
    bench = Bench()
    send = bench.plug("levers")
    send(sealed("M,=0,=2,,0,4,7,0") + sealed("M,=1,=2,,0,4,7,0"))
    bench.tick()
    assert bench.says.notice == "The brake of levers is at B2. Release it"


def test_a_lever_board_is_offered_only_the_switches_that_it_has_shown():
    bench, rest = Bench(), sealed("M,=0,=2,,0,4,7,0")
    send, keys = bench.plug("levers"), bench.plug("keyboard")
    send(rest)
    keys(b"p")
    bench.tick()
    assert bench.says.notice == "Paused. To go on, press p on keyboard"
    for _ in range(2):
        send(sealed("M,=0,=2,,0,4,7,0,pause") + rest)
        bench.tick()
    assert bench.says.notice == "Paused. To go on, press PAUSE_SWITCH on levers"


SWAPPED = Mismatch("levers", "/dev/a", 115200, Traffic.DASHBOARD, "Speedo")
SWAPPED_TEXT = 'levers: /dev/a is the dashboard board "Speedo". Swap the ports, or use --display PORT'
OTHER = Mismatch("", "/dev/b", 115200, Traffic.LEVERS, "")
OTHER_TEXT = "display: /dev/b is the lever board. Swap the ports, or use --controller levers:PORT"


def test_a_port_that_makes_no_sense_is_the_reason_where_moving_its_handle_would_not_help():
    bench = Bench()
    send = bench.plug("levers")
    both = replace(bench.tick(), mismatches=(OTHER, SWAPPED))
    assert notice_of(both) == f"Braked. {SWAPPED_TEXT}. {OTHER_TEXT}"
    send(sealed("L,0,0,,0"))
    bench.run(0.1)
    bench.desk.disconnect("levers", "unplugged")
    bench.plug("levers")  # and the ports have changed places
    assert notice_of(replace(bench.tick(), mismatches=(SWAPPED,))) == f"Emergency brake. {SWAPPED_TEXT}"


def test_any_other_port_that_makes_no_sense_comes_after_the_reason():
    bench = Bench()
    send = bench.plug("bids")
    send(b"TRS0\n")
    free = replace(bench.run(0.1), mismatches=(OTHER,))
    assert notice_of(free) == OTHER_TEXT
    assert notice_of(replace(free, speed_kmh=50, pacing=Pacing("coast", "Halt", 3))) == ""
    bench.desk.disconnect("bids", "unplugged")
    assert notice_of(replace(bench.tick(), mismatches=(SWAPPED,))) == (
        f"bids lost: unplugged. Emergency brake until it is back with power off. {SWAPPED_TEXT}"
    )


def test_the_button_named_is_on_the_controller_that_the_driver_is_using():
    bench = Bench(menu=MenuSetup(Selection("flat")))
    press_key, send = bench.plug("keyboard"), bench.plug("master-controller")
    send(N + B4 + tap("C"))
    assert notice_of(bench.run(0.5)) == "Doors open. To close them, press C on master-controller"
    press_key(b"h")
    assert notice_of(bench.run(0.5)) == "Doors open. To close them, press d on keyboard"


def test_no_departure_is_promised_at_the_end_of_the_line():
    bench = Bench(route={"stations": [{"name": "A", "km": 0}, {"name": "B", "km": 0.04, "box_m": 70}]})
    bench.hold(5, 0).run(6)
    assert notice_of(bench.hold(0, 4).run(12)) == "Doors open at the end of the line"
