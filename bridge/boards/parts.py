"""Each kind of part that a board file can have, with its keys. docs/board-files.md explains them."""

from itertools import pairwise
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from bridge.boards.cams import CamCodes, CamHandle, check_codes
from bridge.boards.readings import LAMPS, NUMBERS, DialUnit, suggest_number
from bridge.controllers.lever_board import SWITCH_FUNCTIONS
from bridge.errors import suggest
from bridge.files.validation import Table

MAX_MARKS = 64
MAX_READING = 100_000_000

Marks = tuple[tuple[float, float], ...]


class BoardPart(Table, frozen=True, kw_only=True):
    """What every part has: a kind and pins. `checks.py` later checks all parts' pins against the board."""

    kind: str
    pins: tuple[int | str, ...]

    TERMINALS: ClassVar[tuple[str, ...]] = ()  # what each of the pins goes to

    def __post_init__(self) -> None:
        if len(self.pins) != len(self.terminals):
            wanted = "one pin" if len(self.terminals) == 1 else f"pins for {', '.join(self.terminals)}"
            raise ValueError(f"a {self.kind} takes {wanted}, and this has {len(self.pins)}.")

    @property
    def terminals(self) -> tuple[str, ...]:
        return self.TERMINALS


class NumberPart(BoardPart, frozen=True, kw_only=True):
    shows: str
    unit: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shows not in NUMBERS:
            remedy = "That is for a lamp or a buzzer." if self.shows in LAMPS else suggest_number(self.shows)
            raise ValueError(f"a {self.kind} cannot show {self.shows!r:.60}. {remedy}")
        units = NUMBERS[self.shows][1]
        if self.unit and self.unit not in units:
            remedy = f"Choose from: {', '.join(units)}." if any(units) else "Remove the unit."
            raise ValueError(f"{self.shows} cannot be shown in {self.unit!r:.60}. {remedy}")

    @property
    def dial_unit(self) -> DialUnit:
        units = NUMBERS[self.shows][1]
        return units[self.unit or next(iter(units))]


class NeedlePart(NumberPart, frozen=True, kw_only=True):
    marks: Annotated[Marks, Meta(min_length=2, max_length=MAX_MARKS)]
    room_past_top: bool = False  # the needle can pass the last mark; only its owner knows if a peg is there

    POSITION_UNIT: ClassVar[str] = "degrees"

    def __post_init__(self) -> None:
        super().__post_init__()
        for reading, position in self.marks:
            if not abs(reading) <= MAX_READING:
                raise ValueError(f"marks has the reading {reading:g}. Write the number that is on the dial.")
            if not 0 <= position <= self.top_position:
                raise ValueError(
                    f"marks puts {reading:g} at {position:g}, and a {self.kind} goes from 0 to "
                    f"{self.top_position:g} {self.POSITION_UNIT}. Write each mark as [reading, position]."
                )
        way = self.marks[-1][1] - self.marks[0][1]
        for (low, start), (high, end) in pairwise(self.marks):
            if low >= high:
                raise ValueError(
                    f"marks are out of order: {high:g} follows {low:g}. Put the lowest reading first."
                )
            if (end - start) * way < 0 or way == 0:
                raise ValueError(
                    f"marks are out of order: {low:g} is at {start:g}, and {high:g} at {end:g}. "
                    "The positions must all rise, or all fall."
                )

    @property
    def top_position(self) -> float:
        raise NotImplementedError

    @property
    def finest_move(self) -> float:
        raise NotImplementedError


class StepperPart(NeedlePart, frozen=True, kw_only=True):
    """A needle on a stepper motor. The defaults are the Arduino library's, for an X27 or a VID29."""

    sweep_steps: Annotated[int, Meta(ge=24, le=60_000)] = 945
    sweep_degrees: Annotated[int, Meta(ge=10, le=360)] = 315
    degrees_per_second: Annotated[int, Meta(ge=1, le=600)] = 125
    reversed: bool = False

    TERMINALS: ClassVar[tuple[str, ...]] = ("contact 1", "contact 2", "contact 3", "contact 4")

    @property
    def top_position(self) -> float:
        return self.sweep_degrees

    @property
    def finest_move(self) -> float:
        return max(self.sweep_degrees / self.sweep_steps, 1 / 3)


