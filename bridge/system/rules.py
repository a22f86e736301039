"""The udev rules, made from the profiles."""

from collections.abc import Iterable
from urllib.parse import quote

from bridge.controllers.profile import LinkKind, Profile

GROUP = "cabbridge"
# The file's name must sort before 73-seat-late.rules, which acts on the uaccess tag.
RULES_NAME = "70-cabbridge.rules"

# The USB IDs of cab boards and serial cables. `*` is any product of that vendor.
SERIAL_IDS = {
    "2341:*": "Arduino",
    "2a03:*": "Arduino",
    "2e8a:*": "Raspberry Pi Pico",
    "1a86:7523": "CH340",
    "0403:6001": "FT232",
    "10c4:ea60": "CP210x",
    "067b:2303": "PL2303",
}

_ACCESS = f'MODE="0660", GROUP="{GROUP}", TAG+="uaccess"'
_HEAD = f"""\
# Made from cabbridge's controller profiles. To add a device, give it a profile and run `cabbridge setup`.
# uaccess serves whoever sits at the screen, and the group {GROUP} serves a service or a remote login.

ACTION=="remove", GOTO="cabbridge_end"
"""


def _matches(link: LinkKind, usb_id: str) -> list[str]:
    vendor, product = usb_id.split(":")
    # The kernel's name for a HID device holds its ID on any bus, so this matches over Bluetooth too.
    hidraw = f'SUBSYSTEM=="hidraw", KERNELS=="*:{usb_id.upper()}.*"'
    events = 'SUBSYSTEM=="input", KERNEL=="event*"'
    events += f', ATTRS{{id/vendor}}=="{vendor}", ATTRS{{id/product}}=="{product}"'
    usb = f'SUBSYSTEM=="usb", ATTR{{idVendor}}=="{vendor}", ATTR{{idProduct}}=="{product}"'
    return {"hid": [hidraw, events], "evdev": [events], "usb": [usb]}.get(link, [])


def _no_modem(usb_id: str) -> str:
    vendor, product = usb_id.split(":")
    match = f'SUBSYSTEM=="usb|tty", ATTRS{{idVendor}}=="{vendor}", ATTRS{{idProduct}}=="{product}"'
    return f'{match}, ENV{{ID_MM_DEVICE_IGNORE}}="1"\n'


def udev_rules(profiles: Iterable[Profile]) -> str:
    models: dict[tuple[LinkKind, str], set[str]] = {}
    for profile in profiles:
        for wanted in profile.ids:
            # A model's name is a file's name, which may hold a newline and so could start a rule.
            name = quote(profile.model, errors="replace")
            models.setdefault((profile.link, wanted.id.lower()), set()).add(name)
    parts = [_HEAD]
    serial_ids = dict(SERIAL_IDS)
    for (link, usb_id), names in sorted(models.items(), key=lambda entry: entry[0][::-1]):
        if link == "serial":
            serial_ids[usb_id] = ", ".join(sorted(names))
        elif matches := _matches(link, usb_id):
            parts.append(
                f"# {', '.join(sorted(names))}\n" + "".join(f"{match}, {_ACCESS}\n" for match in matches)
            )
    boards = ", ".join(dict.fromkeys(serial_ids.values()))
    parts += [
        f"# Keep ModemManager off cab boards: {boards}\n" + "".join(map(_no_modem, serial_ids)),
        'LABEL="cabbridge_end"\n',
    ]
    return "\n".join(parts)
