"""Checks a file's tables against their shape."""

from contextlib import suppress
from typing import Any

import msgspec

from bridge.errors import UserError
lazy from bridge.files.parts import Mistake, checked


class Table(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table in a user's file. `__post_init__` may raise ValueError with the cause and the remedy.

    A key whose last word is `km`, `kmh` or `kmhs` may be written with `miles`, `mph` or `mphs` in its place.
    """


def validate[T](tables: dict[str, Any], shape: type[T], source: object) -> T:
    with suppress(msgspec.ValidationError):  # a correct metric file needs no more than this
        return msgspec.convert(tables, shape)
    try:
        return msgspec.convert(checked(tables, shape), shape)
    except Mistake as mistake:
        raise UserError(f"{source}: {mistake}") from mistake
