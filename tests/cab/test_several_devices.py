"""Where controllers meet: a replug beside another device, a brake that gives way, a restart."""

import pytest
from msgspec.structs import replace

from bridge.controllers.profile import Lever
from bridge.frame import Fault, Lamp
from bridge.handles import Handles
from tests.bench import Bench, engine, profile
from tests.controllers.published import REPORTS
from tests.rig import sealed

ZUIKI, KATO = REPORTS["zuiki-mascon"], REPORTS["kato-ec1"]
DESCENT = {"grades": [{"from_km": -1, "to_km": 1, "permille": -35}]}
RED_AHEAD = {"signals": [{"km": 0.01, "red": True}]}


def typed(bench, send, keys):
    for key in keys:
        send(key.encode())
        frame = bench.run(0.2)
    return frame


def replug(bench, model):
    bench.desk.disconnect(model, "unplugged")
    bench.tick()
    return bench.plug(model)


def test_a_keyboard_s_brake_stands_until_another_is_moved_as_far():
    bench = Bench(route=DESCENT)
    keys = bench.plug("keyboard")
    typed(bench, keys, ",.")
    bench.plug("zuiki-mascon")(ZUIKI[0, 0])
    assert bench.run(2).brake == 8
    assert bench.says.notice == (
        "keyboard holds B8. To release it, press m on keyboard, or move another brake handle as far"
    )
    mascon = replug(bench, "zuiki-mascon")
    for first_report_then_moves in (0, 8), (0, 0), (0, 7), (0, 0):
        mascon(ZUIKI[first_report_then_moves])
        assert (bench.run(1).brake, bench.model.position_m) == (8, 0)
    mascon(ZUIKI[0, 8])
    mascon(ZUIKI[0, 2])
    assert (bench.tick().brake, bench.says.notice) == (2, "")
    assert typed(bench, keys, "...").brake == 3


def test_a_keyboard_s_power_gives_way_to_a_power_handle_but_not_to_a_brake_valve():
    bench = Bench()
    typed(bench, bench.plug("keyboard"), "mzzz")
    valve = bench.plug("bids")
    valve(b"TRB0\nTRB2\nTRB0\n")
    assert bench.tick().power == 3
    bench.plug("zuiki-mascon")(ZUIKI[0, 0])
    assert bench.tick().power == 0


def test_a_keyboard_that_gives_up_its_brake_gives_up_its_power_too():
    bench = Bench()
    typed(bench, bench.plug("keyboard"), "mzzz.")
    bench.plug("bids")(b"TRB0\nTRB2\nTRB0\n")
    assert (bench.tick().power, bench.frame().brake) == (0, 0)


def test_power_off_on_the_keyboard_clears_a_fault():
    bench = Bench()
    keys = bench.plug("keyboard")
    bench.plug("bids")(b"TRB0\n")
    typed(bench, keys, "zzz.")
    replug(bench, "bids")(b"TRB0\n")
    assert bench.tick().fault == Fault.CONTROLLER_LOST
    assert bench.says.notice == "Emergency brake: the power handle of keyboard is at P3. Press s on keyboard"
    assert (typed(bench, keys, "s").fault, bench.frame().brake) == (Fault.NONE, 1)


def test_a_replugged_board_must_report_its_brake_again():
    bench = Bench()
    bench.plug("zuiki-mascon")(ZUIKI[0, 0])
    bench.plug("bids")(b"TRB8\n")
    board = replug(bench, "bids")
    board(b"TRRF\n")
    assert (bench.run(1).fault, bench.frame().brake) == (Fault.CONTROLLER_LOST, 9)
    assert bench.says.notice == "Emergency brake: bids has yet to report its brake handle. Move it"
    board(b"TRB7\n")
    assert (bench.run(1).fault, bench.frame().brake) == (Fault.NONE, 7)


def test_a_button_that_stays_down_through_a_replug_is_no_new_press():
    bench = Bench()
    board = bench.plug("levers")
    board(sealed("L,0,0,,0") + sealed("L,0,0,,8"))
    bench.run(0.1)
    replug(bench, "levers")(sealed("L,0,0,,8"))
    bench.run(0.1)
    assert bench.paused


