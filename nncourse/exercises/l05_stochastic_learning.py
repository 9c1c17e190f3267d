"""Lesson 05: gradients from a few samples, and the training loop."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from nncourse.checking.kinds import Code, Derive, Explain, Lesson, Mistake, Predict, Property
from nncourse.exercises.parts.batching import (
    Gradient,
    judge_descent,
    judge_minibatches,
    run_epoch,
    squared_gradient,
)
from nncourse.exercises.parts.inputs import SIZES
from nncourse.nn import minibatches, softmax_gradient

Array = np.ndarray


def stochastic_descent(
    gradient: Gradient,
    X: Array,
    Y: Array,
    W: Array,
    b: Array,
    size: int,
    lr: float,
    epochs: int,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    for _ in range(epochs):
        W, b = run_epoch(gradient, X, Y, W, b, minibatches(len(X), size, rng), lr)
    return W, b


# Inputs


def _epochs(rng: np.random.Generator) -> Iterator[tuple]:
    X, Y = np.array([[1.0], [2.0], [-1.0]]), np.array([[3.0], [1.0], [0.0]])
    batches = [np.array([2, 0]), np.array([1])]
    yield squared_gradient, X, Y, np.array([[1.0]]), np.array([0.5]), batches, 0.5
    for N, d, _, C in SIZES:
        arrays = (rng.normal(size=shape) for shape in ((N, d), (N, C), (d, C), C))
        yield squared_gradient, *arrays, minibatches(N, 3, rng), rng.uniform(0.12, 0.25)


def _spread_and_size(rng: np.random.Generator) -> dict:
    return {"s": round(rng.uniform(1.2, 4), 1), "B": int(rng.integers(2, 7)) ** 2}


# Wrong answers to recognise


def _on_some(which: slice, *arguments: Any) -> tuple[Array, Array]:
    gradient, X, Y, W, b, batches, lr = arguments
    return run_epoch(gradient, X, Y, W, b, batches[which], lr)


def _on_everything(
    gradient: Gradient, X: Array, Y: Array, W: Array, b: Array, batches: Sequence[Array], lr: float
) -> tuple[Array, Array]:
    return run_epoch(lambda _X, _Y, W, b: gradient(X, Y, W, b), X, Y, W, b, batches, lr)


def _all_at_start(
    gradient: Gradient, X: Array, Y: Array, W: Array, b: Array, batches: Sequence[Array], lr: float
) -> tuple[Array, Array]:
    return run_epoch(lambda X, Y, _W, _b: gradient(X, Y, W, b), X, Y, W, b, batches, lr)


def _bias_afterwards(
    gradient: Gradient, X: Array, Y: Array, W: Array, b: Array, batches: Sequence[Array], lr: float
) -> tuple[Array, Array]:
    for rows in batches:
        W = W - lr * gradient(X[rows], Y[rows], W, b)[0]
        b = b - lr * gradient(X[rows], Y[rows], W, b)[1]
    return W, b


def _rescaled(gradient: Gradient, *arguments: Any, dW: float, db: float, power: int = 0) -> tuple:
    """An epoch whose gradients are multiplied by factors, and by a power of the batch's length."""

    def faulty(X: Array, Y: Array, W: Array, b: Array) -> tuple[Array, Array]:
        weights, bias = gradient(X, Y, W, b)
        return weights * dW * len(X) ** power, bias * db * len(X) ** power

    return run_epoch(faulty, *arguments)


