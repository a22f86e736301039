"""What an emulation preset holds. docs/emulation.md explains each key."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from bridge.controllers.profile import Byte, NotchCount
from bridge.errors import suggest
from bridge.files.validation import Table
from bridge.handles import CabFunction, Notches

Milliseconds = Annotated[int, Meta(ge=1, le=400)]  # OpenBVE repeats a key after 500


class Preset(Table, frozen=True, kw_only=True, tag_field="kind"):
    name: Annotated[str, Meta(max_length=79)]
    hold_ms: Milliseconds = 40

    def __post_init__(self) -> None:
        if not (self.name and self.name.isascii() and self.name.isprintable()):
            raise ValueError(f"name {self.name!r} will not do. Write it in plain ASCII.")


class ZuikiPreset(Preset, frozen=True, kw_only=True, tag="zuiki"):
    usb_id: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{4}:[0-9a-fA-F]{4}\Z")]


class GamePreset(Preset, frozen=True, kw_only=True):
    power_notches: NotchCount
    brake_notches: NotchCount
    buttons: dict[str, str] = {}

    def __post_init__(self) -> None:
        super().__post_init__()
        functions = get_args(CabFunction)
        for name in self.buttons:
            if name != name.upper() and name not in functions:
                raise ValueError(
                    f"buttons has '{name}', which is neither a function nor a button's name in capitals. "
                    + suggest(name, functions)
                )

    @property
    def notches(self) -> Notches:
        return Notches(self.power_notches, self.brake_notches)


class Axis(Table, frozen=True, kw_only=True):
    follows: Literal["power", "brake", "handle", "reverser"]
    values: tuple[Byte, ...] = ()


class AxesPreset(GamePreset, frozen=True, kw_only=True, tag="axes"):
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
    emergency: str
    reverser_forward: str | None = None
    reverser_back: str | None = None

    def __post_init__(self) -> None:
        if bool(self.reverser_forward) != bool(self.reverser_back):
            raise ValueError("reverser_forward and reverser_back go together. Give both or neither.")

    @property
    def one_handle(self) -> bool:
        """Then one key steps toward neutral from either side."""
        return self.power_down == self.brake_down


class KeysPreset(GamePreset, frozen=True, kw_only=True, tag="keys"):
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
