"""The shipped library and its sketches: finding them, and copying them to a sketchbook."""

from pathlib import Path

from bridge.errors import UserError, suggest
from bridge.files.places import shipped_folder
from bridge.files.writing import write_atomically

LIBRARY_NAME = "CabBridge"


def default_sketchbook() -> Path:
    return Path.home() / "Arduino"


def shipped_sketches() -> dict[str, Path]:
    """Each sketch's .ino file, by its name."""
    return {path.stem: path for path in sorted(shipped_folder("firmware").glob("examples/*/*.ino"))}


def find_sketch(name: str) -> Path:
    """Finds a sketch's .ino file by path, or else by shipped name. A path wins: it has the user's edits."""
    path = Path(name).expanduser().resolve()
    own = path if path.suffix == ".ino" else path / f"{path.name}.ino"
    if own.is_file():
        if own.stem != own.parent.name:
            raise UserError(f"Arduino's tools need {name} to be in a folder named {own.stem}. Move it there.")
        return own
    shipped = shipped_sketches()
    for shipped_name, sketch in shipped.items():
        if shipped_name.lower() == name.lower():
            return sketch
    remedy = f"Did you mean '{name}.toml'?" if Path(f"{name}.toml").is_file() else suggest(name, shipped)
    raise UserError(f"'{name}' is not a shipped sketch, and there is no {own}. {remedy}")


def _contents(source: Path, target: Path) -> dict[Path, bytes]:
    return {
        target / path.relative_to(source): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file()
    }


def export_library(sketchbook: Path, overwrite: bool) -> Path:
    """Copies the Arduino library into a sketchbook, and returns its folder.

    Without `overwrite`, one file that differs stops the whole copy: a mix of two versions would not build.
    """
    folder = sketchbook / "libraries" / LIBRARY_NAME
    files = _contents(shipped_folder("firmware"), folder)
    for path, content in files.items():
        if not overwrite and path.is_file() and path.read_bytes() != content:
            raise UserError(
                f"{path} was edited or is from another version, so nothing was exported. "
                "Add --overwrite to replace the library; your sketches are kept."
            )
    for path, content in files.items():
        write_atomically(path, content)
    return folder


def export_sketch(sketch: Path, folder: Path) -> None:
    for path, content in _contents(sketch.parent, folder).items():
        write_atomically(path, content)
