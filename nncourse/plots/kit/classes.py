"""Labelled points in the plane, and the regions that a classifier gives to each class."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from nncourse.plots.kit.images import Raster
from nncourse.plots.kit.picture import Picture, figure
from nncourse.plots.kit.style import COLOURS, GREY, INK, MARKERS, legend

TINT = 0.3  # how strongly a region is coloured: pale enough for the points to stand out
# Grey comes last, where the label -1 finds it.
PALE = 1 - TINT * (1 - to_rgba_array([*COLOURS, GREY])[:, :3])


def draw_classes(
    ax: Axes,
    X: ArrayLike,
    labels: ArrayLike,
    names: Sequence[str] = (),
    *,
    size: float = 6,
    hollow: bool = False,
) -> list[Line2D]:
    """Scatter `X` (N, 2) by its `labels` (N,), which count from 0. `names` adds a legend.

    Returns one artist for each class; move its points with `set_data(x, y)`.
    """
    X, labels = np.asarray(X), np.asarray(labels).astype(int)
    artists = []
    for k in range(max(labels.max() + 1, len(names))):
        colour = COLOURS[k % len(COLOURS)]
        artists += ax.plot(
            *X[labels == k].T,
            linestyle="none",
            marker=MARKERS[k % len(MARKERS)],
            markersize=size,
            markerfacecolor="white" if hollow else colour,
            markeredgecolor=colour if hollow else 0.6 * to_rgba_array(colour)[0, :3],
            markeredgewidth=1.0 if hollow else 0.5,
            label=names[k] if len(names) else None,
            zorder=3,
        )
    if len(names):
        legend(ax, handlelength=1)
    return artists


class Regions:
    """A classifier's decision regions and boundary, over the limits that the axes has now.

    Evaluate the classifier on `points` (resolution ** 2, 2) and pass the result to `show`.
    """

    def __init__(self, ax: Axes, resolution: int = 80) -> None:
        (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
        ax.set(xlim=(left, right), ylim=(bottom, top))  # later artists must not move them
        centres = (np.arange(resolution) + 0.5) / resolution
        self.x, self.y = np.meshgrid(
            left + centres * (right - left), bottom + centres * (top - bottom)
        )
        self.points = np.column_stack([self.x.ravel(), self.y.ravel()])
        self.raster = Raster(ax)
        (self.boundary,) = ax.plot([], [], color=INK, linewidth=1.3, zorder=1.5)

    def show(self, prediction: ArrayLike, *, soft: bool = True) -> None:
        """Colour the plane by a prediction for each of `points`, in any of these forms:

        floats (M,) or (M, 1)   the probability of class 1; the boundary is at 0.5
        floats (M, C)           class probabilities, or with `soft=False` any scores
        integers or bools (M,)  labels, where -1 is drawn grey for "no single class"
        """
        scores, colours = _scores_and_colours(np.asarray(prediction), len(self.points))
        known = np.isfinite(scores).all(axis=0)
        scores = np.where(known, scores, 0.0)
        winners = scores.argmax(axis=0)
        field = scores.T @ colours if soft else colours[winners]
        field[~known] = 1.0
        self.raster.show(field.reshape(*self.x.shape, 3))

        pieces = [np.empty((0, 2))]
        # The last class's edge is made of the edges of the others.
        for k in np.flatnonzero(np.bincount(winners))[:-1]:
            lead = scores[k] - np.delete(scores, k, axis=0).max(axis=0)
            pieces += [self._zero_line(np.where(known, lead, np.nan)), np.full((1, 2), np.nan)]
        self.boundary.set_data(*np.concatenate(pieces).T)

    def _zero_line(self, heights: np.ndarray) -> np.ndarray:
        contours = contour_generator(
            self.x, self.y, heights.reshape(self.x.shape), line_type="ChunkCombinedNan"
        )
        lines: Any = contours.lines(0.0)
        return np.empty((0, 2)) if lines[0][0] is None else lines[0][0]


def _scores_and_colours(prediction: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Any form of prediction as one row of scores (C, M) and one colour (C, 3) for each class."""
    if prediction.ndim not in (1, 2) or len(prediction) != count:
        raise ValueError(f"expected a result for each of {count} points, not {prediction.shape}")
    if prediction.ndim == 1 and prediction.dtype.kind in "biu":
        present = np.unique(prediction).astype(int)
        return (prediction == present[:, None]).astype(float), PALE[present]
    scores = np.ascontiguousarray(prediction.reshape(count, -1).T, dtype=float)
    if len(scores) == 1:
        scores = np.concatenate([1 - scores, scores])
    return scores, PALE[np.arange(len(scores)) % len(COLOURS)]


def classes(
    X: ArrayLike,
    labels: ArrayLike,
    predict: Callable[[np.ndarray], ArrayLike] | None = None,
    *,
    alt: str,
    names: Sequence[str] = (),
    xlabel: str = "$x_1$",
    ylabel: str = "$x_2$",
    title: str = "",
) -> Picture:
    """A picture of labelled points, over the decision regions of `predict` if it is given."""
    picture, ax = figure(alt, width=480, height=380)
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    ax.margins(0.1)
    draw_classes(ax, X, labels, names)
    if predict is not None:
        regions = Regions(ax, resolution=200)
        regions.show(predict(regions.points))
    return picture
