"""What to tell a user about this machine's USB gadget."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bridge.config import Config
from bridge.emulation.loading import load_emulator
from bridge.errors import UserError
from bridge.links import gadget_files
from bridge.system.installation import UNITS_FOLDER


class GadgetFinding(NamedTuple):
    title: str
    problems: Sequence[str] = ()
    advice: Sequence[str] = ()


def _obstacles(config: Config) -> list[str]:
    if not (config.gadget and config.emulate):
        return gadget_files.obstacles()
    try:
        shape = load_emulator(config.emulate).shape
        gadget_files.check_fit_for_usb(shape)
    except UserError as error:
        return [str(error)]
    return gadget_files.obstacles(shape)


def survey_gadget(config: Config) -> GadgetFinding | None:
    """The gadget's state and problems, or None if no gadget is set up and the config asks for none."""
    is_built = gadget_files.FOLDER.exists()
    if not (is_built or config.gadget or Path("/", UNITS_FOLDER, gadget_files.UNIT_NAME).exists()):
        return None
    title = f"{gadget_files.built_name()} [{gadget_files.built_id()}]" if is_built else "Not built"
    if problems := _obstacles(config):
        return GadgetFinding(title, problems)
    if (port := gadget_files.bound_port()) is None:
        problem = (
            "no cab is running, so a host sees nothing. Run `cabbridge run --gadget --emulate NAME`; "
            "for the service, see `journalctl -u cabbridge@$USER`"
        )
        return GadgetFinding(title, [problem])
    problem = gadget_files.host_problem(port)
    title += f" on {port.name}"
    return (
        GadgetFinding(title, [problem]) if problem else GadgetFinding(title, advice=["A host is reading it"])
    )
