"""A plane to move by hand, and the borders that priors move, for lesson 01."""

from collections.abc import Callable

import numpy as np

from nncourse.data.palmer import SPECIES
from nncourse.explorers import Explorer, Slider
from nncourse.plots import GREY, INK, RED, Regions, draw_classes, figure
from nncourse.plots.discriminants import draw_species, line_ends

Array = np.ndarray


def move_the_plane(signed_distance: Callable, X: Array, species: Array) -> Explorer:
    """Set a plane, and see each bird at the distance that the learner's function gives it."""
    picture, (left, right) = figure(
        "Left: the three species, a line, and its normal vector. Right: each bird's "
        "signed distance from the line, with a row for each species.",
        columns=2,
        height=370,
    )
    draw_species(left, X, species)
    left.plot(0, 0, "+", color=GREY, markersize=10)
    left.set_title(r"The plane and its normal $\mathbf{w}$")
    (line,) = left.plot([], [], color=INK, linewidth=1.6, zorder=4)
    (arrow,) = left.plot([], [], color=RED, linewidth=2.4, zorder=5)

    # Each bird keeps a height of its own within its row, so that birds do not hide each other.
    heights = species + np.random.default_rng(0).uniform(-0.3, 0.3, len(X))
    rows = draw_classes(right, np.column_stack([0 * heights, heights]), species, size=4)
    right.axvline(0, color=INK, linewidth=1.6)
    right.set(xlim=(-5, 5), xlabel="your signed distance (SD)", title="Right of 0 means Gentoo")
    right.set_yticks(range(len(SPECIES)), SPECIES)

    def update(angle: float, length: float, b: float) -> str:
        w = length * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        distances = np.ravel(signed_distance(X, w, b))
        line.set_data(*line_ends(w, b))
        arrow.set_data(*_arrow(-b * w / length**2, w).T)
        for label, row in enumerate(rows):
            row.set_xdata(distances[species == label])
        mistakes = np.sum((distances >= 0) != (species == SPECIES.index("Gentoo")))
        return (
            f"w = ({w[0]:.2f}, {w[1]:.2f}). The plane is {abs(b) / length:.2f} from the origin. "
            f"Mistakes: {mistakes} of {len(X)}."
        )

    return Explorer(
        picture,
        update,
        angle=Slider("direction of w (°)", -180, 180, 20, 2),
        length=Slider("length of w", 0.5, 2.5, 1, 0.05),
        b=Slider("bias b", -1.5, 1.5, 0.3, 0.05),
    )


def priors(
    gaussian_weights: Callable,
    linear_scores: Callable,
    classify: Callable,
    model: tuple[Array, float, Array],
    X: Array,
    species: Array,
) -> Explorer:
    """Change the Chinstraps' prior in `model`, which is (means, variance, priors)."""
    means, variance, counted = model
    picture, ax = figure(
        "The three species over the regions of the Gaussian classifier. The Chinstraps' region "
        "grows with their prior, and its borders keep their directions.",
        width=450,
        height=390,
    )
    draw_species(ax, X, species)
    regions = Regions(ax)

    def update(chinstrap: float) -> str:
        shares = counted * (1 - chinstrap) / (1 - counted[1])
        shares[1] = chinstrap
        W, b = map(np.asarray, gaussian_weights(means, variance, shares))
        regions.show(linear_scores(regions.points, W, b), soft=False)
        mistakes = np.sum(np.ravel(classify(np.asarray(linear_scores(X, W, b)))) != species)
        listed = ", ".join(f"{share:.2g}" for share in shares)
        return f"Priors: {listed}. Mistakes on these birds: {mistakes} of {len(X)}."

    start = round(float(counted[1]), 2)
    return Explorer(picture, update, chinstrap=Slider("Chinstrap prior", 0.01, 0.99, start, 0.01))


def _arrow(root: Array, w: Array) -> Array:
    """The corners of an arrow that is drawn in one stroke."""
    tip, back = root + w, 0.2 * w / np.linalg.norm(w)
    side = 0.5 * np.array([-back[1], back[0]])
    return np.array([root, tip, tip - back + side, tip - back - side, tip])
