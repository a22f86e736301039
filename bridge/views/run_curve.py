"""The run curve: speed, limits, handles and the line's profile over distance."""

from itertools import takewhile
from math import nan
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bridge.handles import brake_label, power_label
from bridge.simulation.engine import Engine
from bridge.simulation.railway.markers import finite
from bridge.simulation.railway.route import Route
from bridge.units import Units, clock_text
from bridge.views.coupler_plot import draw_couplers
from bridge.views.pictures import save_picture

MAX_SAMPLES = 20_000
MAX_STATION_LABELS = 60
MAX_SHADED_LAPS = 1000


class RunCurve:
    """Call `sample` after each tick. A long run is thinned, so that memory stays bounded."""

    def __init__(self, engine: Engine, route: Route, units: Units) -> None:
        self._engine, self._route, self._units, self._every_ticks = engine, route, units, 2
        self._rows: list[tuple[float, ...]] = []
        self._forces_kn: list[list[int]] = []

    def sample(self) -> None:
        engine, model = self._engine, self._engine.model
        if (engine.ticks - 1) % self._every_ticks:
            return
        supervision, units = engine.supervision, self._units
        speeds_kmh = (
            abs(model.speed_kmh),
            finite(supervision.limit_kmh) or nan,
            finite(supervision.atc_kmh) or nan,
        )
        power, brake = engine.demand[:2]
        self._rows.append((engine.time_s, model.position_m, *map(units.speed.of, speeds_kmh), power, brake))
        if couplers := model.couplers():
            self._forces_kn.append(couplers.force_kn)
        if len(self._rows) * (1 + model.info.cars // 100) > MAX_SAMPLES:
            self._rows, self._forces_kn = self._rows[::2], self._forces_kn[::2]
            self._every_ticks *= 2

    def save(self, path: Path) -> None:
        engine, units = self._engine, self._units
        time_s, positions_m, speeds, limit, atc, power, brake = np.array(self._rows).reshape(-1, 7).T
        along = positions_m * units.far.of(1)
        heights = [5, 1.6, 1.1] + [4] * bool(self._forces_kn)
        width = min(max(11, len(engine.judge.stops) * 0.8), 24)
        figure = Figure(figsize=(width, sum(heights)), layout="constrained")
        speed, handles, profile, *more = figure.subplots(len(heights), height_ratios=heights)
        figure.suptitle(f"{engine.model.info.name} · {engine.route_name}", parse_math=False)

        speed.plot(along, speeds, color="#0b5cad", label="Speed")
        speed.plot(along, limit, color="#c62828", drawstyle="steps-post", label="Limit")
        speed.plot(along, atc, color="#ef8f00", drawstyle="steps-post", linestyle=(0, (2, 3)), label="ATC")
        speed.set(ylabel=units.speed.symbol, ylim=(0, 1.2 * np.nanmax([1, *speeds, *limit])))
        elapsed = speed.twinx()
        elapsed.plot(along, time_s / 60, color="grey", linewidth=0.8, label="Time")
        elapsed.set(ylabel="Time, min", ylim=(0, None))
        speed.legend(
            handles=[line for line in speed.lines + elapsed.lines if np.isfinite(line.get_ydata()).any()],
            loc="upper center",
            ncols=4,
            frameon=False,
        )

        notches = engine.model.info.notches
        handles.fill_between(along, power, step="post", color="#2e9e5b", linewidth=0)
        handles.fill_between(along, -brake, step="post", color="#ef8f00", linewidth=0)
        handles.set_yticks(
            [-notches.brake, 0, notches.power],
            [brake_label(notches.brake, notches), "N", power_label(notches.power)],
        )
        handles.set(ylabel="Handles", ylim=(-notches.emergency - 0.5, notches.power + 0.5))

        first_m, last_m = (min(positions_m), max(positions_m)) if len(along) else (0, 0)
        self._draw_profile(profile, first_m, last_m)
        for axes in (speed, handles, profile):
            margin_m = 0.01 * (last_m - first_m) + 5
            axes.set_xlim(units.far.of(first_m - margin_m), units.far.of(last_m + margin_m))
            axes.grid(alpha=0.25)
        self._draw_stations(speed, last_m)
        if more:
            draw_couplers(more[0], list(time_s), self._forces_kn)
        save_picture(figure, path)

    def _draw_profile(self, axes: Axes, first_m: float, last_m: float) -> None:
        track, units = self._route.track(), self._units
        height_mm, positions_m = track.height_mm(), np.linspace(first_m, last_m, 1000)
        heights = np.array(
            [units.near.of((height_mm.at(at) - height_mm.at(first_m)) / 1000) for at in positions_m]
        )
        axes.fill_between(
            positions_m * units.far.of(1), heights, heights.min() - 1, color="#b9a98c", linewidth=0
        )
        lap_m = track.lap_m
        laps = range(int(first_m // lap_m), int(last_m // lap_m) + 1)[:MAX_SHADED_LAPS] if lap_m else [0]
        tunnels = [
            (units.far.of(each.from_m + lap * lap_m), units.far.of(each.to_m - each.from_m))
            for lap in laps
            for each in track.tunnels
        ]
        axes.broken_barh(tunnels, (0, 1), transform=axes.get_xaxis_transform(), color="black", alpha=0.12)
        xlabel = units.far.symbol + " (tunnels shaded)" * bool(tunnels)
        axes.set(ylabel=f"Height, {units.near.symbol}", xlabel=xlabel)

    def _draw_stations(self, axes: Axes, last_m: float) -> None:
        timetable = self._engine.timetable
        reached = takewhile(lambda call: call.position_m <= last_m + 100, timetable.calls_from(0))
        calls = [timetable.origin, *reached]
        calls = [call for call in calls if call.name][:: len(calls) // MAX_STATION_LABELS + 1]
        places, labels = [self._units.far.of(call.position_m) for call in calls], []
        for call, place in zip(calls, places, strict=True):
            axes.axvline(place, color="grey", linewidth=0.7, linestyle="-" if call.stops else ":")
            time_s = call.depart_s if call is timetable.origin else call.arrive_s
            labels.append(call.name if time_s is None else f"{call.name}\n{clock_text(time_s)}")
        axes.secondary_xaxis("top").set_xticks(places, labels, rotation=90, fontsize=8, parse_math=False)
