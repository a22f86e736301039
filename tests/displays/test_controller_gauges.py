"""Expected reports come from the examples and tables of the sources that docs/displays.md lists."""

from typing import get_args, get_type_hints

import pytest

from bridge.controllers.profile import Profile
from bridge.displays.controller_gauges import controller_gauges
from bridge.frame import Fault, Lamp
from bridge.units import parse_units
from tests.displays.frames import frame

OUTPUTS = get_args(get_args(get_type_hints(Profile)["output"])[0])
MPH = {"units": parse_units("mph"), "speed_kmh": 161, "limit_kmh": 193}  # 100 mph under a limit of 120
SHINKANSEN = "40 09 0103 0000 "


@pytest.mark.parametrize(
    ("output", "fields", "report"),
    [
        ("shinkansen", {"speed_kmh": 120, "limit_kmh": 160}, SHINKANSEN + "00 00 80 08 20 01 60 01"),
        ("shinkansen", {"speed_kmh": 157, "limit_kmh": 160}, SHINKANSEN + "00 00 87 0B 57 01 60 01"),
        ("shinkansen", {"speed_kmh": 1200, "limit_kmh": 30}, SHINKANSEN + "00 00 8A 16 99 09 30 00"),
        ("shinkansen", {"lamps": 0}, SHINKANSEN + "00 00 00 00 00 00 FF FF"),
        ("shinkansen", MPH, SHINKANSEN + "00 00 80 07 00 01 20 01"),
        ("raildriver", MPH, "00 86 3F 3F 06 00 00 00 00"),
        ("mascon-pro", {}, "00 00 00 00 01 00 00 00 00"),
        ("mascon-pro", {"lamps": Lamp.EMERGENCY}, "00 00 00 00 00 01 00 00 00"),
        ("mtc", {"limit_kmh": 70}, "40 50 1000 0000"),
        ("mtc", {"limit_kmh": 45}, "40 50 1200 0000"),
        ("mtc", {"limit_kmh": 25}, "40 50 1300 0000"),
        ("mtc", {"lamps": Lamp.ATS_WARNING}, "40 50 0100 0000"),
        ("raildriver", {"speed_kmh": 120}, "00 86 3F 5B 06 00 00 00 00"),
        ("raildriver", {"speed_kmh": -7}, "00 86 07 00 00 00 00 00 00"),
        ("raildriver", {"fault": Fault.PARTED}, "00 86 4F 50 79 00 00 00 00"),
    ],
)
def test_reports(output, fields, report):
    assert controller_gauges(output).show(frame(**fields), 0) == bytes.fromhex(report)


def test_all_are_blanked_on_exit():
    assert {output: controller_gauges(output).goodbye() for output in OUTPUTS} == {
        "shinkansen": bytes.fromhex(SHINKANSEN + "00 00 00 00 FF FF FF FF"),
        "mascon-pro": bytes(9),
        "mtc": bytes.fromhex("40 50 0000 0000"),
        "raildriver": b"\x00\x86" + bytes(7),
    }


def reports(output, fields_at, ticks=120):
    gauges = controller_gauges(output)
    shown = [gauges.show(frame(tick=tick, **fields_at(tick)), tick / 60) for tick in range(ticks)]
    return list(filter(None, shown))


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_steady_state_is_sent_once_and_a_fault_looks_like_none(output):
    steady = [reports(output, lambda tick, lamps=lamps: {"lamps": lamps}) for lamps in range(16)]
    assert {len(each) for each in steady} == {1}
    assert reports(output, lambda tick: {"fault": Fault.CONTROLLER_LOST}) not in steady


def test_at_most_ten_reports_a_second_and_the_last_is_the_newest():
    sent = reports("raildriver", lambda tick: {"speed_kmh": min(tick, 111)})
    assert 15 <= len(sent) <= 20
    assert sent[-1][2:5] == b"\x06\x06\x06"
