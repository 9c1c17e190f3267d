"""Lesson 15: counting parameters, prototype features, and very wide models."""

from collections.abc import Iterator

import numpy as np

from nncourse.checking.kinds import Code, Derive, Explain, Lesson, Mistake, Predict
from nncourse.exercises.parts.inputs import SIZES

Array = np.ndarray


# Truth


def prototype_features(X: Array, prototypes: Array, radius: float) -> Array:
    return np.exp(-_squared_distances(X, prototypes) / (2 * radius**2))


def ridge_weights(H: Array, Y: Array, lam: float) -> Array:
    return _solved(H, Y, len(H) * lam * np.eye(H.shape[1]))


def _squared_distances(X: Array, prototypes: Array) -> Array:
    return np.sum((X[:, None] - prototypes) ** 2, axis=2)


def _solved(H: Array, Y: Array, added: Array | float) -> Array:
    return np.linalg.solve(H.T @ H + added, H.T @ Y)


# Inputs


def _layer_sizes(rng: np.random.Generator) -> dict[str, int]:
    return {name: int(rng.integers(2, 12)) for name in "dMKC"}


def _points(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[0.0, 0.0], [3.0, 1.0]]), np.array([[0.0, 0.0], [2.0, 0.0], [1.0, 3.0]]), 2.0
    for N, d, M, _ in SIZES:
        yield rng.normal(size=(N, d)), rng.normal(size=(M, d)), rng.uniform(1.2, 1.8)


def _features(rng: np.random.Generator) -> Iterator[tuple]:
    yield np.array([[1.0, 0], [1, 2], [0, 1]]), np.array([[1.0], [3.0], [2.0]]), 2.0
    for N, _, M, C in SIZES:
        yield rng.normal(size=(N, M)), rng.normal(size=(N, C)), rng.uniform(0.2, 0.8)


# Wrong answers to recognise

_FEATURE_MISTAKES = (
    Mistake(
        "sign",
        "Your features grow with the distance. They should be largest at the prototype itself.",
        lambda X, prototypes, radius: 1 / prototype_features(X, prototypes, radius),
    ),
    Mistake(
        "missing-term",
        "Your exponent has the distance, where the formula has its square.",
        lambda X, prototypes, radius: np.exp(
            -np.sqrt(_squared_distances(X, prototypes)) / (2 * radius**2)
        ),
    ),
    Mistake(
        "missing-term",
        "You divide by the radius, where the formula has its square.",
        lambda X, prototypes, radius: prototype_features(X, prototypes, radius**0.5),
    ),
    Mistake(
        "scale",
        "Your exponent is twice what it should be. Compare its denominator with the formula's.",
        lambda X, prototypes, radius: prototype_features(X, prototypes, radius) ** 2,
    ),
    Mistake(
        "brackets",
        "A larger radius makes your bumps narrower. Python reads `a / 2 * b` as `(a / 2) * b`.",
        lambda X, prototypes, radius: prototype_features(X, prototypes, 1 / radius),
    ),
    Mistake(
        "brackets",
        "The 2 in your denominator is squared along with the radius.",
        lambda X, prototypes, radius: prototype_features(X, prototypes, radius) ** 0.5,
    ),
    Mistake(
        "brackets",
        "You add the differences up and then square them, so they can cancel. Which comes first "
        "in a squared distance?",
        lambda X, prototypes, radius: prototype_features(
            X.sum(axis=1, keepdims=True), prototypes.sum(axis=1, keepdims=True), radius
        ),
    ),
)

_RIDGE_MISTAKES = (
    Mistake(
        "scale",
        "Your weights minimise the summed loss plus the penalty. The loss here is a mean: where "
        "does N go when you set the gradient to 0?",
        lambda H, Y, lam: ridge_weights(H, Y, lam / len(H)),
    ),
    Mistake(
        "scale",
        "Your penalty is twice as strong as the task's. What does its ½ do to its gradient?",
        lambda H, Y, lam: ridge_weights(H, Y, 2 * lam),
    ),
    Mistake(
        "sign",
        "Your penalty rewards large weights. Check its sign as you collect the terms in W.",
        lambda H, Y, lam: ridge_weights(H, Y, -lam),
    ),
    Mistake(
        "missing-term",
        "That is plain least squares, and `lam` plays no part. What does the penalty add to the "
        "gradient?",
        lambda H, Y, lam: np.linalg.pinv(H) @ Y,
    ),
    *(
        Mistake(
            "broadcast",
            "You add a number to every entry of a matrix. To take W out of `A @ W + c * W`, "
            "which matrix has to stand in for the number c?",
            variant,
        )
        for variant in (
            lambda H, Y, lam: _solved(H, Y, len(H) * lam),
            lambda H, Y, lam: _solved(H, Y, lam),
        )
    ),
)

