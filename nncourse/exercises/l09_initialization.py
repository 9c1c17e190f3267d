"""Lesson 09: standardized inputs, and the scale of the starting weights."""

from collections.abc import Callable, Iterator

import numpy as np

from nncourse.checking.kinds import (
    Cause,
    Code,
    Derive,
    Edge,
    Explain,
    Lesson,
    Mistake,
    Predict,
    Property,
)
from nncourse.exercises.parts.initializers import GLOROT, HE
from nncourse.exercises.parts.inputs import SIZES
from nncourse.nn import glorot_uniform, he_normal, standardize

Array = np.ndarray


# Inputs


def _tables(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([[1.0, 10.0], [5.0, 30.0]]), np.array([[3.0, 40.0], [7.0, 0.0], [9.0, 20.0]])
    yield np.array([[0.2, 4.0], [0.6, 8.0]]), np.array([[1.0, 2.0], [0.0, 6.0]])  # a spread below 1
    for N, d, M, _ in SIZES:
        mean, spread = rng.normal(0, 3, d), rng.uniform(0.5, 4, d)
        yield rng.normal(mean, spread, (N, d)), rng.normal(mean, spread, (M, d))
    yield Edge(
        (np.array([[1.0, 2.0], [5.0, 2.0]]), np.array([[3.0, 2.0], [7.0, 5.0]])),
        "a column that is constant in `train`",
        Cause("missing-term", "Its standard deviation is 0. What does the task divide it by?"),
    )
    yield Edge((np.array([[1, 10], [2, 30], [6, 35]]), np.array([[4, 15]])), "arrays of integers")


def _count(name: str) -> Callable[[np.random.Generator], dict]:
    return lambda rng: {name: int(rng.integers(5, 200))}


# Wrong answers to recognise


def _rescaled(train: Array, test: Array, mean: Array, spread: Array) -> tuple[Array, Array]:
    return (train - mean) / spread, (test - mean) / spread


def _each_row(X: Array) -> Array:
    return (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)


def _test_after_train(train: Array, test: Array) -> tuple[Array, Array]:
    train = standardize(train, test)[0]
    return train, standardize(train, test)[1]


_STANDARDIZE_MISTAKES = (
    Mistake(
        "wrong-variable",
        "You standardize `test` by its own mean and spread. The same raw value then means one "
        "thing in training and another in testing. Whose statistics should both use?",
        lambda train, test: (standardize(train, train)[0], standardize(test, test)[0]),
    ),
    Mistake(
        "wrong-variable",
        "Your statistics come from both sets together, so the test set has a say in training.",
        lambda train, test: _rescaled(
            train, test, (both := np.vstack([train, test])).mean(axis=0), both.std(axis=0)
        ),
    ),
    Mistake(
        "early-update",
        "`test` comes back as it was. Is it left out, or do you take its mean and spread from a "
        "`train` that you have already standardized?",
        _test_after_train,
    ),
    Mistake(
        "axis",
        "You use one mean and one spread for the whole table. Each column needs its own.",
        lambda train, test: _rescaled(train, test, train.mean(), train.std()),
    ),
    Mistake(
        "axis",
        "You standardize each sample. It is each feature, a column, that needs mean 0.",
        lambda train, test: (_each_row(train), _each_row(test)),
    ),
    Mistake(
        "scale",
        "You divide by the variance, which is in the square of the column's unit.",
        lambda train, test: _rescaled(train, test, train.mean(axis=0), train.var(axis=0)),
    ),
    Mistake(
        "scale",
        "Every spread below 1 is replaced by 1, so a narrow column stays narrow. Only a spread of "
        "0 needs replacing.",
        lambda train, test: _rescaled(
            train, test, train.mean(axis=0), np.maximum(train.std(axis=0), 1)
        ),
    ),
    Mistake(
        "other-convention",
        "Your standard deviation divides by N − 1. The task asks for N, as in `np.std`.",
        lambda train, test: _rescaled(train, test, train.mean(axis=0), train.std(axis=0, ddof=1)),
    ),
    Mistake(
        "brackets",
        "Only the mean is divided by the spread. Python divides before it subtracts.",
        lambda train, test: tuple(
            X - train.mean(axis=0) / train.std(axis=0) for X in (train, test)
        ),
    ),
)

EXERCISES = (
    Predict(
        name="distinct_units",
        section="The simplest start",
        truth=1,
        explanation="The four units compute the same output and have the same outgoing weights, "
        "so they get the same error signal and take the same step. Then they are equal again, and "
        "the argument repeats for ever.",
        hints=(
            "Compare two hidden units on the first forward pass. Do their outputs differ?",
            "A hidden unit's error signal comes through its outgoing weights. Do those differ?",
        ),
    ),
    Code(
        name="standardize",
        section="Inputs on a common scale",
        truth=standardize,
        inputs=_tables,
        returns=("train", "test"),
        mistakes=_STANDARDIZE_MISTAKES,
        hints=(
            "Compute two vectors of shape (d,) from `train`, once, and use them for both sets.",
            "`np.where(condition, a, b)` can replace the spreads that are 0 before you divide.",
        ),
    ),
    Derive(
        name="uniform_range",
        section="How large should the weights be?",
        symbols=("d",),
        sample=_count("d"),
        truth="sqrt(3 / d)",
        mistakes=(
            Mistake("distribution", "That is ω². One step is left.", "3 / d"),
            Mistake(
                "distribution",
                "That is the standard deviation that the weights need. A uniform weight's "
                "standard deviation is less than ω: work out its variance.",
                "sqrt(1 / d)",
            ),
            Mistake(
                "distribution",
                "That is the variance that the weights need. Which ω gives it?",
                "1 / d",
            ),
            Mistake("brackets", "`d` belongs under the root as well.", "sqrt(3) / d"),
            Mistake(
                "scale",
                "That is the whole width of the interval, which runs from −ω to ω.",
                "sqrt(12 / d)",
            ),
        ),
        hints=(
            "First find the variance of one weight. Its mean is 0, so that is the mean of w².",
            "Integrate w² times the density from −ω to ω.",
            "Put the result into the formula for Var(z), set that to 1, and solve for ω.",
        ),
    ),
    Predict(
        name="fifth_layer_spread",
        section="Through many layers",
        truth=32,
        explanation="Each layer doubles what the one before it has already doubled, and 2⁵ = 32. "
        "A modest error in the scale of the weights grows exponentially with depth.",
        hints=(
            "What do doubled weights do to the outputs of the first layer?",
            "The second layer gets those outputs as its inputs, and has doubled weights too.",
        ),
    ),
    Property(
        name="glorot_uniform",
        section="Through many layers",
        truth=glorot_uniform,
        test=GLOROT.test,
        hints=(
            "You know the variance of a weight from U(−ω, ω). Set it equal to Glorot's variance "
            "and solve for ω.",
            "`rng.uniform` takes the lower end, the upper end and the shape, in that order.",
        ),
    ),
    Derive(
        name="relu_weight_variance",
        section="ReLU loses half",
        symbols=("fan_in",),
        sample=_count("fan_in"),
        truth="2 / fan_in",
        mistakes=(
            Mistake(
                "missing-term",
                "That keeps a linear layer level. What does ReLU do to the mean square?",
                "1 / fan_in",
            ),
            Mistake(
                "scale",
                "That halves the signal a second time. The weights have to make up for ReLU.",
                "1 / (2 * fan_in)",
            ),
            Mistake(
                "distribution",
                "That is the standard deviation. The question asks for the variance.",
                "sqrt(2 / fan_in)",
            ),
        ),
        hints=(
            "The next net input has mean square fan_in · Var(w) · E[h²].",
            "Write E[h²] in terms of E[z²], and ask that the next net input have E[z²] again.",
        ),
    ),
    Property(
        name="he_normal",
        section="ReLU loses half",
        truth=he_normal,
        test=HE.test,
        hints=(
            "You have derived a variance. What does `rng.normal` take as its second argument?",
            "`fan_out` is needed only for the shape.",
        ),
    ),
    Explain(
        name="why_start_matters",
        section="The start decides the end",
        hints=(
            "How many valleys does the loss of logistic regression have? And that of a network?",
            "In logistic regression at zero weights, is any weight's gradient forced to equal "
            "another's? Does any error signal have to pass through a weight?",
        ),
    ),
)

LESSON = Lesson("09_initialization", "Initialization", EXERCISES)
