"""Where shipped data and the user's own files live."""

import os
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from platformdirs import user_config_path

from bridge.errors import UserError, quoted, suggest

_PACKAGE = Path(__file__).parent.parent

# Text that may be handed to the system as a path or an address, where a NUL would end it early.
PathText = Annotated[str, Meta(pattern=r"^[^\x00]*\Z", description="text in quotes with no NUL character")]


def _from_home(name: str) -> Path:
    if "\0" in name:
        raise UserError(f"{quoted(name)}: no file can have this name. Take out the NUL character.")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on a file called ~x)


def config_folder() -> Path:
    return user_config_path("cabbridge")


def shipped_folder(name: str) -> Path:
    """`calibration`, `firmware` or `udev`: inside the package in a wheel, beside it in a checkout."""
    in_wheel = _PACKAGE / "shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / name


def built_in_or_file(name: str, folder: Path, kind: str) -> Path:
    """The TOML file in `folder` that `name` names, or else the path that it spells."""
    built_in = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    if name.lower() in built_in:
        return built_in[name.lower()]
    path = _from_home(name)
    if not name or not os.path.exists(path):  # noqa: PTH110 (Path's own raises on a long name)
        raise UserError(f"'{name:.300}' is neither a built-in {kind} nor a file. {suggest(name, built_in)}")
    return path


def beside(file: Path, name: str) -> str:
    """The path that `name` means when it is written in `file`."""
    return str(file.parent / _from_home(name))
