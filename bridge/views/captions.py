"""A frame's data as the three lines of text that every screen and the log show."""

from typing import NamedTuple

from bridge.frame import CabFrame, Fault, Pacing
from bridge.game_state import GameState
from bridge.results import Pass, Penalty, Result, Totals, is_on_time
from bridge.units import clock_text
from bridge.views.game_notices import game_cue, game_notice
from bridge.views.notices import notice


class Captions(NamedTuple):
    notice: str  # why the train is held
    cue: str  # how to pass the next station on time
    report: str  # the judge's latest word


def penalty_text(penalty: Penalty) -> str:
    return {
        "overspeed": f"{penalty.speed_kmh:.0f} km/h where the limit is {penalty.limit_kmh:g}",
        "red_signal": "passed a red signal",
        "jerk": "a jolt that passengers felt",
        "overrun": f"overran {penalty.station} by {penalty.error_m:.1f} m",
        "missed_stop": f"ran through {penalty.station}",
        "late": f"{penalty.late_s:.0f} s late at {penalty.station}",
    }[penalty.kind]


def _punctuality(late_s: float | None) -> str:
    if late_s is None:
        return ""
    return ", on time" if is_on_time(late_s) else f", {abs(late_s):.1f} s {'late' if late_s > 0 else 'early'}"


def result_text(result: Result) -> str:
    if isinstance(result, Penalty):
        return f"Penalty: {penalty_text(result)}"
    if isinstance(result, Pass):
        return f"{result.station}: passed at {result.speed_kmh:.0f} km/h{_punctuality(result.late_s)}"
    error_m = result.error_m
    where = f"{abs(error_m):.2f} m {'past' if error_m > 0 else 'short of'}" if round(error_m, 2) else "on"
    return f"{result.station}: stopped {where} the mark{_punctuality(result.late_s)}"


def totals_text(totals: Totals) -> str:
    parts = [f"stops {totals.stops} (worst {totals.worst_error_m:.2f} m off)"] * bool(totals.stops)
    parts += [f"on time {totals.on_time} of {totals.timed_calls}"] * bool(totals.timed_calls)
    parts += [f"penalties {totals.penalties}", f"coasting points {totals.coasting_points}"]
    return ", ".join(parts).capitalize()


def _cue(pacing: Pacing) -> str:
    station, spare_s = pacing.station, pacing.spare_s
    return {
        "late": f"Full power: {-spare_s:.0f} s late at {station}",
        "on_time": f"Full power: on time at {station}",
        "power": f"Power to {pacing.coast_from_kmh:.0f} km/h, then coast: {spare_s:.1f} s in hand",
        "coast": f"Coast until {clock_text(pacing.coast_until_s)}: {spare_s:.1f} s in hand",
        "brake": f"Coast, or brake a little: {spare_s:.1f} s early at {station}",
    }[pacing.advice]


def _of_game(frame: CabFrame, game: GameState) -> Captions:
    """A controller's fault comes before the game's troubles, as it does in the fault code."""
    of_desk, (own_notice, own_cue, own_report) = notice(frame), game.captions
    desk_is_faulted = frame.fault not in (Fault.NONE, Fault.GAME_LOST)
    urgent = (desk_is_faulted and of_desk) or game_notice(frame, game)
    return Captions(urgent or of_desk or own_notice, own_cue or game_cue(game), own_report)


def captions(frame: CabFrame) -> Captions:
    if frame.game:
        return _of_game(frame, frame.game)
    report = [result_text(frame.result)] if frame.result else []
    report += [totals_text(frame.totals)] if frame.totals else []
    return Captions(notice(frame), _cue(frame.pacing) if frame.pacing else "", ". ".join(report))
