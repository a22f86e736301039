"""Zusi 3, to which we connect as a driver's desk. Zusi sends only changes, so silence is not a fault."""

from functools import lru_cache
from itertools import starmap
from math import inf
from pathlib import PureWindowsPath
from typing import Any

from bridge import __version__
from bridge.frame import Lamp
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.dialogue import Dialogue, Telemetry, is_lit, mapped_lamps, negated, number
from bridge.games.levers import SentLevers
from bridge.games.setup import GameSettings, GameSetup
from bridge.games.train_map import TrainMap
from bridge.games.zusi_nodes import NodeReader, ZusiNode, attribute, integer, node, single, word
from bridge.handles import FORWARD, REVERSE, Demand, Handles, Notches
from bridge.units import KMH_PER_MS

CONNECTION, HELLO, HELLO_ANSWER = 1, 1, 2
DESK, SUBSCRIBE, SUBSCRIBE_ANSWER, DATA, OPERATION, INPUT = 2, 3, 4, 0x0A, 0x0B, 0x10A
SPEED, DISTANCE, CLOCK, FORWARD_LAMP, REVERSE_LAMP, LIMIT = 0x01, 0x19, 0x23, 0x25, 0x26, 0x4D
VIGILANCE, PROTECTION, DOORS, CONSIST = 0x64, 0x65, 0x66, 0x8E
USUAL_READINGS = {"pipe": 0x02, "cylinder": 0x03, "reservoir": 0x04, "current": 0x0D}
ABSOLUTE = 7
KPA_PER_BAR, DAY_S = 100, 86_400
UNNAMED = "unnamed"  # a train whose vehicles Zusi has not listed
MAX_CONTROLS = 100


def _of_consist(consist: ZusiNode) -> dict[str, Any]:
    """The leading vehicle's file names the train, and the slowest vehicle sets its top speed."""
    vehicles = [vehicle.attributes for vehicle in consist.each(1)]
    file = vehicles[0].get(1, b"")[-200:].rstrip(b"\0").decode("latin-1") if vehicles else ""
    speeds_kmh = (number(single(vehicle.get(5)), KMH_PER_MS) or 0 for vehicle in vehicles)
    return {
        "train": PureWindowsPath(file).name.partition(".")[0] or UNNAMED,
        "top_speed_kmh": min((round(kmh) for kmh in speeds_kmh if 10 <= kmh <= 1000), default=None),
        "cars": len(vehicles),
        "length_m": sum(single(vehicle.get(0x11)) or 0 for vehicle in vehicles),
    }


def _unless_dark(value: float | None, factor: float = 1) -> float | None:
    return None if value is None or value < 0 else value * factor


