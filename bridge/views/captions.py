"""A frame's data as the lines of text that every screen and the log show."""

from math import ceil, copysign, sqrt
from typing import NamedTuple

from bridge.frame import CabFrame, Fault, Guidance, Pacing
from bridge.game_state import GameState
from bridge.results import Pass, Penalty, Result, Totals, is_on_time
from bridge.units import METRIC, Units, clock_text
from bridge.views.game_notices import game_cue, game_notice
from bridge.views.notices import notice
from bridge.views.sheets import PENALTY_NAMES


class Captions(NamedTuple):
    notice: str  # why the train is held
    cue: str  # how to pass the next station on time
    report: str  # the judge's latest result


def penalty_text(penalty: Penalty, units: Units = METRIC) -> str:
    limit = round(units.speed.of(penalty.limit_kmh), 1)
    return {
        "overspeed": f"{units.speed.text(penalty.speed_kmh)} where the limit is {limit:g}",
        "red_signal": "passed a red signal",
        "jerk": "a jolt that passengers felt",
        "overrun": f"overran {penalty.station} by {units.near.text(penalty.error_m, 1)}",
        "missed_stop": f"ran through {penalty.station}",
        "late": f"{penalty.late_s:.0f} s late at {penalty.station}",
        "early": f"left {penalty.station} {ceil(-penalty.late_s)} s early",
        "doors": "opened the doors outside a station's box",
    }[penalty.kind]


def _punctuality(late_s: float | None) -> str:
    if late_s is None:
        return ""
    return ", on time" if is_on_time(late_s) else f", {abs(late_s):.1f} s {'late' if late_s > 0 else 'early'}"


def result_text(result: Result, units: Units = METRIC) -> str:
    if isinstance(result, Penalty):
        return f"Penalty: {penalty_text(result, units)}"
    if isinstance(result, Pass):
        return (
            f"{result.station}: passed at {units.speed.text(result.speed_kmh)}{_punctuality(result.late_s)}"
        )
    error_m, where = result.error_m, "on"
    if (error := units.near.text(abs(error_m))) != units.near.text(0):
        where = f"{error} {'past' if error_m > 0 else 'short of'}"
    return f"{result.station}: stopped {where} the mark{_punctuality(result.late_s)}"


def totals_text(totals: Totals, units: Units) -> str:
    parts = [f"stops {totals.stops} (worst {units.near.text(totals.worst_error_m)} off)"] * bool(totals.stops)
    parts += [f"on time {totals.on_time} of {totals.timed_calls}"] * bool(totals.timed_calls)
    parts += [f"penalties {totals.penalties}", f"coasting points {totals.coasting_points}"]
    return ", ".join(parts).capitalize()


def _report(frame: CabFrame) -> str:
    """The judge's result as text. Accompanying penalties are only named, as the result has their figures."""
    result, units = frame.result, frame.units
    report = [result_text(result, units)] if result else []
    if frame.penalties:
        names = ", ".join(dict.fromkeys(PENALTY_NAMES[each.kind] for each in frame.penalties))
        report.append(f"Also: {names}" if isinstance(result, Penalty) else f"Penalty: {names}")
    return ". ".join(report + ([totals_text(frame.totals, units)] if frame.totals else []))


def guidance_text(guidance: Guidance, units: Units) -> str:
    """The advice as text, kept short to fit beside the close-up of the mark. Empty on the approach."""
    distance, due_s = units.distance_text(abs(guidance.error_m)), guidance.depart_s
    minutes, seconds = divmod(ceil(guidance.wait_s), 60)
    wait = f"in {minutes}:{seconds:02}" if minutes else f"in {seconds} s" if seconds else "now"
    return {
        "approach": "",
        "draw_forward": f"Draw forward {distance}",
        "set_back": f"Set back {distance}",
        "depart": f"Depart {wait}" if due_s is None else f"Depart {clock_text(due_s)}, {wait}",
        "end": "End of the line",
    }[guidance.advice]


def close_up_place(guidance: Guidance) -> float:
    """Where the train's head is in the close-up, from -1 to 1. The box is the middle half of that range.

    Outside the box the scale shrinks, so that any distance fits.
    """
    boxes = abs(guidance.error_m) / guidance.half_box_m
    return copysign(boxes / 2 if boxes <= 1 else 1 - 0.5 / sqrt(boxes), guidance.error_m)


def _cue(pacing: Pacing, units: Units) -> str:
    station, spare_s = pacing.station, pacing.spare_s
    return {
        "late": f"Full power: {-spare_s:.0f} s late at {station}",
        "on_time": f"Full power: on time at {station}",
        "power": f"Power to {units.speed.text(pacing.coast_from_kmh)}, then coast: {spare_s:.1f} s in hand",
        "coast": f"Coast until {clock_text(pacing.coast_until_s)}: {spare_s:.1f} s in hand",
        "brake": f"Coast, or brake a little: {spare_s:.1f} s early at {station}",
    }[pacing.advice]


def _of_game(frame: CabFrame, game: GameState) -> Captions:
    """The captions for a game. A controller's fault outranks the game's troubles, as in the fault code."""
    of_desk, (own_notice, own_cue, own_report) = notice(frame), game.captions
    desk_is_faulted = frame.fault not in (Fault.NONE, Fault.GAME_LOST)
    urgent = (desk_is_faulted and of_desk) or game_notice(frame, game)
    return Captions(urgent or of_desk or own_notice, own_cue or game_cue(game), own_report)


def captions(frame: CabFrame) -> Captions:
    if frame.game:
        return _of_game(frame, frame.game)
    return Captions(notice(frame), _cue(frame.pacing, frame.units) if frame.pacing else "", _report(frame))
