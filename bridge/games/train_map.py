"""A train map says which of a game's levers and needles are which, where that differs by train."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta

from bridge.files.validation import Table
from bridge.handles import FORWARD, NEUTRAL, REVERSE, Demand, Handles, Notches, brake_label, power_label

MAX_NOTCHES = 100
TopSpeed = Annotated[float, Meta(ge=10, le=1000)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
LeverRole = Literal["brake", "handle", "reverser", "dynamic", "power"]
Gauge = Literal["cylinder", "pipe", "reservoir", "current"]
Indicator = Literal["doors_open", "ats_warning", "ats_brake", "atc_brake"]

REVERSER_POSITIONS = {"R": REVERSE, "N": NEUTRAL, "F": FORWARD}
# For each role: the positions that it must have, those that it may have, and its numbered series.
_POSITIONS: dict[LeverRole, tuple[set[str], set[str], str]] = {
    "power": ({"N", "P1"}, set(), "P"),
    "dynamic": ({"N", "D1"}, set(), "D"),
    "brake": ({"B0", "B1"}, {"EB"}, "B"),
    "handle": ({"N", "P1", "B1"}, {"EB"}, "PB"),
    "reverser": (set(REVERSER_POSITIONS), set(), ""),
}


class GameLever(Table, frozen=True):
    at: Name | Annotated[int, Meta(ge=0, le=65535)]  # the game's name or number for it
    positions: dict[str, Annotated[float, Meta(ge=-32768, le=32767)]]

    def count(self, letter: str) -> int:
        """How many consecutive notches the lever has with this letter: 3 for P1, P2 and P3."""
        return next((n for n in range(MAX_NOTCHES) if f"{letter}{n + 1}" not in self.positions), MAX_NOTCHES)

    def nearest(self, value: float) -> str:
        return min(self.positions, key=lambda name: abs(self.positions[name] - value))


def _check_positions(role: LeverRole, lever: GameLever) -> None:
    needed, optional, letters = _POSITIONS[role]
    numbered = {f"{letter}{n + 1}" for letter in letters for n in range(lever.count(letter))}
    if missing := needed - set(lever.positions):
        raise ValueError(f"the {role} lever has no position {min(missing)}. Add it.")
    if stray := set(lever.positions) - needed - optional - numbered:
        raise ValueError(
            f"{min(stray)!r:.20} is no position of the {role} lever. "
            f"Use {', '.join(sorted(needed | optional))}, and number further notches without a gap."
        )


class TrainMap(Table, frozen=True, kw_only=True):
    train: Name
    top_speed_kmh: TopSpeed | None = None
    levers: dict[LeverRole, GameLever] = {}
    readings: dict[Literal[Gauge, Indicator], Name | Annotated[int, Meta(ge=0, le=65535)]] = {}

    def __post_init__(self) -> None:
        if "handle" in self.levers and self.levers.keys() & {"power", "brake"}:
            raise ValueError(
                "a combined handle takes the place of the power and brake levers. Keep one kind."
            )
        for role, lever in self.levers.items():
            _check_positions(role, lever)
        places = [str(lever.at) for role, lever in self.levers.items() if role != "dynamic"]
        if len(set(places)) < len(places):
            raise ValueError("two levers are the same one. Make a lever for both power and brake a `handle`.")

    @property
    def notches(self) -> Notches | None:
        """The train's notches, or None unless the map can both brake and cut power, as safe driving needs."""
        power, brake = (self.levers.get(role, self.levers.get("handle")) for role in ("power", "brake"))
        if power is None or brake is None:
            return None
        dynamic = self.levers.get("dynamic")
        return Notches(power.count("P"), brake.count("B"), dynamic.count("D") if dynamic else 0)

    def targets(self, demand: Demand) -> dict[str, float]:
        """The value to send for each lever, brake first. One with no emergency gets its strongest notch."""
        notches = self.notches
        assert notches
        power, brake = power_label(max(demand.power, 0)), brake_label(int(demand.brake), notches)
        names: dict[LeverRole, str] = {
            "brake": brake,
            "handle": brake if demand.brake else power,
            "reverser": "RNF"[demand.reverser + 1],
            "power": power,
            "dynamic": power_label(min(demand.power, 0)),
        }
        chosen: dict[str, tuple[str, float]] = {}
        for role, name in names.items():
            # The dynamic brake may share a lever, and gets it only while the other role is at off.
            if (lever := self.levers.get(role)) and chosen.get(str(lever.at), ("N",))[0] == "N":
                name = name if name in lever.positions else f"B{notches.brake}"
                chosen[str(lever.at)] = name, lever.positions[name]
        return {at: value for at, (_, value) in chosen.items()}

    def handles(self, controls: Mapping[str, float]) -> Handles:
        """The notches that the game's own levers are nearest to."""
        found: dict[LeverRole, str] = {
            role: lever.nearest(controls[str(lever.at)])
            for role, lever in self.levers.items()
            if str(lever.at) in controls
        }
        power = brake = None
        if name := found.get("power", found.get("handle")):
            power = int(name[1:]) if name[0] == "P" else 0
        if (name := found.get("dynamic", "N")) != "N":
            power = -int(name[1:])
        if (name := found.get("brake", found.get("handle"))) and (notches := self.notches):
            brake = notches.emergency if name == "EB" else int(name[1:]) if name[0] == "B" else 0
        return Handles(power, brake, REVERSER_POSITIONS.get(found.get("reverser", "")))