class Zusi(Dialogue[GameSettings]):
    needs_map = True

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._reader = NodeReader()
        self._has_train = False
        self._values: dict[int, bytes] = {}
        self._systems: dict[int, dict[int, bytes]] = {VIGILANCE: {}, PROTECTION: {}, DOORS: {}}
        self._consist: dict[str, Any] = {"train": UNNAMED}
        self._controls: dict[str, float] = {}
        self._map = self.map_of(UNNAMED)
        self._sent = SentLevers.of_map(self._map)
        names = attribute(3, b"cabbridge"), attribute(4, __version__.encode())
        self._unsent = node(CONNECTION, node(HELLO, word(1, 2), word(2, 2), *names))

    @classmethod
    def check_map(cls, train_map: TrainMap) -> None:
        for place in (*(lever.at for lever in train_map.levers.values()), *train_map.readings.values()):
            if isinstance(place, str):
                raise ValueError(f"Zusi has no {place!r:.40}. Write its number, without quotes.")
        if any(value % 1 for lever in train_map.levers.values() for value in lever.positions.values()):
            raise ValueError("Zusi counts a lever's detents. Write each position as a whole number.")

    def ask(self, now_s: float) -> bytes:
        message, self._unsent = self._unsent, b""
        return message

    def _subscription(self) -> bytes:
        mapped = (int(place) for each in self.setup.maps for place in each.readings.values())
        ids = {SPEED, DISTANCE, CLOCK, FORWARD_LAMP, REVERSE_LAMP, LIMIT, CONSIST}
        ids |= {*self._systems, *USUAL_READINGS.values(), *mapped}
        data = node(DATA, *(word(1, each) for each in sorted(ids)))
        return node(DESK, node(SUBSCRIBE, data, node(OPERATION)))

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        has_news = speed_is_new = False
        for message in self._reader.read(data):
            for body in message.children:
                if (message.id, body.id) == (CONNECTION, HELLO_ANSWER):
                    self._check(body.attributes.get(3))
                    self._unsent = self._subscription()
                elif message.id == DESK:
                    self._take(body)
                    has_news, speed_is_new = (
                        True,
                        speed_is_new or (body.id == DATA and SPEED in body.attributes),
                    )
        if not has_news:
            return None
        return self._telemetry(speed_is_new) if self._has_train else Trouble(Cause.NO_TRAIN)

    @staticmethod
    def _check(result: bytes | None) -> None:
        if code := integer(result):
            raise GameError(Cause.REJECTED, f"code {code}")

    def _take(self, body: ZusiNode) -> None:
        if body.id == SUBSCRIBE_ANSWER:
            self._check(body.attributes.get(1))
            self.patience_s = inf
        elif body.id == OPERATION:
            for move in body.each(1):
                lever, position = integer(move.attributes.get(1)), integer(move.attributes.get(4))
                if lever and position is not None and 0 < lever < MAX_CONTROLS:
                    self._controls = self._controls | {str(lever): position}
        elif body.id == DATA:
            self._has_train = True
            self._values |= _short(body)
            for consist in body.each(CONSIST):
                self._take_consist(_of_consist(consist))
            for child in body.children:
                if child.id in self._systems:
                    for state in child.each(3) if child.id == PROTECTION else [child]:
                        self._systems[child.id] |= _short(state)

    def _take_consist(self, consist: dict[str, Any]) -> None:
        if consist["train"] != self._consist["train"]:
            self._map, self._controls = self.map_of(consist["train"]), {}
            self._sent = SentLevers.of_map(self._map)
            if self._consist["train"] != UNNAMED:  # the new train may lack a system, and so never mention it
                self._systems[PROTECTION] = {}
        self._consist = consist
        if self._map and self._map.top_speed_kmh:
            consist["top_speed_kmh"] = self._map.top_speed_kmh

    def _lamps(self, mapped: dict[str, float | None]) -> dict[int, bool | None]:
        vigilance, protection, doors = self._systems.values()
        horn = integer(vigilance.get(3))  # 1 warns, and 2 brakes
        lamps: dict[int, bool | None] = {
            Lamp.DOORS_CLOSED: negated(is_lit(integer(doors.get(2)), integer(doors.get(3)))),
            Lamp.ATS_WARNING: is_lit(
                integer(vigilance.get(2)), horn, integer(protection.get(5)), integer(protection.get(0x0A))
            ),
            Lamp.ATS_BRAKE: is_lit(integer(protection.get(3)), None if horn is None else horn - 1),
        }
        return lamps | mapped_lamps(mapped)

    def _telemetry(self, speed_is_new: bool) -> Telemetry:
        def value(value_id: int, factor: float = 1) -> float | None:
            return number(single(self._values.get(value_id)), factor)

        train_map, protection = self._map, self._systems[PROTECTION]
        places = USUAL_READINGS | {
            str(k): int(v) for k, v in (train_map.readings if train_map else {}).items()
        }
        mapped = {name: value(place) for name, place in places.items()}
        handles = train_map.handles(self._controls) if train_map else Handles()
        lit_reverser = FORWARD if value(FORWARD_LAMP) else REVERSE if value(REVERSE_LAMP) else None
        line_kmh = _unless_dark(value(LIMIT), KMH_PER_MS) or None
        lzb_kmh = _unless_dark(single(protection.get(0x21)), KMH_PER_MS)
        target_kmh = _unless_dark(single(protection.get(0x22)), KMH_PER_MS)
        target_m = None if target_kmh is None else _unless_dark(single(protection.get(0x23)))
        return Telemetry(
            notches=train_map.notches if train_map else None,
            clock_s=_unless_dark(value(CLOCK), DAY_S),
            position_m=value(DISTANCE),
            speed_kmh=value(SPEED, KMH_PER_MS),
            speed_is_new=speed_is_new,
            power=handles.power,
            brake=handles.brake,
            reverser=handles.reverser if lit_reverser is None else lit_reverser,
            limit_kmh=min((kmh for kmh in (line_kmh, lzb_kmh) if kmh is not None), default=None),
            atc_kmh=lzb_kmh,
            next_limit_kmh=target_kmh,
            next_limit_m=target_m,
            cylinder_kpa=number(mapped["cylinder"], KPA_PER_BAR),
            pipe_kpa=number(mapped["pipe"], KPA_PER_BAR),
            reservoir_kpa=number(mapped["reservoir"], KPA_PER_BAR),
            current_a=mapped["current"],
            lamps=self._lamps(mapped),
            controls=self._controls,
            **self._consist,
        )

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        if not (self._has_train and (due := self._sent.due(demand, notches, now_s))):
            return b""
        self._sent.values.update(due)
        return b"".join(starmap(_lever_message, due))


def _short(parent: ZusiNode) -> dict[int, bytes]:
    """The node's numeric attributes. Texts and files are of no use here, and would only take up memory."""
    return {key: data for key, data in parent.attributes.items() if len(data) <= 4}


@lru_cache(maxsize=1024)
def _lever_message(lever: str, position: float) -> bytes:
    move = node(
        1, word(1, int(lever)), word(2, 0), word(3, ABSOLUTE), word(4, int(position)), attribute(5, bytes(4))
    )
    return node(DESK, node(INPUT, move))
