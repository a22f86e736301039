"""The files that are made from the profiles. `python -m tests.controllers.generated` rewrites them."""

import re
from pathlib import Path

from bridge.calibrating.overlay import with_shipped_curves
from bridge.controllers.catalogue import Catalogue
from bridge.handles import Notches
from bridge.system.rules import RULES_NAME, udev_rules

PROJECT = Path(__file__).parents[2]
RULES = PROJECT / "udev" / RULES_NAME
PAGE = PROJECT / "docs/controllers.md"
CAB_FUNCTIONS = ("horn", "doors", "acknowledge", "pause", "resync")


def _table(heads, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heads, ["---"] * len(heads), *rows])


def _model(profile):
    is_found = profile.model == "keyboard" or any(not each.shared for each in profile.ids)
    return f"`{profile.model}`" + "\\*" * (not is_found)


def _ids(profile):
    return ", ".join(each.id + (f"/{each.release:04X}" if each.release else "") for each in profile.ids)


def _notches(profile):
    notches = with_shipped_curves(profile).notches(Notches(power=0, brake=0))
    counts = f"P{notches.power}/B{notches.brake}"
    is_told = "cartridge" in profile.title or not (notches.power and notches.brake)
    return "" if is_told else f", {counts}"


def _models(profiles):
    rows = [
        [_model(each), each.title + _notches(each), _ids(each), each.checked_against] for each in profiles
    ]
    return _table(["Model", "Controller", "USB ID", "Checked against"], rows)


def _buttons_for(profile, function):
    """Without the names that only repeat another: a function's own switch, and a d-pad made of keys."""
    buttons = [button for button, does in profile.functions.items() if does == function]
    return ", ".join(f"`{each}`" for each in buttons if not re.search("_SWITCH$|^DPAD_", each))


def _buttons(profiles):
    models = {}
    for profile in profiles:
        if profile.type != 0 and profile.functions:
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
