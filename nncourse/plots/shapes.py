"""Arrays drawn as tables of cells, for lesson 00."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from nncourse.plots import BLUE, GREY, INK, ORANGE, Picture, figure


def axes_of_table(table: np.ndarray, columns: Sequence[str]) -> Picture:
    """The first and last rows of a table of penguins, with its two axes marked."""
    N, d = table.shape
    picture, ax = figure(
        f"A table of {N} penguins by {d} measurements. Axis 0 runs down the rows, and axis 1 "
        "across the columns.",
        width=620,
        height=270,
    )
    for row, n in enumerate([0, 1, 2, None, N - 1]):
        label = "" if n is None else f"penguin {n}"
        ax.text(-0.08, row + 0.5, label, ha="right", va="center", color=GREY)
        for j in range(d):
            _cell(ax, j, row, "⋮" if n is None else f"{table[n, j]:.1f}", BLUE, faded=n is None)
    for j, name in enumerate(columns):
        ax.text(j + 0.5, -0.2, f"{name} (mm)", ha="center", color=GREY, size=9)
    arrow = {"arrowstyle": "->", "color": INK, "linewidth": 1.5}
    ax.annotate("", (d + 0.15, 5), (d + 0.15, 0), arrowprops=arrow)
    ax.text(d + 0.25, 2.5, f"axis 0\n{N} samples", va="center", color=INK)
    ax.annotate("", (d, 5.45), (0, 5.45), arrowprops=arrow)
    ax.text(d / 2, 5.7, f"axis 1: {d} features", ha="center", va="top", color=INK)
    ax.set(xlim=(-0.8, d + 1), ylim=(6.3, -0.8))
    ax.axis("off")
    return picture


def broadcasting(full: tuple[int, int], *others: tuple[int, ...]) -> Picture:
    """How each of the shapes `others` is repeated to match the shape `full`."""
    picture, axes = figure(
        f"Arrays of shape {' and '.join(map(str, others))} are repeated, down the rows and "
        f"across the columns, to match one of shape {full}.",
        columns=1 + len(others),
        width=720,
        height=230,
    )
    for ax, shape in zip(axes, (full, *others), strict=True):
        values = 1 + np.arange(np.prod(shape)).reshape(shape)
        rows, columns = np.atleast_2d(values).shape
        for (i, j), value in np.ndenumerate(np.broadcast_to(values, full)):
            colour = BLUE if shape == full else ORANGE
            _cell(ax, j, i, str(value), colour, faded=i >= rows or j >= columns)
        how = " is repeated down" * (rows < full[0]) + " is repeated across" * (columns < full[1])
        ax.set_title(f"{shape}{how}" if how else f"To match {shape},", size=11)
        ax.set(xlim=(-0.1, full[1] + 0.1), ylim=(full[0] + 0.1, -0.1), aspect=0.8)
        ax.axis("off")
    return picture


def _cell(ax: Axes, x: int, y: int, text: str, colour: str, faded: bool) -> None:
    fill = to_rgba(colour, 0.07 if faded else 0.28)
    ax.add_patch(Rectangle((x, y), 1, 1, facecolor=fill, edgecolor="white", linewidth=2))
    ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", color=GREY if faded else INK)
