"""The open protocol, which our OpenBVE plug-in speaks: UDP, one JSON object a datagram."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, json
from msgspec.structs import astuple

from bridge.frame import LAMP_BITS, Call, Couplers, Fault, Marker
from bridge.game_state import Cause, Trouble
from bridge.games.dialogue import LARGEST_READING, Dialogue, Pace, Telemetry
from bridge.games.messages import parse_json
from bridge.games.setup import GameSettings, GameSetup
from bridge.games.train_map import MAX_NOTCHES, TopSpeed
from bridge.handles import Demand, Notches

REPEAT_S = 0.1
MAX_CALLS, MAX_MARKERS, MAX_VEHICLES = 4, 10, 500
MAX_TEXT_CHARACTERS = 200

_Reading = Annotated[float, Meta(gt=-LARGEST_READING, lt=LARGEST_READING)]
_Speed = Annotated[float, Meta(ge=-9999, le=9999)]
_Limit = Annotated[float, Meta(ge=0, le=9999)]
_Notch = Annotated[int, Meta(ge=-MAX_NOTCHES, le=MAX_NOTCHES + 1)]
_PerVehicle = Annotated[list[Annotated[int, Meta(ge=-99_999, le=99_999)]], Meta(max_length=MAX_VEHICLES)]


class _Scale(Struct):
    power: Annotated[int, Meta(ge=1, le=MAX_NOTCHES)]
    brake: Annotated[int, Meta(ge=1, le=MAX_NOTCHES)]
    dynamic: Annotated[int, Meta(ge=0, le=MAX_NOTCHES)] = 0


class _Train(Struct):
    name: str | None = None
    notches: _Scale | None = None
    top_speed_kmh: TopSpeed | None = None
    cars: Annotated[int, Meta(ge=0, le=MAX_VEHICLES)] | None = None
    length_m: Annotated[float, Meta(ge=0, le=99_999)] | None = None
    most_current_a: Annotated[float, Meta(ge=0, le=99_999)] | None = None


class _Call(Struct):
    name: str
    position_m: _Reading
    stops: bool = True
    arrive_s: _Reading | None = None
    depart_s: _Reading | None = None


class _Marker(Struct):
    kind: Literal["limit", "signal"]
    position_m: _Reading
    kmh: _Limit | None = None
    caution: bool = False


class _Couplers(Struct):
    peak_draft_kn: _Reading
    peak_buff_kn: _Reading
    force_kn: _PerVehicle
    slack_percent: _PerVehicle
    cylinder_percent: Annotated[_PerVehicle, Meta(min_length=1)]


class _Datagram(Struct):
    """One message from the game: the web panel's fields, all optional. A null `train` means no train."""

    train: _Train | UnsetType | None = UNSET
    route: str | None = None
    clock_s: Annotated[float, Meta(ge=0, lt=LARGEST_READING)] | None = None
    position_m: _Reading | None = None
    speed_kmh: _Speed | None = None
    power: _Notch | None = None
    brake: Annotated[int, Meta(ge=0, le=MAX_NOTCHES + 1)] | None = None
    reverser: Annotated[int, Meta(ge=-1, le=1)] | None = None
    limit_kmh: _Limit | None = None
    atc_kmh: _Limit | None = None
    next_limit_kmh: _Limit | None = None
    next_limit_m: _Reading | None = None
    permitted_kmh: _Limit | None = None
    braking_m: _Reading | None = None
    stop_m: _Reading | None = None
    stop_name: str | None = None
    cylinder_kpa: _Reading | None = None
    pipe_kpa: _Reading | None = None
    reservoir_kpa: _Reading | None = None
    current_a: _Reading | None = None
    lamps: Annotated[int, Meta(ge=0)] | None = None
    unknown_lamps: Annotated[int, Meta(ge=0)] | None = None
    fault: Fault | None = None
    timetable: list[_Call] | None = None
    ahead: list[_Marker] | None = None
    couplers: _Couplers | None = None
    paused: bool | None = None
    notice: str | None = None
    cue: str | None = None
    report: str | None = None


# Not strict, because some languages write every number as 3.0.
_DECODER = json.Decoder(_Datagram, strict=False)
_AS_THEY_COME = (
    *("clock_s", "position_m", "speed_kmh", "power", "brake", "reverser", "limit_kmh", "atc_kmh"),
    *("next_limit_kmh", "next_limit_m", "permitted_kmh", "braking_m", "stop_m"),
    *("cylinder_kpa", "pipe_kpa", "reservoir_kpa", "current_a"),
)


def _text(text: str | None) -> str:
    return (text or "")[:MAX_TEXT_CHARACTERS]


def _lamps(sent: _Datagram) -> dict[int, bool | None]:
    if sent.lamps is None:
        return {}
    unknown = sent.unknown_lamps or 0
    return {bit: bool(sent.lamps & bit) for bit in LAMP_BITS.values() if not unknown & bit}


@lru_cache(maxsize=1024)
def _handles_datagram(demand: Demand | None, service_notches: int) -> bytes:
    handles = demand and {
        "power": demand.power,
        "brake": demand.brake,
        "emergency": demand.brake > service_notches,
        "reverser": demand.reverser,
    }
    return json.encode({"handles": handles})


class OpenProtocol(Dialogue[GameSettings]):
    clock_shows_pause = False  # the protocol has a `paused` field instead
    patience_s = 1.0

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._sent, self._repeat = b"", Pace(REPEAT_S)

    def hear(self, data: bytes) -> Telemetry | Trouble:
        sent = parse_json(data, _DECODER)
        if sent.train is None:
            return Trouble(Cause.NO_TRAIN)
        train = _Train() if sent.train is UNSET else sent.train
        return Telemetry(
            train=_text(train.name),
            notches=Notches(*astuple(train.notches)) if train.notches else None,
            top_speed_kmh=train.top_speed_kmh,
            cars=train.cars or 0,
            length_m=train.length_m or 0,
            most_current_a=train.most_current_a,
            route=_text(sent.route),
            stop_name=_text(sent.stop_name) or None,
            lamps=_lamps(sent),
            fault=sent.fault or Fault.NONE,
            timetable=tuple(
                Call(_text(each.name), each.position_m, each.stops, each.arrive_s, each.depart_s)
                for each in (sent.timetable or ())[:MAX_CALLS]
            ),
            ahead=tuple(Marker(*astuple(each)) for each in (sent.ahead or ())[:MAX_MARKERS]),
            couplers=Couplers(*astuple(sent.couplers)) if sent.couplers else None,
            paused=bool(sent.paused),
            captions=(_text(sent.notice), _text(sent.cue), _text(sent.report)),
            **{name: getattr(sent, name) for name in _AS_THEY_COME},
        )

    def command(self, demand: Demand | None, notches: Notches, now_s: float) -> bytes:
        datagram = _handles_datagram(demand, notches.brake)
        if datagram == self._sent and not self._repeat.take(now_s):
            return b""
        if datagram != self._sent:
            self._sent = datagram
            self._repeat.restart(now_s)
        return datagram
