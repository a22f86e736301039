import itertools
import re
from pathlib import Path

import pytest

from bridge.config import Config
from bridge.daemon.emulation_output import EmulationOutput
from bridge.emulation.emulator import Target
from bridge.emulation.loading import SHIPPED_PRESETS, load_emulator
from bridge.errors import UserError
from bridge.links import uhid, uinput
from tests.bench import Bench
from tests.emulation import games
from tests.kernel.units import PUBLISHED

X, Y, Z = range(3)  # the first bytes of a joystick's report
PAGE = Path(__file__).parents[2] / "docs/emulation.md"


_seconds = itertools.count()


def report(emulator, power=0, brake=0, reverser=1, held=()):
    return emulator.report(Target(power, brake, reverser, frozenset(held)), next(_seconds))


def test_the_joystick_suits_both_openbve_and_pcsx2():
    joystick = load_emulator("joystick")
    for power in range(6):
        for brake in range(10):
            axes = report(joystick, power, brake)
            assert (games.openbve_notch(axes[X], 5), games.openbve_notch(axes[Y], 9)) == (
                power,
                brake,
            )
            assert tuple(map(games.pcsx2_notch, (axes[X], axes[Y]), games.PCSX2_TYPE_2, strict=True)) == (
                power,
                brake,
            )
    assert [report(joystick, reverser=way)[Z] for way in (-1, 0, 1)] == [0, 128, 255]


def test_the_shinkansen_joystick_meets_each_of_pcsx2s_bands():
    joystick, (powers, brakes) = load_emulator("joystick-shinkansen"), games.PCSX2_SHINKANSEN
    assert [games.pcsx2_notch(report(joystick, power=n)[X], powers) for n in range(14)] == [*range(14)]
    assert [games.pcsx2_notch(report(joystick, brake=n)[Y], brakes) for n in range(9)] == [*range(9)]


@pytest.mark.parametrize(("powers", "brakes"), [(5, 8), (1, 1), (4, 7), (31, 31)])
def test_one_axis_gives_openbve_every_notch_of_any_train(tmp_path, powers, brakes):
    (file := tmp_path / "mine.toml").write_text(
        f'like = "joystick-one-handle"\npower_notches = {powers}\nbrake_notches = {brakes}'
    )
    joystick = load_emulator(str(file))
    for power in range(powers + 1):
        for brake in range(brakes + 2):
            seen = games.openbve_one_handle(report(joystick, power, brake)[Y], powers, brakes)
            assert seen == (0 if brake else power, brake)


@pytest.mark.parametrize("name", ["zuiki", "zuiki-switch"])
def test_the_zuiki_has_the_published_descriptor_codes_and_buttons(name):
    zuiki = load_emulator(name)
    assert zuiki.shape.descriptor.hex() == PUBLISHED["zuiki-mascon"][1]
    sweep = [report(zuiki, brake=n) for n in range(9, 0, -1)] + [report(zuiki, power=n) for n in range(6)]
    assert bytes(each[4] for each in sweep).hex(" ") == "00 05 13 20 2e 3c 49 57 65 80 9f b7 ce e6 ff"
    assert [each[0] for each in sweep] == [0x40] + [0] * 14  # ZL
    assert report(zuiki).hex(" ") == "00 00 0f 80 80 80 80 00"
    held = ["horn", "pause", "CAPTURE", "UP", "RIGHT", "PEDAL", "D"]
    assert report(zuiki, held=held).hex(" ") == "06 22 01 80 80 80 80 00"


def test_the_dgoc_44u_has_the_published_descriptor_codes_and_buttons():
    dgoc = load_emulator("dgoc-44u")
    assert dgoc.shape.descriptor.hex() == PUBLISHED["dgoc-44u"][1]
    assert bytes(report(dgoc, brake=n)[0] for n in range(10)).hex(" ") == "79 8a 94 9a a2 a8 af b2 b5 b9"
    assert bytes(report(dgoc, power=n, brake=3)[1] for n in range(6)).hex(" ") == "81 6d 54 3f 21 00"
    names = "horn", "acknowledge", "doors", "D", "resync", "pause", "B"
    assert [report(dgoc, held=[name])[3] for name in names] == [1, 2, 4, 8, 16, 32, 8]


