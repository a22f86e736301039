"""What a controller's profile holds. docs/controllers.md explains each key."""

import re
from itertools import pairwise
from math import isfinite
from typing import Annotated, Literal, get_args

from msgspec import Meta

from bridge.controllers.notch_names import ROLES, Letter, Role, check_names, highest
from bridge.files.validation import Table
from bridge.handles import CabFunction, Notches
from bridge.wire import Baud

# Every analog reading is put on a byte's scale, with fractions where the device resolves more.
Reading = Annotated[float, Meta(ge=0, le=256)]
# Where an input is: the index of a byte or a `$L` field, or a name of one of these two forms.
Place = Annotated[int, Meta(ge=0, le=63)] | str
_EVDEV_PLACE = re.compile(r"(axis|key|button)(0|[1-9]\d*)")
_PRINTED_PLACE = re.compile(r"[1-9]\d* of [1-9]\d*( after .+)?")
Byte = Annotated[int, Meta(ge=0, le=255)]
ButtonNumber = Annotated[int, Meta(ge=0, le=127)]
MAX_NOTCHES = 31
NotchCount = Annotated[int, Meta(ge=1, le=MAX_NOTCHES)]

Step = Literal[
    "power_up",
    "power_down",
    "power_off",
    "brake_up",
    "brake_down",
    "brake_off",
    "emergency",
    "toward_power",
    "toward_brake",
    "reverser_forward",
    "reverser_back",
]
Function = Literal[CabFunction, Step, "quit", "none"]
LinkKind = Literal["hid", "usb", "evdev", "serial", "terminal"]
_LINKS_OF_PROTOCOL = {"report": ("hid", "usb", "evdev", "terminal"), "bve-keys": ("evdev", "terminal")}

THRESHOLD_BRAKE_NOTCHES = 6
# A Ryojohen's time between reports. Calibration samples once a tick, so it cannot measure much less.
SHORTEST_NOISE_MS = 20
_SHORTEST_HEARTBEAT_MS = 20
_DYNAMIC_NOTCHES = 8


def _fewest(*counts: int | None) -> int | None:
    return min(filter(None, counts), default=None)