def test_unplugging_a_stop_button_that_is_down_does_not_release_the_brake():
    bench = Bench()
    bench.plug("zuiki-mascon")(ZUIKI[0, 0])
    bench.desk.connect("box", replace(profile("bids"), functions={"HORN1": "emergency"}))
    bench.desk.feed("box", b"TRKP0\n", 0)
    bench.desk.disconnect("box", "unplugged")
    assert (bench.run(1).fault, bench.frame().brake) == (Fault.CONTROLLER_LOST, 9)
    bench.plug("bids", "box")(b"TRV202\n")
    assert (bench.run(1).fault, bench.frame().brake) == (Fault.NONE, 0)


def test_a_replug_does_not_mend_a_broken_wire():
    bench = Bench()
    reverser = Lever(at=2, marks={"R": 60, "N": 128, "F": 200}, travel=(60, 200))
    for _ in range(2):
        bench.desk.connect("levers", replace(profile("levers"), reverser=reverser))
        frames = [
            bench.desk.feed("levers", sealed("L,0,0,0,0"), bench.time_s) or bench.tick() for _ in range(12)
        ]
        bench.desk.disconnect("levers", "unplugged")
    assert {frame.brake for frame in frames} == {9}


def test_autodrive_does_not_pull_against_a_person_s_brake():
    bench = Bench("freight", autodrive=True, braked=False)
    assert bench.run(10).power > 0
    bench.plug("bids")(b"TRB1\n")
    assert bench.tick().power == 0


def test_a_reverser_keeps_its_place_through_a_replug():
    bench = Bench()
    bench.plug("master-controller")(b"TSA50\rTSG00\r")
    replug(bench, "master-controller")(b"TSA50\rTSA95\r")
    assert bench.run(5).speed_kmh < -5


@pytest.mark.parametrize("mishap", ["red", "unplug", "atc"])
def test_enforcement_keeps_the_dynamic_brake(mishap):
    route = {"red": RED_AHEAD, "atc": {"atc_kmh": 20}}.get(mishap, {})
    bench = Bench("freight", route, speed_kmh=40, braked=False)
    bench.plug("bids")(b"TRB0\nTRP-8\n")
    if mishap == "unplug":
        bench.desk.disconnect("bids", "unplugged")
    bench.run(2)
    assert bench.demand[:2] == (-8, 8 if mishap == "atc" else 9)


@pytest.mark.parametrize("word", [b"TSA50\r", b"TSB20\r"])
def test_no_replug_acknowledges_ats(word):
    bench = Bench(route=RED_AHEAD)
    bench.plug("master-controller")(b"TSA50\rTSA95\r")
    bench.until(lambda: bench.demand.ats_emergency and not bench.model.speed_kmh)
    mascon = replug(bench, "master-controller")
    mascon(word)
    assert bench.run(1).lamps & Lamp.ATS_BRAKE
    assert bench.says.notice.endswith("press A on master-controller, or move the brake into emergency")
    mascon(b"TSB30\rTSB20\r")
    assert not bench.run(1).lamps & Lamp.ATS_BRAKE


@pytest.mark.parametrize(("remembered", "brake"), [((0, 0), 8), ((0, 3), 8), ((0, 9), 9)])
def test_a_remembered_position_may_add_brake_and_never_ends_the_interlock(remembered, brake):
    bench = Bench()
    send = bench.plug("kato-ec1")
    bench.desk.recall("kato-ec1", KATO[remembered])
    assert (bench.run(1).brake, bench.frame().lamps & Lamp.INTERLOCK) == (brake, Lamp.INTERLOCK)
    send(KATO[4, 0])
    assert (bench.run(1).power, bench.frame().brake) == (0, 8)


def test_a_button_that_the_kernel_remembers_is_no_press():
    bench = Bench()
    bench.plug("gamepad")
    bench.desk.recall("gamepad", b"key305 key317")
    assert (bench.run(1).brake, bench.journey.doors_open, bench.desk.handles()) == (8, False, Handles())


