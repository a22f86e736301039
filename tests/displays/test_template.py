from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.displays.fields import line_writer
from bridge.displays.kinds import display_kinds
from bridge.displays.readings import READINGS
from bridge.displays.settings import TemplateSettings
from bridge.displays.template import TemplateDisplay
from bridge.errors import UserError
from bridge.files.validation import validate
from bridge.frame import Fault, Lamp
from tests.displays.frames import frame

END = b"\xff\xff\xff"


def preset(name):
    return display_kinds(None, None)[name].start(-2)


def test_serialoutput_gives_the_published_line():
    line = preset("serialoutput").show(frame(speed_kmh=62.5, current_a=320, power=3, pipe_kpa=490), 0)
    # The source's example has no lamp lit. Ours lights "ATS normal".
    assert line == b"0625/0/+03200/100000/0000/00000000000000000/FP3B00M780C000E490S000P490/\r"


def test_serialoutput_at_rest_with_a_fault():
    stopped = frame(brake=10, reverser=-1, cylinder_kpa=440, lamps=0, fault=Fault.CONTROLLER_LOST)
    line = preset("serialoutput").show(stopped, 0)
    assert line == b"0000/1/ 00000/010000/4400/00000000000000000/BN0B0AM780C440E000S440P000/\r"


def test_serialoutput_lights_both_emergency_lamps():
    line = preset("serialoutput").show(frame(lamps=Lamp.EMERGENCY), 0)
    assert (line[14:20], line[26:43]) == (b"101000", b"00000000001000000")
    assert preset("serialoutput").show(frame(unknown_lamps=Lamp.EMERGENCY), 0)[14:20] == b"100000"


def test_nextion_is_sent_only_the_commands_that_changed():
    screen = preset("nextion")
    assert screen.show(frame(speed_kmh=60, limit_kmh=90, power=3), 0).split(END) == [
        *(b"n0.val=0x003C", b"z0.val=0x005A", b"n1.val=0x0000"),
        *(b't0.txt=" 90"', b't1.txt="P03 B0"', b't2.txt="          "', b""),
    ]
    lost = frame(speed_kmh=60, limit_kmh=90, power=3, fault=Fault.CONTROLLER_LOST)
    assert screen.show(lost, 0.1) == b't2.txt="NO MASCON "' + END


@pytest.mark.parametrize(
    ("field", "value", "text"),
    [
        *(("{stop_m:3}", 7.4, "  7"), ("{stop_m:03}", 999.6, "999"), ("{stop_m:3}", -12, " 12")),
        *(
            ("{stop_m:+05.1}", -1.26, "-01.3"),
            ("{stop_m:+5.1}", -0.01, "  0.0"),
            ("{stop_m:4.1}", 99.96, "99.9"),
        ),
        *(("{stop_m:02X}", 300, "FF"), ("{stop_m:3}", None, "   "), ("{stop_m*10:03}", None, "000")),
        *(
            ("{stop_m:0=near,100=away!}", 99, "near "),
            ("{stop_m:0=a,100=b}", -5, "a"),
            ("{{{stop_m=5:1}}}", 5, "{1}"),
        ),
    ],
)
def test_formats(field, value, text):
    assert line_writer(field)(frame(stop_m=value)) == text


wild = st.floats(-1e9, 1e9)
frames = st.builds(
    frame,
    **dict.fromkeys(("speed_kmh", "position_m", "clock_s", "cylinder_kpa", "pipe_kpa", "current_a"), wild),
    **dict.fromkeys(("limit_kmh", "atc_kmh", "stop_m", "next_limit_m"), st.none() | wild),
    power=st.integers(-8, 31),
    brake=st.integers(0, 32),
    reverser=st.integers(-1, 1),
    lamps=st.integers(0, 511),
    fault=st.sampled_from(Fault),
)


@given(frames)
def test_widths_never_vary(anything):
    widths = {"1": 1, "04": 4, "+2": 2, "+07.2": 7, "3.1": 3, "12.6": 12, "02X": 2, "-1=a,0=,5=long": 4}
    for name in READINGS:
        for spec, width in widths.items():
            assert len(line_writer(f"{{{name}*7.5:{spec}}}")(anything)) == width
    assert len(preset("serialoutput").show(anything, 0)) == 72


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=30))
def test_a_final_value_is_never_lost(ticks):
    """Not to the least interval, nor to a wire that had no room on that tick."""
    display, sent = TemplateDisplay(TemplateSettings(line="{speed:1}", interval_ms=40), -2), []
    final = ticks[-1][0]
    for tick, (speed, room) in enumerate([*ticks, *[(final, True)] * 3]):
        if room and (data := display.show(frame(speed_kmh=speed), tick / 60)):
            sent.append((tick, data))
    assert sent[-1][1] == b"%d\n" % final
    assert all(later - earlier >= 3 for (earlier, _), (later, _) in pairwise(sent))


def test_it_waits_for_the_bootloader_repeats_each_second_and_ends_at_rest():
    display = TemplateDisplay(TemplateSettings(line="{speed:2}{doors_closed:1}"), 0)
    assert display.goodbye() == b""
    moving = frame(speed_kmh=50, lamps=Lamp.DOORS_CLOSED)
    assert [tick for tick in range(300) if display.show(moving, tick / 60)] == [120, 180, 240]
    assert display.goodbye() == b" 00\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        *(("{sped:3}", "Did you mean 'speed'"), ("{speed}", "give a width"), ("{speed:999}", "give a width")),
        *(("{speed:2.1}", "Widen it"), ("{speed:3", "do not pair"), ("{speed!r:3}", "has a '!'")),
        *(("{speed.real:3}", "Write a name"), ("速{speed:3}", "fit in a byte"), ("", "0 characters")),
    ],
)
def test_a_bad_line_is_explained(line, words):
    with pytest.raises(UserError, match=f"config.toml: .*{words}"):
        validate({"line": line}, TemplateSettings, "config.toml")


def test_a_users_file_is_a_protocol_and_a_bad_one_disables_only_itself(config_folder):
    (folder := config_folder / "templates").mkdir()
    (folder / "nextion.toml").write_text('line = "{brake:1}"\nbaud = 57600')
    (folder / "broken.toml").write_text('line = "{brake}"')
    found = display_kinds(None, None)
    assert found["nextion"].usual_baud == 57600
    for name, words in ("broken", "broken.toml: in the field {brake}"), ("template", "no .template. table"):
        assert name in found
        with pytest.raises(UserError, match=words):
            found[name]
