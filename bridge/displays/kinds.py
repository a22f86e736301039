"""The display protocols that `--display` can name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bridge.displays.bids import BidsDisplay
from bridge.displays.cab_line import CabLine
from bridge.displays.display import Display
from bridge.displays.settings import BidsSettings, TemplateSettings
from bridge.displays.template import TemplateDisplay
from bridge.errors import UserError
from bridge.files.places import config_folder
from bridge.files.reading import load_toml

SHIPPED_TEMPLATES = Path(__file__).with_name("templates")


class DisplayKind(NamedTuple):
    usual_baud: int
    start: Callable[[float], Display]  # given the time at which the port opened
    controller: str | None = None  # the controller model, if such a board is always a controller too
    keyboard: str = ""  # the model that reads such a board's keys, if it types any
    binary_ending: bytes = b""  # ends each reply of a board that answers in something other than text


class _Kinds(dict[str, DisplayKind]):
    """The display protocols by name. A template that cannot be read stops only a run that names it."""

    def __init__(self) -> None:
        self.problems: dict[str, str] = {}

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.problems

    def __missing__(self, name: str) -> DisplayKind:
        raise UserError(self.problems[name])


def _of_template(template: TemplateSettings) -> DisplayKind:
    ending = b"" if template.terminator.isascii() else template.terminator.encode("latin-1")
    start = partial(TemplateDisplay, template)
    return DisplayKind(template.baud, start, keyboard=template.keyboard, binary_ending=ending)


def display_kinds(bids: BidsSettings | None, template: TemplateSettings | None) -> dict[str, DisplayKind]:
    """Every display protocol. A template file adds one of its name, and a user's replaces a shipped one."""
    found = _Kinds()
    folders = SHIPPED_TEMPLATES, config_folder() / "templates"
    files = {path.stem.lower(): path for folder in folders for path in sorted(folder.glob("*.toml"))}
    for name, path in files.items():
        try:
            found[name] = _of_template(load_toml(path, TemplateSettings))
        except UserError as error:
            found.problems[name] = str(error)
    if template:
        found["template"] = _of_template(template)
    else:
        found.problems["template"] = (
            '--display template: the config file has no [template] table. Add one, with line = "{speed:3}".'
        )
    found["cab"] = DisplayKind(115200, CabLine)
    found["bids"] = DisplayKind(
        19200, lambda opened_s: BidsDisplay(bids or BidsSettings()), controller="bids"
    )
    return found
