"""Devices to plug in.

The descriptors in PUBLISHED are dumps of real units, from Marc Riera's train-controller-db
(github.com/marcriera/train-controller-db, commit ea728de). The others are made up to fit what is known.
"""

import struct

from tests.kernel.usb_device import UsbDevice

# Device and configuration descriptors, the report descriptor if there is one, product and serial number.
PUBLISHED = {
    "zuiki-mascon": (
        (
            "12010002000000400d0fc1000601000200010902290001010080fa090400000203000000092111010001225e0007"
            "05020340000a0705810340000a"
        ),
        (
            "05010905a10115002501350045017501950e05091901290e81029502810105012507463b01750495016514093981"
            "4265009501810126ff0046ff0009300931093209357508950481027508950181010a4f4875089508b1020a4f4891"
            "02c0"
        ),
        "One Handle MasCon for Nintendo Switch",
        "",
    ),
    "zuiki-mascon-pro": (
        (
            "1201000200000040dd3306000401000200010902290001010080fa090400000203000000092111010001227e0007"
            "05020340000107058103400001"
        ),
        (
            "05010905a101150025013500450175019510050919012910810205012507463b0175049501651409398142650055"
            "0075039501810115002501350045017501950105091911291181020501150026ff00350046ff0009300931093209"
            "35750895048102750895018101050f0920a1000921150026ff00750895089102c0c0"
        ),
        "ZUIKI MASCON PRO",
        "",
    ),
    "dgoc-44u": (
        (
            "1201100100000008e40a030000010102030109022200010100a00a090400000103000000092110012101223f0007"
            "058103080014"
        ),
        (
            "05010904a1010901a10009300931150026ff00750895028102c07508950181010509190129061500250135004501"
            "75019506810295028101750895028101c0"
        ),
        "Two-handle controller",
        "TCPP20009",
    ),
    "tcpp-20009": (
        ("12011001ff040008e40a040002010102030109021900010100a0fa09040000010300000007058103080014"),
        "",
        "TAITO_DENSYA_CON_T01",
        "TCPP20010",
    ),
    "tcpp-20011": (
        ("12011001ff050008e40a050002010102030109021900010100a0fa09040000010300000007058103080014"),
        "",
        "TAITO_DENSYA_CON_T02",
        "TCPP20011",
    ),
    "tcpp-20014": (
        ("12011001ffff0008e40a070002010102030109021900010100a0fa09040000010300000007058103080014"),
        "",
        "TAITO_DENSYA_CON_T03",
        "TCPP20014",
    ),
    "mtc-p4b7": (
        ("1201100100000008e40a010100030102030109021900010104a03209040000010000000007058103080014"),
        "",
        "",
        "",
    ),
    "mtc-p4b2b7": (
        ("1201100100000008e40a010100040102030109021900010104a03209040000010000000007058103080014"),
        "",
        "",
        "",
    ),
    "mtc-p5b7": (
        ("1201100100000008e40a010100080102030109021900010104a03209040000010000000007058103080014"),
        "",
        "",
        "",
    ),
    "mtc-p5b8": (
        ("12011001ff040008e40a040000010102030109021900010100a00a09040000010300000007058103080014"),
        "",
        "",
        "",
    ),
    "mtc-p13b7": (
        ("1201100100000008e40a0101000a0102030109021900010104a03209040000010000000007058103080014"),
        "",
        "",
        "",
    ),
    "train-mascon": (
        ("1201100100000008061ca77702020102030109021900010104a03209040000010000000007058103080014"),
        "",
        "",
        "",
    ),
}


def published(model, usb_id=None, product=None, release=None, **more):
    """A real unit, or with `usb_id`, `product` or `release` another that is built like it."""
    standard, report_descriptor, own_product, serial = PUBLISHED[model]
    standard = bytearray.fromhex(standard)
    if usb_id:
        standard[8:12] = _id_bytes(usb_id)
    if release:
        standard[12:14] = release.to_bytes(2, "little")
    return UsbDevice(
        bytes(standard), bytes.fromhex(report_descriptor), product or own_product, serial, **more
    )


def _id_bytes(usb_id):
    return struct.pack("<HH", *(int(half, 16) for half in usb_id.split(":")))


