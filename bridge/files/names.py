"""The names of trains, routes and stations, which end up on screens and in JSON and SVG."""

import re
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import force_setattr

Name = Annotated[str, Meta(min_length=1, max_length=80)]

# Control characters, line separators, and the code points that XML or UTF-8 cannot hold.
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"


def without_controls(name: str) -> str:
    """Replaces each control character with a space, so that the name keeps its length."""
    return name if name.isprintable() else re.sub(_CONTROLS, " ", name)


def clean_name(table: Any) -> None:
    """Replaces control characters in a frozen table's `name`. Meant for its `__post_init__`."""
    force_setattr(table, "name", without_controls(table.name))
