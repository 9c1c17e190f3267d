"""The path of stochastic descent across a loss, for lesson 05."""

from collections.abc import Callable

import numpy as np

from nncourse import data
from nncourse.explorers import Choice, Explorer, Slider, Toggle
from nncourse.plots import RED, Trail, draw_loss_contours, figure

Array = np.ndarray
BIRDS, EPOCHS, START = 64, 4, (-0.6, 1.2)


def noisy_path(minibatches: Callable, run_epoch: Callable) -> Explorer:
    """A line is fitted to some penguins by the learner's epochs, on the learner's batches."""
    x, y = _standardized_birds()
    best = np.polyfit(x, y, 1)

    def loss(w: Array, b: Array) -> Array:
        return np.mean((w[..., None] * x + b[..., None] - y) ** 2, axis=-1) / 2

    picture, (left, right) = figure(
        "Left: a round bowl of loss contours, and a path that wanders to the bottom and then "
        "jitters there. Right: the loss along that path, falling and then fluctuating.",
        columns=2,
    )
    draw_loss_contours(left, loss, (-0.9, 1.9), (-1.0, 1.4), minimum=best)
    left.set(xlabel="weight $w$", ylabel="bias $b$", title="The loss on all the birds: ★ lowest")
    trail = Trail(left)
    (curve,) = right.plot([], [], color=RED, linewidth=1.4)
    right.set(xlim=(0, EPOCHS), yscale="log", ylim=(1e-5, 3), xlabel="epoch")
    right.set(ylabel="loss above the lowest")
    right.minorticks_off()
    right.grid(True)

    def update(size: int, lr: float, shuffle: bool) -> str:
        path = []

        def gradient(X: Array, Y: Array, W: Array, b: Array) -> tuple[Array, Array]:
            path.append((W.item(), b.item()))
            D = (X @ W + b - Y) / len(X)
            return X.T @ D, D.sum(axis=0)

        rng, in_order = np.random.default_rng(0), list(np.arange(BIRDS).reshape(-1, size))
        W, b = np.array([START[:1]]), np.array(START[1:])
        for _ in range(EPOCHS):
            batches = list(minibatches(BIRDS, size, rng)) if shuffle else in_order
            W, b = map(np.asarray, run_epoch(gradient, x[:, None], y[:, None], W, b, batches, lr))
        points = np.array([*path, (W.item(), b.item())])
        excess = loss(*points.T) - loss(*best[:, None])
        trail.show(points)
        curve.set_data(np.linspace(0, EPOCHS, len(points)), excess)
        late = excess[-max(1, len(path) // EPOCHS) :].mean()
        return (
            f"{len(path)} steps. In the last epoch, the loss averages {late:.4f} above the lowest."
        )

    sizes = {str(size): size for size in (1, 2, 4, 8, 16, 32)} | {f"all {BIRDS}": BIRDS}
    return Explorer(
        picture,
        update,
        size=Choice("batch size", sizes, 4),
        lr=Slider("learning rate", 0.02, 0.5, 0.2, 0.01),
        shuffle=Toggle("shuffle", True),
    )


def _standardized_birds() -> tuple[Array, Array]:
    """Flipper length and mass of evenly spaced birds of the table, which lists them by species."""
    penguins = data.penguins()
    chosen = np.linspace(0, len(penguins.mass) - 1, BIRDS).astype(int)
    x, y = penguins.flipper_length[chosen], penguins.mass[chosen]
    return (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
