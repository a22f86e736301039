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
from bridge.units import clock_text
from bridge.views.coupler_plot import draw_couplers
from bridge.views.pictures import save_picture

MAX_SAMPLES = 20_000
MAX_STATION_LABELS = 60
MAX_SHADED_LAPS = 1000


class RunCurve:
    """Call `sample` after each tick. A long run is thinned, so that memory stays bounded."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._every_ticks = engine, 2
        self._rows: list[tuple[float, ...]] = []
        self._forces_kn: list[list[int]] = []

    def sample(self) -> None:
        engine, model = self._engine, self._engine.model
        if (engine.ticks - 1) % self._every_ticks:
            return
        limit, atc = finite(engine.supervision.limit_kmh) or nan, finite(engine.supervision.atc_kmh) or nan
        power, brake = engine.demand[:2]
        self._rows.append(
            (engine.time_s, model.position_m / 1000, abs(model.speed_kmh), limit, atc, power, brake)
        )
        if couplers := model.couplers():
            self._forces_kn.append(couplers.force_kn)
        if len(self._rows) * (1 + model.info.cars // 100) > MAX_SAMPLES:
            self._rows, self._forces_kn = self._rows[::2], self._forces_kn[::2]
            self._every_ticks *= 2

    def save(self, path: Path) -> None:
        engine = self._engine
        time_s, km, kmh, limit, atc, power, brake = np.array(self._rows).reshape(-1, 7).T
        heights = [5, 1.6, 1.1] + [4] * bool(self._forces_kn)
        width = min(max(11, len(engine.judge.stops) * 0.8), 24)
        figure = Figure(figsize=(width, sum(heights)), layout="constrained")
        speed, handles, profile, *more = figure.subplots(len(heights), height_ratios=heights)
        figure.suptitle(f"{engine.model.info.name} · {engine.scenario.route.name}", parse_math=False)

        speed.plot(km, kmh, color="#0b5cad", label="Speed")
        speed.plot(km, limit, color="#c62828", drawstyle="steps-post", label="Limit")
        speed.plot(km, atc, color="#ef8f00", drawstyle="steps-post", linestyle=(0, (2, 3)), label="ATC")
        speed.set(ylabel="km/h", ylim=(0, 1.2 * np.nanmax([1, *kmh, *limit])))
        elapsed = speed.twinx()
        elapsed.plot(km, time_s / 60, color="grey", linewidth=0.8, label="Time")
        elapsed.set(ylabel="Time, min", ylim=(0, None))
        speed.legend(
            handles=[line for line in speed.lines + elapsed.lines if np.isfinite(line.get_ydata()).any()],
            loc="upper center",
            ncols=4,
            frameon=False,
        )

        notches = engine.model.info.notches
        handles.fill_between(km, power, step="post", color="#2e9e5b", linewidth=0)
        handles.fill_between(km, -brake, step="post", color="#ef8f00", linewidth=0)
        handles.set_yticks(
            [-notches.brake, 0, notches.power],
            [brake_label(notches.brake, notches), "N", power_label(notches.power)],
        )
        handles.set(ylabel="Handles", ylim=(-notches.emergency - 0.5, notches.power + 0.5))

        first_km, last_km = (min(km), max(km)) if len(km) else (0, 0)
        self._draw_profile(profile, first_km, last_km)
        for axes in (speed, handles, profile):
            margin_km = 0.01 * (last_km - first_km) + 0.005
            axes.set_xlim(first_km - margin_km, last_km + margin_km)
            axes.grid(alpha=0.25)
        self._draw_stations(speed, first_km, last_km)
        if more:
            draw_couplers(more[0], list(time_s), self._forces_kn)
        save_picture(figure, path)

    def _draw_profile(self, axes: Axes, first_km: float, last_km: float) -> None:
        track = self._engine.track
        height_mm, km = track.height_mm(), np.linspace(first_km, last_km, 1000)
        metres = np.array([height_mm.at(each * 1000) - height_mm.at(first_km * 1000) for each in km]) / 1000
        axes.fill_between(km, metres, metres.min() - 1, color="#b9a98c", linewidth=0)
        lap_km = track.lap_m / 1000
        laps = range(int(first_km // lap_km), int(last_km // lap_km) + 1)[:MAX_SHADED_LAPS] if lap_km else [0]
        tunnels = [
            (each.from_m / 1000 + lap * lap_km, (each.to_m - each.from_m) / 1000)
            for lap in laps
            for each in track.tunnels
        ]
        axes.broken_barh(tunnels, (0, 1), transform=axes.get_xaxis_transform(), color="black", alpha=0.12)
        axes.set(ylabel="Height, m", xlabel="km (tunnels shaded)" if tunnels else "km")

    def _draw_stations(self, axes: Axes, first_km: float, last_km: float) -> None:
        timetable = self._engine.timetable
        reached = takewhile(lambda call: call.position_m / 1000 <= last_km + 0.1, timetable.calls_from(0))
        calls = [timetable.origin, *reached]
        calls = [call for call in calls if call.name][:: len(calls) // MAX_STATION_LABELS + 1]
        labels = []
        for call in calls:
            axes.axvline(
                call.position_m / 1000, color="grey", linewidth=0.7, linestyle="-" if call.stops else ":"
            )
            time_s = call.depart_s if call is timetable.origin else call.arrive_s
            labels.append(call.name if time_s is None else f"{call.name}\n{clock_text(time_s)}")
        top = axes.secondary_xaxis("top")
        top.set_xticks(
            [call.position_m / 1000 for call in calls], labels, rotation=90, fontsize=8, parse_math=False
        )
