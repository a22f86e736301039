"""The emulator that `--emulate` names."""

from pathlib import Path
from typing import Any

from bridge.emulation.axes import Joystick
from bridge.emulation.emulator import Emulator
from bridge.emulation.keys import Keyboard
from bridge.emulation.preset import AxesPreset, KeysPreset, Preset
from bridge.emulation.replica import REAL_MODELS, Replica
from bridge.errors import UserError, suggest
from bridge.files.places import built_in_or_file
from bridge.files.reading import laid_over, read_toml
from bridge.files.validation import validate

SHIPPED_PRESETS = Path(__file__).with_name("presets")


def _tables(path: Path) -> dict[str, Any]:
    """Reads a preset file. If it has `like`, it is laid over the shipped preset of that name."""
    tables = read_toml(path)
    if (like := tables.pop("like", None)) is None:
        return tables
    shipped = sorted(each.stem for each in SHIPPED_PRESETS.glob("*.toml"))
    if like not in shipped:
        raise UserError(f"{path}: like: there is no preset {like!r:.60}. {suggest(str(like), shipped)}")
    return laid_over(_tables(SHIPPED_PRESETS / f"{like}.toml"), tables, ("keys", "buttons", "axes"))


def preset_file(name: str) -> Path:
    return built_in_or_file(name, SHIPPED_PRESETS, "emulation preset")


def load_emulator(name: str) -> Emulator:
    path = preset_file(name)
    tables = _tables(path)
    kind = tables.get("kind")
    if kind == "keys":
        return Keyboard(validate(tables, KeysPreset, path))
    if kind == "axes":
        return Joystick(validate(tables, AxesPreset, path))
    if str(kind) in REAL_MODELS:
        return Replica(validate(tables, Preset, path), path)
    found = "missing" if kind is None else f"{kind!r:.60}"
    raise UserError(f"{path}: kind is {found}. Choose from: keys, axes, {', '.join(REAL_MODELS)}.")
