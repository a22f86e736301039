"""The HID report descriptors of our own joystick and keyboard, each beside the report that it describes."""

from collections.abc import Collection, Sequence

from bridge.emulation.usages import AXES, BUTTONS, FIRST_MODIFIER, KEYS

AXIS_MAX = 255
MOST_KEYS_DOWN = 6

# The boot keyboard of the HID specification's appendix B.1, with keys up to those of a Japanese keyboard.
KEYBOARD_DESCRIPTOR = bytes.fromhex(
    "0501 0906 a101"  # a keyboard:
    "0507 19e0 29e7 1500 2501 7501 9508 8102"  # a bit for each of eight modifiers
    "7508 9501 8101"  # a reserved byte
    "0508 1901 2905 7501 9505 9102 9503 9101"  # from the host, a bit for each of five lamps
    "0507 1900 298b 268b00 7508 9506 8100"  # six keys, by usage
    "c0"
)


def keyboard_report(down: Sequence[str]) -> bytes:
    """A boot keyboard's report of the keys that are down. Keys beyond the sixth are left out."""
    usages = [KEYS[key] for key in down]
    modifiers = sum(1 << usage - FIRST_MODIFIER for usage in usages if usage >= FIRST_MODIFIER)
    others = bytes(usage for usage in usages if usage < FIRST_MODIFIER)
    return bytes([modifiers, 0]) + others[:MOST_KEYS_DOWN].ljust(MOST_KEYS_DOWN, b"\0")


def joystick_descriptor(axes: Sequence[str], buttons: Sequence[str]) -> bytes:
    axis_usages = "".join(f"09{AXES[axis]:02x}" for axis in axes)
    button_usages = "".join(f"09{BUTTONS[button]:02x}" for button in buttons)
    padding = f"95{spare_bits:02x} 8101" if (spare_bits := -len(buttons) % 8) else ""
    return bytes.fromhex(
        "0501 0904 a101"  # a joystick:
        f"{axis_usages} 1500 26{AXIS_MAX:02x}00 7508 95{len(axes):02x} 8102"  # a byte for each axis
        f"0509 {button_usages} 2501 7501 95{len(buttons):02x} 8102 {padding}"  # a bit for each button
        "c0"
    )


def plain_report(axis_values: Sequence[int], keys: Sequence[str], down: Collection[str]) -> bytes:
    """A byte for each axis, then a bit for each key. A device with no descriptor reports like this too."""
    bits = sum(1 << bit for bit, key in enumerate(keys) if key in down)
    return bytes(axis_values) + bits.to_bytes((len(keys) + 7) // 8, "little")


def read_plain_report(report: bytes, axes: Sequence[str], keys: Sequence[str]) -> dict[str, int]:
    bits = int.from_bytes(report[len(axes) :], "little")
    return dict(zip(axes, report, strict=False)) | {key: bits >> bit & 1 for bit, key in enumerate(keys)}
