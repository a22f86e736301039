"""What the values of a Train Sim World subscription mean."""

import re
from collections.abc import Mapping
from typing import Any

from bridge.frame import Call, Lamp, Marker
from bridge.games.dialogue import Telemetry, is_lit, mapped_lamps, negated, notch_at, number
from bridge.games.train_map import TrainMap
from bridge.handles import Handles, Notches
from bridge.units import KMH_PER_MS

ACTOR = "CurrentDrivableActor"
HUD = f"{ACTOR}.Function.HUD_Get"
SPEED, TRAIN, CAB = f"{HUD}Speed", f"{ACTOR}.ObjectClass", f"{ACTOR}.Function.IS_GetActiveCab"
AID, TRACK, TIME = "DriverAid.Data", "DriverAid.TrackData", "TimeOfDay.Data"
DOORS = tuple(f"{ACTOR}/PassengerDoor_{side}.Function.GetCurrentInputValue" for side in ("FL", "FR"))
GAUGES = (f"{HUD}BrakeGauge_1", f"{HUD}BrakeGauge_2")
NEEDLES = tuple(f"{gauge}:{colour}Needle (Pa)" for gauge in GAUGES for colour in ("White", "Red"))
USUAL_PATHS = (
    *(SPEED, TRAIN, CAB, AID, TRACK, TIME, *DOORS, *GAUGES),
    *(f"{HUD}{name}" for name in ("Direction", "PowerHandle", "TrainBrakeHandle", "Ammeter")),
    *(f"{HUD}{name}" for name in ("Alerter", "MaxPermittedSpeed", "IsTractionLocked")),
)
UNNAMED = "unnamed"
M_PER_CM, KPA_PER_PA = 0.01, 0.001
MAX_LISTED, MAX_AHEAD = 100, 5
_TIME_OF_DAY = re.compile(r"T([0-9]{2}):([0-9]{2}):([0-9]{2}(?:\.[0-9]{1,9})?)")

Values = Mapping[str, Mapping[str, Any]]  # by path


def lever_path(name: str | int) -> str:
    return f"{ACTOR}/{name}.InputValue"


def train_name(values: Values) -> str:
    """The name that a map goes by. Each cab of a locomotive has its own levers, so counts as a train."""
    name, cab = values.get(TRAIN, {}).get("ObjectClass"), values.get(CAB, {})
    name = name[:180] if isinstance(name, str) and name else UNNAMED
    return f"{name} (back cab)" if cab.get("bBack") and not cab.get("bFront") else name


def reading_at(values: Values, place: str) -> float | None:
    """The reading at `place`, which is PATH:KEY, or PATH alone for that endpoint's first value."""
    path, _, key = place.partition(":")
    found = values.get(path, {})
    return number(found.get(key) if key else next(iter(found.values()), None))


def _hud(values: Values, name: str, key: str) -> float | None:
    found = values.get(f"{HUD}{name}", {})
    return number(found.get(key)) if found.get("IsActive", found.get("IsEnabled", True)) else None


def _kmh(wrapped: object) -> float | None:
    """Converts the game's {"value": m/s}. About 3.4e38 means no limit, and gives None."""
    return number(wrapped.get("value"), KMH_PER_MS) if isinstance(wrapped, dict) else None


def _tables(listed: object) -> list[dict[str, Any]]:
    return (
        [each for each in listed[:MAX_LISTED] if isinstance(each, dict)] if isinstance(listed, list) else []
    )


def _limits_ahead(aid: Mapping[str, Any]) -> list[Marker]:
    """The changes of limit ahead. The game repeats a limit at each board, and gives zeros if it sees none."""
    boards = [(each, each.get("value")) for each in _tables(aid.get("nextSpeedLimits"))]
    if aid.get("speedLimitSeen", True):
        boards.append((dict(aid), aid.get("nextSpeedLimit")))
    placed = [
        Marker("limit", ahead_m, _kmh(limit))
        for board, limit in boards
        if (ahead_m := number(board.get("distanceToNextSpeedLimit"), M_PER_CM)) and ahead_m > 0
    ]
    changes, in_force = [], _kmh(aid.get("speedLimit"))
    for marker in sorted(placed, key=lambda marker: marker.position_m):
        if marker.kmh != in_force:
            changes.append(marker)
            in_force = marker.kmh
    return changes[:MAX_AHEAD]


