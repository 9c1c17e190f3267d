"""An ensemble of thinned networks against one network with scaled weights, for lesson 12."""

from collections.abc import Callable

import numpy as np

from nncourse import nn
from nncourse.explorers import Choice, Explorer, Slider
from nncourse.plots import BLUE, GREY, INK, RED, figure, legend

DRAWS = 4000
# The last two are flattened, to fit the same axes as the sigmoid.
ACTIVATIONS = {
    "sigmoid": nn.sigmoid,
    "ReLU, divided by 6": lambda z: nn.relu(z) / 6,
    "a straight line": lambda z: 0.25 + z / 8,
}


def ensemble(
    dropout_mask: Callable, dropout_test_weights: Callable, h: np.ndarray, w: np.ndarray
) -> Explorer:
    """One output unit, fed by the activations h (1, units) through the weights w (units, 1)."""
    picture, ax = figure(
        "An activation function with a circle for each thinned network. A diamond marks their "
        "mean, and a cross on the curve marks the network with test weights.",
        width=680,
    )
    z = np.linspace(-3.5, 8, 116)
    (curve,) = ax.plot([], [], color=GREY, linewidth=1.5)
    (vertical,) = ax.plot([], [], ":", color=INK, linewidth=1)
    members = ax.scatter([], [], 90, BLUE, alpha=0.45, linewidths=0, label="thinned networks")
    (mean,) = ax.plot([], [], "D", color=INK, markersize=7, label="their mean")
    (scaled,) = ax.plot([], [], "x", color=RED, markersize=12, mew=2.5, label="your test weights")
    ax.set(xlim=(z[0], z[-1]), ylim=(-0.25, 1.35), xlabel="net input $z$", ylabel="output")
    legend(ax, loc="lower right")

    def update(p: float, size: float, f: Callable) -> str:
        masks = np.asarray(dropout_mask((DRAWS, h.size), p, np.random.default_rng(0)))
        nets = (masks * h) @ (size * w)
        values, counts = np.unique(nets.round(9), return_counts=True)
        test = np.ravel(h @ dropout_test_weights(size * w, p))
        curve.set_data(z, f(z))
        members.set_offsets(np.column_stack([values, f(values)]))
        members.set_sizes(1500 * counts / DRAWS)
        vertical.set_data([nets.mean()] * 2, ax.get_ylim())
        mean.set_data([nets.mean()], [f(nets).mean()])
        scaled.set_data(test, f(test))
        return (
            f"Mean of the thinned networks: net input {nets.mean():.1f}, output "
            f"{f(nets).mean():.2f}\nYour test weights: net input {test[0]:.1f}, output "
            f"{f(test)[0]:.2f}"
        )

    return Explorer(
        picture,
        update,
        p=Slider("drop probability p", 0, 0.9, 0.5, 0.05),
        size=Slider("weights times", 0.1, 1.5, 1, 0.05),
        f=Choice("activation", ACTIVATIONS),
    )
