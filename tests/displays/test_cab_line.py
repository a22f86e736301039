from bridge.displays.cab_line import CabLine, state_line
from bridge.frame import CabFrame, Couplers, Fault, TrainInfo
from bridge.handles import Handles, Notches
from tests.rig import sealed

TRAIN = TrainInfo("Test", Notches(5, 8), 120, 11, 220)
UNKNOWN = CabFrame(train=TRAIN)


def test_every_field_in_its_place():
    frame = CabFrame(
        train=TRAIN,
        tick=258,
        speed_kmh=-62.54,
        limit_kmh=65,
        atc_kmh=90,
        power=-3,
        brake=2,
        next_limit_kmh=45,
        next_limit_m=310.2,
        stop_m=-1.26,
        cylinder_kpa=94.4,
        pipe_kpa=490,
        current_a=-280,
        lamps=129,
        fault=Fault.PARTED,
        permitted_kmh=61.7,
        braking_m=88,
        couplers=Couplers(1160, 420, [], [], []),
    )
    assert state_line(frame) == sealed("S,2,625,65,90,-3,2,45,310,-13,94,490,280,129,3,62,88,116,42")
    assert state_line(UNKNOWN) == sealed("S,0,,,,,,,,,,,,0,0,,,,")


def test_the_widest_line_is_80_bytes():
    huge = {name: 1e9 for name in CabFrame.__struct_fields__ if name.endswith(("_kmh", "_m", "_kpa", "_a"))}
    frame = CabFrame(
        train=TRAIN, tick=255, power=-8, brake=9, lamps=511, couplers=Couplers(1e9, 1e9, [], [], []), **huge
    )
    assert len(state_line(frame)) == 80


def test_it_stays_quiet_for_two_seconds_and_then_tells_where_the_handles_are():
    line = CabLine(opened_s=10)
    line.receive(b"babble\n$I,1*0000\n", UNKNOWN, 10.5)
    assert line.moved(Handles(0, 8), 11) + line.show(UNKNOWN, 11.99) == b""
    assert line.show(UNKNOWN, 12) == sealed("H,0,8,") + state_line(UNKNOWN)


def test_a_valid_line_ends_the_quiet():
    line = CabLine(opened_s=10)
    line.receive(sealed("I,1,dashboard,x"), UNKNOWN, 10.5)
    assert line.moved(Handles(3, 0, -1), 10.5) == sealed("H,3,0,-1")
