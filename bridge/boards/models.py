"""What each kind of board has. Pins, timers and bootloaders are from Arduino's AVR core."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from bridge.errors import suggest


class Pinout(Struct, frozen=True, kw_only=True):
    """What a board's pins can do. Each pin goes by the name printed on the board."""

    digital: tuple[str, ...]
    analog: tuple[str, ...]
    aliases: Mapping[str, str]  # other names for the same pins
    pwm_timers: Mapping[str, int]
    servo: tuple[str, ...]
    buzzer_timer: int
    serial: tuple[str, ...] = ("D0", "D1")
    loaded: tuple[str, ...] = ()  # the board's own LED drags these low, so a switch would read as closed


class Bootloader(NamedTuple):
    chip: str
    protocol: str
    baud: int
    in_sketch_usb: bool = False  # the sketch runs the USB port, and must be asked to start the bootloader


class BoardModel(NamedTuple):
    """A kind of board. One known only by its FQBN (Arduino's ID) has no pinout, and needs arduino-cli."""

    title: str
    fqbn: str
    pinout: Pinout | None = None
    bootloader: Bootloader | None = None

    @property
    def can_drive_motors(self) -> bool:
        """Whether the pins can drive a stepper's coil, which needs 20 mA at 5 V.

        An Uno R4's pins give only 8 mA, and most other chips' pins only 3.3 V.
        """
        return self.fqbn.split(":")[1] in ("avr", "megaavr")

    @property
    def logic_supply(self) -> str:
        return "5V" if self.can_drive_motors or self.fqbn.split(":")[1] == "renesas_uno" else "3V3"


def _pins(letter: str, count: int) -> tuple[str, ...]:
    return tuple(f"{letter}{number}" for number in range(count))


def _numbers_of_analog(first: int, count: int) -> dict[str, str]:
    return {f"D{first + number}": f"A{number}" for number in range(count)}


def _timers(*pins_by_timer: tuple[int, ...]) -> dict[str, int]:
    timers = {pin: timer for timer, pins in enumerate(pins_by_timer) for pin in pins}
    return {f"D{pin}": timers[pin] for pin in sorted(timers)}


def _atmega328(analog_count: int, loaded: tuple[str, ...]) -> Pinout:
    return Pinout(
        digital=_pins("D", 14) + _pins("A", 6),
        analog=_pins("A", analog_count),
        aliases=_numbers_of_analog(14, analog_count),
        pwm_timers=_timers((5, 6), (9, 10), (3, 11)),
        servo=("D9", "D10"),
        buzzer_timer=2,
        loaded=loaded,
    )


_NANO = _atmega328(8, loaded=("D13",))
_MEGA = Pinout(
    digital=_pins("D", 54) + _pins("A", 16),
    analog=_pins("A", 16),
    aliases=_numbers_of_analog(54, 16),
    pwm_timers=_timers((4, 13), (11, 12), (9, 10), (2, 3, 5), (6, 7, 8), (44, 45, 46)),
    servo=tuple(f"D{pin}" for pin in (2, 3, *range(5, 13), 44, 45, 46)),
    buzzer_timer=2,
)
_LEONARDO = Pinout(
    digital=_pins("D", 17) + _pins("A", 6),
    analog=(*_pins("A", 6), "D4", "D6", "D8", "D9", "D10", "D12"),
    aliases=_numbers_of_analog(18, 6)
    | {f"A{number}": f"D{pin}" for number, pin in enumerate((4, 6, 8, 9, 10, 12), start=6)},
    pwm_timers=_timers((3, 11), (9, 10), (), (5,), (6, 13)),
    servo=("D5", "D9", "D10"),
    buzzer_timer=3,
    serial=(),
)
# The 16-bit timers. A servo on another timer's pin is pulsed by the sketch, and leaves that timer alone.
SERVO_TIMERS = (1, 3, 4, 5)

_OPTIBOOT = Bootloader("m328p", "arduino", 115200)
MODELS = {
    "uno": BoardModel("Uno", "arduino:avr:uno", _atmega328(6, ()), _OPTIBOOT),
    "nano": BoardModel("Nano", "arduino:avr:nano:cpu=atmega328", _NANO, _OPTIBOOT),
    "nano-old": BoardModel(
        "Nano", "arduino:avr:nano:cpu=atmega328old", _NANO, Bootloader("m328p", "arduino", 57600)
    ),
    "mega": BoardModel(
        "Mega", "arduino:avr:mega:cpu=atmega2560", _MEGA, Bootloader("m2560", "wiring", 115200)
    ),
    "leonardo": BoardModel(
        "Leonardo",
        "arduino:avr:leonardo",
        _LEONARDO,
        Bootloader("m32u4", "avr109", 57600, in_sketch_usb=True),
    ),
}


def board_model(name: str) -> BoardModel:
    """Finds a board by its short name or its FQBN. Raises ValueError with the remedy."""
    for short_name, model in MODELS.items():
        if name.lower() == short_name or name in (model.fqbn, model.fqbn.partition(":cpu=")[0]):
            return model
    if not re.fullmatch(r"\w[\w.-]*:[\w.-]+:[\w.-]+(:[\w.=,-]+)?", name, re.ASCII):
        remedy = "Any other board goes by its FQBN, which `arduino-cli board list` shows."
        raise ValueError(f"there is no board {name!r:.60}. {suggest(name, MODELS)} {remedy}")
    return BoardModel(name.split(":")[2], name)


def pin_name(written: int | str, model: BoardModel) -> str:
    """A pin's standard name, such as D5 for 5. On a board with no pinout, those may be different pins."""
    name = str(written).upper()
    if model.pinout is None:
        return name
    name = "D13" if name == "LED_BUILTIN" else f"D{name}" if name.isdigit() else name
    return model.pinout.aliases.get(name, name)