EXERCISES = (
    Derive(
        name="parameter_count",
        section="Counting parameters",
        symbols=("d", "M", "K", "C"),
        sample=_layer_sizes,
        truth="(d + 1) * M + (K - 1) * (M + 1) * M + (M + 1) * C",
        mistakes=(
            Mistake(
                "missing-term",
                "That counts the weights. Each unit has a bias too.",
                "d*M + (K - 1) * M^2 + M*C",
            ),
            Mistake(
                "missing-term",
                "The output units have biases too.",
                "d*M + (K - 1) * M^2 + M*C + K*M",
            ),
            Mistake(
                None,
                "That is the count for one hidden layer more. How many weight matrices lie "
                "between K hidden layers?",
                "(d + 1) * M + K * (M + 1) * M + (M + 1) * C",
            ),
            Mistake(
                "missing-term",
                "The biases are missing, and there is one weight matrix too many. How many lie "
                "between K hidden layers?",
                "d*M + K * M^2 + M*C",
            ),
            Mistake(
                None,
                "You give the inputs biases too. Only a unit that computes a net input has one.",
                "(d + 1) * M + (K - 1) * (M + 1) * M + (M + 1) * C + d",
            ),
            Mistake(
                None,
                "You count one bias for each layer. Each unit has its own.",
                "d*M + (K - 1) * M^2 + M*C + K + 1",
            ),
        ),
        hints=(
            "There are three kinds of layer: the first hidden one, the other hidden ones, and the "
            "output. How many inputs and units has each?",
            "Try your formula with K = 1. No weights should then join two hidden layers.",
        ),
    ),
    Explain(
        name="how_to_choose_width",
        section="Too few and too many",
        hints=(
            "What do the training errors of a network that is too small look like? And of one "
            "that is too large? Which set tells you about new data?",
            "Can any width get below the error that the noise in the data causes? What did the "
            "penalty do for 20 units?",
        ),
    ),
    Code(
        name="prototype_features",
        section="Prototypes against a wide layer",
        truth=prototype_features,
        inputs=_points,
        mistakes=_FEATURE_MISTAKES,
        hints=(
            "First get the table of squared distances, with a row for each sample and a column "
            "for each prototype.",
            "`X[:, None, :]` has shape (N, 1, d). What shape do you get when you subtract the "
            "prototypes from it, and which axis is then to be summed?",
        ),
    ),
    Predict(
        name="worse_on_new_points",
        section="Prototypes against a wide layer",
        options=("prototypes", "network"),
        truth="prototypes",
        explanation="A narrow bump is active for one training point at most, as a rule, so its "
        "weight stores that point's label and says nothing about any other place. Each ReLU is "
        "active on half the plane, and has to suit all the points there.",
        hints=(
            "How many training points have a say in the weight of one narrow bump? And in the "
            "weights of one ReLU?",
            "What does each model say at a new point that is not close to any training point?",
        ),
    ),
    Predict(
        name="linear_units_overfit",
        section="Prototypes against a wide layer",
        options=("more", "the same", "less"),
        truth="the same",
        explanation="Linear layers fold into one, as in lesson 08. The 4,001 parameters can only "
        "describe a straight boundary, and training finds the same one as it does with 3.",
        hints=(
            "Which boundaries can a network with no activation draw?",
            "Both models minimise the same loss. Over which sets of functions?",
        ),
    ),
    Explain(
        name="why_not_the_count",
        section="Prototypes against a wide layer",
        hints=(
            "Find two models here with equal counts and unlike behaviour, and two with very "
            "different counts and equal behaviour.",
            "Think of which functions a model can express, and of how far one training point's "
            "influence reaches.",
        ),
    ),
    Code(
        name="ridge_weights",
        section="Very large models",
        truth=ridge_weights,
        inputs=_features,
        mistakes=_RIDGE_MISTAKES,
        hints=(
            "The gradient of the first term is input times error signal, averaged over the "
            "samples. That of the penalty is in lesson 11.",
            "Set their sum to 0, and bring it into the form A W = B, where A is (M, M). "
            "`np.eye(M)` is the identity matrix.",
        ),
    ),
    Predict(
        name="past_the_peak",
        section="Very large models",
        options=("rises further", "stays level", "falls"),
        truth="falls",
        explanation="With 100 features there is just one exact fit, however wild. With 1,000 "
        "there are endlessly many, and even a tiny penalty chooses the one with the smallest "
        "weights.",
        hints=(
            "With more unknowns than equations, how many exact fits are there?",
            "Among fits with the same loss, which does the penalty prefer, however weak it is?",
        ),
    ),
)

LESSON = Lesson("15_network_size", "Network size", EXERCISES)
