"""The number in the USB HID Usage Tables for each axis, button and key, by the name that Linux gives it."""

from collections.abc import Iterable, Mapping


def _numbered(prefix: str, first: int, names: str) -> dict[str, int]:
    return {prefix + name: usage for usage, name in enumerate(names.split(), first)}


# USB calls the last two Slider and Dial.
AXES = _numbered("ABS_", 0x30, "X Y Z RX RY RZ THROTTLE RUDDER")

BUTTONS = _numbered(
    "BTN_", 1, "TRIGGER THUMB THUMB2 TOP TOP2 PINKIE BASE BASE2 BASE3 BASE4 BASE5 BASE6"
) | _numbered("BTN_TRIGGER_HAPPY", 17, " ".join(map(str, range(1, 17))))

FIRST_MODIFIER = 0xE0
KEYS = {
    **_numbered("KEY_", 0x04, " ".join("ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890")),
    **_numbered("KEY_", 0x28, "ENTER ESC BACKSPACE TAB SPACE MINUS EQUAL LEFTBRACE RIGHTBRACE BACKSLASH"),
    **_numbered("KEY_", 0x33, "SEMICOLON APOSTROPHE GRAVE COMMA DOT SLASH CAPSLOCK"),
    **_numbered("KEY_F", 0x3A, "1 2 3 4 5 6 7 8 9 10 11 12"),
    **_numbered("KEY_", 0x46, "SYSRQ SCROLLLOCK PAUSE INSERT HOME PAGEUP DELETE END PAGEDOWN"),
    **_numbered("KEY_", 0x4F, "RIGHT LEFT DOWN UP NUMLOCK"),
    **_numbered("KEY_KP", 0x54, "SLASH ASTERISK MINUS PLUS ENTER 1 2 3 4 5 6 7 8 9 0 DOT"),
    **_numbered("KEY_", 0x64, "102ND COMPOSE"),
    **_numbered("KEY_F", 0x68, "13 14 15 16 17 18 19 20 21 22 23 24"),
    **_numbered("KEY_", 0x87, "RO KATAKANAHIRAGANA YEN HENKAN MUHENKAN"),
    **_numbered("KEY_LEFT", FIRST_MODIFIER, "CTRL SHIFT ALT META"),
    **_numbered("KEY_RIGHT", FIRST_MODIFIER + 4, "CTRL SHIFT ALT META"),
}


def first_unmapped(codes: Iterable[str], usages: Mapping[str, int]) -> str:
    return next((code for code in codes if code not in usages), "")
