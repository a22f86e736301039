"""The models that the suite plugs in, each with one report and what the published tables say it means."""

from typing import NamedTuple

from tests.kernel.units import B2, B3, B4, B5, EB, P1, P4, joystick, plain_hid, published, stick, zuiki
from tests.kernel.usb_device import UsbDevice


class Trial(NamedTuple):
    model: str
    device: UsbDevice
    report: bytes
    handles: tuple  # power, brake, and the reverser if it has one


def _real(model, report, *handles):
    return Trial(model, published(model), bytes.fromhex(report), handles)


FOUND = [
    Trial("zuiki-mascon", published("zuiki-mascon"), zuiki(EB), (0, 9)),
    *(
        Trial("zuiki-mascon", published("zuiki-mascon", f"33dd:000{number}", "Mascon"), zuiki(code), handles)
        for number, code, handles in [
            (1, B2, (0, 2)),
            (2, B3, (0, 3)),
            (3, B4, (0, 4)),
            (4, B5, (0, 5)),
            (5, P1, (1, 0)),
        ]
    ),
    Trial("zuiki-mascon-pro", published("zuiki-mascon-pro"), zuiki(P4), (4, 0, 1)),
    _real("dgoc-44u", "8a6d00000000", 1, 1),
    _real("tcpp-20009", "019454ff0800", 2, 2),
    _real("tcpp-20011", "dffbff080000", 13, 7),
    _real("tcpp-20014", "78b4ff0800000000", 3, 4),
    _real("mtc-p4b7", "018d0000", 4, 0, 1),
    _real("mtc-p4b2b7", "01470000", 0, 2, -1),
    _real("mtc-p5b7", "010e0000", 5, 0),
    _real("mtc-p5b8", "01b581ff0800", 0, 8),
    _real("mtc-p13b7", "01160000", 13, 0),
    _real("train-mascon", "01220000", 0, 5, 1),
    Trial("dyc-288", joystick("0ae4:0008"), stick(x=120, y=0x3C), (1, 4)),
    Trial("kato-ec1", joystick("2e8a:106d"), stick(y=0, buttons=[7, 8]), (2, 0, -1)),
    Trial("pnp-mod-generic", plain_hid("1209:d500", 6), bytes.fromhex("adcc00000000"), (3, 3)),
    Trial("pnp-mod-ps1", plain_hid("1209:d500", 6, release=0x0200), bytes.fromhex("808000740100"), (1, 1)),
    Trial("raildriver", plain_hid("05f3:00d2", 14), bytes([67, 226, 204, 199, *bytes(9), 0x35]), (5, 0, 1)),
]

NAMED = [
    Trial("dgc-255", published("dgoc-44u"), bytes.fromhex("a2210f000000"), (4, 4)),
    Trial("ohc-pc01", joystick("0079:0006"), stick(y=0, buttons=[7, 9, 10]), (1, 0, 1)),
    # Off is left and right together, and this adapter shows only left.
    Trial("classic-jc-ps101u", joystick("0925:8888"), stick(x=0, buttons=[5, 8]), (0, 8)),
]
