"""Goes through a file part by part, to convert its miles to km and to find the part that is wrong.

msgspec gives the place and the cause of an error only as an English sentence, which may change. So we ask
msgspec only whether each part fits, and build the message from the part's declared type.
"""

from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from bridge.errors import closest, quoted, suggest
from bridge.files.remedies import remedy
from bridge.units import KM_PER_MILE, key_in_miles


class Mistake(Exception):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}" if place else cause)


class _Key(NamedTuple):
    metric_name: str
    shape: Any
    required: bool
    scale: float = 1  # converts the unit that the user wrote to metric


@cache
def _keys(table: type[Struct]) -> dict[str, _Key]:
    keys = {}
    for field in structs.fields(table):
        keys[field.encode_name] = key = _Key(field.encode_name, field.type, field.required)
        if twin := key_in_miles(field.encode_name):
            keys[twin] = key._replace(scale=KM_PER_MILE)
    return keys


def _alternatives(shape: Any) -> list[Any]:
    """The members of a union, without their constraints."""
    if get_origin(shape) is Annotated:
        return _alternatives(get_args(shape)[0])
    if get_origin(shape) in (Union, UnionType):
        return [plain for member in get_args(shape) for plain in _alternatives(member)]
    return [shape]


def _tables(shape: Any) -> list[type[Struct]]:
    return [each for each in _alternatives(shape) if hasattr(each, "__struct_fields__")]


def _inside(place: str, key: str) -> str:
    return f"{place}.{key:.60}" if place else f"{key:.60}"


def _fits(value: Any, shape: Any) -> bool:
    try:
        msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return False
    return True


def _scaled(value: Any, scale: float) -> Any:
    if isinstance(value, list):
        return [each if isinstance(each, list) else _scaled(each, scale) for each in value]
    return value * scale if type(value) in (int, float) and abs(value) < 1e300 else value


def checked(value: Any, shape: Any, place: str = "", outer: Any = None, scale: float = 1) -> Any:
    """Returns the value with miles converted to km, or raises Mistake. `outer` is the table that holds it."""
    metric = value if scale == 1 else _scaled(value, scale)
    if _fits(metric, shape):
        return metric
    if isinstance(value, dict) and (tables := _tables(shape)):
        return _checked_table(value, _by_tag(value, tables, place), place, outer)
    for each in _alternatives(shape):
        kind, inner = get_origin(each), get_args(each)
        if isinstance(value, dict) and kind is dict:
            metric = {
                checked(key, inner[0], place): checked(item, inner[1], _inside(place, key))
                for key, item in value.items()
            }
        elif isinstance(value, list) and kind in (list, tuple, set, frozenset):
            shapes = inner if kind is tuple and ... not in inner else inner[:1] * len(value)
            if len(shapes) == len(value):
                metric = [
                    checked(item, shapes[index], f"{place}[{index + 1}]", None, scale)
                    for index, item in enumerate(value)
                ]
    if not _fits(metric, shape):
        raise Mistake(place, remedy(value, shape, scale))
    return metric


def _by_tag(value: dict[str, Any], tables: list[type[Struct]], place: str) -> type[Struct]:
    """The table type that this value's tag key selects."""
    tag_key = tables[0].__struct_config__.tag_field
    if tag_key is None or (len(tables) == 1 and tag_key not in value):
        return tables[0]
    tags = [table.__struct_config__.tag for table in tables]
    if tag_key not in value:
        raise Mistake(place, f"'{tag_key}' is missing. {suggest('', map(str, tags))}")
    if (tag := value[tag_key]) not in tags:
        hint = suggest(tag if isinstance(tag, str) else "", map(str, tags))
        raise Mistake(_inside(place, tag_key), f"{quoted(tag)} is not allowed. {hint}")
    return tables[tags.index(tag)]


def _checked_table(value: dict[str, Any], table: type[Struct], place: str, outer: Any) -> dict[str, Any]:
    keys, config, metric = _keys(table), table.__struct_config__, {}
    for name, item in value.items():
        if key := keys.get(name):
            if name != key.metric_name and key.metric_name in value:
                raise Mistake(place, f"'{name}' and '{key.metric_name}' are both given. Keep one.")
            metric[key.metric_name] = checked(item, key.shape, _inside(place, name), table, key.scale)
        elif name == config.tag_field:
            metric[name] = item
        elif config.forbid_unknown_fields:
            raise Mistake(place, f"unknown key {quoted(name)}. {_key_meant(name, table, outer)}")
    for name, key in keys.items():
        if key.required and key.metric_name not in metric:
            twin = f" (or {key_in_miles(name)} = ...)" if key_in_miles(name) else ""
            raise Mistake(place, f"'{name}' is missing. Add a line: {name} = ...{twin}")
    try:
        msgspec.convert(metric, table)
    except msgspec.ValidationError as error:  # every key fits, so this error came from `__post_init__`
        raise Mistake(place, str(error)) from error
    return metric


def _key_meant(name: str, table: type[Struct], outer: Any) -> str:
    """A hint naming the key most like `name`: in this table, a table inside it, or the one around it."""
    here = _keys(table)
    hints = dict.fromkeys(_keys(outer) if outer else (), "Did you mean '{}', outside this table?")
    for table_name, key in reversed(here.items()):
        for inner in _tables(key.shape):
            hints |= dict.fromkeys(_keys(inner), f"Did you mean '{table_name}.{{}}'?")
    hints |= dict.fromkeys(here, "Did you mean '{}'?")
    if meant := closest(name, hints):
        return hints[meant].format(meant)
    return suggest(name, dict.fromkeys(key.metric_name for key in here.values()))
