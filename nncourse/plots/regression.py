"""Lines through points, for lesson 02."""

import numpy as np
from matplotlib.axes import Axes

from nncourse.plots import BLUE, GREY, RED, Picture, figure, legend


def mass_by_flipper(
    flipper: np.ndarray, mass: np.ndarray, line: tuple[float, float] | None = None
) -> Picture:
    """The penguins, and the line `(w, b)` if one is given."""
    alt = "Body mass against flipper length: a band of penguins that rises to the right."
    picture, ax = figure(alt + " A fitted line runs through it." * bool(line))
    ax.plot(flipper, mass, "o", color=BLUE, alpha=0.55, markersize=4.5, markeredgewidth=0)
    ax.set(xlabel="flipper length (mm)", ylabel="body mass (g)")
    if line:
        w, b = line
        ends = np.array([flipper.min(), flipper.max()])
        label = f"mass = {w:.1f} × flipper {'−' if b < 0 else '+'} {abs(b):.0f}"
        ax.plot(ends, w * ends + b, color=RED, linewidth=2, label=label)
        legend(ax, loc="upper left")
    return picture


class MovingLine:
    """Fixed points, a line that can be moved, and the residuals between them."""

    def __init__(self, ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
        self.x, self.y = x, y
        self.ends = np.array([0, x.max() + 1])
        (self.residuals,) = ax.plot([], [], color=GREY, linestyle=":", linewidth=1.6)
        (self.line,) = ax.plot([], [], color=RED, linewidth=2)
        ax.plot(x, y, "o", color=BLUE, markersize=7)
        ax.set(xlim=self.ends, ylim=(-0.3, y.max() + 1.5), xlabel="$x$", ylabel="$y$")

    def show(self, w: float, b: float) -> None:
        self.line.set_data(self.ends, w * self.ends + b)
        gaps = np.full(len(self.x), np.nan)
        heights = np.column_stack([self.y, w * self.x + b, gaps])
        self.residuals.set_data(np.repeat(self.x, 3), heights.ravel())
