"""Coupler force over time and along the train. A wave shows as a slanted front."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

LEAST_SCALE_KN = 100  # so that a quiet run looks quiet


def draw_couplers(axes: Axes, times_s: Sequence[float], forces_kn: Sequence[Sequence[int]]) -> None:
    """`forces_kn` has a row, head first, for each of the evenly spaced `times_s`."""
    axes.set(xlabel="Time, s", ylabel="Coupler, from the head")
    forces = np.array(forces_kn, dtype=np.float32).T
    if not forces.size:  # a lone locomotive
        return
    scale_kn = max(float(np.abs(forces).max()), LEAST_SCALE_KN)
    image = axes.imshow(
        forces,
        cmap="RdBu_r",
        vmin=-scale_kn,
        vmax=scale_kn,
        aspect="auto",
        extent=(times_s[0], max(times_s[-1], times_s[0] + 0.01), len(forces) + 0.5, 0.5),
    )
    axes.yaxis.set_major_locator(MaxNLocator(nbins="auto", integer=True))
    # An inset takes no width from the axes, so they stay in line with the plots above.
    bar = axes.inset_axes((1.01, 0, 0.015, 1))
    axes.figure.colorbar(image, cax=bar, label="kN: buff (-), draft (+)")
