"""Scores turned into probabilities, and softmax regression as it learns, for lesson 04."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from nncourse.explorers import Choice, Explorer, Integer, Slider
from nncourse.plots import COLOURS, GREY, Regions, figure
from nncourse.plots.discriminants import draw_species

Array = np.ndarray
Path = Sequence[tuple[Array, Array]]  # (W, b) after each step


def three_scores(softmax: Callable) -> Explorer:
    """Set three scores, and see what the learner's softmax makes of them."""
    picture, (left, right) = figure(
        "Left: three scores as bars. Right: the three probabilities that softmax gives them.",
        columns=2,
        height=290,
    )
    classes = ["1", "2", "3"]
    scores, shares = (ax.bar(classes, 0, color=COLOURS[:3], width=0.6) for ax in (left, right))
    left.axhline(0, color=GREY, linewidth=0.8)
    left.set(
        ylim=(-4.2, 4.2), xlabel="class", ylabel="score", title="Scores, before the multiplier"
    )
    right.set(ylim=(0, 1), xlabel="class", ylabel="probability", title="Your softmax")
    right.grid(True, axis="y")

    def update(z1: float, z2: float, z3: float, multiplier: float) -> str:
        z = np.array([z1, z2, z3])
        p = np.ravel(softmax(multiplier * z[None, :]))
        for bar, height in zip([*scores, *shares], [*z, *p], strict=True):
            bar.set_height(height)
        return (
            "softmax({:.3g}, {:.3g}, {:.3g}) = ({:.3f}, {:.3f}, {:.3f}).".format(
                *multiplier * z, *p
            )
            + f" Ratio p₂ / p₃ = {p[1] / p[2]:.3g}."
        )

    return Explorer(
        picture,
        update,
        z1=Slider("score 1", -4, 4, 1.0, 0.1),
        z2=Slider("score 2", -4, 4, 0.9, 0.1),
        z3=Slider("score 3", -4, 4, 0.8, 0.1),
        multiplier=Slider("multiplier", 0, 40, 1, 0.5),
    )


def training(
    softmax: Callable, paths: Mapping[str, Mapping[str, Path]], X: Array, species: Array
) -> Explorer:
    """Step along `paths[start][loss]`, with a panel for each loss."""
    first = next(iter(paths.values()))
    picture, axes = figure(
        "The regions of softmax regression after some steps of training, under the cross-entropy "
        "on the left and the squared error on the right.",
        columns=len(first),
        height=370,
    )
    for ax, loss in zip(axes, first, strict=True):
        draw_species(ax, X, species)
        ax.set_title(loss)
    panels = [Regions(ax, resolution=64) for ax in axes]

    def update(start: str, step: int) -> str:
        reports = []
        for regions, (loss, path) in zip(panels, paths[start].items(), strict=True):
            W, b = path[step]
            regions.show(softmax(regions.points @ W + b))
            reports.append(f"{loss} {np.sum(np.argmax(X @ W + b, axis=1) != species)}")
        return f"Birds wrong, of {len(X)}: {', '.join(reports)}."

    last = min(map(len, first.values())) - 1
    return Explorer(
        picture, update, start=Choice("start", list(paths)), step=Integer("step", 0, last, 3)
    )
