"""Where shipped data and the user's own files live."""

import os
from pathlib import Path

from platformdirs import user_config_path

from bridge.errors import UserError, suggest

_PACKAGE = Path(__file__).parent.parent


def refuse_nul(key: str, *texts: object) -> None:
    """Raises ValueError for a NUL in a path or an address. Meant for a `__post_init__`."""
    if any(isinstance(text, str) and "\0" in text for text in texts):
        raise ValueError(f"{key}: no path or address can hold a NUL character. Take it out.")


def _from_home(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises on a file called ~x)


def config_folder() -> Path:
    return user_config_path("cabbridge")


def shipped_folder(name: str) -> Path:
    """`calibration`, `firmware` or `udev`: inside the package in a wheel, beside it in a checkout."""
    in_wheel = _PACKAGE / "shipped"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / name


def built_in_or_file(name: str, folder: Path, kind: str) -> Path:
    """The built-in TOML file called `name` in `folder`, or else the user's file at the path `name`."""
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