def test_openbves_dialog_misbinds_a_joystick_and_the_manuals_lines_put_that_right():
    lines = dict(re.findall(r"^(\w+)_FULLAXIS(,.*)$", PAGE.read_text(), re.MULTILINE))
    two_handles, one_handle = load_emulator("joystick"), load_emulator("joystick-one-handle")
    assert games.openbve_grabs(report(two_handles, brake=9)[:3]) == (X, -1)

    def reads(command, axes):
        return games.openbve_full_axis(lines[command], axes)

    for power, brake, reverser in itertools.product(range(6), range(10), (-1, 0, 1)):
        axes = report(two_handles, power, brake, reverser)
        assert games.openbve_notch(reads("POWER", axes), 5) == power
        assert games.openbve_notch(reads("BRAKE", axes), 9) == brake
        assert games.openbve_notch(reads("REVERSER", axes), 2) == reverser + 1
        axes = report(one_handle, power, brake, reverser)
        assert games.openbve_one_handle(reads("SINGLE", axes)) == (0 if brake else power, brake)


def test_modifiers_are_bits_and_six_buttons_never_crowd_out_a_handles_key(tmp_path):
    buttons = "".join(f'B{number} = "KEY_F{number}"\n' for number in range(1, 8))
    (file := tmp_path / "mine.toml").write_text(f'like = "bve"\n[buttons]\nhorn = "KEY_RIGHTALT"\n{buttons}')
    held = ["horn", *(f"B{number}" for number in range(1, 8))]
    assert report(load_emulator(str(file)), brake=9, held=held).hex(" ") == "40 00 38 3a 3b 3c 3d 3e"


@pytest.fixture
def open_device(monkeypatch, tmp_path):
    monkeypatch.setattr(uinput, "NODE", str(tmp_path / "uinput"))
    monkeypatch.setattr(uhid, "NODE", str(tmp_path / "uhid"))

    def open_it(name):
        EmulationOutput(Config(emulate=name), Bench())

    return open_it


STORED = sorted(Path(__file__).parents[1].glob("releases/*/cabbridge/my-[bgjz]*.toml"))


@pytest.mark.parametrize(
    "path", [*sorted(SHIPPED_PRESETS.glob("*.toml")), *STORED], ids=lambda path: path.stem
)
def test_a_shipped_or_stored_preset_is_a_usb_device_and_lacks_nothing_but_uhid(path, open_device):
    with pytest.raises(UserError, match=r"uhid is not available\. Run `cabbridge setup --emulate`"):
        open_device(str(path))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('name = "x"', "kind is missing"),
        ('like = "jret"', "Did you mean 'jrets'"),
        ("like = [1]", "no preset"),
        ('like = "bve"\nhold_ms = 0', "at least 1"),
        ('like = "bve"\nname = "a\\nb"', "one line"),
        (f'like = "bve"\nname = "{"運転台" * 9}"', "1 to 79 bytes"),
        ('kind = "dgoc"', "Choose from: keys, axes, zuiki, dgoc-44u"),
        ('like = "dgoc-44u"\nbuttons.horn = "ZR"', "a dgoc-44u has no button 'ZR'"),
        ('like = "tsw"\nkeys.brake_down = "KEY_D"', "needs an emergency key"),
        ('like = "bve"\nkeys.emergency = "KEY_SLSH"', "Did you mean 'KEY_SLASH'"),
        ('like = "bve"\nkeys.emergency = "ABS_X"', "'ABS_X' is no KEY_ code"),
        ('like = "joystick"\nbuttons.horn = "BTN_SOUTH"', "uinput is not available"),
        ('like = "bve"\nbuttons.horn = "KEY_Z"', "KEY_Z has two jobs"),
        ('like = "bve"\nbuttons.hron = "KEY_H"', "Did you mean 'horn'"),
        ('like = "joystick"\npower_notches = 4', "6 values for 5 positions"),
    ],
)
def test_a_bad_preset_is_explained(tmp_path, open_device, text, words):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=f"mine.toml.*{words}"):
        open_device(str(file))
