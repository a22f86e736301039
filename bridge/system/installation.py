"""What `setup` writes and runs."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bridge.controllers.profile import Profile
from bridge.emulation.loading import SHIPPED_PRESETS, load_emulator, preset_file
from bridge.errors import UserError
from bridge.links import gadget_files
from bridge.system.rules import GROUP, RULES_NAME, udev_rules
from bridge.system.service import UNIT_NAME, gadget_drop_in, gadget_script, service_unit, shipped_text

RULES_FOLDER, UNITS_FOLDER = Path("etc/udev/rules.d"), Path("etc/systemd/system")
# The emulation rules have a file of their own, so that a later plain `setup` does not take that access away.
EMULATION_RULES_NAME = "70-cabbridge-emulation.rules"
SUBSYSTEMS = ("usb", "hidraw", "input", "tty", "misc")


@dataclass
class Installation:
    """The commands run in order, once the files are written. The notes are for the user to read last."""

    root: Path
    files: dict[Path, str] = field(default_factory=dict)
    commands: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def grant_access(self, profiles: Iterable[Profile], driver: str | None, *, emulate: bool) -> None:
        self.files[self.root / RULES_FOLDER / RULES_NAME] = udev_rules(profiles)
        self.commands.append(["groupadd", "--force", "--system", GROUP])
        if driver:
            self.commands.append(["usermod", "--append", "--groups", GROUP, "--", driver])
        if emulate:
            self.files[self.root / RULES_FOLDER / EMULATION_RULES_NAME] = shipped_text(EMULATION_RULES_NAME)
            self.commands.append(["modprobe", "--all", "uhid", "uinput"])
        elif self._replaced_rules_open_uinput():
            self._close_uinput()
        self.commands += [
            ["udevadm", "control", "--reload"],
            ["udevadm", "trigger", "--settle", *(f"--subsystem-match={name}" for name in SUBSYSTEMS)],
        ]

    def _replaced_rules_open_uinput(self) -> bool:
        with suppress(OSError):
            return b'KERNEL=="uinput"' in (self.root / RULES_FOLDER / RULES_NAME).read_bytes()
        return False

    def _close_uinput(self) -> None:
        """Revokes access to /dev/uinput, since udev leaves what a removed rule granted until a reboot."""
        if Path("/dev/uinput").exists():
            self.commands += [
                ["rm", "-f", "/run/udev/static_node-tags/uaccess/uinput"],
                ["chgrp", "root", "/dev/uinput"],
                ["chmod", "600", "/dev/uinput"],
            ]
        self.notes.append("Plain setup does not open /dev/uinput. To go on emulating, add --emulate.")

    def add_units(self, service_user: str | None, gadget_preset: str | None) -> None:
        """Adds the systemd units. The gadget's goes first, because the service needs it."""
        units = []
        if gadget_preset is not None:
            self._add_gadget_files(gadget_preset)
            units.append(gadget_files.UNIT_NAME)
        if service_user:
            self.files[self.root / UNITS_FOLDER / UNIT_NAME] = service_unit(sys.executable)
            units.append(UNIT_NAME.replace("@", f"@{service_user}"))
        if units:
            self.commands.append(["systemctl", "daemon-reload"])
        for unit in units:
            self.commands += [["systemctl", "enable", unit], ["systemctl", "restart", unit]]

    def _add_gadget_files(self, name: str) -> None:
        shape, path = load_emulator(name).shape, preset_file(name)
        try:
            script = gadget_script(shape)
        except UserError as error:
            raise UserError(f"--gadget {name}: {error}") from error
        preset = path.stem if path.parent == SHIPPED_PRESETS else str(path.absolute())
        units = self.root / UNITS_FOLDER
        self.files |= {
            self.root / "etc/cabbridge/gadget.sh": script,
            units / gadget_files.UNIT_NAME: shipped_text(gadget_files.UNIT_NAME),
            units / f"{UNIT_NAME}.d/gadget.conf": gadget_drop_in(sys.executable, preset),
        }
        self.notes.append(f"{gadget_files.BOOT_SETTING}.")
