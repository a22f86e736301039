"""The shipped profiles, with the user's own laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from bridge.controllers.inputs import HAT_BUTTONS
from bridge.controllers.profile import Preferences, Profile
from bridge.errors import UserError, suggest
from bridge.files.places import config_folder
from bridge.files.reading import read_toml
from bridge.files.validation import validate

SHIPPED_PROFILES = Path(__file__).with_name("profiles")


def _laid_over(base: dict[str, Any], tables: dict[str, Any]) -> dict[str, Any]:
    merged = base | tables
    for key in ("buttons", "functions"):
        if isinstance(tables.get(key), dict):
            merged[key] = base.get(key, {}) | tables[key]
    return merged


class Catalogue:
    """A profile that cannot be read disables only itself: its message is in `problems`."""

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
                if str(like) in self._paths:
                    self._load(like)
                if str(like) not in self._tables:
                    raise UserError(
                        f"{path}: like: no usable model {like!r}. {suggest(str(like), self._tables)}"
                    )
                tables = _laid_over(self._tables[like] | {"ids": []}, tables)
            elif (shipped := self._tables.get(model)) is not None:
                if isinstance(tables.get("ids"), list):
                    tables["ids"] += shipped.get("ids", [])
                tables = _laid_over(shipped, tables)
            self.profiles[model] = validate(tables | {"model": model}, Profile, path)
            self._tables[model] = tables
        except UserError as error:
            self.profiles.pop(model, None)
            self.problems[model] = str(error)


def button_names(profile: Profile) -> list[str]:
    names = [*profile.buttons, *profile.functions, *(HAT_BUTTONS if profile.hat else ())]
    return names + list(profile.words.press.values()) if profile.words else names


def _with_preferences(profile: Profile, wishes: Preferences) -> Profile:
    place = f"In the config file, models.{profile.model}"
    functions = dict(profile.functions)
    names = {name.lower(): name for name in button_names(profile)}
    for button, function in wishes.functions.items():
        if profile.link == "terminal" and len(button) == 1:
            functions[button.lower()] = function
        elif button.lower() in names:
            functions[names[button.lower()]] = function
        else:
            raise UserError(
                f"{place}.functions: there is no button '{button}'. {suggest(button, names.values())}"
            )
    return replace(
        profile,
        power_notches=wishes.power_notches or profile.power_notches,
        brake_notches=wishes.brake_notches or profile.brake_notches,
        valve=wishes.valve or profile.valve,
        functions=functions,
    )
