"""Sigmoid curves over yes-or-no targets, for lesson 03."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from nncourse.plots import GREEN, GREY, INK, RED, Picture, draw_curves, figure, legend

Array = np.ndarray


def draw_targets(ax: Axes, x: Array, is_gentoo: Array) -> None:
    """The birds at heights 0 and 1, each nudged a little so that they do not hide each other."""
    heights = is_gentoo + np.random.default_rng(0).uniform(-0.035, 0.035, len(x))
    for target, marker, colour in [(0, "o", GREY), (1, "s", GREEN)]:
        chosen = is_gentoo == target
        ax.plot(x[chosen], heights[chosen], marker, color=colour, alpha=0.5, ms=4, mew=0)
    ax.set_yticks([0, 0.5, 1], ["other: 0", "0.5", "Gentoo: 1"])
    ax.set_ylim(-0.1, 1.1)
    ax.grid(True, axis="y")


def gentoo_by_mass(
    kilograms: Array,
    is_gentoo: Array,
    probability: Callable[[Array], Array] | None = None,
    mark: float | None = None,
) -> Picture:
    """The birds, under a fitted `probability` whose value is written out at the mass `mark`."""
    alt = (
        "Gentoo or not, against body mass. Light birds are not Gentoos and heavy ones are; "
        "between 4 and 4.8 kg there are both."
    )
    alt += " An S-shaped curve rises from 0 to 1 across that overlap." * bool(probability)
    picture, ax = figure(alt, width=600, height=320)
    draw_targets(ax, kilograms, is_gentoo)
    ax.set(xlabel="body mass (kg)", ylabel="target $y$")
    if probability:
        masses = np.linspace(kilograms.min(), kilograms.max(), 200)
        ax.plot(masses, probability(masses), color=RED, linewidth=2)
        ax.set_ylabel("target $y$ and probability $p$")
    if probability and mark:
        (p,) = probability(np.array([mark]))
        ax.plot(mark, p, "o", color=INK)
        ax.annotate(f"{mark} kg: $p$ = {p:.2f}", (mark, p), (10, -2), textcoords="offset points")
    return picture


def squashing(sigmoid: Callable[[Array], Array], slope: Callable[[Array], Array]) -> Picture:
    """The learner's sigmoid and its slope, beside tanh and a scaled tanh."""
    picture, (left, right) = figure(
        "Left: the sigmoid rises from 0 to 1, and its slope is a low bump around z = 0. Right: "
        "tanh rises from −1 to 1, and a scaled tanh more gently from −2 to 2.",
        columns=2,
        height=300,
    )
    z = np.linspace(-7, 7, 281)
    draw_curves(left, {r"your $\sigma(z)$": sigmoid(z), "your slope": slope(z)}, z)
    draw_curves(right, {r"$\tanh z$": np.tanh(z), r"$2\,\tanh(0.3z)$": 2 * np.tanh(0.3 * z)}, z)
    left.set(xlabel="net input $z$", ylabel="value", yticks=np.linspace(0, 1, 5), title="Sigmoid")
    right.set(xlabel="net input $z$", ylabel="value", title="tanh and a scaled tanh")
    return picture


def error_signals(nets: Array, signals: Mapping[str, ArrayLike]) -> Picture:
    """The size of each loss's error signal at the net inputs `nets`, for a target of 1."""
    picture, ax = figure(
        "The size of the error signal against the net input, for a Gentoo. Where the model is "
        "sure and wrong, the cross-entropy's is near 1 and the squared error's is near 0.",
        width=600,
        height=320,
    )
    draw_curves(ax, {loss: np.abs(values) for loss, values in signals.items()}, nets)
    legend(ax, loc="upper right")
    ax.set(xlabel="net input $z$", ylabel=r"size of the error signal, $|\delta|$")
    ax.set_title("One Gentoo, so $y = 1$")
    ax.text(nets[0], 0.5, "sure and wrong", color=GREY)
    ax.text(nets[-1], 0.5, "sure and right", color=GREY, ha="right")
    return picture
