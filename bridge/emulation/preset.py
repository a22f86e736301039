"""What an emulation preset holds. docs/emulation.md explains each key."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from bridge.controllers.profile import Byte, NotchCount
from bridge.errors import suggest
from bridge.files.validation import Table
from bridge.handles import CabFunction, Notches

Milliseconds = Annotated[int, Meta(ge=1, le=400)]  # OpenBVE repeats a key after 500
MAX_NAME_BYTES = 79  # what Linux allows an input device


class Preset(Table, frozen=True, kw_only=True):
    """The keys that every preset has. A preset that copies a real controller has only these."""

    kind: str
    name: str
    usb_id: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{4}:[0-9a-fA-F]{4}\Z")] | None = None
    hold_ms: Milliseconds = 40
    buttons: dict[str, str] = {}

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and 0 < len(self.name.encode()) <= MAX_NAME_BYTES):
            raise ValueError(
                f"name {self.name!r:.100} will not do. "
                f"Write one line with plain spaces and no emoji, of 1 to {MAX_NAME_BYTES} bytes."
            )
        functions = [each for each in get_args(CabFunction) if each not in ("menu", "restart")]  # never sent
        for name in self.buttons:
            if name != name.upper() and name not in functions:
                raise ValueError(
                    f"buttons has '{name}', which is neither a function nor a button's name in capitals. "
                    + suggest(name, functions)
                )


class GamePreset(Preset, frozen=True, kw_only=True):
    power_notches: NotchCount
    brake_notches: NotchCount

    @property
    def notches(self) -> Notches:
        return Notches(self.power_notches, self.brake_notches)


class Axis(Table, frozen=True, kw_only=True):
    follows: Literal["power", "brake", "handle", "reverser"]
    values: tuple[Byte, ...] = ()


class AxesPreset(GamePreset, frozen=True, kw_only=True):
    axes: Annotated[dict[str, Axis], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        for code, axis in self.axes.items():
            if len(axis.values) not in (0, count := len(self.positions(axis))):
                raise ValueError(
                    f"axes.{code} has {len(axis.values)} values for {count} positions. "
                    "Give one for each, or none for an even spread."
                )

    def positions(self, axis: Axis) -> range:
        power, emergency = self.power_notches, self.notches.emergency
        ends = {
            "power": (0, power),
            "brake": (0, emergency),
            "handle": (-emergency, power),
            "reverser": (-1, 1),
        }
        lowest, highest = ends[axis.follows]
        return range(lowest, highest + 1)


class Keys(Table, frozen=True, kw_only=True):
    power_up: str
    power_down: str
    power_off: str | None = None
    brake_up: str
    brake_down: str
    brake_off: str | None = None
    emergency: str | None = None
    reverser_forward: str | None = None
    reverser_back: str | None = None

    def __post_init__(self) -> None:
        if bool(self.reverser_forward) != bool(self.reverser_back):
            raise ValueError("reverser_forward and reverser_back go together. Give both or neither.")
        if self.one_handle and not self.emergency:
            raise ValueError("a train with one handle needs an emergency key. Add it.")

    @property
    def one_handle(self) -> bool:
        """Whether the train has one handle, so that one key steps toward neutral from either side."""
        return self.power_down == self.brake_down


class KeysPreset(GamePreset, frozen=True, kw_only=True):
    keys: Keys
    gap_ms: Milliseconds = 40

    def __post_init__(self) -> None:
        super().__post_init__()
        codes = self.codes()
        if twice := [code for code in codes if codes.count(code) > 1]:
            raise ValueError(f"{twice[0]} has two jobs. Only power_down and brake_down may share a key.")

    def codes(self) -> list[str]:
        jobs = [job for job in Keys.__struct_fields__ if not (job == "brake_down" and self.keys.one_handle)]
        return [code for job in jobs if (code := getattr(self.keys, job))] + sorted(
            set(self.buttons.values())
        )