def _signals(aid: Mapping[str, Any]) -> list[Marker]:
    """The signals ahead. The game lists the nearest one twice, a few centimetres apart."""
    seen = [(each.get("value"), each.get("distanceToNextSignal")) for each in _tables(aid.get("nextSignals"))]
    if aid.get("signalSeen", True) and "distanceToSignal" in aid:
        seen.insert(0, (aid.get("signalAspectClass"), aid["distanceToSignal"]))
    signals: list[Marker] = []
    for aspect, distance_cm in seen:
        ahead_m = number(distance_cm, M_PER_CM)
        if ahead_m is not None and aspect and not (signals and ahead_m < signals[-1].position_m + 1):
            caution = aspect not in ("Clear", "Stop")
            signals.append(Marker("signal", ahead_m, 0 if aspect == "Stop" else None, caution))
    return signals[:MAX_AHEAD]


def _platforms(track: Mapping[str, Any]) -> tuple[Call, ...]:
    """The platforms ahead, each at its end: the game does not say where the stop mark is."""
    calls = [
        Call(name[:80], ahead_m, True, None, None)
        for each in _tables(track.get("markers"))
        if each.get("markerType", "Platform") == "Platform"
        and isinstance(name := each.get("stationName"), str)
        and (ahead_m := number(each.get("distanceToStationCM"), M_PER_CM)) is not None
    ]
    return tuple(sorted(calls, key=lambda call: call.position_m)[:4])


def _clock_s(time: Mapping[str, Any]) -> float | None:
    found = _TIME_OF_DAY.search(str(time.get("LocalTimeISO8601"))[:40])
    return int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]) if found else None


def _hud_handles(values: Values, notches: Notches) -> Handles:
    """The handles from the HUD, for a train with no map. A negative power handle is braking, so reads 0."""
    power, direction = _hud(values, "PowerHandle", "Power"), _hud(values, "Direction", "Direction")
    if power is not None and _hud(values, "PowerHandle", "IsNegative"):
        power = 0
    return Handles(
        None if power is None else max(round(power), 0),
        notch_at(_hud(values, "TrainBrakeHandle", "HandlePosition"), notches.brake),
        None if direction is None else (direction > 0) - (direction < 0),
    )


def tsw_telemetry(values: Values, train_map: TrainMap | None, usual_notches: Notches) -> Telemetry:
    aid, notches = values.get(AID, {}), train_map.notches if train_map else None
    places = train_map.readings if train_map else {}
    mapped = {str(name): reading_at(values, str(place)) for name, place in places.items()}
    controls = {
        path.removeprefix(f"{ACTOR}/").removesuffix(".InputValue"): value
        for path in values
        if path.endswith(".InputValue") and (value := number(next(iter(values[path].values())))) is not None
    }
    hud = _hud_handles(values, notches or usual_notches)
    levers = train_map.handles(controls) if train_map else Handles()
    limits, calls = _limits_ahead(aid), _platforms(values.get(TRACK, {}))
    permitted_kmh = number(_hud(values, "MaxPermittedSpeed", "MaxSpeed (ms)"), KMH_PER_MS)
    formation_kmh = round(_kmh(aid.get("formationMaxSpeed")) or 0)
    lamps = {
        Lamp.DOORS_CLOSED: negated(is_lit(*(reading_at(values, door) for door in DOORS))),
        Lamp.ATS_WARNING: is_lit(_hud(values, "Alerter", "AleterState")),  # so spelt by the game
        Lamp.INTERLOCK: is_lit(_hud(values, "IsTractionLocked", "IsTractionLocked")),
    }
    return Telemetry(
        train=train_name(values),
        notches=notches,
        top_speed_kmh=(train_map and train_map.top_speed_kmh)
        or (formation_kmh if 10 <= formation_kmh <= 1000 else None),
        clock_s=_clock_s(values.get(TIME, {})),
        speed_kmh=number(_hud(values, "Speed", "Speed (ms)"), KMH_PER_MS),
        power=hud.power if levers.power is None else levers.power,
        brake=hud.brake if levers.brake is None else levers.brake,
        reverser=levers.reverser if hud.reverser is None else hud.reverser,
        limit_kmh=min(filter(None, (_kmh(aid.get("speedLimit")), permitted_kmh)), default=None),
        next_limit_kmh=limits[0].kmh if limits else None,
        next_limit_m=limits[0].position_m if limits else None,
        stop_m=calls[0].position_m if calls else None,
        cylinder_kpa=number(mapped.get("cylinder"), KPA_PER_PA),
        pipe_kpa=number(mapped.get("pipe"), KPA_PER_PA),
        reservoir_kpa=number(mapped.get("reservoir"), KPA_PER_PA),
        current_a=mapped.get("current", _hud(values, "Ammeter", "Amps")),
        lamps=lamps | mapped_lamps(mapped),
        timetable=calls,
        ahead=tuple(sorted([*limits, *_signals(aid)], key=lambda marker: marker.position_m)),
        controls=controls,
        needles_kpa={
            at: kpa for at in NEEDLES if (kpa := number(reading_at(values, at), KPA_PER_PA)) is not None
        },
    )
