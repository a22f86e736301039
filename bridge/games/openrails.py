"""Open Rails, through its web server. Its displays are text in the player's language and units."""

import re
from itertools import cycle
from math import inf
from typing import Annotated, Any

from msgspec import Meta, Struct, json

from bridge.frame import Lamp
from bridge.game_state import Cause, GameError, Trouble
from bridge.games.dialogue import Dialogue, Telemetry, decimal, is_lit, negated, notch_at, number
from bridge.games.levers import SentLevers
from bridge.games.messages import HttpReply, http_request, parse_json
from bridge.games.setup import GameSettings, GameSetup
from bridge.handles import Demand, Notches

MONITOR = "/API/TRACKMONITORDISPLAY"
DRIVING = "/API/TRAINDRIVINGDISPLAY?normalText=true"
CONTROLS = "/API/CABCONTROLS"
# The Open Rails manual allows two calls a second. A handle movement may go early, by borrowing the turns of
# later polls up to BORROW_S ahead.
CALL_S = 0.5
BORROW_S = 1.0
LONGEST_POLL_GAP_S = 1.5
# The game ignores a value equal to the last one posted, even by an earlier run. So each lever's first value
# is sent twice: off by this much, and then exactly.
NUDGE = 0.0001
MAX_ROWS, MAX_CELL_CHARACTERS = 100, 100

_FIGURE = r"([0-9]{1,6}(?:[.,][0-9]{1,6})?)\s*"
_KMH_PER = {"km/h": 1.0, "км/ч": 1.0, "km/u": 1.0, "km/t": 1.0, "mph": 1.609344, "mi/h": 1.609344}
_KPA_PER = {"kpa": 1.0, "bar": 100.0, "psi": 6.894757, "inhg": 3.386389, "kgf/cm": 98.0665, "бар": 100.0}  # noqa: RUF001
_SPEED = re.compile(f"{_FIGURE}({'|'.join(_KMH_PER)})", re.IGNORECASE)
_PRESSURE = re.compile(f"{_FIGURE}({'|'.join(_KPA_PER)})", re.IGNORECASE)
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2}):([0-9]{2})")


class OpenRailsSettings(GameSettings, frozen=True, kw_only=True):
    full_service: Annotated[float, Meta(gt=0, lt=1)] = 0.85  # of the brake handle's travel; 1 is emergency


class _Row(Struct, rename="pascal"):
    first_col: str | None = None
    track_col: str | None = None
    last_col: str | None = None


class _Control(Struct, rename="pascal"):
    type_name: str = ""
    min_value: float | str = 0  # Json.NET writes NaN as text
    max_value: float | str = 0
    range_fraction: float | str = 0


_ROWS, _CONTROLS = json.Decoder(list[_Row]), json.Decoder(list[_Control])


def _quantities(cell: str | None, pattern: re.Pattern[str], units: dict[str, float]) -> list[float]:
    found = pattern.findall((cell or "")[:MAX_CELL_CHARACTERS])
    return [decimal(figure) * units[unit.lower()] for figure, unit in found if unit.lower() in units]


def _kmh(cell: str | None) -> float | None:
    return next(iter(_quantities(cell, _SPEED, _KMH_PER)), None)


def _of_monitor(rows: list[_Row]) -> dict[str, Any]:
    """Reads the track monitor. Labels are translated, so rows go by order: speed, projected speed, limit."""
    if len(rows) < 3 or (speed_kmh := _kmh(rows[0].track_col)) is None:
        raise GameError(Cause.GARBLED, "no speed in km/h or mph on the track monitor")
    return {"speed_kmh": speed_kmh, "limit_kmh": _kmh(rows[2].track_col)}


def _of_driving(rows: list[_Row]) -> dict[str, Any]:
    """Reads the driving display. Its first unlabelled row with two pressures is cylinder and brake pipe."""
    readings: dict[str, Any] = dict.fromkeys(("clock_s", "cylinder_kpa", "pipe_kpa"))
    if rows and (clock := _CLOCK.match(rows[0].last_col or "")):
        readings["clock_s"] = int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3])
    if speeds := [kmh for row in rows[:3] if (kmh := _kmh(row.last_col)) is not None]:
        readings["speed_kmh"] = speeds[0]
    unlabelled = (row.last_col for row in rows[:MAX_ROWS] if not (row.first_col or "").strip())
    pressures = (_quantities(cell, _PRESSURE, _KPA_PER) for cell in unlabelled)
    if pair := next((each for each in pressures if len(each) >= 2), None):
        readings["cylinder_kpa"], readings["pipe_kpa"] = pair[:2]
    return readings