def test_each_lever_on_the_wire_is_that_of_the_controller_that_prevails():
    bench, told = Bench("freight"), []
    bench.desk.on_move = lambda: told.append(bench.desk.handles()[:3])
    power, valve = bench.plug("bids", "power"), bench.plug("bids", "valve")
    mascon = bench.plug("master-controller")
    power(b"TRP7\n")
    valve(b"TRB2\nTRKP0\nTRRR\n")
    mascon(b"TSB60\r")  # its P6 is the train's P8
    power(b"TRP-2\n")
    power(b"TRP0\n")
    bench.desk.disconnect("master-controller", "unplugged")
    assert told == [
        (7, None, None),
        (7, 2, None),
        (7, 2, -1),
        (6, 2, -1),
        (-2, 2, -1),
        (6, 2, -1),
        (0, 2, -1),
    ]


def test_a_new_run_starts_braked_and_forgets_no_position():
    bench = Bench()
    mascon = bench.plug("master-controller")
    mascon(b"TSA50\rTSG00\rTSA95\r")
    bench.run(1)
    bench.start(engine("shinkansen"))
    frame = bench.run(1)
    assert (frame.tick, frame.power, frame.brake, frame.reverser) == (120, 0, 7, -1)
    mascon(b"TSA50\rTSB60\r")
    assert bench.tick().power == 13
    mascon(b"TSA50\r")
    bench.start(engine(route=DESCENT))
    assert (bench.run(1).position_m, bench.says.notice) == (
        0,
        "Braked. To drive, move a handle of master-controller",
    )


@pytest.mark.parametrize(
    ("model", "report", "brake"),
    [
        ("keyboard", b"/", 8),
        ("keyboard", b"/,", 7),
        ("bids", b"TRB8\n", 7),
        ("bids", b"TRB9\n", 8),
        ("joystick", b"axis1=14", 7),
        ("joystick", b"axis1=0", 8),
    ],
)
def test_full_service_and_emergency_stay_apart_on_a_train_with_fewer_notches(model, report, brake):
    bench = Bench()
    bench.plug(model)(report)
    bench.run(0.2)
    bench.start(engine("express"))
    assert (bench.run(0.2).brake, bench.desk.handles().brake, bench.desk.moved) == (brake, brake, False)


def test_an_analog_lever_reaches_every_notch_of_the_new_train():
    bench = Bench()
    send = bench.plug("levers")
    send(sealed("L,0,0,,0"))
    bench.run(0.1)
    bench.start(engine("shinkansen"))
    notches = [send(sealed(f"L,{raw},0,,0")) or bench.run(0.05).power for raw in range(0, 1024, 16)]
    assert sorted(set(notches)) == list(range(14))


@pytest.mark.parametrize(
    ("model", "off", "emergency"),
    [("joystick", b"axis1=127.5", b"axis1=0"), ("kato-ec1", KATO[0, 0], KATO[0, 9])],
)
@pytest.mark.parametrize("is_first_report", [False, True])
def test_a_move_that_has_yet_to_settle_is_not_lost_to_a_new_train(model, off, emergency, is_first_report):
    """These report only changes, so nothing would ever repeat it."""
    bench = Bench()
    send = bench.plug(model)
    if not is_first_report:
        send(off)
        bench.run(0.1)
    send(emergency)
    bench.start(engine("freight"))
    assert bench.run(0.1).brake == 9


def test_reversers_that_disagree_are_neutral():
    bench = Bench()
    bench.plug("master-controller")(b"TSA50\rTSG99\rTSA95\r")
    other = bench.plug("bids")
    other(b"TRRR\n")
    assert (bench.run(1).reverser, bench.model.speed_kmh, bench.desk.handles().reverser) == (0, 0, 0)
    other(b"TRRF\n")
    assert bench.tick().reverser == 1


def test_a_keyboard_s_power_does_not_give_way_to_a_button_or_a_reverser():
    bench = Bench()
    mascon = bench.plug("master-controller")
    mascon(b"TSA50\r")
    typed(bench, bench.plug("keyboard"), "zzz")
    mascon(b"TSY99\rTSG99\r")
    assert bench.tick().power == 3


