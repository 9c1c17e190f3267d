"""Descent on a parabola, and runs at several learning rates, for lesson 10."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from nncourse.plots import BLUE, Picture, Trail, draw_curves, figure, legend


class Parabola:
    """The loss of one weight whose best value is 0, and a path of steps on it."""

    def __init__(self, ax: Axes, top: float) -> None:
        self.errors = np.linspace(-2, 2, 81)
        (self.curve,) = ax.plot([], [], color=BLUE, linewidth=2)
        self.trail = Trail(ax)
        ax.set(xlim=(-2, 2), ylim=(-0.05 * top, top), xlabel="error $w - w^*$", ylabel="loss")

    def show(self, h: float, lr: float, steps: int) -> np.ndarray:
        """Descend from an error of 1. Returns the errors along the way."""
        self.curve.set_data(self.errors, h * self.errors**2 / 2)
        path = (1 - lr * h) ** np.arange(steps + 1)
        self.trail.show(np.column_stack([path, h * path**2 / 2]))
        return path


def three_rates() -> Picture:
    picture, axes = figure(
        "Four steps of descent on one parabola at three rates: the first creeps down one wall, the "
        "second zigzags to the bottom, and the third climbs out.",
        columns=3,
        sharey=True,
    )
    for ax, (title, lr) in zip(
        axes, {"creeping": 0.1, "arriving": 1.5, "escaping": 2.15}.items(), strict=True
    ):
        Parabola(ax, top=2).show(1, lr, steps=4)
        ax.set(title=title, xlabel="weight $w$")
        ax.label_outer()
    return picture


def rate_sweep(losses: Mapping[float, np.ndarray]) -> Picture:
    """The training loss by epoch, for each rate."""
    picture, ax = figure(
        "Training loss by epoch at four rates. It falls slowly at the smallest, fastest at a "
        "middle one, and stays high at the largest.",
        width=640,
    )
    draw_curves(ax, {f"rate {lr:g}": loss for lr, loss in losses.items()}, log=True)
    ax.set(xlabel="epoch", ylabel="training loss (cross-entropy)")
    ax.set_yticks([0.5, 1, 2, 5, 10], ["0.5", "1", "2", "5", "10"])
    legend(ax, loc="center left", bbox_to_anchor=(1, 0.5))
    return picture


def schedules(excess: Mapping[str, np.ndarray]) -> Picture:
    """How far above its minimum the loss is after each epoch, for each schedule."""
    picture, ax = figure(
        "Loss above the minimum, by epoch. A high constant rate levels off early and jitters, a "
        "low one falls slowly, and a decaying rate falls quickly and ends lowest.",
        width=600,
    )
    draw_curves(ax, excess, log=True)
    ax.set(xlabel="epoch", ylabel="loss above its minimum")
    return picture
