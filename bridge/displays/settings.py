"""The config file's tables for display protocols. docs/displays.md explains each key."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from bridge.displays.fields import line_writer
from bridge.displays.readings import reading
from bridge.files.validation import Table
from bridge.wire import Baud

PANEL_SLOTS = 1024
MAX_TEMPLATE_CHARACTERS = 2000


class BidsSettings(Table, frozen=True, kw_only=True):
    version: Literal[100, 202] = 202
    panel: dict[str, str] | None = None

    def __post_init__(self) -> None:
        for slot, expression in (self.panel or {}).items():
            if not re.fullmatch(r"[0-9]{1,4}", slot) or int(slot) >= PANEL_SLOTS:
                raise ValueError(
                    f"panel has the slot {slot!r:.40}. Write a number from 0 to {PANEL_SLOTS - 1}."
                )
            try:
                reading(expression)
            except ValueError as error:
                raise ValueError(f"in panel slot {slot}, {error}") from None


class TemplateSettings(Table, frozen=True, kw_only=True):
    """The config file's [template] table. A template file has the same keys."""

    line: str | Annotated[tuple[str, ...], Meta(min_length=1, max_length=32)]
    terminator: Annotated[str, Meta(max_length=8)] = "\n"
    baud: Baud = 115200
    interval_ms: Annotated[int, Meta(ge=0, le=60_000)] = 20
    keyboard: str = ""  # the controller model that reads the board's keys, if it is a USB keyboard too

    def __post_init__(self) -> None:
        text = "".join(self.lines)
        if not 0 < len(text) <= MAX_TEMPLATE_CHARACTERS:
            raise ValueError(f"line has {len(text)} characters. Write from 1 to {MAX_TEMPLATE_CHARACTERS}.")
        if (widest := max(text + self.terminator)) > "\xff":
            raise ValueError(f"'{widest}' does not fit in a byte. Write each byte as \\u0000 to \\u00FF.")
        for line in self.lines:
            line_writer(line)

    @property
    def lines(self) -> tuple[str, ...]:
        return (self.line,) if isinstance(self.line, str) else self.line
