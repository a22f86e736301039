"""Says in a user's words what may be written for a declared type."""

from typing import Any

from msgspec import inspect

from bridge.errors import quoted, suggest

_NOUNS: dict[type[inspect.Type], str] = {
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number",
    inspect.StrType: "text in quotes",
    inspect.BoolType: "true or false",
    inspect.TimeType: "a time such as 10:02:30",
    inspect.DictType: "a table",
    inspect.StructType: "a table",
}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def remedy(value: Any, shape: Any, scale: float = 1) -> str:
    """Says what to write instead of a value that does not fit. `scale` converts its unit to the shape's."""
    wanted = inspect.type_info(shape)
    members = wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,)
    members = tuple(each for each in members if not isinstance(each, inspect.NoneType))
    if all(isinstance(each, inspect.LiteralType) for each in members):
        choices = [choice for each in members for choice in getattr(each, "values", ())]
        if type(value) in map(type, choices):
            return f"{quoted(value)} is not allowed. {suggest(str(value), map(str, choices))}"
    described = dict.fromkeys(_described(each, scale) for each in members)
    return f"{quoted(value)} will not do. Write {' or '.join(described)}."


def _described(wanted: inspect.Type, scale: float) -> str:
    if isinstance(wanted, inspect.Metadata):
        return _described(wanted.type, scale)
    if isinstance(wanted, inspect.LiteralType):
        return f"one of {', '.join(map(repr, wanted.values))}"
    if isinstance(wanted, inspect.TupleType):
        return f"a list of {len(wanted.item_types)}"
    noun = (
        "a list" if isinstance(wanted, inspect.CollectionType) else _NOUNS.get(type(wanted), "another value")
    )
    bounds = [
        f"{words} {round(bound / scale, 3):.10g}"
        for name, words in _BOUNDS.items()
        if (bound := getattr(wanted, name, None)) is not None
    ]
    lengths = [
        f"{words} {length}"
        for name, words in (("min_length", "at least"), ("max_length", "at most"))
        if (length := getattr(wanted, name, None))
    ]
    if bounds:
        return f"{noun} {' and '.join(bounds)}"
    if lengths:
        return f"{noun} with a length of {' and '.join(lengths)}"
    return f"{noun} that matches {pattern}" if (pattern := getattr(wanted, "pattern", None)) else noun
