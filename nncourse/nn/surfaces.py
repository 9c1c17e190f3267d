"""Losses over two weights that are hard for plain descent, each in its own way. All fall to 0."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

ARRIVED = 1e-3  # a loss that counts as the bottom


@dataclass(frozen=True)
class Surface:
    loss: Callable[[np.ndarray], np.ndarray]  # (..., 2) -> (...)
    gradient: Callable[[np.ndarray], np.ndarray]  # (2,) -> (2,)
    start: tuple[float, float]
    minima: tuple[tuple[float, float], ...] = ((0, 0),)

    def arrival(self, path: np.ndarray) -> int | None:
        """The step from which the loss stays below ARRIVED, or None if it ends above."""
        with np.errstate(all="ignore"):
            away = ~(self.loss(path) < ARRIVED)
        return None if away[-1] else int(np.flatnonzero(away).max(initial=-1)) + 1


def ravine(floor: float = 1, walls: float = 50, degrees: float = 0) -> Surface:
    """A bowl with these two curvatures, turned about its bottom together with the start."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, -sin], [sin, cos]])
    H = turn @ np.diag([floor, walls]) @ turn.T
    a, b = turn @ [-4, 1]
    return Surface(lambda w: np.sum((w @ H) * w, axis=-1) / 2, lambda w: H @ w, (a, b))


def plateau() -> Surface:
    """Nearly level ground, with one round hollow in it."""

    def depth(w: np.ndarray) -> np.ndarray:
        return 10 * np.exp(-np.sum(w**2, axis=-1) / 2)

    return Surface(lambda w: 10 - depth(w), lambda w: depth(w) * w, (-3.1, 1.5))


def saddle() -> Surface:
    """Two hollows with a pass between them. The start is almost exactly on the dividing ridge."""
    return Surface(
        lambda w: w[..., 0] ** 2 + (w[..., 1] ** 2 - 4) ** 2 / 8,
        lambda w: np.array([2 * w[0], w[1] * (w[1] ** 2 - 4) / 2]),
        start=(-4, 1e-4),
        minima=((0, 2), (0, -2)),
    )
