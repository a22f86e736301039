"""What `simulate` and `replay` print about a run."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from json import dumps
from math import inf
from pathlib import Path

from msgspec import json
from msgspec.structs import asdict

from bridge.cab.cab import Cab
from bridge.displays.cab_line import state_line
from bridge.errors import UserError
from bridge.simulation.engine import Engine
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


def _row(engine: Engine) -> str:
    model, demand, limit_kmh = engine.model, engine.demand, engine.supervision.limit_kmh
    limit = "" if limit_kmh == inf else f"{limit_kmh:g}"
    return (
        f"{engine.time_s:.9f},{model.position_m:.9f},{model.speed_kmh:.9f},{demand.power},{demand.brake:.9g},"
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
        "coasting_points": judge.coasting_points,
        **engine.model.summary(),
    }


def report(cab: Cab, engine: Engine, ticks: Iterable[None], arguments: Namespace) -> None:
    """`ticks` steps the cab, and yields after each tick."""
    curve, write = None, sys.stdout.write
    if arguments.plot:
        picture_format(arguments.plot)
        curve = RunCurve(engine)
    as_frames, as_rows = arguments.frames, not (arguments.summary or arguments.frames)
    engine.judge.keeps_all = arguments.summary
    if as_rows:
        print(COLUMNS)
    for _ in ticks:
        if as_rows:
            write(_row(engine))
        elif as_frames:
            write(state_line(cab.frame()).decode())
        if curve:
            curve.sample()
    if arguments.summary:
        print(json.encode(_summary(engine)).decode())
    if curve:
        curve.save(arguments.plot)


def report_game(cab: Cab, ticks: Iterable[None], arguments: Namespace) -> None:
    """A game's run has no judge. Its summary lists each notice that the cab showed."""
    if arguments.plot:
        raise UserError("--plot needs the whole route, which a game does not give. Plot the CSV instead.")
    notices: list[dict[str, object]] = []
    said = ""
    if not (arguments.summary or arguments.frames):
        print("time_s", *GAME_COLUMNS, sep=",")
    for _ in ticks:
        frame = cab.frame()
        if arguments.frames:
            sys.stdout.write(state_line(frame).decode())
        elif not arguments.summary:
            values = cab.time_s, *(getattr(frame, name) for name in GAME_COLUMNS)
            print(*("" if value is None else f"{value:.9g}" for value in values), sep=",")
        elif said != (said := captions(frame).notice) and said:
            notices.append({"time_s": cab.time_s, "notice": said})
    if arguments.summary:
        print(dumps({"time_s": cab.time_s, "notices": notices}))  # ASCII, so a game's text stays text