def _standard(usb_id, interfaces, device_class=0, release=0x0100):
    device = bytes([18, 1, 0x10, 1, device_class, 0, 0, 64]) + _id_bytes(usb_id)
    device += struct.pack("<H4B", release, 1, 2, 3, 1)
    body = bytes.fromhex("".join(interfaces))
    return device + struct.pack("<BBH5B", 9, 2, 9 + len(body), len(interfaces), 1, 0, 0x80, 50) + body


def _hid(usb_id, report_descriptor, product, release=0x0100, **more):
    report_descriptor = bytes.fromhex(report_descriptor)
    length = len(report_descriptor).to_bytes(2, "little").hex()
    interface = f"09040000020300 0000 09211101000122{length} 0705810340000a 0705020340000a"
    return UsbDevice(_standard(usb_id, [interface], release=release), report_descriptor, product, **more)


def joystick(usb_id, product="USB Joystick", **more):
    """Its report is X, Y, and 16 buttons. Linux's driver for 0079:0006 insists on the rumble output."""
    axes = "0930 0931 1500 26ff00 7508 9502 8102"
    buttons = "0509 1901 2910 2501 7501 9510 8102"
    rumble = "0600ff 0902 26ff00 7508 9507 9102"
    return _hid(usb_id, f"0501 0904 a101 {axes} {buttons} {rumble} c0", product, **more)


def stick(x=128, y=128, buttons=()):
    """A report of `joystick`. Buttons count from 1."""
    return struct.pack("<BBH", x, y, sum(1 << number - 1 for number in buttons))


def plain_hid(usb_id, report_bytes, **more):
    """A HID device that is no joystick, with 8 bytes of output."""
    fields = f"0600ff 1500 26ff00 7508 0901 95{report_bytes:02x} 8102 0902 9508 9102"
    return _hid(usb_id, f"0600ff 0901 a101 {fields} c0", "Controller", **more)


_CDC_INTERFACES = [
    "090400000102020100 0524001001 04240206 0524060001 070582030800ff",
    "09040100020a000000 07050402400000 07058102400000",
]


def serial_board(serial, usb_id="2341:0043"):
    """An Arduino Uno's CDC serial port."""
    return UsbDevice(_standard(usb_id, _CDC_INTERFACES, device_class=2), product="Uno", serial=serial)


def typing_board():
    """An Arduino Micro that is a serial port and a keyboard. The keyboard has endpoint 1."""
    modifiers, padding = "0507 19e0 29e7 1500 2501 7501 9508 8102", "9501 7508 8103"
    keys = "9506 7508 1500 2573 0507 1900 2973 8100"
    report_descriptor = bytes.fromhex(f"0501 0906 a101 8502 {modifiers} {padding} {keys} c0")
    port = [_CDC_INTERFACES[0], _CDC_INTERFACES[1].replace("070581", "070583")]
    keyboard = f"090402000103000000 09210101000122{len(report_descriptor):02x}00 07058103400001"
    return UsbDevice(_standard("2341:8037", [*port, keyboard]), report_descriptor, "Arduino Micro", "MICRO")


def keystroke(usage, modifiers=0):
    """The reports of `typing_board` for one press and release."""
    return bytes([2, modifiers, 0, usage, *bytes(5)]), bytes([2, *bytes(8)])


def xbox_pad(usb_id):
    """A wired Xbox 360 pad's vendor interface, which Linux's xpad driver takes."""
    return UsbDevice(
        _standard(usb_id, ["0904000002ff5d0100 07058103200004 07050103200008"], 0xFF), b"", "Pad"
    )


def zuiki(handle, buttons=0, hat=0x0F):
    """A report of the Zuiki mascons. On the Pro, the reverser is forward."""
    return struct.pack("<H6B", buttons, hat, 0x80, handle, 0x80, 0x80, 0)


def type_2(power, brake, buttons=0):
    return bytes([1, BRAKE[brake], POWER[power], 0xFF, 8, buttons])


# From the published tables: the codes of the Zuiki's handle, and of Taito's P5/B8 handles.
ZUIKI = bytes.fromhex("000513202e3c495765809fb7cee6ff")
EB, B8, B7, B6, B5, B4, B3, B2, B1, N, P1, P2, P3, P4, P5 = ZUIKI
POWER, BRAKE = bytes.fromhex("816d543f2100"), bytes.fromhex("798a949aa2a8afb2b5b9")
