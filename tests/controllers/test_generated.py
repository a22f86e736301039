import re

import pytest

from bridge.controllers.catalogue import Catalogue
from bridge.controllers.profile import Hat, Lever, Profile, Switch, UsbId, Words
from bridge.controllers.protocols import make_decoder
from tests.controllers.generated import PAGE, RULES, generated


@pytest.mark.parametrize("path", [RULES, PAGE], ids=lambda path: path.name)
def test_it_has_not_drifted_from_the_profiles(path):
    assert path.read_text() == generated()[path], "run: python -m tests.controllers.generated"


def test_the_manual_explains_every_key_of_a_profile():
    keys = {key for table in (Profile, Lever, Switch, UsbId, Hat, Words) for key in table.__struct_fields__}
    pages = PAGE.read_text() + PAGE.with_name("calibration.md").read_text()
    assert [key for key in keys - {"model"} if f"`{key}`" not in pages] == []


def test_the_pages_own_profiles_load_and_decode(config_folder):
    (config_folder / "profiles").mkdir()
    examples = re.findall(
        r"```toml\n# ~/.config/cabbridge/(profiles/\S+)\n(.*?)```", PAGE.read_text(), re.DOTALL
    )
    for name, text in examples:
        (config_folder / name).write_text(text)
    catalogue = Catalogue()
    assert catalogue.problems == {}
    assert {"33dd:0007", "33dd:0001"} <= {each.id for each in catalogue.get("zuiki-mascon").ids}
    decoder = make_decoder(catalogue.get("my-mascon"))
    decoder.read(bytes([0x20, 0b01]), 0)
    assert decoder.handles == (0, 2, None, ("RED",))
