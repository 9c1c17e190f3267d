"""Lesson 02: the squared loss, the normal equations and gradient descent."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from nncourse.checking.kinds import Code, Derive, Edge, Explain, Lesson, Mistake, Predict
from nncourse.exercises.parts.inputs import SIZES

Array = np.ndarray
Gradient = Callable[[Array], Array]


# The truth


def linear_loss(X: Array, y: Array, w: Array, b: float) -> float:
    return 0.5 * np.mean((X @ w + b - y) ** 2)


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    w, b = least_squares(np.reshape(x, (-1, 1)), y)
    return w[0], b


def least_squares(X: Array, y: Array) -> tuple[Array, float]:
    theta = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return theta[:-1], theta[-1]


def linear_gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    r = X @ w + b - y
    return X.T @ r / len(X), r.mean()


def gradient_descent(gradient: Gradient, start: Array, lr: float, steps: int) -> Array:
    w = start
    for _ in range(steps):
        w = w - lr * gradient(w)
    return w


# Inputs


def _models(rng: np.random.Generator) -> Iterator[tuple]:
    X = np.array([[1.0, 2.0], [0.0, 1.0], [3.0, -1.0]])
    yield X, np.array([2.0, -1.0, 4.0]), np.array([2.0, 1.0]), 0.5
    for N, d, _, _ in SIZES:
        yield rng.normal(size=(N, d)), rng.normal(size=N), rng.normal(size=d), rng.uniform(0.5, 2)


def _points(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([0.0, 1.0, 3.0]), np.array([2.0, 4.0, 5.0])
    for size in SIZES:
        x = np.linspace(-1, 3, size.N) + rng.uniform(-0.3, 0.3, size.N)
        yield x, 1 - 2 * x + rng.normal(size=size.N)


def _tables(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0, 1.0], [1.0, 0.0], [2.0, 2.0], [3.0, 1.0]]), np.array([1.0, 4.0, 3.0, 7.0])
    for N, d, _, _ in SIZES:
        # Many more rows than columns, so that solving the normal equations directly is accurate.
        yield rng.normal(0.3, 1, (6 * N, d)), rng.normal(2, 1, 6 * N)


def _descents(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    def bowl(w: Array) -> Array:
        """the function w -> 2 * w"""
        return 2 * np.asarray(w)

    yield bowl, np.array([4.0, -2.0]), 0.25, 3
    for size, steps in zip(SIZES, (1, 4, 7, 2), strict=True):
        yield _tilted_bowl(rng, size.d), rng.normal(size=size.d), rng.uniform(0.05, 0.2), steps
    yield Edge((bowl, np.array([3, -1]), 0.1, 2), "a `start` of integers")


def _tilted_bowl(rng: np.random.Generator, d: int) -> Gradient:
    curvature, bottom = rng.uniform(0.5, 2, d), rng.normal(size=d)
    return lambda w: curvature * (w - bottom)


def _residuals(rng: np.random.Generator) -> dict:
    N = int(rng.integers(3, 6))
    return {"X": rng.integers(-3, 4, (N, 2)), "r": rng.normal(size=N).round(1), "N": N}


# Wrong answers to recognise


def _every_pair(X: Array, y: Array, w: Array, b: float) -> Array:
    return (X @ w + b)[:, None] - y


def _bias_counted_once(x: Array, y: Array) -> Array:
    return np.linalg.solve([[x @ x, x.sum()], [x.sum(), 1]], [x @ y, y.sum()])


def _gradient_from(
    X: Array, y: Array, w: Array, b: float, residual: Callable[..., Array]
) -> tuple[Array, float]:
    r = residual(X, y, w, b)
    return X.T @ r / len(X), r.mean()


_BROADCAST = (
    "Your residuals form an (N, N) table, because a column of shape (N, 1) meets an array of "
    "shape (N,). Print the shapes of the predictions and of `y`."
)

EXERCISES = (
    Code(
        name="linear_loss",
        section="How wrong is a line?",
        truth=linear_loss,
        inputs=_models,
        mistakes=(
            Mistake(
                "broadcast",
                _BROADCAST,
                lambda X, y, w, b: 0.5 * np.mean(_every_pair(X, y, w, b) ** 2),
            ),
            Mistake(
                "brackets",
                "You square the mean of the residuals, in which misses above and below the line "
                "have cancelled. What should be squared?",
                lambda X, y, w, b: 0.5 * np.mean(X @ w + b - y) ** 2,
            ),
            Mistake(
                "brackets",
                "The bias enters your residual with the wrong sign, as in `y - X @ w + b`. The "
                "whole prediction has to be on one side of the minus.",
                lambda X, y, w, b: linear_loss(X, y, w, -b),
            ),
            Mistake(
                "transpose",
                "`*` multiplies entry by entry, and adds nothing up. Which product also sums?",
                lambda X, y, w, b: 0.5 * np.mean((X * w + b - y) ** 2),
            ),
        ),
        hints=(
            "Go in three steps: the N predictions, the N residuals, one number.",
            "`X @ w` gives every sample's weighted sum at once, with shape (N,).",
            "Square the residuals first, average them next, and remember the half.",
        ),
    ),
    Derive(
        name="weight_slope",
        section="The best line, by hand",
        symbols=("w", "b", "x", "y"),
        truth="(w*x + b - y) * x",
        mistakes=(
            Mistake(
                "missing-term",
                "That is the residual alone, which was the slope with respect to `b`. When `w` "
                "grows by 1, how much does the prediction grow?",
                "w*x + b - y",
            ),
            Mistake(
                "wrong-variable",
                "That is the slope with respect to `x`. The data are fixed; it is `w` that moves.",
                "(w*x + b - y) * w",
            ),
            Mistake(
                "brackets",
                "Only `y` is multiplied by `x`. The whole residual needs brackets.",
                "w*x + b - y*x",
            ),
        ),
        hints=(
            "The chain has two links: the loss depends on r, and r depends on w.",
            "The first link is the same as it was for b. For the second, differentiate "
            "r = wx + b − y with respect to w.",
        ),
    ),
    Derive(
        name="four_point_weight",
        section="The best line, by hand",
        truth="0.62",
        tolerance=1e-3,
        mistakes=(
            Mistake(
                "sign",
                "The size is right, but these points rise from left to right. Check the signs "
                "when you move the sums with y to the other side.",
                "-0.62",
            ),
            Mistake(
                "missing-term",
                "That is the best line through the origin. The bias is an unknown too.",
                "26.1 / 30",
            ),
            Mistake("wrong-variable", "That is the other unknown, the bias.", "0.75"),
        ),
        hints=(
            "You need N and four sums: of x, of x², of y and of xy. The first is 10.",
            "Put them into the normal equations. To be rid of b, subtract a multiple of the "
            "second equation from the first.",
        ),
    ),
    Code(
        name="fit_line",
        section="The best line, by hand",
        truth=fit_line,
        inputs=_points,
        returns=("w", "b"),
        mistakes=(
            Mistake(
                "missing-term",
                "In your second equation, b is counted once. It comes from a sum over the "
                "samples, so how many times is it there?",
                _bias_counted_once,
            ),
            Mistake(
                "wrong-variable",
                "This is the line that predicts x from y. Their roles are swapped.",
                lambda x, y: fit_line(y, x),
            ),
            Mistake(
                "sign",
                "In your bias, the term with w has the wrong sign. Solve the second normal "
                "equation for b again.",
                lambda x, y: (fit_line(x, y)[0], 2 * y.mean() - fit_line(x, y)[1]),
            ),
        ),
        hints=(
            "Compute the same four sums as you did by hand, with `np.sum`.",
            "The normal equations are a 2 × 2 matrix times (w, b) equal to a vector. "
            "`np.linalg.solve(matrix, vector)` returns the two unknowns.",
        ),
    ),
    Code(
        name="least_squares",
        section="More than one feature",
        truth=least_squares,
        inputs=_tables,
        returns=("w", "b"),
        mistakes=(
            Mistake(
                "missing-term",
                "Your fit is forced through the origin. Which column lets it have a bias?",
                lambda X, y: (np.linalg.lstsq(X, y)[0], 0.0),
            ),
            Mistake(
                "wrong-variable",
                "The solution is right, but it is split at the wrong end. The bias is the entry "
                "that belongs to the column of ones: where did you put that column?",
                lambda X, y: (
                    np.append(least_squares(X, y)[1], least_squares(X, y)[0][:-1]),
                    least_squares(X, y)[0][-1],
                ),
            ),
        ),
        hints=(
            "Build A first. `np.column_stack` joins `X` and a vector of N ones side by side.",
            "Both sides of the normal equations are matrix products. Hand them to "
            "`np.linalg.solve`.",
            "The solution has d + 1 entries. Split it into the d weights and the one number "
            "that belongs to the ones.",
        ),
    ),
    Predict(
        name="best_fits",
        section="More than one feature",
        options=("none", "one", "infinitely many"),
        truth="infinitely many",
        explanation="The second column says nothing new, so any weight that is taken from one "
        "column can be made up on the other, with the same predictions. A best fit always "
        "exists. A singular matrix means that it is not the only one.",
        hints=(
            "Start from the best line with one column. Can the two-column model make the same "
            "predictions?",
            "Could it make them with a weight of 0 on the first column? With 0 on the second?",
        ),
    ),
    Derive(
        name="weight_gradient",
        section="Walking downhill",
        symbols=("X", "r", "N"),
        sample=_residuals,
        truth="X.T @ r / N",
        mistakes=(
            Mistake(
                "scale", "That is the sum over the samples. The loss is their mean.", "X.T @ r"
            ),
            Mistake(
                "axis",
                "That is each sample's share, with a column for each sample. A matrix product, "
                "`@`, also adds them up.",
                "X.T * r / N",
            ),
        ),
        hints=(
            "Entry j of the answer is the dot product of column j of `X` with `r`, over N.",
            "A matrix times a vector takes the dot product of each row with the vector. Which "
            "matrix has the columns of `X` as its rows?",
        ),
    ),
    Code(
        name="linear_gradient",
        section="Walking downhill",
        truth=linear_gradient,
        inputs=_models,
        returns=("dw", "db"),
        mistakes=(
            Mistake("broadcast", _BROADCAST, partial(_gradient_from, residual=_every_pair)),
            Mistake(
                "broadcast",
                _BROADCAST,
                partial(_gradient_from, residual=lambda *model: _every_pair(*model).T),
            ),
            Mistake(
                "missing-term",
                "Your residual is the prediction alone. The target has to be in it too.",
                partial(_gradient_from, residual=lambda X, y, w, b: X @ w + b),
            ),
            Mistake(
                "transpose",
                "You multiply the residuals by the rows of `X`, which fits only when N = d. Each "
                "weight needs its own column of `X`.",
                lambda X, y, w, b: (X @ (r := X @ w + b - y) / len(X), r.mean()),
            ),
            Mistake(
                "transpose",
                "`*` multiplies entry by entry, and adds nothing up. Which product also sums?",
                lambda X, y, w, b: (X.T * (r := X @ w + b - y) / len(X), r.mean()),
            ),
            Mistake(
                "brackets",
                "Your residual is `y - X @ w + b`. The whole prediction belongs on one side of "
                "the minus, and the target on the other.",
                partial(_gradient_from, residual=lambda X, y, w, b: y - X @ w + b),
            ),
        ),
        hints=(
            "Compute the residuals once, as prediction minus target, and use them twice.",
            "`dw` is the formula that you have just derived. The bias is a weight whose input "
            "is always 1.",
        ),
    ),
    Code(
        name="gradient_descent",
        section="Walking downhill",
        truth=gradient_descent,
        inputs=_descents,
        mistakes=(
            Mistake(
                "sign",
                "Your steps go uphill. The gradient points to where the loss grows.",
                lambda gradient, start, lr, steps: gradient_descent(gradient, start, -lr, steps),
            ),
            Mistake(
                "wrong-variable",
                "Every step uses the gradient at `start`. After a step the ground has another "
                "slope: where should you ask for it?",
                lambda gradient, start, lr, steps: start - steps * lr * gradient(start),
            ),
            Mistake(
                "optimizer-state",
                "You end up one step from `start`, whatever `steps` is. Does each step begin "
                "where the last one ended, and is `return` outside the loop?",
                lambda gradient, start, lr, steps: gradient_descent(gradient, start, lr, 1),
            ),
            Mistake(
                None,
                "The steps are right, but you take one too few. Look at the range of your loop.",
                lambda gradient, start, lr, steps: gradient_descent(gradient, start, lr, steps - 1),
            ),
            Mistake(
                None,
                "The steps are right, but you take one too many. Look at the range of your loop.",
                lambda gradient, start, lr, steps: gradient_descent(gradient, start, lr, steps + 1),
            ),
        ),
        hints=(
            "`gradient` is a function: `gradient(w)` gives the slope at `w`.",
            "Begin at `start`, and apply the update rule in a loop, `steps` times.",
            "Make a new array in each step. `-=` would write into the caller's `start`.",
        ),
    ),
    Predict(
        name="faster_rate",
        section="Walking downhill",
        options=("sooner", "later", "never"),
        truth="never",
        explanation="Each step now jumps across the valley and lands higher on the far side, "
        "where the slope is steeper, so the next jump is longer still. Find the limit for these "
        "four points below; lesson 10 finds it for any data.",
        hints=(
            "The gradient describes the ground only at the point where you stand.",
            "Picture a narrow valley, and a step that is longer than the valley is wide.",
        ),
    ),
    Explain(
        name="why_rescale",
        section="Back to the penguins",
        hints=(
            "Look at your formula for the slope with respect to w. What happens to it when x is "
            "about 200?",
            "Does the slope with respect to b grow as much? Both share one learning rate.",
        ),
    ),
)

LESSON = Lesson("02_linear_regression", "Linear regression", EXERCISES)
