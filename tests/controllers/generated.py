"""The files that are made from the profiles. `python -m tests.controllers.generated` rewrites them."""

import re
from pathlib import Path

from bridge.calibrating.overlay import with_shipped_curves
from bridge.controllers.catalogue import Catalogue
from bridge.handles import Notches
from bridge.system.rules import RULES_NAME, udev_rules
from tests.kernel.models import FOUND, NAMED, OTHERS
from tests.kernel.units import PUBLISHED

PROJECT = Path(__file__).parents[2]
RULES = PROJECT / "udev" / RULES_NAME
PAGE = PROJECT / "docs/controllers.md"
LINKS = {"hid": "hidraw", "usb": "libusb", "evdev": "evdev", "serial": "serial", "terminal": "terminal"}
CAB_FUNCTIONS = ("horn", "doors", "acknowledge", "pause", "resync", "emergency")


def _table(heads, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, ["---"] * len(heads), *rows])


def _found_by(profile):
    ids = [
        each.id
        + (f" release {each.release:04X}" if each.release else "")
        + (f' named "{each.product}"' if each.product else "")
        + (", **name it**" if each.shared else "")
        for each in profile.ids
    ]
    return ", ".join(ids) or ("always on" if profile.link == "terminal" else "**name it**")


def _notches(profile):
    notches = with_shipped_curves(profile).notches(Notches(power=0, brake=0))
    return f"P{notches.power or '*'}/B{notches.brake or '*'}".replace("*", "n")


def _models(profiles):
    in_suite = dict.fromkeys(OTHERS, "made up")
    for trial in FOUND + NAMED:
        in_suite[trial.model] = "published" if trial.model in PUBLISHED else "made up"
    return _table(
        ["Model", "Controller", "Found by", "Link", "Notches", "Checked against", "Kernel suite"],
        [
            [
                *(f"`{each.model}`", each.title, _found_by(each), LINKS[each.link], _notches(each)),
                *(each.checked_against, in_suite.get(each.model, "no")),
            ]
            for each in profiles
        ],
    )


def _buttons_for(profile, function):
    return ", ".join(f"`{button}`" for button, does in profile.functions.items() if does == function)


def _buttons(profiles):
    models = {}
    for profile in profiles:
        if profile.type != 0:
            row = tuple(_buttons_for(profile, function) for function in CAB_FUNCTIONS)
            models.setdefault(row, []).append(profile.model)
    return _table(["Models", *CAB_FUNCTIONS], [[", ".join(names), *row] for row, names in models.items()])


def _keys(profiles):
    keyboard, gamepad = (
        next(each for each in profiles if each.model == name) for name in ("keyboard", "gamepad")
    )
    functions = dict.fromkeys([*keyboard.functions.values(), *gamepad.functions.values()])
    rows = [[each, _buttons_for(keyboard, each), _buttons_for(gamepad, each)] for each in functions]
    return _table(["Function", "Keyboard", "Gamepad"], rows)


def generated():
    """What each file should hold."""
    catalogue = Catalogue(with_users=False)
    assert not catalogue.problems, catalogue.problems  # or a broken profile would quietly lose its rule
    profiles = sorted(catalogue.profiles.values(), key=lambda profile: profile.model)
    tables = {"models": _models(profiles), "buttons": _buttons(profiles), "keys": _keys(profiles)}
    page = re.sub(
        r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
        lambda block: f"{block[1]}\n{tables.pop(block[2])}\n{block[3]}",
        PAGE.read_text(),
        flags=re.DOTALL,
    )
    assert not tables, f"{PAGE} has lost the marks for {', '.join(tables)}"
    return {RULES: udev_rules(profiles), PAGE: page}


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content)
