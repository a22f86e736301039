"""The safety rules, through the engine."""

import pytest

from bridge.frame import Fault, Lamp
from tests.bench import Bench, engine
from tests.controllers.published import REPORTS
from tests.rig import sealed

DGOC, ZUIKI = REPORTS["dgoc-44u"], REPORTS["zuiki-mascon"]


def test_the_train_starts_braked_and_stays_put_on_a_descent():
    frame = Bench(route={"grades": [{"from_km": -1, "to_km": 1, "permille": -35}]}).run(5)
    assert (frame.brake, frame.position_m, frame.fault) == (8, 0, Fault.NONE)


def test_starting_at_p5_gives_no_traction_until_off_has_been_seen():
    bench = Bench()
    send = bench.plug("zuiki-mascon")
    send(ZUIKI[5, 0])
    frame = bench.run(3)
    assert (frame.power, frame.brake, frame.speed_kmh) == (0, 8, 0)
    assert frame.lamps & Lamp.INTERLOCK
    send(ZUIKI[0, 0])  # for less than a tick
    send(ZUIKI[5, 0])
    assert bench.run(3).speed_kmh > 5


def test_a_silent_controller_stays_connected():
    bench = Bench()
    send = bench.plug("dgoc-44u")
    send(DGOC[0, 0])
    send(DGOC[2, 0])
    assert bench.run(120).power == 2


def test_a_lost_controller_brakes_on_the_next_tick_until_it_is_back_at_off():
    bench = Bench()
    send = bench.plug("dgoc-44u")
    send(DGOC[0, 0])
    send(DGOC[5, 0])
    bench.run(10)
    bench.desk.disconnect("dgoc-44u", "unplugged")
    frame = bench.tick()
    assert (frame.power, frame.brake, frame.fault) == (0, 9, Fault.CONTROLLER_LOST)
    assert "dgoc-44u lost: unplugged" in bench.says.notice
    assert not bench.demand.ats_emergency
    bench.plug("keyboard")(b"m")
    bench.plug("dgoc-44u")(DGOC[5, 0])
    assert bench.run(1).fault == Fault.CONTROLLER_LOST
    send(DGOC[0, 3])
    assert (bench.tick().fault, bench.frame().brake) == (Fault.NONE, 3)


def test_a_loss_brakes_even_if_the_controller_is_back_within_the_tick():
    bench = Bench()
    bench.plug("dgoc-44u")(DGOC[0, 0])
    bench.tick()
    bench.desk.disconnect("dgoc-44u", "unplugged")
    bench.plug("dgoc-44u")(DGOC[0, 0])
    assert [bench.tick().brake for _ in range(2)] == [9, 0]


def test_losing_a_controller_that_was_never_used_is_no_fault():
    bench = Bench()
    bench.plug("dgoc-44u")
    bench.desk.disconnect("dgoc-44u", "unplugged")
    assert bench.tick().fault == Fault.NONE


def test_levers_are_lost_after_250_ms_without_a_valid_line():
    bench = Bench()
    send = bench.plug("levers")
    send(sealed("L,0,0,,0"))
    bench.run(0.1)
    send(b"$L,0,0,,0*0000\n")
    assert bench.run(0.15).fault == Fault.NONE
    assert bench.tick().fault == Fault.CONTROLLER_LOST
    send(sealed("L,0,0,,0"))
    assert bench.run(0.1).fault == Fault.NONE


def test_an_emergency_or_a_press_shorter_than_a_tick_counts():
    bench = Bench()
    send = bench.plug("master-controller")
    send(b"TSA50\rTSB20\rTSA50\rTSY99\rTSY00\r")
    first, second = bench.tick(), bench.tick()
    assert (first.brake, first.lamps & Lamp.HORN, second.brake, second.lamps & Lamp.HORN) == (
        9,
        Lamp.HORN,
        0,
        0,
    )


def test_a_mascon_and_a_brake_valve_make_one_cab():
    bench = Bench()
    mascon, valve = bench.plug("zuiki-mascon"), bench.plug("levers")
    mascon(ZUIKI[0, 0])
    mascon(ZUIKI[3, 0])
    for raw, brake in (0, 0), (200, 1), (800, 8), (1000, 9):
        valve(sealed(f"L,,{raw},,0"))
        assert (bench.run(0.1).power, bench.frame().brake) == (3, brake)


def test_a_board_that_suddenly_grows_a_power_lever_gives_no_power():
    bench = Bench()
    send = bench.plug("levers")
    for line in ("L,,0,,0", "L,1023,0,,0"):
        send(sealed(line))
        assert bench.run(0.1).power == 0


def test_a_stop_button_gives_emergency_and_then_wants_power_off():
    bench = Bench()
    send = bench.plug("raildriver")
    seen = []
    for throttle, buttons in (176, 0), (226, 0), (226, 0x10), (226, 0), (176, 0):
        send(bytes([67, throttle, 204, *bytes(8), buttons, 0, 0x35]))
        seen.append((bench.run(0.1).power, bench.frame().brake))
    assert seen == [(0, 0), (5, 0), (0, 9), (0, 8), (0, 0)]


def test_pause_stops_the_train_s_clock_and_its_motion():
    bench = Bench(speed_kmh=50)
    send = bench.plug("master-controller")
    send(b"TSA50\rTSK99\rTSK00\r")
    frame = bench.run(2)
    assert (frame.position_m, frame.clock_s, bench.says.notice[:6]) == (0, 36000, "Paused")
    send(b"TSK99\r")
    assert bench.tick().position_m > 0


