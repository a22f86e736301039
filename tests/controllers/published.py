"""Each controller's reports, typed from the published tables that docs/controllers.md credits."""

from msgspec.structs import replace

from bridge.calibrating.overlay import calibrated
from bridge.controllers.profile import Lever
from tests.bench import SHIPPED, profile
from tests.rig import sealed

TAITO_BRAKE, TAITO_POWER = "79 8a 94 9a a2 a8 af b2 b5 b9", "81 6d 54 3f 21 00"
ZUIKI = "00 05 13 20 2e 3c 49 57 65 80 9f b7 ce e6 ff"
CLASSIC_BRAKE, CLASSIC_POWER = (14, 13, 12, 11, 10, 9, 8, 7, 6, 0), (6, 5, 4, 3, 2, 1)
WORDS = "B20 B30 B40 E99 A05 A15 A25 A35 A45 A50 A55 A65 A75 A85 A95 B60"


def two_handles(brakes, powers, report):
    """{(power, brake): report}, in order from emergency to full power."""
    table = {(0, notch): report(code, powers[0]) for notch, code in reversed(list(enumerate(brakes)))}
    return table | {(notch, 0): report(brakes[0], code) for notch, code in enumerate(powers)}


def one_handle(codes, brakes, report):
    positions = [(0, brake) for brake in brakes] + [(power, 0) for power in range(len(codes) - len(brakes))]
    return {position: report(code) for position, code in zip(positions, codes, strict=True)}


def in_hex(pattern):
    return lambda *codes: bytes.fromhex(pattern.format(*codes))


def bits(code, names):
    return [name for bit, name in enumerate(names.split()) if code >> bit & 1]


def classic(brake, power):
    return " ".join(bits(brake, "key310 key312 key311 key313") + bits(power, "key307 key546 key547")).encode()


def jc_ps101u(brake, power):
    """Left wins when both are pressed."""
    axis = 0 if power & 2 else 255 if power & 4 else 127.5
    pressed = bits(brake, "button7 button5 button8 button6") + bits(power, "button1")
    return " ".join([f"axis0={axis}", *pressed]).encode()


def sanying(code):
    return " ".join(bits(code, "button10 button9 button8 button7")).encode()


def cartridge(count, brakes):
    return one_handle(range(1, count + 1), brakes, in_hex("01 {:02x} 00 00"))


def lever_line(brake, power):
    return sealed(f"L,{power},{brake},,0")


RYOJOHEN = (35, 52, 70, 90, 119, 157, 195, 215), (0x00, 0x3C, 0x78, 0xB4, 0xF0)
TYPE_2 = two_handles(TAITO_BRAKE.split(), TAITO_POWER.split(), in_hex("01 {} {} ff 08 00"))
REPORTS = {
    "zuiki-mascon": one_handle(ZUIKI.split(), range(9, 0, -1), in_hex("00 00 0f 80 {} 80 80 00")),
    "zuiki-mascon-pro": one_handle(ZUIKI.split(), range(9, 0, -1), in_hex("00 00 0f 80 {} 80 80 00")),
    "dgoc-44u": two_handles(TAITO_BRAKE.split(), TAITO_POWER.split(), in_hex("{} {} 00 00 00 00")),
    "dgc-255": two_handles(TAITO_BRAKE.split(), TAITO_POWER.split(), in_hex("{} {} 08 00 00 00")),
    "tcpp-20009": TYPE_2,
    "mtc-p5b8": TYPE_2,
    "tcpp-20011": two_handles(
        bytes.fromhex("1c 38 54 70 8b a7 c3 df fb"),
        bytes.fromhex("12 24 36 48 5a 6c 7e 90 a2 b4 c6 d7 e9 fb"),
        in_hex("{:02x} {:02x} ff 08 00 00"),
    ),
    "tcpp-20014": two_handles(*RYOJOHEN, in_hex("{:02x} {:02x} ff 08 00 00 00 00")),
    "dyc-288": two_handles(*RYOJOHEN, lambda brake, power: f"axis0={brake} axis1={power}".encode()),
    "mtc-p4b7": cartridge(13, range(8, 0, -1)),
    "mtc-p4b2b7": cartridge(12, range(8, 1, -1)),
    "mtc-p5b7": cartridge(14, range(8, 0, -1)),
    "mtc-p13b7": cartridge(22, range(8, 0, -1)),
    "train-mascon": cartridge(12, range(6, 0, -1)),
    "classic": two_handles(CLASSIC_BRAKE, CLASSIC_POWER, classic),
    "classic-jc-ps101u": two_handles(CLASSIC_BRAKE, CLASSIC_POWER, jc_ps101u),
    "pnp-mod-generic": two_handles(
        bytes.fromhex("80 91 9f ad bb c9 d7 e5 f3 ff"),
        bytes.fromhex("80 94 ac cc e4 ff"),
        in_hex("{:02x} {:02x} 00 00 00 00"),
    ),
    "pnp-mod-ps1": two_handles(
        CLASSIC_BRAKE,
        CLASSIC_POWER,
        lambda brake, power: b"\x80\x80" + (0x30 | brake << 10 | power << 14).to_bytes(4, "little"),
    ),
    "master-controller": one_handle(WORDS.split(), range(9, 0, -1), lambda word: f"TS{word}\r".encode()),
    "ohc-pc01": one_handle(range(1, 16), range(9, 0, -1), sanying),
    "kato-ec1": one_handle(range(1, 16), range(9, 0, -1), sanying),
}

# The keys of a SELD Controller's sweep, with their codes in Linux.
SELD_SWEEP, SELD_CODES = "/" + "," * 9 + "Z" * 5, {"/": 53, ",": 51, "Z": 44}

# Analog levers have no table: these sweep them from emergency to full power.
SWEEPS = {model: list(table.values()) for model, table in REPORTS.items()} | {
    "levers": [lever_line(raw, 0) for raw in range(1023, 0, -8)]
    + [lever_line(0, raw) for raw in range(0, 1024, 8)],
    "numbers": [b"\nLevers 0 %d 7\r\n" % raw for raw in range(4095, 0, -32)]
    + [b"\nLevers %d 0 7\r\n" % raw for raw in range(0, 4096, 32)],
    "joystick": [f"axis1={raw}".encode() for raw in range(256)],
    "seld": [report for key in SELD_SWEEP for report in (b"key%d" % SELD_CODES[key], b"")],
    "seld-terminal": [key.encode() for key in SELD_SWEEP],
    "raildriver": [bytes([67, 176, raw, *bytes(11)]) for raw in range(70, 205)]
    + [bytes([67, raw, 204, *bytes(11)]) for raw in range(176, 227)],
}


def ready_profile(model):
    """As shipped, except that `numbers` is set up for 12-bit levers, as in `Levers 0 4095 7`."""
    if model != "numbers":
        return profile(model)
    levers = {
        "power": Lever(at="1 of 3 after Levers", span=(0, 4096)),
        "brake": Lever(
            at="2 of 3 after Levers", span=(0, 4096), thresholds=(40, 100, 137, 216), travel=(0, 256)
        ),
    }
    return calibrated(replace(SHIPPED.get(model), **levers))
