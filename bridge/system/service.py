"""The systemd unit, pointed at this installation."""

from bridge.errors import UserError
from bridge.files.places import shipped_folder
from bridge.files.reading import read_text

UNIT_NAME = "cabbridge@.service"


def service_unit(python: str) -> str:
    """A virtual environment is not on systemd's search path, so the unit names its interpreter."""
    if not python.isprintable() or set(python) & set("\"'\\"):
        raise UserError(f"systemd allows no quote or backslash in {python}. Install cabbridge elsewhere.")
    command = f'"{python.replace("%", "%%")}" -P -m bridge'  # -P: not a `bridge` in the home folder
    return read_text(shipped_folder("udev") / UNIT_NAME).replace(
        "ExecStart=cabbridge", f"ExecStart={command}"
    )
