"""Lesson 04: one-hot targets, softmax, its Jacobian, and its gradient under two losses."""

from collections.abc import Iterator

import numpy as np

from nncourse.checking.kinds import Cause, Code, Derive, Edge, Explain, Lesson, Mistake, Predict
from nncourse.exercises.parts import softmax_variants as variants
from nncourse.exercises.parts.inputs import SIZES
from nncourse.nn.losses import (
    binary_cross_entropy,
    cross_entropy,
    one_hot,
    softmax,
    softmax_gradient,
    softmax_jacobian,
    softmax_squared_delta,
)

Array = np.ndarray


# The truth


def softmax_squared_gradient(X: Array, Y: Array, W: Array, b: Array) -> tuple[Array, Array]:
    return variants.layer_gradient(X, softmax_squared_delta(softmax(X @ W + b), Y))


# Inputs


def _labels(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([2, 0, 2]), 4
    yield np.array([1, 2, 0, 1]), 3
    for size in SIZES:
        yield rng.integers(0, size.C, size.N), size.C


def _targets(rng: np.random.Generator, N: int, C: int) -> Array:
    return one_hot(rng.integers(0, C, N), C)


def _scores(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield (np.array([[1.0, 2.0, 3.0], [0.0, 0.0, 1.0]]),)
    for size in SIZES:
        yield (rng.normal(0, 1.5, (size.N, size.C)),)
    overflow = Cause(
        "overflow",
        "A row's exponentials overflow, or all round to 0. Each row can be shifted by a number of "
        "its own: which one makes that row's largest exponential exactly 1?",
    )
    apart = np.array([[1000.0, 1001.0, 1002.0], [-1000.0, -1001.0, -1003.0]])
    yield Edge((apart,), "rows near +1000 and −1000", overflow)
    yield Edge((2000 * np.eye(3) - 1000,), "scores that are far apart", overflow)


def _forecasts(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    Y = np.array([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
    yield np.array([[0.7, 0.2, 0.1], [0.25, 0.5, 0.25]]), Y
    for N, _, _, C in SIZES:
        yield softmax(rng.uniform(-1, 1, (N, C))), _targets(rng, N, C)
    log_of_zero = Cause(
        "overflow",
        "The logarithm of 0 is −∞, and even 0 times that has no value. What keeps `P` above 0?",
    )
    # The bounds allow any clipping constant from 0.001 down to the smallest float.
    yield Edge((Y, Y), "probabilities of exactly 0", log_of_zero, (-0.003, 0.003))
    yield Edge((Y[::-1], Y), "a probability of 0 for the true class", log_of_zero, (6, 750))


def _rows(rng: np.random.Generator) -> Iterator[tuple]:
    yield (np.array([0.0, 1.0, 2.0]),)
    for size in SIZES:
        yield (rng.normal(size=size.C),)


def _models(rng: np.random.Generator) -> Iterator[tuple]:
    X, W = np.array([[1.0, 2.0], [0.0, -1.0]]), np.array([[1.0, 0.0, -1.0], [0.0, 0.5, 1.0]])
    yield X, np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]), W, np.array([0.5, 0.0, -0.5])
    for N, d, _, C in SIZES:
        W = rng.normal(0, 1 / np.sqrt(d), (d, C))
        yield rng.normal(size=(N, d)), _targets(rng, N, C), W, rng.normal(0, 0.7, C)


def _entry(rng: np.random.Generator) -> dict:
    p_k, p_j = rng.integers(5, 46, 2) / 100
    same = rng.integers(0, 2)
    return {"p_k": p_k, "p_j": p_k if same else p_j, "I_kj": same}


def _one_class(rng: np.random.Generator) -> dict:
    return {"p_j": rng.integers(5, 96) / 100, "y_j": rng.integers(0, 2)}


def _one_sample(rng: np.random.Generator) -> dict:
    tenths = 1 + rng.multinomial(7, rng.dirichlet(np.ones(3)))
    return {"p": tenths / 10, "y": _targets(rng, 1, 3)[0]}


# Wrong answers to recognise


_OWN_TERM_TWICE = (
    "The path from a score to its own probability is counted twice: your sum over k already "
    "includes k = j."
)
_EVERY_OUTPUT = (
    "That is a binary cross-entropy for every output, with terms in log(1 − p). Here a wrong "
    "class has no term of its own."
)
_ALL_PAIRS = (
    "A matrix product pairs targets with probabilities of other samples or classes. Each entry of "
    "`Y` should meet only its own entry of `P`."
)

EXERCISES = (
    Code(
        name="one_hot",
        section="Targets for many classes",
        truth=one_hot,
        inputs=_labels,
        mistakes=(
            Mistake(
                "wrong-variable",
                "You take the number of columns from the largest label. The last class may be "
                "absent: which argument says how many there are?",
                lambda labels, classes: one_hot(labels, labels.max() + 1),
            ),
            Mistake(
                "wrong-variable",
                "You make a column only for the labels that occur. Which argument says how many "
                "classes there are?",
                lambda labels, classes: labels[:, None] == np.unique(labels),
            ),
            Mistake(
                "broadcast",
                "Every row gets a 1 for every label, as in `Y[:, labels] = 1`. Row n should get "
                "only label n: what has to stand in place of the colon?",
                lambda labels, classes: np.tile(one_hot(labels, classes).max(0), (len(labels), 1)),
            ),
            Mistake(
                "other-convention",
                "Each 1 is a column too far left. These labels count from 0.",
                lambda labels, classes: np.eye(classes)[labels - 1],
            ),
        ),
        hints=(
            "Start from `np.zeros` of the right shape, and set one entry in each row.",
            "A loop will do. Without one: `Y[rows, columns] = 1` takes two arrays of indices, and "
            "pairs them up.",
        ),
    ),
    Predict(
        name="shifted_winner",
        section="From scores to probabilities",
        truth=0.665,
        explanation="Adding 100 to every score multiplies every exponential by the same factor, "
        "which cancels in the division. Only the differences between the scores matter, so any "
        "one number can be added to a row, or taken from it.",
        hints=(
            "Write exp(101) as exp(100) times exp(1), and likewise for the others.",
            "What do the numerator and the total now have in common?",
        ),
    ),
    Code(
        name="softmax",
        section="From scores to probabilities",
        truth=softmax,
        inputs=_scores,
        mistakes=variants.SOFTMAX_MISTAKES,
        hints=(
            "Get the plain formula right first. Dividing each row by its total is `row_shares` of "
            "lesson 00.",
            "Subtracting one number from a whole row changes nothing. Choose it so that no "
            "exponent in that row is above 0, and one is exactly 0.",
            "Both the maximum and the sum run along a row, and both need `keepdims=True`.",
        ),
    ),
    Code(
        name="cross_entropy",
        section="The cross-entropy",
        truth=cross_entropy,
        inputs=_forecasts,
        mistakes=(
            Mistake("other-loss", _EVERY_OUTPUT, binary_cross_entropy),
            Mistake(
                "other-loss", _EVERY_OUTPUT, lambda P, Y: binary_cross_entropy(P, Y) / P.shape[1]
            ),
            Mistake(
                "brackets",
                "You take the logarithm of the mean probability. Each sample has a logarithm of "
                "its own, and the mean comes last.",
                lambda P, Y: -np.log(np.sum(Y * P) / len(P)),
            ),
            Mistake(
                "missing-term",
                "You average the true classes' probabilities themselves. Where is the logarithm?",
                lambda P, Y: -np.sum(Y * P) / len(P),
            ),
            Mistake(
                "slope-argument",
                "You apply softmax to `P`, which holds probabilities already.",
                lambda P, Y: cross_entropy(softmax(P), Y),
            ),
            Mistake("transpose", _ALL_PAIRS, lambda P, Y: -np.sum(Y @ np.log(P).T) / len(P)),
            # This product gives the same number as no `Y` at all.
            Mistake(
                "transpose",
                "Your loss counts every class's probability, whichever class is true. Is `Y` left "
                "out, or in a matrix product? Each entry of `Y` should meet only its own entry of "
                "`P`.",
                lambda P, Y: -np.sum(Y.T @ np.log(P)) / len(P),
            ),
        ),
        hints=(
            "`np.maximum(P, 1e-12)` is a copy of `P` with no zeros. Its logarithm times `Y`, "
            "entry by entry, leaves one term in each row.",
            "Add everything up, and divide by N alone. `np.mean` of the table would divide by C "
            "as well.",
        ),
    ),
    Derive(
        name="jacobian_entry",
        section="The slopes of softmax",
        symbols=("p_k", "p_j", "I_kj"),
        sample=_entry,
        truth="p_k * (I_kj - p_j)",
        mistakes=(
            Mistake(
                "diagonal-jacobian",
                "That is right for j = k, and 0 elsewhere. It has to give the result in the text "
                "when `I_kj` is 0.",
                "I_kj * p_k * (1 - p_k)",
            ),
            Mistake(
                "missing-term",
                "That is the case j = k alone. Use `I_kj` to switch off the term that the other "
                "case lacks.",
                "p_k * (1 - p_j)",
            ),
            Mistake(
                "missing-term",
                "That is the case j ≠ k alone. What does the numerator add when j = k?",
                "-p_k * p_j",
            ),
            Mistake(
                "brackets",
                "That is right for j ≠ k. For j = k, the extra term is the slope of the numerator "
                "over S, and that is not 1.",
                "I_kj - p_k * p_j",
            ),
            Mistake(
                "missing-term",
                "That is the case j = k alone. Use `I_kj` to make it cover the case in the text "
                "too.",
                "p_k * (1 - p_k)",
            ),
            Mistake(
                None,
                "That is right for j ≠ k. For j = k, both of your terms are switched on, so the "
                "product of the two probabilities is subtracted twice.",
                "I_kj * p_k * (1 - p_k) - p_k * p_j",
            ),
        ),
        hints=(
            "Treat p_k as exp(z_k) times 1/S, and use the product rule. One of the two terms is "
            "the one in the text.",
            "The other term is there only when j = k. Write it with p_k, and multiply it by I_kj.",
        ),
    ),
    Code(
        name="softmax_jacobian",
        section="The slopes of softmax",
        truth=softmax_jacobian,
        inputs=_rows,
        uses=("softmax",),
        mistakes=variants.JACOBIAN_MISTAKES,
        hints=(
            "Compute the probabilities first. Two loops, over k and j, can then apply your "
            "formula to each entry.",
            "Without loops: `np.eye(C)` is the table of I_kj, and `np.outer(p, p)` that of "
            "p_k p_j.",
        ),
    ),
    Derive(
        name="softmax_delta",
        section="Training with the cross-entropy",
        symbols=("p_j", "y_j"),
        sample=_one_class,
        truth="p_j - y_j",
        mistakes=(
            Mistake("diagonal-jacobian", variants.DIAGONAL, "-y_j * (1 - p_j)"),
            Mistake(
                "missing-term",
                "That is ∂ℓ/∂p_j. It has yet to pass through the Jacobian.",
                "-y_j / p_j",
            ),
        ),
        hints=(
            "Only one term of the loss holds p_k. Its slope has p_k in the denominator, and that "
            "cancels against a factor of J_kj.",
            "Split what is left into two sums. In one, I_kj keeps only the term k = j. From the "
            "other, p_j can be taken out.",
        ),
    ),
    Code(
        name="softmax_gradient",
        section="Training with the cross-entropy",
        truth=softmax_gradient,
        inputs=_models,
        returns=("dW", "db"),
        uses=("softmax", "softmax_jacobian"),
        mistakes=variants.GRADIENT_MISTAKES,
        hints=(
            "Go forward first: the scores, then the probabilities. Your formula for δ gives all "
            "of D in one line.",
            "`dW` is (d, C), made from `X` (N, d) and D (N, C) by a sum over N. Only one matrix "
            "product fits.",
            "`db` is a mean of D that leaves one number for each class.",
        ),
    ),
    Derive(
        name="softmax_squared_delta",
        section="Training with the squared error",
        symbols=("p", "y"),
        sample=_one_sample,
        truth="p * (p - y - (p @ (p - y)))",
        mistakes=(
            Mistake("diagonal-jacobian", variants.DIAGONAL, "(p - y) * p * (1 - p)"),
            Mistake(
                "other-loss",
                "That is the cross-entropy's error signal. For this loss it is only ∂ℓ/∂p, and "
                "has yet to pass through the Jacobian.",
                "p - y",
            ),
            Mistake(
                "missing-term",
                "That is the part with I_kj. The Jacobian has a second term, in every entry.",
                "p * (p - y)",
            ),
            Mistake(
                "brackets",
                "You subtract the same number from every entry. Which factor did you take out of "
                "the sum over k, and where did it go?",
                "p * (p - y) - (p @ (p - y))",
            ),
            Mistake(
                "brackets",
                "`a * c @ e` is read as `(a * c) @ e`. Put brackets around the dot product.",
                "p * (p - y) - p * p @ (p - y)",
            ),
            Mistake("brackets", _OWN_TERM_TWICE, "(p-y) * p * (1-p) - p * (p @ (p-y))"),
        ),
        hints=(
            "Now ∂ℓ/∂p_k is the miss of class k. Multiply it by your J_kj, and split the sum over "
            "k in two.",
            "In one part, I_kj keeps only the term k = j. In the other, p_j can be taken out, and "
            "the sum that remains is a dot product: the same number for every j.",
        ),
    ),
    Code(
        name="softmax_squared_gradient",
        section="Training with the squared error",
        truth=softmax_squared_gradient,
        inputs=_models,
        returns=("dW", "db"),
        uses=("softmax", "softmax_jacobian", "softmax_gradient"),
        mistakes=variants.SQUARED_GRADIENT_MISTAKES,
        hints=(
            "Start from your `softmax_gradient`. Only D changes.",
            "For all the rows at once, a dot product becomes a product entry by entry and a sum "
            "along each row. Keep the result as a column, of shape (N, 1).",
        ),
    ),
    Explain(
        name="why_zero_sum",
        section="Training with the squared error",
        hints=(
            "If all three scores rise by the same small amount, how much does the loss change, in "
            "terms of the three error signals?",
            "What did the scores (101, 102, 103) show you about such a rise?",
        ),
    ),
)

LESSON = Lesson("04_softmax", "Softmax", EXERCISES)
