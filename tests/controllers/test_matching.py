"""IDs, names and releases are those that train-controller-db and SDL publish."""

import pytest
from msgspec.structs import replace

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.matching import Node, best_profile, is_mascon, nodes_for, sharing_profiles
from bridge.controllers.profile import UsbId

MODELS = Catalogue(with_users=False).profiles
PROFILES = list(MODELS.values())
MASCON_NAME = "One Handle MasCon for Nintendo Switch"


def node(link, usb_id, product="", release=None):
    return Node(
        link,
        f"/dev/{link}-{usb_id}-{product}-{release}",
        usb_id,
        product,
        release,
        is_joystick=link == "evdev",
    )


@pytest.mark.parametrize(
    ("plugged", "model"),
    [
        (node("hid", "0f0d:00c1", MASCON_NAME), "zuiki-mascon"),
        (node("hid", "0f0d:00c1", "HORI CO.,LTD. HORIPAD S"), None),
        (node("hid", "0f0d:00c1"), None),
        (node("evdev", "0f0d:00c1", MASCON_NAME), None),
        (node("usb", "0f0d:00c1", MASCON_NAME), None),
        *((node("hid", f"33dd:000{number}"), "zuiki-mascon") for number in range(1, 6)),
        (node("hid", "33dd:0006"), "zuiki-mascon-pro"),
        (node("hid", "0ae4:0003"), "dgoc-44u"),
        (node("usb", "0ae4:0004", release=0x0102), "tcpp-20009"),
        (node("usb", "0ae4:0004", release=0x0100), "mtc-p5b8"),
        (node("usb", "0ae4:0007", release=0x0100), "tcpp-20014"),
        (node("usb", "0ae4:0007", release=0x0102), "tcpp-20014"),
        (node("usb", "0ae4:0101", release=0x0A00), "mtc-p13b7"),
        (node("usb", "0ae4:0101", release=0x0900), None),
        (node("hid", "1209:d500", release=0x0300), None),
        (node("evdev", "0079:0006"), None),
        (node("evdev", "0925:8888"), None),
    ],
)
def test_what_is_claimed_unasked(plugged, model):
    for profiles in PROFILES, PROFILES[::-1]:
        assert best_profile(plugged, profiles) is MODELS.get(model)


def test_a_serial_port_is_never_claimed_even_by_its_id():
    board = replace(MODELS["levers"], ids=(UsbId(id="2341:0043"),))
    assert best_profile(node("serial", "2341:0043"), [board]) is None


def test_a_users_profile_wins_over_a_shipped_one_with_the_same_id():
    own = replace(MODELS["dgc-255"], model="own", ids=(UsbId(id="0AE4:0003"),))
    assert best_profile(node("hid", "0ae4:0003"), [*PROFILES, own]) is own


def test_naming_a_model_reaches_its_shared_id_and_no_look_alike():
    sanying, horipad = node("evdev", "0079:0006"), node("hid", "0f0d:00c1", "HORIPAD S")
    assert sharing_profiles(sanying, PROFILES) == [MODELS["ohc-pc01"]]
    assert not is_mascon(sanying, PROFILES)
    assert nodes_for(MODELS["ohc-pc01"], [horipad, sanying], PROFILES) == [sanying]
    assert nodes_for(MODELS["zuiki-mascon"], [horipad, sanying], PROFILES) == []


def test_a_named_model_prefers_its_own_unit_to_one_that_another_model_fits_better():
    cartridge, type_2 = node("usb", "0ae4:0004", release=0x0100), node("usb", "0ae4:0004", release=0x0102)
    assert nodes_for(MODELS["tcpp-20009"], [cartridge, type_2], PROFILES) == [type_2, cartridge]


def test_any_gamepad_is_no_keyboard_and_no_mascon_whose_hid_node_has_yet_to_appear():
    pad, mascon = node("evdev", "0f0d:00c1", "HORIPAD S"), node("evdev", "0f0d:00c1", MASCON_NAME)
    keyboard = node("evdev", "046d:c31c")._replace(is_joystick=False)
    assert nodes_for(MODELS["gamepad"], [keyboard, mascon, pad], PROFILES) == [pad]


def test_an_identity_outlasts_the_nodes_number_wherever_the_device_allows():
    assert Node("hid", "/dev/hidraw3", "05f3:00d2").identity == "05f3-00d2"
    assert Node("serial", "/dev/ttyACM1", "2341:0043", serial_number="75A3").identity == "2341-0043-75A3"
    assert Node("serial", "/dev/ttyUSB1", "1a86:7523").identity == "/dev/ttyUSB1"
