import pytest

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Preferences
from bridge.controllers.protocols import make_decoder
from bridge.errors import UserError


@pytest.fixture
def add(config_folder):
    (config_folder / "profiles").mkdir()
    return lambda name, text: (config_folder / "profiles" / f"{name}.toml").write_text(text)


def test_a_user_adds_an_id_to_a_shipped_profile(add):
    add("dgoc-44u", 'ids = [{ id = "1234:abcd" }]')
    assert {each.id for each in Catalogue().get("dgoc-44u").ids} == {"1234:abcd", "0ae4:0003"}


def test_a_user_adds_a_model_like_another(add):
    add("a-mine", 'like = "DGOC-44U"\ntitle = "Mine"\n[power]\nat = 2\ncodes = { N = 1, P1 = 2 }')
    mine = Catalogue().get("A-Mine")
    decoder = make_decoder(mine)
    decoder.read(bytes([0x8A, 0, 2, 0]), 0)
    assert (decoder.handles[:2], mine.ids) == ((1, 1), ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("titel = 1", "Did you mean 'title'"),
        (
            'like = "joystick"\nhandle = { at = "axis0", marks = { EB = 0, P5 = 99, N = 200 } }',
            "out of order",
        ),
        ('like = "dgoc-44u"\npower = { at = 1, mask = 15, codes = { N = 16 } }', "outside the mask"),
        ('like = "dgoc-44u"\npower = { at = 1, codes = { P1 = 1 } }', "no code for N"),
        ('like = "dgoc-44u"\nfunctions = { STRAT = "emergency" }', "Did you mean 'START'"),
        ('like = "dgoc-44u"\nfunctions = { A = "power_up" }', "only for a profile with type = 0"),
        ('like = "master-controller"\ntype = 0\nfunctions = { A = "power_up" }', "Keep one of the two"),
        ('like = "numbers"\nbrake = { at = 1 }', 'Write "2 of 3"'),
        ('like = "numbers"\nbrake = { at = "1 of 1", span = [0, inf] }', "two plain numbers"),
        ('like = "levers"\nfirst_button = 1', "only for a GIPI board"),
        ("[[[", "not valid TOML"),
        ('like = "bad"', "no usable model"),
        ('like = "dgoc-44u"\n[power]\nat = 1\ncodes = { Q1 = 2 }', "'Q1' is not a position"),
        ('like = "dgoc-44u"\n[power]\nat = "axis1"', "does not suit link"),
        ('like = "dgoc-44u"\n[power]\ncontacts = ["X"]\ncodes = { N = 1 }', "Add it under"),
        ('like = "dgoc-44u"\nids = [{ id = "1234:abcd\\", RUN+=\\"x" }]', "ids[1].id"),
    ],
)
def test_a_bad_profile_disables_only_itself(add, text, cause):
    add("bad", text)
    catalogue = Catalogue()
    assert list(catalogue.problems) == ["bad"]
    assert "bad.toml" in catalogue.problems["bad"]
    assert cause in catalogue.problems["bad"]
    assert catalogue.get("dgoc-44u").type == 2


@pytest.mark.parametrize(("word", "brake"), [(b"TSA05", 5), (b"TSE99", 6), (b"TSB30", 6), (b"TSB20", 6)])
def test_a_master_controller_set_to_b5_takes_any_word_beyond_as_emergency(word, brake):
    decoder = make_decoder(
        Catalogue({"master-controller": Preferences(brake_notches=5)}).get("master-controller")
    )
    decoder.read(word, 0)
    assert (decoder.handles.brake, decoder.notches.emergency) == (brake, 6)


def test_buttons_are_remapped_by_name():
    functions = Catalogue({"dgoc-44u": Preferences(functions={"d": "horn"})}).get("dgoc-44u").functions
    assert (functions["D"], functions["C"]) == ("horn", "doors")
    with pytest.raises(UserError, match="Did you mean 'START'"):
        Catalogue({"dgoc-44u": Preferences(functions={"STRAT": "horn"})})


@pytest.mark.parametrize(("count", "full_service"), [(7, 7), (12, 8)])
def test_no_notch_count_makes_b8_emergency_or_puts_full_service_out_of_reach(count, full_service):
    decoder = make_decoder(Catalogue({"zuiki-mascon": Preferences(brake_notches=count)}).get("zuiki-mascon"))
    decoder.read(bytes.fromhex("00000f8005808000"), 0)
    assert decoder.handles.brake == decoder.notches.brake == full_service
