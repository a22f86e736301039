import pytest
from msgspec.structs import replace

from bridge.calibrating.overlay import calibrated, calibration_path
from bridge.controllers.profile import Switch
from bridge.errors import UserError
from tests.bench import SHIPPED

LEVERS = SHIPPED.get("levers")


def store(text, model="levers", identity=""):
    path = calibration_path(model, identity)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def test_a_device_s_file_lies_over_the_model_s_and_that_over_the_shipped_curve():
    assert calibrated(LEVERS).brake.thresholds == (40, 100, 137, 216)
    store("[brake]\nthresholds = [1, 2, 3, 4]\n[power]\nmarks = { N = 9, P3 = 99 }")
    store("[brake]\nthresholds = [5, 6, 7, 8]", identity="2341-0043-A")
    mine, other = calibrated(LEVERS, "2341-0043-A"), calibrated(LEVERS, "2341-0043-B")
    assert (mine.brake.thresholds, other.brake.thresholds) == ((5, 6, 7, 8), (1, 2, 3, 4))
    assert (mine.brake.at, mine.power.marks) == (1, {"N": 9, "P3": 99})
    assert mine.reverser.equal_bands == (0, 256)


def test_a_port_is_found_under_any_of_its_names(tmp_path):
    (link := tmp_path / "by-id").symlink_to(port := tmp_path / "ttyUSB0")
    store("[brake]\nthresholds = [5, 6, 7, 8]", identity=str(link))
    assert calibrated(LEVERS, str(port)).brake.thresholds == (5, 6, 7, 8)
    assert calibrated(LEVERS, str(tmp_path / "ttyUSB1")).brake.thresholds == (40, 100, 137, 216)


def test_a_serial_number_stays_a_name(config_folder):
    assert calibration_path("levers", "../../a b\n").parent == config_folder / "calibrations"


def test_a_file_without_a_curve_keeps_the_shipped_one():
    store("[brake]\nhysteresis = 5", "tcpp-20014")
    brake = calibrated(SHIPPED.get("tcpp-20014")).brake
    assert (brake.thresholds, brake.hysteresis, brake.at, brake.invalid) == ((40, 100, 137, 213), 5, 0, 0)


def test_one_input_is_never_two_levers():
    store("[brake]\nat = 0\nthresholds = [5, 6, 7, 8]")
    assert list(calibrated(LEVERS).levers()) == ["brake", "reverser"]
    store('[brake]\nat = "axis2"\nthresholds = [5, 6, 7, 8]', "joystick")
    assert list(calibrated(SHIPPED.get("joystick")).levers()) == ["brake"]


def test_a_button_gives_up_a_key_that_was_learned_for_another():
    store('[buttons]\nA = { at = "key314" }', "classic")
    buttons = calibrated(SHIPPED.get("classic")).buttons
    assert (buttons["A"], "SELECT" in buttons) == (Switch(at="key314"), False)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[brake]\nthresholds = [40, 137, 100, 216]", "40, 137, 100, 216 are out of order"),
        ("[brake]\nthresholds = [40, 100, 137, 256]", "could never reach 256"),
        ("[brake]\nthresholds = [40, 100, 137, 216]\ntravel = [35, 215]", "could never reach 216"),
        ("[brake]\nthresholds = [40, 100, 137, 216]\ntravel = [41, 220]", "could never reach 40"),
        ("[brake]\nthresholds = [40, 100, 137, nan]", "will not do"),
        ("[brake]\nmarks = { B0 = 10, B8 = 200 }", "no position EB"),
        ("[power]\nmarks = { P1 = 10, P5 = 200 }", "no position N"),
        ("[brake]\nmarks = { B0 = 10, B2 = 50, B1 = 90, EB = 200 }", "marks are out of order"),
        ('[brake]\nat = "axis0"\nthresholds = [1, 2, 3, 4]', "does not suit link"),
        ("[brake]\ntreshold = 3", "Did you mean 'thresholds'"),
        ('[brake]\nthresholds = [1, 2, 3, 4]\ngives = { EB = "B6" }', "EB must give itself"),
        ('[brake]\nthresholds = [1, 2, 3, 4]\ngives = { B1 = "B5" }', "out of order"),
        ('[brake]\nthresholds = [1, 2, 3, 4]\ngives = { B1 = "P1" }', "not a position of a brake"),
        ("[power]\nmarks = { N = 10, P = 200 }\nhalf_way = 50", "between the two readings of travel"),
        ("[power]\nnoise = [[10, -1]]", "will not do"),
        ("format = 2", "reads format 1"),
        ("[brake", "not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_what_is_wrong(text, complaint):
    path = store(text)
    with pytest.raises(UserError) as caught:
        calibrated(LEVERS)
    assert str(path) in str(caught.value)
    assert complaint in str(caught.value)


def test_a_valve_needs_thresholds():
    with pytest.raises(UserError, match="four thresholds"):
        calibrated(replace(SHIPPED.get("raildriver"), valve=True))
