"""What `simulate` and `replay` print about a run."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from json import dumps
from math import inf
from pathlib import Path

from msgspec import json
from msgspec.structs import asdict

from bridge.cab.cab import Cab
from bridge.displays.cab_line import state_line
from bridge.errors import UserError
from bridge.simulation.engine import Engine
from bridge.simulation.railway.route import Route
from bridge.units import TICK_S, Units
from bridge.views.captions import captions, penalty_text
lazy from bridge.views.pictures import picture_format
lazy from bridge.views.run_curve import RunCurve

COLUMNS = "time_s,position_m,speed_kmh,power,brake,pressure,limit_kmh,reverser,conditions"
GAME_COLUMNS = (
    *("position_m", "speed_kmh", "power", "brake", "limit_kmh", "reverser"),
    *("cylinder_kpa", "pipe_kpa", "current_a", "lamps", "fault"),
)


def add_result_options(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--summary", action="store_true", help="print one JSON object, and no CSV")
    form.add_argument("--frames", action="store_true", help="print the $S lines that a display would get")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the run curve (.png, .svg or .pdf)")


def _row(engine: Engine, time_s: float) -> str:
    model, demand, limit_kmh = engine.model, engine.demand, engine.supervision.limit_kmh
    limit = "" if limit_kmh == inf else f"{limit_kmh:g}"
    return (
        f"{time_s:.9f},{model.position_m:.9f},{model.speed_kmh:.9f},{demand.power},{demand.brake:.9g},"
        f"{model.pressure:.9f},{limit},{demand.reverser},{engine.conditions}\n"
    )


def _summary(engine: Engine) -> dict[str, object]:
    judge = engine.judge
    return {
        "time_s": engine.time_s,
        "distance_m": engine.model.position_m - engine.timetable.origin.position_m,
        "penalties": [
            {
                "kind": each.kind,
                "time_s": each.time_s,
                "position_m": each.position_m,
                "detail": penalty_text(each),
            }
            for each in judge.penalties
        ],
        "stops": list(map(asdict, judge.stops)),
        "passes": list(map(asdict, judge.passes)),
        "score": engine.scorecard.score,
        "coasting_points": judge.coasting_points,
        **engine.model.summary(),
    }


def _json_text(summary: dict[str, object]) -> str:
    """The summary as JSON. One that may hold a game's text, which can be anything, is escaped to ASCII."""
    return dumps(summary) if "notices" in summary or "runs" in summary else json.encode(summary).decode()


def _numbers(*values: float | None) -> str:
    return ",".join("" if value is None else f"{value:.9g}" for value in values) + "\n"


class Report:
    """Prints one or more runs. The first run decides the CSV's columns, and time continues across runs."""

    def __init__(
        self, cab: Cab, route: Callable[[], Route | None], arguments: Namespace, units: Units
    ) -> None:
        """`route` returns the route of the run in progress."""
        self._cab, self._route, self._arguments, self._units = cab, route, arguments, units
        self._has_game_columns = not isinstance(cab.source, Engine)
        self._summaries: list[dict[str, object]] = []
        self._notices: list[dict[str, object]] = []  # a game's run has no judge, so these are its summary
        self._curve: RunCurve | None = None
        self._plotted: RunCurve | None = None
        self._source, self._began_s, self._said = cab.source, 0.0, ""

    def print(self, ticks: Iterable[None]) -> None:
        """`ticks` steps the cab, and yields after each tick."""
        cab, arguments, write = self._cab, self._arguments, sys.stdout.write
        if arguments.plot:
            picture_format(arguments.plot)
        as_frames, as_rows = arguments.frames, not (arguments.summary or arguments.frames)
        if as_rows:
            print(",".join(("time_s", *GAME_COLUMNS)) if self._has_game_columns else COLUMNS)
        self._begin_run(0)
        for _ in ticks:
            if cab.source is not self._source:
                self._end_run(cab.time_s - TICK_S)
                self._begin_run(cab.time_s - TICK_S)
            if as_rows:
                write(self._row())
            elif as_frames:
                write(state_line(cab.frame()).decode())
            elif not isinstance(self._source, Engine):
                self._note_notice()
            if self._curve:
                self._curve.sample()
        self._end_run(cab.time_s)
        if arguments.summary:
            runs = {"runs": self._summaries} if self._summaries[1:] else {}
            print(_json_text(self._summaries[-1] | runs))
        if arguments.plot and not self._plotted:
            raise UserError("--plot needs the whole route, which a game does not give. Plot the CSV instead.")
        if self._plotted:
            self._plotted.save(arguments.plot)

    def _begin_run(self, time_s: float) -> None:
        source = self._source = self._cab.source
        self._began_s, self._notices, self._curve = time_s, [], None
        if isinstance(source, Engine):
            source.judge.keeps_all = self._arguments.summary
            if self._arguments.plot and (route := self._route()):
                self._curve = RunCurve(source, route, self._units)

    def _end_run(self, time_s: float) -> None:
        """Stores the run's summary, and keeps its curve for the plot unless the train never moved."""
        source = self._source
        if not isinstance(source, Engine):
            self._summaries.append({"time_s": time_s - self._began_s, "notices": self._notices})
            return
        self._summaries.append(_summary(source))
        if self._summaries[-1]["distance_m"] or not self._plotted:
            self._plotted = self._curve

    def _row(self) -> str:
        cab = self._cab
        if isinstance(cab.source, Engine) and not self._has_game_columns:
            return _row(cab.source, cab.time_s)
        frame = cab.frame()
        names = GAME_COLUMNS if self._has_game_columns else COLUMNS.split(",")[1:]
        return _numbers(cab.time_s, *(getattr(frame, name, None) for name in names))

    def _note_notice(self) -> None:
        before, self._said = self._said, captions(self._cab.frame()).notice
        if self._said not in (before, ""):
            self._notices.append({"time_s": self._cab.time_s, "notice": self._said})
