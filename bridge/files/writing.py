"""Writes that leave the old file or the new one, never a part of either."""

import os
import tempfile
from pathlib import Path

from bridge.errors import UserError


def set_aside(path: Path) -> Path:
    """Renames a file with the next free number, as in drive.1.jsonl, and returns the new path."""
    number = 1
    while (spare := path.with_stem(f"{path.stem}.{number}")).exists():
        number += 1
    return path.rename(spare)


def write_atomically(path: Path, content: bytes) -> None:
    target = Path(os.path.realpath(path))  # through a symbolic link, not over it
    try:
        if target.exists() and not target.is_file():
            raise UserError(f"Cannot write {path}: it is not a regular file. Name another.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".cabbridge-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Any earlier file is unchanged.") from error
