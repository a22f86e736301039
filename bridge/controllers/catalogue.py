"""The shipped profiles, with the user's own laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from bridge.controllers.bids import BUTTONS as BIDS_BUTTONS
from bridge.controllers.curve import check_curve
from bridge.controllers.inputs import HAT_BUTTONS
from bridge.controllers.keyboard import KEY_NAMES
from bridge.controllers.lever_board import SWITCH_BUTTONS, with_switch_functions
from bridge.controllers.profile import Preferences, Profile, Step
from bridge.errors import UserError, suggest
from bridge.files.places import config_folder
from bridge.files.reading import laid_over, read_toml
from bridge.files.validation import validate
from bridge.handles import CabFunction

SHIPPED_PROFILES = Path(__file__).with_name("profiles")
_MERGED = ("buttons", "functions")


class Catalogue:
    """Every profile, by model. An unreadable one disables only itself, and its error is in `problems`."""

    def __init__(self, preferences: Mapping[str, Preferences] = {}, with_users: bool = True) -> None:
        self.profiles: dict[str, Profile] = {}
        self.problems: dict[str, str] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        for folder in [SHIPPED_PROFILES, config_folder() / "profiles"][: 1 + with_users]:
            self._paths = {path.stem.lower(): path for path in sorted(folder.glob("*.toml"))}
            while self._paths:
                self._load(next(iter(self._paths)))
        for model, wishes in preferences.items():
            if model.lower() not in self.problems:
                self.profiles[model.lower()] = _with_preferences(self.get(model), wishes)

    def get(self, model: str) -> Profile:
        if model.lower() in self.problems:
            raise UserError(self.problems[model.lower()])
        if model.lower() not in self.profiles:
            raise UserError(f"There is no controller model '{model}'. {suggest(model, self.profiles)}")
        return self.profiles[model.lower()]

    def _load(self, model: str) -> None:
        path = self._paths.pop(model)
        try:
            tables = read_toml(path)
            if (like := tables.pop("like", None)) is not None:
                like = str(like).lower()
                if like in self._paths:
                    self._load(like)
                if like not in self._tables:
                    raise UserError(f"{path}: like: no usable model {like!r}. {suggest(like, self._tables)}")
                tables = laid_over(self._tables[like] | {"ids": []}, tables, _MERGED)
            elif (shipped := self._tables.get(model)) is not None:
                if isinstance(tables.get("ids"), list):
                    tables["ids"] += shipped.get("ids", [])
                tables = laid_over(shipped, tables, _MERGED)
            profile = validate(tables | {"model": model}, Profile, path)
            self.profiles[model] = _checked(with_switch_functions(profile), path)
            self._tables[model] = tables
        except UserError as error:
            self.profiles.pop(model, None)
            self.problems[model] = str(error)


def _button_names(profile: Profile) -> list[str]:
    if profile.link == "terminal":
        return list(KEY_NAMES)
    if profile.protocol == "bids":
        return list(BIDS_BUTTONS)
    if profile.protocol == "levers":
        return [*profile.buttons, *(HAT_BUTTONS if profile.hat else ()), *SWITCH_BUTTONS]
    names = [*profile.buttons, *(HAT_BUTTONS if profile.hat else ())]
    return names + list(profile.words.press.values()) if profile.words else names


def _checked(profile: Profile, source: object) -> Profile:
    """Raises UserError for a profile that parses, but would do nothing or the wrong thing."""
    buttons = _button_names(profile)
    try:
        if profile.first_button and profile.protocol != "bids":
            raise ValueError("first_button is only for a GIPI board. Put it under [models.bids].")
        for role, lever in profile.levers().items():
            if lever.has_curve:
                check_curve(role, lever)
            elif lever.codes and role in ("power", "handle") and "N" not in lever.codes:
                raise ValueError(f"{role} has no code for N, so could never be seen at off. Add it.")
        for button, function in profile.functions.items():
            if button not in buttons:
                raise ValueError(f"functions: there is no button '{button}'. {suggest(button, buttons)}")
            if profile.type != 0 and function in get_args(Step) and function != "emergency":
                remedy = f"Choose from: {', '.join(get_args(CabFunction))}, emergency, quit, none."
                raise ValueError(f"functions: '{function}' is only for a profile with type = 0. {remedy}")
    except ValueError as error:
        raise UserError(f"{source}: {error}") from error
    return profile


def _with_preferences(profile: Profile, wishes: Preferences) -> Profile:
    names = {name.lower(): name for name in _button_names(profile)}
    functions = {names.get(button.lower(), button): function for button, function in wishes.functions.items()}
    wished = replace(
        profile,
        power_notches=wishes.power_notches or profile.power_notches,
        brake_notches=wishes.brake_notches or profile.brake_notches,
        valve=wishes.valve or profile.valve,
        first_button=profile.first_button if wishes.first_button is None else wishes.first_button,
        functions=profile.functions | functions,
    )
    return _checked(wished, profile.model)
