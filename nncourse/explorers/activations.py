"""What an activation passes forward and back, in one unit and through many layers: lesson 08."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from nncourse import nn
from nncourse.explorers import Choice, Explorer, Integer, LogSlider, Slider
from nncourse.plots import BLUE, MARKERS, RED, draw_curves, figure, legend

Array = np.ndarray
Function = Callable[[Array], Array]
SAMPLES, LEAK = 40, 0.1
WIDTH, DEEPEST = 32, 12


def one_unit(
    tanh_slope: Function,
    relu: Function,
    relu_slope: Function,
    leaky_relu: Callable,
    softplus: Function,
) -> Explorer:
    """Some samples on the curve of one unit's activation, and on that of its slope."""

    def leaky(z: Array) -> Array:
        return np.asarray(leaky_relu(z, LEAK))

    activations: dict[str, tuple[Function, Function]] = {
        "sigmoid": (nn.sigmoid, nn.sigmoid_slope),
        "tanh": (np.tanh, tanh_slope),
        "ReLU": (relu, relu_slope),
        "leaky ReLU": (leaky, _numerical_slope(leaky)),
        "softplus": (softplus, _numerical_slope(softplus)),
    }
    picture, axes = figure(
        "Left: an activation's curve, with a dot for each of forty samples. Right: its slope, "
        "with the same samples.",
        columns=2,
        height=310,
    )
    axes[0].set(ylim=(-1.3, 4), ylabel="output $f(z)$", title="Forward")
    axes[1].set(ylim=(-0.08, 1.1), ylabel="slope $f'(z)$", title="Back")
    curves, dots = [], []
    for ax, colour in zip(axes, (BLUE, RED), strict=True):
        ax.set(xlim=(-9, 9), xlabel="net input $z$")
        ax.grid(True)
        curves += ax.plot([], [], color=colour, linewidth=1.3)
        dots += ax.plot([], [], "o", color=colour, markersize=6, alpha=0.5, markeredgewidth=0)
    grid = np.linspace(-9, 9, 360)
    x = np.array([NormalDist().inv_cdf((n + 0.5) / SAMPLES) for n in range(SAMPLES)])

    def update(name: str, weight: float, bias: float) -> str:
        z = weight * x + bias
        outputs, slopes = (np.asarray(f(z.copy()), float) for f in activations[name])
        for curve, f in zip(curves, activations[name], strict=True):
            curve.set_data(grid, np.asarray(f(grid.copy()), float))
        for dot, values in zip(dots, (outputs, slopes), strict=True):
            dot.set_data(z, values)
        return (
            f"Mean output {outputs.mean():z.2f}, mean slope {slopes.mean():.3g}. "
            f"The slope is above 0.01 for {np.sum(slopes > 0.01)} of the {SAMPLES} samples."
        )

    return Explorer(
        picture,
        update,
        name=Choice("activation", list(activations)),
        weight=Slider("weight", 0.2, 4, 1, 0.1),
        bias=Slider("bias", -7, 7, 0, 0.1),
    )


def _numerical_slope(f: Function) -> Function:
    return lambda z: (np.asarray(f(z + 0.005)) - np.asarray(f(z - 0.005))) / 0.01


def through_depth(
    activations: dict[str, tuple[Function, Function]], X: Array, y: Array
) -> Explorer:
    """The size of the error signals in each hidden layer of untrained networks."""
    picture, ax = figure(
        "The size of the error signal in each hidden layer, on a logarithmic scale. Towards the "
        "input, the sigmoid's drops steeply, and those of tanh and ReLU only a little.",
        width=640,
    )
    curves = draw_curves(ax, {name: [1] for name in activations}, log=True)
    for curve, marker in zip(curves, MARKERS, strict=False):
        curve.set_marker(marker)
    legend(ax, loc="lower right")
    ax.set(xlim=(0.5, DEEPEST + 0.5), xticks=range(1, DEEPEST + 1), ylim=(1e-10, 1e6))
    ax.set(xlabel="hidden layer, from the input", ylabel="size of δ (last hidden layer = 1)")

    def update(depth: int, gain: float) -> str:
        firsts = []
        for curve, (name, activation) in zip(curves, activations.items(), strict=True):
            sizes = signal_sizes(activation, X[:50], y[:50], depth, gain)
            curve.set_data(np.arange(1, depth + 1), sizes)
            firsts.append(f"{name} {sizes[0]:.2g}")
        return "The first hidden layer's signal, as a share of the last one's: " + ", ".join(firsts)

    return Explorer(
        picture,
        update,
        depth=Integer("hidden layers", 2, DEEPEST, 8),
        gain=LogSlider("weights multiplied by", 0.5, 10, 1),
    )


def signal_sizes(
    activation: tuple[Function, Function], X: Array, y: Array, depth: int, gain: float
) -> Array:
    """The root mean square of each hidden layer's error signals, over that of the last."""
    network = nn.Network([X.shape[1], *[WIDTH] * depth, 10], activation)
    network.parameters *= gain
    sizes = np.array([np.sqrt(np.mean(D**2)) for D in network.trace(X, y).D[:-1]])
    return sizes / sizes[-1]
