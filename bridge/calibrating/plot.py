"""A calibration in one picture: for each lever its bands, their hysteresis and the samples behind them."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bridge.calibrating.fitting.visits import Visit
from bridge.calibrating.prompts import label, lever_name
from bridge.calibrating.sampler import place_name
from bridge.controllers.curve import FULL_SCALE, bands
from bridge.controllers.edges import edges_of
from bridge.controllers.notch_names import Role
from bridge.controllers.profile import Profile
from bridge.controllers.quantizer import sound_range
from bridge.handles import USUAL_NOTCHES

_SAMPLE, _EDGE, _HYSTERESIS, _AVERAGED, _BROKEN = "#1f5fa8", "#444444", "#f6c56b", "#a9d6a0", "#f2c4c4"
_BOTTOM, _TOP = -3, FULL_SCALE + 4


def draw_calibration(profile: Profile, visits: Mapping[Role, list[Visit]]) -> Figure:
    figure = Figure(figsize=(9, 1 + 4.5 * len(visits)), layout="constrained")
    for row, (role, each) in enumerate(visits.items(), 1):
        _draw_lever(
            figure.add_subplot(len(visits), 1, row),
            profile,
            role,
            sorted(each, key=lambda visit: visit.centre),
        )
    key = [
        Line2D([], [], color=_SAMPLE, marker=".", linestyle="", label="sample"),
        Line2D([], [], color=_EDGE, linewidth=0.8, label="edge"),
        Patch(color=_HYSTERESIS, label="hysteresis: the last level holds"),
        Patch(color=_AVERAGED, label="the same, on an average"),
        Patch(color=_BROKEN, label="broken wire"),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=len(key), frameon=False)
    return figure


def _draw_lever(axes: Axes, profile: Profile, role: Role, visits: list[Visit]) -> None:
    lever, notches = profile.levers()[role], profile.notches(USUAL_NOTCHES)
    positions, edges, _, _ = bands(role, lever, notches)
    for edge in edges_of(role, lever, notches):
        colour = _AVERAGED if edge.window_s else _HYSTERESIS
        axes.axhspan(
            edge.at - edge.hysteresis_below, edge.at + edge.hysteresis_above, color=colour, linewidth=0
        )
        axes.axhline(edge.at, color=_EDGE, linewidth=0.8)
    low, high = np.clip(sound_range(lever), _BOTTOM, _TOP)
    axes.axhspan(_BOTTOM, low, color=_BROKEN, linewidth=0)
    axes.axhspan(high, _TOP, color=_BROKEN, linewidth=0)
    for column, visit in enumerate(visits):
        across = column + np.linspace(-0.4, 0.4, len(visit.readings))
        axes.plot(across, visit.readings, ".", color=_SAMPLE, markersize=3)
    axes.set_xticks(range(len(visits)), [visit.name for visit in visits], parse_math=False)
    axes.set(xlim=(-0.5, max(len(visits), 1) - 0.5), ylim=(_BOTTOM, _TOP), ylabel="Reading")
    axes.set_xlabel("Position visited" if visits else "No samples: this curve was not measured")
    title = f"{profile.model}: {lever_name(role)} on {place_name(lever.at, profile)}"
    axes.set_title(f"{title}, hysteresis {lever.hysteresis:.3g}", parse_math=False)
    names = axes.secondary_yaxis("right")
    middles = [(bottom + top) / 2 for bottom, top in pairwise([low, *edges, high])]
    names.set_ticks(middles, [label(role, notch, notches) for notch in positions])
    names.tick_params(length=0)