class StepperDriverPart(StepperPart, frozen=True, kw_only=True):
    sweep_steps: Annotated[int, Meta(ge=24, le=60_000)] = 3780

    TERMINALS = ("step", "direction")


class MeterPart(NeedlePart, frozen=True, kw_only=True):
    TERMINALS = ("+",)
    POSITION_UNIT = "percent"

    @property
    def top_position(self) -> float:
        return 100

    @property
    def finest_move(self) -> float:
        return 100 / 255


class ServoPart(NeedlePart, frozen=True, kw_only=True):
    TERMINALS = ("signal",)

    @property
    def top_position(self) -> float:
        return 180

    @property
    def finest_move(self) -> float:
        return 0.5


class Tm1637Part(NumberPart, frozen=True, kw_only=True):
    decimals: Annotated[int, Meta(ge=0, le=3)] = 0
    brightness: Annotated[int, Meta(ge=0, le=7)] = 4

    TERMINALS = ("CLK", "DIO")


class Max7219Part(NumberPart, frozen=True, kw_only=True):
    decimals: Annotated[int, Meta(ge=0, le=3)] = 0
    brightness: Annotated[int, Meta(ge=0, le=15)] = 8

    TERMINALS = ("DIN", "CLK", "LOAD")


class RingPart(NumberPart, frozen=True, kw_only=True):
    limits: Annotated[tuple[Annotated[int, Meta(ge=0, le=999)], ...], Meta(min_length=1, max_length=64)]

    TERMINALS = ("SER (14)", "SRCLK (11)", "RCLK (12)")

    def __post_init__(self) -> None:
        super().__post_init__()
        for low, high in pairwise(self.limits):
            if low >= high:
                raise ValueError(f"limits are out of order: {high} follows {low}. Put the lowest first.")


class OnOffPart(BoardPart, frozen=True, kw_only=True):
    shows: str | Annotated[tuple[str, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.lamps:
            if name not in LAMPS:
                remedy = "That is for a needle or digits." if name in NUMBERS else suggest(name, LAMPS)
                raise ValueError(f"a {self.kind} cannot show {name!r:.60}. {remedy}")

    @property
    def lamps(self) -> tuple[str, ...]:
        return (self.shows,) if isinstance(self.shows, str) else self.shows


class LampPart(OnOffPart, frozen=True, kw_only=True):
    on_when_low: bool = False

    TERMINALS = ("anode",)


class BuzzerPart(OnOffPart, frozen=True, kw_only=True):
    pitch_hz: Annotated[int, Meta(ge=31, le=10_000)] = 2000

    TERMINALS = ("+",)


class FaultLampPart(BoardPart, frozen=True, kw_only=True):
    TERMINALS = ("anode",)


class LeverPart(BoardPart, frozen=True, kw_only=True):
    handle: Literal["power", "brake", "reverser"]

    TERMINALS = ("wiper",)


class ReverserPart(BoardPart, frozen=True, kw_only=True):
    TERMINALS = ("forward", "reverse")


class SwitchPart(BoardPart, frozen=True, kw_only=True):
    function: str = ""
    button: Annotated[int, Meta(ge=0, le=15)] | None = None
    normally_closed: bool = False

    TERMINALS = ("one side",)

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.function) == (self.button is not None):
            raise ValueError('give a switch either a function, as in function = "horn", or a button number.')
        if self.function and self.function not in SWITCH_FUNCTIONS:
            raise ValueError(
                f"there is no function {self.function!r:.60}. {suggest(self.function, SWITCH_FUNCTIONS)}"
            )


class CamPart(BoardPart, frozen=True, kw_only=True):
    handle: CamHandle
    codes: CamCodes = ()

    def __post_init__(self) -> None:
        check_codes(self.handle, len(self.pins), self.codes)

    @property
    def terminals(self) -> tuple[str, ...]:
        return tuple(f"wire {number + 1}" for number in range(len(self.pins)))


PART_KINDS: dict[str, type[BoardPart]] = {
    "stepper": StepperPart,
    "stepper_driver": StepperDriverPart,
    "meter": MeterPart,
    "servo": ServoPart,
    "tm1637": Tm1637Part,
    "max7219": Max7219Part,
    "ring": RingPart,
    "lamp": LampPart,
    "buzzer": BuzzerPart,
    "fault_lamp": FaultLampPart,
    "lever": LeverPart,
    "reverser": ReverserPart,
    "switch": SwitchPart,
    "cam": CamPart,
}
