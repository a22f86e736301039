"""Seeded timed routes, and how well autodrive drives one."""

import random
from datetime import datetime, timedelta
from math import inf
from typing import NamedTuple

from bridge.simulation.physics.loading import load_train
from tests.bench import Bench
from tests.simulation.driving.flat_out import ADVISED_BRAKE, flat_out_s

MOST_PASSENGERS = {"commuter": 3000, "express": 900, "shinkansen": 2000, "tram": 100}
LEAST_SPARE, MOST_SPARE = 0.02, 0.8
DWELL_S = 20


def clock(seconds):
    return (datetime(2000, 1, 1, 8) + timedelta(seconds=seconds)).time()


def timed(train, tables, spares, brake_share=ADVISED_BRAKE):
    """The route with times: each section from stop to stop gets flat out, and its share to spare."""
    first, *others = tables["stations"]
    stations, section, spares, left_s = [first | {"depart": clock(0)}], [first], iter(spares), 0
    for station in others:
        section.append(station)
        if station.get("stop", True):
            scale, posts_km = 1 + next(spares), [each["km"] for each in section]
            _, *passes_s, stop_s = (
                left_s + scale * s for s in flat_out_s(train, tables, posts_km, brake_share)
            )
            stations += [each | {"pass": clock(s)} for each, s in zip(section[1:], passes_s, strict=False)]
            section, left_s = [station], stop_s + DWELL_S
            stations.append(station | {"arrive": clock(stop_s), "depart": clock(left_s)})
    return tables | {"stations": stations}


def _spans(rng, end_km, gap_km, longest_km):
    km = -0.3
    while (km := km + rng.uniform(0, gap_km)) < end_km:
        yield {"from_km": km, "to_km": (km := km + rng.uniform(0.05, longest_km))}


def random_line(rng, longest_km):
    """Three sections, some with a station to pass. Grades change often on some lines and seldom on others."""
    stations = [{"name": "S0", "km": 0}]
    for number in (1, 2, 3):
        from_km, length_km = stations[-1]["km"], rng.uniform(0.3, longest_km)
        if length_km > 1 and rng.random() < 0.3:
            stations.append(
                {"name": f"P{number}", "km": from_km + length_km * rng.uniform(0.2, 0.8), "stop": False}
            )
        stations.append({"name": f"S{number}", "km": from_km + length_km})
    end_km = stations[-1]["km"]
    grades = _spans(rng, end_km, rng.choice([0, 0.5]), rng.choice([0.7, 3]))
    limits = _spans(rng, end_km, rng.choice([0.5, 3]), 0.7)
    return {
        "limit_kmh": rng.choice([60, 90, 130, 200]),
        "stations": stations,
        "grades": [span | {"permille": rng.uniform(-35, 35)} for span in grades],
        "curves": [span | {"radius_m": rng.uniform(160, 1200)} for span in _spans(rng, end_km, 0.5, 0.7)],
        "tunnels": list(_spans(rng, end_km, 2, 0.7)),
        rng.choice(["limits", "atc"]): [span | {"kmh": rng.randrange(15, 125, 5)} for span in limits],
    }


def random_timed_bench(seed, trains=tuple(MOST_PASSENGERS), brake_share=ADVISED_BRAKE):
    """The time to spare is even on a logarithmic scale, so tight sections are as common as slack ones."""
    rng = random.Random(seed)
    name = rng.choice(trains)
    load = {"passengers": rng.uniform(0, MOST_PASSENGERS[name])} if name in MOST_PASSENGERS else {}
    line = random_line(rng, 1.5 if name == "tram" else 4)
    spares = [LEAST_SPARE * (MOST_SPARE / LEAST_SPARE) ** rng.random() for _ in range(3)]
    return Bench(name, timed(load_train(name, load), line, spares, brake_share), load, autodrive=True)


class Drive(NamedTuple):
    faults: list[str]  # penalties, and calls that were more than 10 cm or the second out
    sections: int
    swaps: int  # power within 5 s of a brake, on the move
    moves: int  # of the handles
    flickers: int  # moves that were undone within 0.2 s
    brakings: int
    enforced: bool  # ATC had to brake


def drive(bench, after_tick=lambda: None):
    """To the end of the line, or once round."""
    engine, braked_s, handles = bench.source, -inf, (0, 1)
    swaps = moves = flickers = brakings = conditions = 0
    earlier, moved_s = handles, -inf
    while not engine.journey.lap_just_ended:
        bench.step()
        after_tick()
        conditions |= engine.conditions
        if (now := engine.demand[:2]) != handles:
            if handles[1]:
                braked_s = engine.time_s if engine.model.speed_kmh > 0.5 else -inf
            swaps += now[0] > 0 >= handles[0] and engine.time_s - braked_s < 5
            brakings += now[1] > 0 >= handles[1]
            flickers += now == earlier and engine.time_s - moved_s < 0.2
            moves, earlier, handles, moved_s = moves + 1, handles, now, engine.time_s
        assert engine.ticks < 60 * 3600 * 3, "it never arrived"
    judge = engine.judge
    faults = [f"{each.kind} at {each.position_m:.0f} m" for each in judge.penalties]
    faults += [f"{each.station} {each.error_m:+.2f} m" for each in judge.stops if abs(each.error_m) > 0.1]
    calls = [each for each in judge.stops + judge.passes if each.late_s is not None]
    faults += [f"{each.station} {each.late_s:+.2f} s" for each in calls if not 0 <= each.late_s < 1]
    return Drive(
        faults,
        len(judge.stops),
        swaps,
        moves,
        flickers,
        brakings,
        bool(conditions & 0x008) and not engine.model.obeys_look_ahead,
    )
