"""Histograms and bars."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.container import BarContainer
from matplotlib.patches import StepPatch
from numpy.typing import ArrayLike

from nncourse.plots.kit.picture import Picture, figure
from nncourse.plots.kit.style import BLUE, COLOURS, DASHES, INK, legend


def draw_histograms(
    ax: Axes,
    samples: Mapping[str, ArrayLike],
    *,
    bins: int = 30,
    span: tuple[float, float] | None = None,
) -> list[StepPatch]:
    """Overlaid histograms on shared bins, as the share of each sample that falls in each bin.

    Returns one artist for each name; change its heights with `set_data(shares)`.
    """
    flat = {name: np.ravel(values).astype(float) for name, values in samples.items()}
    pooled = np.concatenate(list(flat.values()))
    edges = np.histogram_bin_edges(pooled[np.isfinite(pooled)], bins, span)
    patches = [
        ax.stairs(
            np.histogram(values, edges)[0] / max(1, len(values)),
            edges,
            fill=True,
            facecolor=to_rgba(COLOURS[k % len(COLOURS)], 0.35),
            edgecolor=COLOURS[k % len(COLOURS)],
            linestyle=DASHES[k % len(DASHES)],
            linewidth=1.3,
            label=name,
        )
        for k, (name, values) in enumerate(flat.items())
    ]
    if len(patches) > 1:
        legend(ax)
    return patches


def histograms(
    samples: Mapping[str, ArrayLike],
    *,
    alt: str,
    xlabel: str,
    title: str = "",
    bins: int = 30,
    span: tuple[float, float] | None = None,
) -> Picture:
    """A picture of `draw_histograms`."""
    picture, ax = figure(alt, width=560, height=300)
    draw_histograms(ax, samples, bins=bins, span=span)
    ax.set(xlabel=xlabel, ylabel="share of values", title=title)
    return picture


def draw_bars(
    ax: Axes, heights: Mapping[str, float], *, colour: str = BLUE, number: str | None = "{:.3g}"
) -> BarContainer:
    """One bar for each name, with its height written above it in the format `number`."""
    drawn = ax.bar(list(heights), list(heights.values()), color=colour, width=0.62)
    if number:
        ax.bar_label(drawn, fmt=number, padding=2, fontsize=9, color=INK)
    ax.set_xticks(range(len(heights)), list(heights))
    ax.margins(y=0.12)
    ax.grid(True, axis="y")
    return drawn


def bars(
    heights: Mapping[str, float],
    *,
    alt: str,
    ylabel: str,
    xlabel: str = "",
    title: str = "",
    number: str | None = "{:.3g}",
) -> Picture:
    """A picture of `draw_bars`."""
    picture, ax = figure(alt, width=560, height=300)
    draw_bars(ax, heights, number=number)
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    return picture