EXERCISES = (
    Derive(
        name="batch_noise",
        section="A gradient from a handful",
        symbols=("s", "B"),
        sample=_spread_and_size,
        truth="s / sqrt(B)",
        mistakes=(
            Mistake(
                "distribution",
                "That is the variance of the mean. The question asks for its standard deviation.",
                "s^2 / B",
            ),
            Mistake(
                "scale",
                "That is the standard deviation of the sum. The batch's slope is the mean.",
                "s * sqrt(B)",
            ),
            Mistake(
                "scale",
                "That is one sample's share of the mean. There are B such shares, and their "
                "variances add up.",
                "s / B",
            ),
            Mistake(
                "distribution",
                "That would be so if the B samples all erred together. They are independent: it "
                "is their variances that add, not their standard deviations.",
                "s",
            ),
            Mistake(
                "distribution",
                "You take `s` for a variance. It is a standard deviation.",
                "sqrt(s / B)",
            ),
        ),
        hints=(
            "One sample's slope has the variance s². What is the variance of the sum of B?",
            "The mean is that sum times a constant. Take the square root last.",
        ),
    ),
    Property(
        name="minibatches",
        section="The training loop",
        truth=minibatches,
        test=judge_minibatches,
        hints=(
            "Shuffle all the indices once, and then cut the shuffled array into pieces.",
            "`range(0, n, size)` counts in steps of `size`. A slice that runs past the end of an "
            "array stops at the end.",
        ),
    ),
    Code(
        name="run_epoch",
        section="The training loop",
        truth=run_epoch,
        inputs=_epochs,
        returns=("W", "b"),
        mistakes=(
            Mistake(
                "sign",
                "Your steps go uphill. The gradient points to where the loss grows.",
                partial(_rescaled, dW=-1, db=-1),
            ),
            Mistake(
                "missing-term",
                "The bias never moves. It learns too.",
                partial(_rescaled, dW=1, db=0),
            ),
            Mistake(
                "scale",
                "You divide by the length of the batch. `gradient` already returns a mean.",
                partial(_rescaled, dW=1, db=1, power=-1),
            ),
            Mistake(
                "wrong-variable",
                "Every step uses all of `X` and `Y`. Which rows should `gradient` be given?",
                _on_everything,
            ),
            Mistake(
                "optimizer-state",
                "All your gradients are taken at the first `W` and `b`, so the epoch amounts to "
                "one long step. Where should the second batch start from?",
                _all_at_start,
            ),
            Mistake(
                "optimizer-state",
                "Only the last batch has any effect. Is the step inside the loop, and does it "
                "start where the previous one ended?",
                partial(_on_some, slice(-1, None)),
            ),
            Mistake(
                "optimizer-state",
                "Only the first batch has any effect. Is `return` outside the loop?",
                partial(_on_some, slice(1)),
            ),
            Mistake(
                "early-update",
                "You step `W` and then ask for the bias's gradient. Both belong to the same "
                "point, and one call gives both.",
                _bias_afterwards,
            ),
            Mistake(
                "wrong-variable",
                "You call `softmax_gradient`, which is only one example. Which argument says what "
                "gradient to use?",
                lambda gradient, *rest: run_epoch(softmax_gradient, *rest),
            ),
        ),
        hints=(
            "Loop over `batches`. With an array of indices, `X[rows]` picks those rows of `X`.",
            "In the loop, call `gradient` once, on the batch and the present `W` and `b`. Then "
            "step both as in lesson 02, making new arrays: no `-=`.",
        ),
    ),
    Property(
        name="stochastic_descent",
        section="The training loop",
        truth=stochastic_descent,
        test=judge_descent,
        uses=("minibatches", "run_epoch"),
        hints=(
            "Your two functions do nearly all the work. The number of samples is `len(X)`.",
            "Two things happen in every epoch: new batches are made, and the `W` and `b` that "
            "come out replace the ones that went in.",
        ),
    ),
    Predict(
        name="twenty_copies",
        section="Data that repeat themselves",
        options=("lower", "the same", "higher"),
        truth="the same",
        explanation="The gradient is a mean, and the mean over twenty copies is the mean over "
        "one. Full-batch descent does twenty times the work, and takes the very same step.",
        hints=(
            "How many steps does full-batch descent take in one epoch?",
            "What does repeating every number in a list do to the list's mean?",
        ),
    ),
    Explain(
        name="why_minibatches",
        section="What a full batch allows",
        hints=(
            "Use your formula for the noise. What do a thousand times as many samples buy, and "
            "what do they cost?",
            "For the small end, look again at the times in the race, and at the end of the path "
            "in the explorer.",
        ),
    ),
)

LESSON = Lesson("05_stochastic_learning", "Stochastic learning", EXERCISES)
