import pytest

from bridge.emulation.emulator import Target
from bridge.emulation.loading import SHIPPED_PRESETS, load_emulator
from bridge.errors import UserError
from bridge.links import uinput
from tests.emulation import games


def state(emulator, power=0, brake=0, reverser=1, held=(), now_s=0):
    return emulator.state(Target(power, brake, reverser, frozenset(held)), now_s)


def test_the_joystick_suits_both_openbve_and_pcsx2():
    joystick = load_emulator("joystick")
    for power in range(6):
        for brake in range(10):
            axes = state(joystick, power, brake)
            assert (games.openbve_notch(axes["ABS_X"], 5), games.openbve_notch(axes["ABS_Y"], 9)) == (
                power,
                brake,
            )
            assert tuple(map(games.pcsx2_notch, (axes["ABS_X"], axes["ABS_Y"]), games.PCSX2_TYPE_2)) == (
                power,
                brake,
            )
    assert [state(joystick, reverser=way)["ABS_Z"] for way in (-1, 0, 1)] == [0, 128, 255]


def test_the_shinkansen_joystick_meets_each_of_pcsx2s_bands():
    joystick, (powers, brakes) = load_emulator("joystick-shinkansen"), games.PCSX2_SHINKANSEN
    assert [games.pcsx2_notch(state(joystick, power=n)["ABS_X"], powers) for n in range(14)] == [*range(14)]
    assert [games.pcsx2_notch(state(joystick, brake=n)["ABS_Y"], brakes) for n in range(9)] == [*range(9)]


@pytest.mark.parametrize(("powers", "brakes"), [(5, 8), (1, 1), (4, 7), (31, 31)])
def test_one_axis_gives_openbve_every_notch_of_any_train(tmp_path, powers, brakes):
    (file := tmp_path / "mine.toml").write_text(
        f'like = "joystick-one-handle"\npower_notches = {powers}\nbrake_notches = {brakes}'
    )
    joystick = load_emulator(str(file))
    for power in range(powers + 1):
        for brake in range(brakes + 2):
            seen = games.openbve_one_handle(state(joystick, power, brake)["ABS_Y"], powers, brakes)
            assert seen == (0 if brake else power, brake)


def test_the_zuiki_has_the_published_codes_and_buttons():
    zuiki = load_emulator("zuiki")
    sweep = [state(zuiki, brake=n) for n in range(9, 0, -1)] + [state(zuiki, power=n) for n in range(6)]
    assert bytes(each["ABS_Y"] for each in sweep).hex(" ") == "00 05 13 20 2e 3c 49 57 65 80 9f b7 ce e6 ff"
    assert [310 in each for each in sweep] == [True] + [False] * 14  # ZL
    idle = {"ABS_X": 128, "ABS_Y": 128, "ABS_Z": 128, "ABS_RZ": 128}
    pressed = {306: 1, 313: 1, 317: 1, "ABS_HAT0X": 1, "ABS_HAT0Y": -1}
    assert state(zuiki, held=["horn", "pause", "CAPTURE", "UP", "RIGHT", "PEDAL"]) == idle | pressed


@pytest.fixture
def open_device(monkeypatch, tmp_path):
    monkeypatch.setattr(uinput, "NODE", str(tmp_path / "uinput"))

    def open_it(name):
        emulator = load_emulator(name)
        uinput.VirtualDevice(emulator.shape, state(emulator), name)

    return open_it


@pytest.mark.parametrize("name", sorted(path.stem for path in SHIPPED_PRESETS.glob("*.toml")))
def test_a_shipped_preset_lacks_nothing_but_uinput(name, open_device):
    with pytest.raises(UserError, match="sudo modprobe uinput"):
        open_device(name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('name = "x"', "kind is missing"),
        ('like = "jret"', "Did you mean 'jrets'"),
        ("like = [1]", "no preset"),
        ('like = "bve"\nhold_ms = 0', "at least 1"),
        ('like = "bve"\nname = "運転台"', "plain ASCII"),
        ('like = "bve"\nkeys.emergency = "KEY_SLSH"', "Did you mean 'KEY_SLASH'"),
        ('like = "bve"\nkeys.emergency = "ABS_X"', "'ABS_X' is no KEY_ code"),
        ('like = "bve"\nbuttons.horn = "KEY_Z"', "KEY_Z has two jobs"),
        ('like = "bve"\nbuttons.hron = "KEY_H"', "Did you mean 'horn'"),
        ('like = "joystick"\npower_notches = 4', "6 values for 5 positions"),
    ],
)
def test_a_bad_preset_is_explained(tmp_path, open_device, text, words):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=f"mine.toml.*{words}"):
        open_device(str(file))
