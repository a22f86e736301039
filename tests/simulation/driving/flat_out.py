"""The shortest running times, worked out from a route's tables with none of the planner's code.

The train takes full power, runs exactly at each limit, and brakes at the last moment with no delay. Its
forces are measured by stepping the real model for one tick on a level track.
"""

from math import inf, sqrt

import numpy as np

from bridge.handles import Demand
from bridge.simulation.physics.loading import build_model
from bridge.simulation.physics.model import Start
from bridge.simulation.physics.track import Track

STEP_M = 1.0
ADVISED_BRAKE = 0.85  # of full service: what the cab's permitted speed allows a person
KMHS_PER_KGF_T = 0.00054042 * 60


def _measured_kmhs(train, demand):
    """By speed, in steps of 0.25 km/h."""
    model, table = build_model(train, Track(), Start(braked=False)), []
    for quarter in range(int(train.top_speed_kmh * 4) + 2):
        model.speed_kmh = before = max(min(quarter / 4, train.top_speed_kmh - 0.25), 0.05)
        model.step(demand)
        table.append((model.speed_kmh - before) * 60)
    return table


def _under_the_train(spans, value, heads_m, length_m):
    total = np.zeros(len(heads_m))
    for span in spans:
        covered_m = np.minimum(heads_m, span["to_km"] * 1000) - np.maximum(
            heads_m - length_m, span["from_km"] * 1000
        )
        total += np.maximum(covered_m, 0) * value(span) / length_m
    return total.tolist()


def flat_out_s(train, tables, posts_km, brake_share=ADVISED_BRAKE):
    """The time at each post, from rest at the first to rest at the last."""
    model = build_model(train, Track(), Start())
    length_m, feels = model.info.length_m, KMHS_PER_KGF_T * bool(model.kmhs_per_permille)
    powered, coasting = (_measured_kmhs(train, Demand(power, 0)) for power in (model.info.notches.power, 0))
    from_m, to_m = posts_km[0] * 1000, posts_km[-1] * 1000
    at_m = np.linspace(from_m, to_m, round((to_m - from_m) / STEP_M) + 1)
    middles_m, step = (at_m[1:] + at_m[:-1]) / 2, (at_m[1] - at_m[0]) * 3.6
    grades = _under_the_train(tables.get("grades", ()), lambda span: span["permille"], middles_m, length_m)
    curves = _under_the_train(
        tables.get("curves", ()), lambda span: 784 / span["radius_m"], middles_m, length_m
    )
    tunnels = _under_the_train(tables.get("tunnels", ()), lambda span: 1.7, middles_m, length_m)
    limits = np.full(len(at_m), min(tables.get("limit_kmh", inf), train.top_speed_kmh), float)
    for span in (*tables.get("limits", ()), *tables.get("atc", ())):
        inside = (at_m >= span["from_km"] * 1000) & (at_m <= span["to_km"] * 1000 + length_m)
        limits[inside] = np.minimum(limits[inside], span["kmh"])

    def kmhs(table, index, kmh):
        grade = grades[index] * (min(kmh / 10, 1) if grades[index] > 0 else 1)
        return table[round(kmh * 4)] - (grade + curves[index] + tunnels[index]) * feels

    speeds = [0.0, *limits[1:-1].tolist(), 0.0]
    for index in reversed(range(len(middles_m))):
        end = speeds[index + 1]
        slowing = brake_share * model.service_kmhs - kmhs(coasting, index, end)
        speeds[index] = min(speeds[index], sqrt(end**2 + 2 * slowing * step))
    times_s = [0.0]
    for index in range(len(middles_m)):
        start = middle = speeds[index]
        for _ in range(2):
            end = min(speeds[index + 1], sqrt(start**2 + 2 * kmhs(powered, index, middle) * step))
            middle = (start + end) / 2
        speeds[index + 1] = end
        times_s.append(times_s[-1] + step / middle)
    return np.interp(np.array(posts_km) * 1000, at_m, times_s).tolist()