def cab_controls(body: bytes) -> dict[str, float]:
    """Each instrument's value, in whatever unit the cab's author chose. An empty range always reads 0."""
    values: dict[str, float] = {}
    for control in parse_json(body, _CONTROLS)[: 10 * MAX_ROWS]:
        low, high, share = map(number, (control.min_value, control.max_value, control.range_fraction))
        if low is not None and high is not None and share is not None and low != high:
            values.setdefault(control.type_name, low + min(max(share, 0), 1) * (high - low))
    return values


def _of_controls(values: dict[str, float]) -> dict[str, Any]:
    """Reads the lamps and the ammeter. Other instruments are skipped, since their units are unknown."""
    lamps = {
        Lamp.DOORS_CLOSED: negated(is_lit(values.get("DOORS_DISPLAY"))),
        Lamp.ATS_WARNING: is_lit(values.get("ALERTER_DISPLAY")),
        Lamp.ATS_BRAKE: is_lit(values.get("PENALTY_APP")),
    }
    return {"current_a": values.get("AMMETER", values.get("LOAD_METER")), "lamps": lamps}


class OpenRails(Dialogue[OpenRailsSettings]):
    settings_shape = OpenRailsSettings
    patience_s = 4.0

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._readings: dict[str, Any] = {}
        self._polls = cycle((MONITOR, DRIVING, CONTROLS, DRIVING))
        self._turn_s = self._polled_s = -inf  # when the next call is due, and when the last poll went
        self._sent = SentLevers(self.settings.notches, self._targets)

    def hear(self, data: bytes) -> Telemetry | Trouble | None:
        reply = HttpReply.unpack(data)
        if reply.method != "GET":
            if reply.status >= 300:
                self._readings["flaw"] = Trouble(Cause.REJECTED, f"HTTP {reply.status} to the handles")
                self._sent.refused.update(self._sent.values)
            else:
                self._readings.pop("flaw", None)
            return None
        news: dict[str, Any]
        if reply.target == CONTROLS:  # a train with only a 3D cab answers this request with an error
            values = cab_controls(reply.body) if reply.status == 200 else {}
            news = _of_controls(values) | self._handles(values)
        elif reply.status == 200:
            news = (_of_monitor if reply.target == MONITOR else _of_driving)(parse_json(reply.body, _ROWS))
        elif reply.target == MONITOR:
            self._readings = {}
            return Trouble(Cause.NO_TRAIN)
        else:
            news = _of_driving([])
        self._readings |= news
        if "speed_kmh" not in self._readings:
            return None
        return Telemetry(speed_is_new="speed_kmh" in news, **self._readings)

    def _handles(self, values: dict[str, float]) -> dict[str, int | None]:
        notches, share = self.settings.notches, values.get("TRAIN_BRAKE")
        brake = notch_at(number(share, 1 / self.settings.full_service), notches.brake)
        return {
            "power": notch_at(values.get("THROTTLE"), notches.power),
            "brake": notches.emergency if share == 1 else brake,
        }

    def _take_turn(self, now_s: float) -> None:
        self._turn_s = min(max(self._turn_s, now_s), now_s + 2 * BORROW_S) + CALL_S

    def _is_starved(self, now_s: float) -> bool:
        return now_s - self._polled_s >= LONGEST_POLL_GAP_S

    def ask(self, now_s: float) -> bytes:
        if now_s < self._turn_s - BORROW_S * self._is_starved(now_s):
            return b""
        self._take_turn(now_s)
        self._polled_s = now_s
        return http_request("GET", next(self._polls))

    def _targets(self, demand: Demand) -> dict[str, float]:
        notches = self.settings.notches
        service = self.settings.full_service * demand.brake / notches.brake
        targets = {
            "TRAIN_BRAKE": 1.0 if demand.brake > notches.brake else service,
            "DIRECTION": float(demand.reverser),
            "THROTTLE": max(demand.power, 0) / notches.power,
        }
        if notches.dynamic:
            targets["DYNAMIC_BRAKE"] = max(-demand.power, 0) / notches.dynamic
        return targets

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        due = dict(self._sent.due(demand, notches, now_s))
        in_emergency = demand and demand.brake > notches.brake
        may_borrow_s = 0 if self._is_starved(now_s) else BORROW_S
        if not due or (now_s < self._turn_s - may_borrow_s and not in_emergency):
            return b""
        self._take_turn(now_s)
        for name, value in due.items():
            is_first = name not in self._sent.values
            self._sent.values[name] = value + (-NUDGE if value > 0 else NUDGE) * is_first
        posts = [{"TypeName": name, "ControlIndex": 0, "Value": self._sent.values[name]} for name in due]
        return http_request("POST", CONTROLS, json.encode(posts))

    @property
    def is_settled(self) -> bool:
        return not self._sent.refused