class UsbId(Table, frozen=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{4}:[0-9a-fA-F]{4}\Z")]
    product: str = ""  # must be part of the product string
    release: int | None = None  # bcdDevice
    shared: bool = False  # other devices have this ID too, so the user must name the model


class Switch(Table, frozen=True, kw_only=True):
    """Closed while the bit is set, the value is within `between`, or else the value is not zero."""

    at: Place
    bit: Annotated[int, Meta(ge=0, le=31)] | None = None
    between: tuple[Reading, Reading] | None = None


class Hat(Table, frozen=True, kw_only=True):
    at: Place
    mask: Byte = 0xFF


class Lever(Table, frozen=True, kw_only=True):
    at: Place | None = None
    invalid: Byte | None = None  # this value means that the whole report is to be dropped
    span: tuple[float, float] | None = None  # the printed numbers that stand for readings 0 and 256

    # A notched lever has codes, read at `at` or summed from contacts that weigh 1, 2, 4...
    codes: dict[str, Byte] = {}
    mask: Byte = 0xFF
    contacts: tuple[str, ...] = ()
    tolerance: Annotated[int, Meta(ge=0, le=8)] = 0
    optional: bool = False  # a reverser that some units lack, and that then reads as neutral

    # An analog lever has a curve, in one of three forms.
    thresholds: tuple[Reading, Reading, Reading, Reading] | None = None  # of a brake
    marks: dict[str, Reading] = {}
    equal_bands: tuple[Reading, Reading] | None = None
    reversed: bool = False  # thresholds or equal bands apply to 255 minus the reading
    hysteresis: Annotated[float, Meta(ge=0, le=128)] = 3.0
    travel: tuple[Reading, Reading] | None = None  # the lowest and highest reading of a sound lever
    half_way: Reading | None = None  # the reading at half the swing, for a potentiometer that is not linear

    # Measured noise, which decides how long readings are averaged. Without it, there is no averaging.
    noise: tuple[tuple[Reading, Reading], ...] = ()  # each a reading, and the standard deviation there
    noise_ms: Annotated[float, Meta(ge=SHORTEST_NOISE_MS, le=10_000)] = SHORTEST_NOISE_MS  # of one swing

    # What a lever gives up where its noise is too much for its notches.
    gives: dict[str, str] = {}  # a position, and the one that it gives instead
    most_notches: dict[Letter, NotchCount] = {}  # where it would otherwise have as many as the train

    def __post_init__(self) -> None:
        if self.half_way is not None and not (
            self.travel and self.travel[0] < self.half_way < self.travel[1]
        ):
            raise ValueError(
                "half_way must lie between the two readings of travel. Correct one or the other."
            )
        if sum(map(bool, (self.codes, self.thresholds, self.marks, self.equal_bands))) > 1:
            raise ValueError("give only one of codes, thresholds, marks and equal_bands.")
        if not all(map(isfinite, self.span or ())):
            raise ValueError("span must be two plain numbers, as in [0, 1024].")
        for key in ("thresholds", "equal_bands", "travel", "span"):
            values = getattr(self, key) or ()
            if any(low >= high for low, high in pairwise(values)):
                listed = ", ".join(f"{value:g}" for value in values)
                raise ValueError(f"{key} {listed} are out of order. Each must be above the one before.")
        if len(self.marks) == 1 or len(set(self.marks.values())) < len(self.marks):
            raise ValueError("marks need two or more positions, each with its own reading.")
        if len(set(self.codes.values())) < len(self.codes):
            raise ValueError("two positions have the same code. Give each its own.")
        if outside := [name for name, code in self.codes.items() if code & ~self.mask]:
            raise ValueError(f"the code of {outside[0]} has bits outside the mask. Correct one or the other.")

    @property
    def has_curve(self) -> bool:
        return bool(self.thresholds or self.marks or self.equal_bands)


class Controls(Table, frozen=True, kw_only=True):
    """A device's levers and buttons. By itself, this is a calibration file."""

    power: Lever | None = None
    brake: Lever | None = None
    handle: Lever | None = None
    reverser: Lever | None = None
    buttons: dict[str, Switch] = {}
    power_notches: NotchCount | None = None
    brake_notches: NotchCount | None = None
    valve: bool = False
    heartbeat_ms: Annotated[int, Meta(ge=0, le=60_000)] | None = None  # 0 where silence means nothing

    def __post_init__(self) -> None:
        if 0 < (self.heartbeat_ms or 0) < _SHORTEST_HEARTBEAT_MS:
            raise ValueError(f"heartbeat_ms is too short. Write at least {_SHORTEST_HEARTBEAT_MS}.")
        if self.handle and (self.power or self.brake):
            raise ValueError("give either a combined handle, or power and brake levers.")
        for role, lever in self.levers().items():
            check_names(role, [*lever.codes, *lever.marks, *lever.gives, *lever.gives.values()])
            if lever.thresholds and role != "brake":
                raise ValueError(f"{role} has thresholds, which only a brake takes. Use marks.")

    def levers(self) -> dict[Role, Lever]:
        return {role: lever for role in ROLES if (lever := getattr(self, role))}


class Words(Table, frozen=True, kw_only=True):
    """A serial controller's vocabulary: each word, and the position or button that it announces."""

    handle: dict[str, str] = {}
    reverser: dict[str, str] = {}
    press: dict[str, str] = {}
    release: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not (self.handle or self.reverser or self.press):
            raise ValueError("there are no words. Give a handle, reverser or press table.")
        check_names("handle", self.handle.values())
        check_names("reverser", self.reverser.values())


class Preferences(Table, frozen=True, kw_only=True):
    """The keys of a profile that the config file may set."""

    power_notches: NotchCount | None = None
    brake_notches: NotchCount | None = None
    valve: bool = False
    first_button: ButtonNumber | None = None
    functions: dict[str, Function] = {}


class Profile(Controls, frozen=True, kw_only=True):
    model: str
    title: str
    checked_against: str = "nothing"
    type: Literal[0, 2, 3, 4]
    link: LinkKind
    protocol: Literal["report", "words", "levers", "bids", "numbers", "bve-keys"] = "report"
    ids: tuple[UsbId, ...] = ()
    baud: Baud = 115200
    settle_ms: Annotated[int, Meta(ge=0, le=500)] = 0
    calibration: Literal["default", "ryojohen", "raildriver"] = "default"
    output: Literal["shinkansen", "mascon-pro", "mtc", "raildriver"] | None = None
    hat: Hat | None = None
    words: Words | None = None
    # The fewest power and brake notches of a unit whose counts are set on it and not reported. Its `words`
    # give the most that it can have.
    fewest_notches: tuple[NotchCount, NotchCount] | None = None
    usual_power_notches: NotchCount | None = None  # until its own count is known
    first_button: ButtonNumber = 0  # of a GIPI board
    functions: dict[str, Function] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.protocol == "words") != (self.words is not None):
            raise ValueError('protocol = "words" and a [words] table go together. Give both or neither.')
        if self.link not in _LINKS_OF_PROTOCOL.get(self.protocol, ("serial",)):
            raise ValueError(f'protocol "{self.protocol}" does not run over link "{self.link}". Change one.')
        if self.fewest_notches and not self.words:
            raise ValueError('fewest_notches is only for protocol = "words". Remove it.')
        if self.words and self.steps_handles and (self.words.handle or self.words.reverser):
            raise ValueError("words either name positions or step the handles. Keep one of the two.")
        for role, lever in self.levers().items():
            if missing := set(lever.contacts) - set(self.buttons):
                raise ValueError(f"{role} has the contact '{min(missing)}'. Add it under [buttons].")
            if (lever.at is None) == (not lever.contacts) or (lever.contacts and not lever.codes):
                raise ValueError(f"{role} needs either `at`, or `contacts` with `codes`.")
        for place in self.places():
            self._check_place(place)

    def _check_place(self, place: Place) -> None:
        if self.protocol == "numbers":
            suits, wanted = bool(_PRINTED_PLACE.fullmatch(str(place))), '"2 of 3", or "2 of 3 after Levers"'
        elif self.link == "evdev":
            suits, wanted = bool(_EVDEV_PLACE.fullmatch(str(place))), 'a name such as "axis0"'
        else:
            suits, wanted = isinstance(place, int), "a number"
        if not suits:
            raise ValueError(f"at = {place!r} does not suit link '{self.link}'. Write {wanted}.")

    @property
    def steps_handles(self) -> bool:
        """Whether buttons step the handles. Emergency alone does not count: it may be a stop button."""
        steps = set(get_args(Step)) - {"emergency"}
        return self.type == 0 and not steps.isdisjoint(self.functions.values())

    def places(self) -> list[int | str]:
        parts: list[Lever | Switch | Hat | None] = [*self.levers().values(), *self.buttons.values(), self.hat]
        return [part.at for part in parts if part and part.at is not None]

    @property
    def counts_unknown(self) -> bool:
        """Whether the unit's brake count has yet to be given, so its emergency looks like a service notch."""
        return self.fewest_notches is not None and self.brake_notches is None

    def notches(self, train: Notches) -> Notches:
        """The device's own notch counts. Where nothing fixes a count, it has as many notches as the train."""
        names = [*self.words.handle.values()] if self.words else []
        most: dict[Letter, int] = {}
        for role, lever in self.levers().items():
            if role != "reverser":
                names += [*lever.codes, *lever.marks]
                most |= lever.most_notches

        def count(letter: Letter, chosen: int | None, of_train: int) -> int:
            notches = _fewest(chosen, highest(letter, names)) or of_train
            return min(notches, most.get(letter, notches))

        has_thresholds = self.brake and self.brake.thresholds
        has_dynamic = any(name[0] == "D" for name in names)
        return Notches(
            count("P", self.power_notches or self.usual_power_notches, train.power),
            THRESHOLD_BRAKE_NOTCHES if has_thresholds else count("B", self.brake_notches, train.brake),
            count("D", None, train.dynamic or _DYNAMIC_NOTCHES * has_dynamic),
        )
