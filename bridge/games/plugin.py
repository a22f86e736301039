"""The source of our OpenBVE plug-in, and how it is built."""

from pathlib import Path

from bridge.errors import UserError
from bridge.files.writing import write_atomically

SOURCE = Path(__file__).with_name("CabBridge.cs")
_OPTIONS = "-t:library -r:OpenBveApi.dll -r:System.Windows.Forms.dll"
BUILD_LINES = {
    "Windows, in a Command Prompt": (
        rf"%WINDIR%\Microsoft.NET\Framework\v4.0.30319\csc.exe {_OPTIONS} "
        rf"-out:Data\InputDevicePlugins\CabBridge.dll {SOURCE.name}"
    ),
    "Mono": f"mcs {_OPTIONS} -out:Data/InputDevicePlugins/CabBridge.dll {SOURCE.name}",
}


def export_plugin(folder: Path, overwrite: bool) -> Path:
    target, source = folder / SOURCE.name, SOURCE.read_bytes()
    if target.is_file() and target.read_bytes() != source and not overwrite:
        raise UserError(f"{target} differs from this version's. To replace it, add --overwrite.")
    write_atomically(target, source)
    return target
