"""A line beside its place on the loss landscape, for lesson 02."""

from collections.abc import Callable

import numpy as np

from nncourse.explorers import Explorer, Integer, Slider
from nncourse.plots import Picture, Trail, draw_loss_contours, figure
from nncourse.plots.regression import MovingLine

WEIGHTS, BIASES = (-0.4, 1.8), (-0.8, 2.2)


def line_by_hand(linear_loss: Callable, x: np.ndarray, y: np.ndarray) -> Explorer:
    """Set the weight and the bias, and see what the learner's loss makes of them."""
    picture, line, trail = _line_and_landscape(x, y, "A dot marks the line's place")

    def update(w: float, b: float) -> str:
        line.show(w, b)
        trail.show([w, b])
        return f"Your loss: {linear_loss(x[:, None], y, np.array([w]), b):.4f}"

    w, b = Slider("weight w", *WEIGHTS, 0.1), Slider("bias b", *BIASES, 1.5)
    return Explorer(picture, update, w=w, b=b)


def descent(
    linear_gradient: Callable, gradient_descent: Callable, x: np.ndarray, y: np.ndarray
) -> Explorer:
    """The path that the learner's gradient descent takes with the learner's gradient."""
    picture, line, trail = _line_and_landscape(x, y, "The path of gradient descent is drawn")
    X = x[:, None]

    def gradient(theta: np.ndarray) -> np.ndarray:
        dw, db = linear_gradient(X, y, theta[:1], theta[1])
        return np.append(np.ravel(dw), db)

    def update(lr: float, steps: int) -> str:
        path = [np.array([-0.2, -0.5])]
        for _ in range(steps):
            path.append(np.ravel(gradient_descent(gradient, path[-1], lr, 1)))
        w, b = path[-1]
        line.show(w, b)
        trail.show(path)
        return f"After {steps} steps: w = {w:.3g}, b = {b:.3g}, loss = {_loss(x, y, w, b):.3g}"

    lr, steps = Slider("learning rate", 0.005, 0.3, 0.04, 0.005), Integer("steps", 0, 100, 30)
    return Explorer(picture, update, lr=lr, steps=steps)


def _line_and_landscape(
    x: np.ndarray, y: np.ndarray, marked: str
) -> tuple[Picture, MovingLine, Trail]:
    picture, (left, right) = figure(
        "Left: points, a line and its residuals. Right: the contours of the loss over weight and "
        f"bias, a long narrow valley. {marked} on them.",
        columns=2,
    )
    left.set_title("The line and its residuals")
    best = np.polyfit(x, y, 1)
    draw_loss_contours(right, lambda w, b: _loss(x, y, w, b), WEIGHTS, BIASES, minimum=best)
    right.set(xlabel="weight $w$", ylabel="bias $b$", title="The loss: darker is lower, ★ lowest")
    return picture, MovingLine(left, x, y), Trail(right)


def _loss(x: np.ndarray, y: np.ndarray, w: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The loss at every point of a grid of weights and biases at once."""
    return 0.5 * ((w[..., None] * x + b[..., None] - y) ** 2).mean(axis=-1)
