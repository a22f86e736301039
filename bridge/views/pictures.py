"""Saves a matplotlib figure where the user asked."""

import logging
import warnings
from io import BytesIO
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure

from bridge.errors import UserError
from bridge.files.writing import write_atomically

PICTURE_FORMATS = ("png", "svg", "pdf")

# Station names may be Japanese. matplotlib uses whichever of these is installed.
rcParams["font.family"] = ["DejaVu Sans", "Noto Sans CJK JP", "IPAexGothic"]
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def picture_format(path: Path) -> str:
    if (suffix := path.suffix[1:].lower()) not in PICTURE_FORMATS:
        raise UserError(f"--plot {path}: end the name with .png, .svg or .pdf")
    return suffix


def save_picture(figure: Figure, path: Path) -> None:
    picture = BytesIO()
    with warnings.catch_warnings(record=True) as caught:
        figure.savefig(picture, format=picture_format(path), dpi=110)
    write_atomically(path, picture.getvalue())
    if any("Glyph" in str(warning.message) for warning in caught):
        logging.getLogger(__name__).warning(
            "Some letters have no font. Install one: sudo apt install fonts-noto-cjk"
        )