def test_a_keyboard_s_first_key_starts_from_off_and_full_service():
    bench = Bench()
    bench.plug("keyboard")(b"v")
    assert bench.desk.handles() == Handles(0, 8, 0)


def test_a_replugged_keyboard_steps_on_from_its_own_brake():
    bench = Bench()
    typed(bench, bench.plug("keyboard"), "m..")
    assert typed(bench, replug(bench, "keyboard"), ".").brake == 3


def test_a_keyboard_acknowledges_by_moving_into_emergency_and_not_by_staying_there():
    bench = Bench()
    keys = bench.plug("keyboard")
    acknowledged = [
        keys(key) or (bench.tick() and "acknowledge" in bench.pressed) for key in (b"m", b"/", b"h")
    ]
    assert acknowledged == [False, True, False]


def test_a_replugged_board_must_report_its_power_again():
    bench = Bench()
    bench.plug("bids")(b"TRP0\nTRB0\n")
    board = replug(bench, "bids")
    assert not bench.desk.absences
    board(b"TRB0\n")
    assert bench.says.notice == "Emergency brake: bids has yet to report its power handle. Move it"


def test_a_controller_that_is_connected_afresh_must_be_seen_at_off_again():
    bench = Bench()
    bench.plug("zuiki-mascon")(ZUIKI[0, 0])
    bench.desk.feed("zuiki-mascon", ZUIKI[5, 0], 0)
    bench.plug("zuiki-mascon")
    assert (bench.tick().power, bench.frame().brake) == (0, 8)


@pytest.mark.parametrize(("reading", "brake"), [(127.5, None), (104, 1), (14, 7), (0, 8)])
def test_only_a_remembered_brake_that_is_applied_is_taken_and_in_the_train_s_notches(reading, brake):
    bench = Bench("express")  # B7 is full service
    bench.plug("joystick")
    bench.desk.recall("joystick", f"axis1={reading}".encode())
    assert bench.desk.handles() == Handles(brake=brake)


def test_a_pad_s_button_that_stays_down_through_a_replug_counts_only_once_it_has_been_let_go():
    bench, release_and_acknowledge = Bench(), b"key305 key314"
    bench.plug("gamepad")(b"key308")
    pad = replug(bench, "gamepad")
    bench.desk.recall("gamepad", release_and_acknowledge)
    pad(release_and_acknowledge + b" axis0=130")  # a stick trembles
    assert (bench.tick().fault, bench.pressed) == (Fault.CONTROLLER_LOST, [])
    assert bench.run(1).controllers[0].brake == 8
    pad(b"")
    pad(release_and_acknowledge)
    bench.tick()
    assert (bench.pressed, bench.tick().brake) == (["brake_down", "acknowledge"], 7)


def test_a_pad_s_emergency_button_counts_though_it_was_down_when_plugged_in():
    bench = Bench()
    bench.desk.connect("pad", replace(profile("gamepad"), functions={"SOUTH": "emergency"}))
    bench.desk.recall("pad", b"key304")
    bench.desk.feed("pad", b"key304 axis0=130", 0)
    assert bench.tick().brake == 9


@pytest.mark.parametrize("remembered", [KATO[0, 2], b""], ids=["weaker", "between notches"])
def test_a_remembered_position_never_weakens_the_brake(remembered):
    bench = Bench()
    bench.plug("kato-ec1")(KATO[0, 5])
    bench.run(0.1)
    replug(bench, "kato-ec1")
    bench.desk.recall("kato-ec1", remembered)
    assert bench.desk.handles().brake == 5


def test_the_train_waits_for_a_seld_controller_s_brake_though_another_brake_is_released():
    bench = Bench()
    bench.plug("bids")(b"TRB0\n")
    bench.plug("seld-terminal")(b"a")
    assert bench.run(1.1).brake == 8
    assert "seld-terminal has yet to report its brake handle" in bench.says.notice
