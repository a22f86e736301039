"""The systemd units and the gadget's script, filled in for this installation."""

import base64
import shlex

from bridge.emulation.emulator import Shape
from bridge.errors import UserError
from bridge.files.places import shipped_folder
from bridge.files.reading import read_text
from bridge.links.gadget_files import attributes

UNIT_NAME = "cabbridge@.service"


def shipped_text(name: str) -> str:
    return read_text(shipped_folder("udev") / name)


def _quoted(path: str, remedy: str) -> str:
    """Quotes a path as one word of a systemd unit's command."""
    if not path.isprintable() or set(path) & set("\"'\\"):
        raise UserError(f"systemd allows no quote or backslash in {path}. {remedy}")
    return f'"{path.replace("%", "%%")}"'


def _with_interpreter(unit: str, python: str) -> str:
    """A virtual environment is not on systemd's search path, so a unit names its interpreter."""
    command = f"{_quoted(python, 'Install cabbridge elsewhere.')} -P -m bridge"  # -P: ignore any ~/bridge
    return unit.replace("ExecStart=cabbridge", f"ExecStart={command}", 1)


def service_unit(python: str) -> str:
    return _with_interpreter(shipped_text(UNIT_NAME), python)


def gadget_drop_in(python: str, preset: str) -> str:
    word = _quoted(preset, "Rename the preset.").replace("$", "$$")
    return _with_interpreter(shipped_text("gadget.conf"), python).replace("PRESET\n", f"{word}\n")


def gadget_script(shape: Shape) -> str:
    lines = [
        f"echo {base64.b64encode(value).decode()} | base64 -d > {name}"
        if isinstance(value, bytes)
        else f"printf '%s\\n' {shlex.quote(value)} > {name}"
        for name, value in attributes(shape).items()
    ]
    return shipped_text("gadget.sh").replace("ATTRIBUTES", "\n    ".join(lines))