@pytest.mark.parametrize(("line", "moves_after"), [("L,,0,,0", True), ("L,,,512,0", False)])
def test_after_losing_a_valve_or_a_reverser_the_mascon_too_must_come_back_to_off(line, moves_after):
    bench = Bench()
    mascon = bench.plug("zuiki-mascon")
    bench.plug("levers")(sealed(line))
    mascon(ZUIKI[0, 0])
    mascon(ZUIKI[5, 0])
    assert bench.run(0.1).power == 5
    bench.desk.disconnect("levers", "unplugged")
    mascon(ZUIKI[0, 0])
    mascon(ZUIKI[5, 0])
    board = bench.plug("levers")

    def run(seconds):
        for _ in range(seconds * 10):
            board(sealed(line))
            frame = bench.run(0.1)
        return frame

    assert (run(1).power, bench.frame().brake, bench.frame().fault) == (0, 9, Fault.CONTROLLER_LOST)
    mascon(ZUIKI[0, 0])
    mascon(ZUIKI[5, 0])
    assert (run(4).speed_kmh > 0, bench.frame().fault) == (moves_after, Fault.NONE)


def test_under_autodrive_the_first_key_does_not_brake():
    bench = Bench(autodrive=True)
    keys = bench.plug("keyboard")
    bench.run(5)
    keys(b"z")
    assert bench.run(1).brake == 0


@pytest.mark.parametrize(("model", "first_notch"), [("zuiki-mascon", ZUIKI[1, 0]), ("keyboard", b"mz")])
def test_the_first_power_notch_is_not_off(model, first_notch):
    bench = Bench()
    bench.plug(model)(first_notch)
    bench.start(engine())
    bench.plug("bids")(b"TRB0\n")
    assert (bench.tick().power, bench.frame().brake) == (0, 8)


def test_a_loss_is_a_fault_that_keeps_the_reverser_and_forgets_the_power():
    bench = Bench()
    bench.plug("master-controller")(b"TSA50\rTSG00\rTSA95\r")
    assert bench.desk.fault is Fault.NONE
    bench.desk.disconnect("master-controller", "unplugged")
    [controller] = bench.tick().controllers
    assert (bench.demand[:3], bench.conditions, controller.power) == ((0, 9, -1), 0x201, 0)


def test_a_board_that_fell_silent_says_so_until_it_speaks_again():
    bench = Bench()
    send = bench.plug("levers")
    send(sealed("L,0,0,,0"))
    bench.run(0.3)
    assert "levers lost: silent for 250 ms" in bench.says.notice
    send(sealed("L,0,0,,0"))
    assert not bench.desk.absences


def test_a_broken_wire_holds_the_train_until_the_lever_reads_well_with_power_off():
    bench = Bench()
    send = bench.plug("levers")
    seen = []
    for power, brake in ("=0", "=0"), ("=0", "!"), ("=0", "?"), ("=2", "!"), ("=2", "=3"), ("=0", "=3"):
        send(sealed(f"M,{power},{brake},,0,5,8,0"))
        seen.append(bench.run(0.1).brake)
    assert (seen, bench.says.notice) == ([0, 9, 9, 9, 9, 3], "")


@pytest.mark.parametrize(("power", "kept"), [(5, 0), (-3, -3)])
def test_an_emergency_shorter_than_a_tick_cuts_power_and_keeps_the_dynamic_brake(power, kept):
    bench = Bench("freight")
    bench.plug("bids")(b"TRP0\nTRP%d\nTRB9\nTRB0\n" % power)
    assert [bench.tick().power for _ in range(2)] == [kept, power]


def test_a_reverser_that_some_units_lack_counts_only_once_it_has_left_neutral():
    bench = Bench()
    send = bench.plug("mtc-p5b7")
    neutral, reverse = bytes([1, 0x09, 0, 0]), bytes([1, 0x49, 0, 0])
    assert [send(report) or bench.tick().reverser for report in (neutral, reverse, neutral)] == [1, -1, 0]


@pytest.mark.parametrize(("brake", "pressed"), [(8, []), (9, ["acknowledge"])])
def test_a_move_into_emergency_acknowledges_and_one_to_full_service_does_not(brake, pressed):
    by_hand, by_script = Bench(), Bench().hold(0, brake)
    by_hand.plug("bids")(b"TRB0\nTRB%d\n" % brake)
    for bench in by_hand, by_script:
        assert (bench.tick().brake, bench.pressed) == (brake, pressed)


def test_after_ats_there_is_no_traction_until_power_has_been_off():
    bench = Bench(route={"signals": [{"km": 0.001, "red": True}]})
    send = bench.plug("bids")
    send(b"TRB0\nTRP0\nTRP5\n")
    bench.until(lambda: bench.demand.ats_emergency and not bench.model.speed_kmh)
    assert bench.desk.settled_demand(bench.notches)[:2] == (0, 8)
    send(b"TRKP4\n")
    assert (bench.run(0.1).power, bench.frame().brake) == (0, 8)
    send(b"TRP0\nTRP5\n")
    assert bench.tick().power == 5


@pytest.mark.parametrize("levers", ["=1,=9", "=0,!"], ids=["power moves", "its wire breaks"])
def test_a_brake_that_was_already_in_emergency_does_not_acknowledge(levers):
    bench = Bench()
    send = bench.plug("levers")
    send(sealed("M,=0,=9,,0,5,8,0") + sealed(f"M,{levers},,0,5,8,0"))
    assert (bench.tick().brake, bench.pressed) == (9, [])


def test_a_script_that_stays_in_emergency_acknowledges_only_once():
    bench = Bench()
    assert [bench.hold(0, 9).tick() and bench.pressed for _ in range(2)] == [["acknowledge"], []]
