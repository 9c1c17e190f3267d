"""Lesson 03: the sigmoid, the binary cross-entropy, and a neuron's gradient under two losses."""

from collections.abc import Callable, Iterator

import numpy as np

from nncourse.checking.kinds import Cause, Code, Derive, Edge, Explain, Lesson, Mistake, Predict
from nncourse.exercises.parts.inputs import SIZES
from nncourse.nn.activations import sigmoid, sigmoid_slope
from nncourse.nn.losses import binary_cross_entropy

Array = np.ndarray
Signal = Callable[[Array, Array], Array]  # (z, y) to the error signals


# The truth


def logistic_gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    return _gradient(X, _miss(X @ w + b, y))


def logistic_squared_gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    return _gradient(X, _damped_miss(X @ w + b, y))


def _miss(z: Array, y: Array) -> Array:
    return sigmoid(z) - y


def _damped_miss(z: Array, y: Array) -> Array:
    return _miss(z, y) * sigmoid_slope(z)


def _gradient(X: Array, delta: Array) -> tuple[Array, float]:
    return X.T @ delta / len(X), delta.mean()


# Inputs


def _nets(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield (np.array([-2.0, 0.0, 1.0]),)
    for size in SIZES:
        yield (rng.normal(0, 2, (size.N, size.d)),)
    overflow = Cause(
        "overflow",
        "The exponential of 1000 is too large for a float. `np.exp` makes it ∞, and 1 / ∞ is "
        "harmless, but ∞ / ∞ and 0 · ∞ have no value. Which form of your formula avoids them?",
    )
    yield Edge((np.array([-1000.0, 1000.0]),), "net inputs of ±1000", overflow)
    yield Edge((np.array([-1, 0, 2]),), "an array of integers")


def _targets(rng: np.random.Generator, N: int) -> Array:
    """Zeros and ones, with at least one of each."""
    return rng.permutation(np.append([0.0, 1.0], rng.integers(0, 2, N - 2)))


def _forecasts(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([0.9, 0.2, 0.4]), np.array([1.0, 0.0, 1.0])
    for size in SIZES:
        yield rng.uniform(0.05, 0.95, size.N), _targets(rng, size.N)
    yield rng.uniform(0.05, 0.7, 3), np.ones(3)
    yield rng.uniform(0.3, 0.95, 3), np.zeros(3)
    log_of_zero = Cause(
        "overflow",
        "The logarithm of 0 is −∞, and even 0 times that has no value. Keep `p` away from both "
        "ends, by a distance that survives rounding: `1 - 1e-20` is exactly 1.",
    )
    certain = np.array([1.0, 0.0])
    # The bounds allow any clipping constant from 0.001 down to the smallest float.
    yield Edge((certain, certain), "a `p` of exactly 1 or 0", log_of_zero, (-0.002, 0.002))
    yield Edge((certain, 1 - certain), "a `p` that is certain and wrong", log_of_zero, (6, 750))


def _models(rng: np.random.Generator) -> Iterator[tuple]:
    X = np.array([[1.0, 2.0], [0.0, 1.0], [3.0, -1.0]])
    yield X, np.array([1.0, 0.0, 1.0]), np.array([0.5, -1.0]), 0.5
    for N, d, _, _ in SIZES:
        w = rng.normal(0, 1.5 / np.sqrt(d), d)
        yield rng.normal(size=(N, d)), _targets(rng, N), w, rng.uniform(0.5, 1.5)


def _outcome(rng: np.random.Generator) -> dict:
    return {"p": rng.integers(5, 96) / 100, "y": rng.integers(0, 2)}


# Wrong answers to recognise


def _wrong_signal(kind: str, message: str, signal: Signal) -> Mistake:
    return Mistake(kind, message, lambda X, y, w, b: _gradient(X, signal(X @ w + b, y)))


def _wrong_shapes(signal: Signal) -> tuple[Mistake, ...]:
    """What can go wrong around a right error signal."""
    return (
        _wrong_signal("broadcast", _EVERY_PAIR, lambda z, y: signal(z[:, None], y)),
        _wrong_signal("broadcast", _EVERY_PAIR, lambda z, y: signal(z, y[:, None])),
        Mistake(
            "transpose",
            "You multiply the error signals by the rows of `X`, which fits only when N = d. Each "
            "weight needs its own column of `X`.",
            lambda X, y, w, b: _gradient(X.T, signal(X @ w + b, y)),
        ),
        Mistake(
            "transpose",
            "`*` multiplies entry by entry. `dw` also sums over the samples: which product does?",
            lambda X, y, w, b: (X.T * (delta := signal(X @ w + b, y)) / len(X), delta.mean()),
        ),
    )


_EVERY_PAIR = (
    "Your error signals form an (N, N) table, because a column of shape (N, 1) meets an array of "
    "shape (N,). Print the shapes of `p` and `y`."
)
_SLOPE_OF_OUTPUT = (
    "The sigmoid is applied twice: you take the slope at `p`, which is already σ(z). Does "
    "`sigmoid_slope` expect the net input, or the output?"
)
_NET_AS_OUTPUT = (
    "You put the net input `z` into a formula that was derived for the output `p`. What turns the "
    "one into the other?"
)
_ONES_ONLY = "A sample with y = 0 costs nothing in your loss. Where is the term for that case?"
_HALF_NEGATED = "Your minus sign reaches only one of the two terms. Brackets are missing."
_NO_SLOPE = "That is ∂ℓ/∂p, one link of the chain. What leads on from p to z?"

EXERCISES = (
    Code(
        name="sigmoid",
        section="From a score to a probability",
        truth=sigmoid,
        inputs=_nets,
        mistakes=(
            Mistake(
                "brackets",
                "You divide 1 by 1, and then add the exponential. The whole denominator needs "
                "brackets.",
                lambda z: 1 / 1 + np.exp(-z),
            ),
            Mistake(
                "sign",
                "Your curve falls where the sigmoid rises. Look at the sign in the exponent.",
                lambda z: sigmoid(-z),
            ),
            Mistake(
                "sign",
                "Your denominator is 0 at z = 0. Look at the sign between its two terms.",
                lambda z: 1 / (1 - np.exp(-z)),
            ),
        ),
        hints=(
            "`np.exp` acts on every entry of an array, so no loop is needed.",
            "Copy the formula as it stands, and keep its whole denominator in brackets.",
        ),
    ),
    Derive(
        name="sigmoid_derivative",
        section="From a score to a probability",
        symbols=("p",),
        sample=_outcome,
        truth="p * (1 - p)",
        mistakes=(
            Mistake(
                "slope-argument",
                "That is the slope in terms of z, with the letter changed. But `p` is not z: it is "
                "already σ(z).",
                "sigmoid(p) * (1 - sigmoid(p))",
            ),
            Mistake(
                "missing-term",
                "That is the outer derivative alone. The chain rule also asks for the slope of "
                "the denominator.",
                "-p^2",
            ),
        ),
        hints=(
            "Write σ as (1 + exp(−z)) to the power −1, and use the chain rule.",
            "Your result holds 1 + exp(−z), which is 1/p. What is exp(−z) alone, in terms of p?",
        ),
    ),
    Code(
        name="sigmoid_slope",
        section="From a score to a probability",
        truth=sigmoid_slope,
        inputs=_nets,
        uses=("sigmoid",),
        mistakes=(
            Mistake("slope-argument", _NET_AS_OUTPUT, lambda z: z * (1 - z)),
            Mistake(
                "slope-argument",
                "One of your two factors holds the net input `z`, where the formula has `p`.",
                lambda z: sigmoid(z) * (1 - z),
            ),
            Mistake(
                "slope-argument",
                "You apply the sigmoid twice. Once is enough to get from `z` to `p`.",
                lambda z: sigmoid_slope(sigmoid(z)),
            ),
            Mistake(
                "brackets",
                "You take the sigmoid of 1 − z. What does your formula subtract from 1?",
                lambda z: sigmoid(z) * sigmoid(1 - z),
            ),
            Mistake(
                "brackets",
                "Your slope is 0 everywhere, which is what `p * 1 - p` gives. Are brackets "
                "missing?",
                lambda z: np.zeros(np.shape(z)),
            ),
        ),
        hints=(
            "Your formula is in terms of p, and the function is given z.",
            "Compute p from `z` first, and then apply your formula.",
        ),
    ),
    Derive(
        name="undecided_at",
        section="What the bias shifts",
        symbols=("w", "b"),
        truth="-b / w",
        mistakes=(
            Mistake(
                "slope-argument",
                "There the net input is ½. It is the output that should be ½.",
                "(0.5 - b) / w",
            ),
            Mistake("missing-term", "That holds only for w = 1. The weight multiplies x.", "-b"),
        ),
        hints=(
            "At which net input z is the sigmoid ½? The picture above shows it.",
            "Set wx + b to that value, and solve for x.",
        ),
    ),
    Derive(
        name="bernoulli_loss",
        section="Where losses come from",
        symbols=("p", "y"),
        sample=_outcome,
        truth="-(y * log(p) + (1 - y) * log(1 - p))",
        mistakes=(
            Mistake("missing-term", _ONES_ONLY, "-y * log(p)"),
            Mistake("brackets", _HALF_NEGATED, "-y * log(p) + (1 - y) * log(1 - p)"),
        ),
        hints=(
            "The logarithm of a product is the sum of the logarithms.",
            "The logarithm of a power is the exponent times the logarithm of the base. The minus "
            "sign of the recipe applies to everything.",
        ),
    ),
    Code(
        name="binary_cross_entropy",
        section="Where losses come from",
        truth=binary_cross_entropy,
        inputs=_forecasts,
        mistakes=(
            Mistake("missing-term", _ONES_ONLY, lambda p, y: -np.mean(y * np.log(p))),
            Mistake(
                "brackets",
                _HALF_NEGATED,
                lambda p, y: np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p)),
            ),
            Mistake(
                "brackets",
                _HALF_NEGATED,
                lambda p, y: np.mean(y * np.log(p) - (1 - y) * np.log(1 - p)),
            ),
            Mistake(
                "brackets",
                "In your second term, only `y` multiplies the logarithm. `1 - y` needs brackets.",
                lambda p, y: -np.mean(y * np.log(p) + 1 - y * np.log(1 - p)),
            ),
            Mistake(
                "brackets",
                "You compute 1 − log p. The probability of a 0 belongs inside the logarithm.",
                lambda p, y: -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p))),
            ),
            Mistake(
                "wrong-variable",
                "You treat `p` as the probability of a 0. It is that of a 1.",
                lambda p, y: binary_cross_entropy(1 - p, y),
            ),
            Mistake(
                "slope-argument",
                "You apply the sigmoid to `p`, which is a probability already.",
                lambda p, y: binary_cross_entropy(sigmoid(p), y),
            ),
        ),
        hints=(
            "`np.clip(a, low, high)` returns a copy of `a` with every entry between the bounds.",
            "Apply your formula to the clipped array to get N losses, and take their mean.",
        ),
    ),
    Derive(
        name="logistic_delta",
        section="The error signal",
        symbols=("p", "y"),
        sample=_outcome,
        truth="p - y",
        mistakes=(
            Mistake("missing-term", _NO_SLOPE, "(p - y) / (p * (1 - p))"),
            Mistake(
                "other-loss",
                "That belongs to the squared error. Differentiate the loss with the logarithms.",
                "(p - y) * p * (1 - p)",
            ),
            Mistake(
                "sign",
                "Your signal has the wrong sign when y = 0. What is the slope of the inner "
                "function in log(1 − p)?",
                "-y * (1 - p) - (1 - y) * p",
            ),
        ),
        hints=(
            "Differentiate your loss with respect to p. The slope of log p is 1/p, and "
            "log(1 − p) needs the chain rule.",
            "Multiply each of the two terms by the sigmoid's slope. Both denominators cancel.",
        ),
    ),
    Code(
        name="logistic_gradient",
        section="The error signal",
        truth=logistic_gradient,
        inputs=_models,
        returns=("dw", "db"),
        uses=("sigmoid", "sigmoid_slope"),
        mistakes=(
            _wrong_signal(
                "other-loss",
                "That is the gradient of the squared error: you multiply by the sigmoid's slope. "
                "Your formula for δ has already taken that slope into account.",
                _damped_miss,
            ),
            _wrong_signal("slope-argument", _NET_AS_OUTPUT, lambda z, y: z - y),
            _wrong_signal("missing-term", _NO_SLOPE, lambda z, y: _miss(z, y) / sigmoid_slope(z)),
            _wrong_signal(
                "wrong-variable",
                "You round the probability to 0 or 1. The error signal needs `p` itself.",
                lambda z, y: (z > 0) - y,
            ),
            Mistake(
                "brackets",
                "You add the bias after the sigmoid. It is part of the net input.",
                lambda X, y, w, b: _gradient(X, sigmoid(X @ w) + b - y),
            ),
            *_wrong_shapes(_miss),
        ),
        hints=(
            "Go forward first: the N net inputs, then the N probabilities. Your formula turns "
            "them into N error signals.",
            "From there on it is `linear_gradient` of lesson 02, with the error signals in place "
            "of the residuals.",
        ),
    ),
    Derive(
        name="logistic_squared_delta",
        section="Why not the squared error?",
        symbols=("p", "y"),
        sample=_outcome,
        truth="(p - y) * p * (1 - p)",
        mistakes=(
            Mistake("missing-term", _NO_SLOPE, "p - y"),
            Mistake(
                "slope-argument",
                "You apply the sigmoid to `p`, which is already σ(z).",
                "(p - y) * sigmoid(p) * (1 - sigmoid(p))",
            ),
            Mistake(
                "brackets",
                "Only `y` is multiplied by the slope. The whole miss needs brackets.",
                "p - y * p * (1 - p)",
            ),
        ),
        hints=(
            "The chain is the same as before: ∂ℓ/∂p times dp/dz.",
            "The second link is your `sigmoid_derivative`. This time nothing cancels.",
        ),
    ),
    Code(
        name="logistic_squared_gradient",
        section="Why not the squared error?",
        truth=logistic_squared_gradient,
        inputs=_models,
        returns=("dw", "db"),
        uses=("sigmoid", "sigmoid_slope", "logistic_gradient"),
        mistakes=(
            _wrong_signal(
                "other-loss",
                "That is the gradient of the cross-entropy. Which link of the chain cancelled "
                "there, and does not here?",
                _miss,
            ),
            _wrong_signal(
                "slope-argument",
                _SLOPE_OF_OUTPUT,
                lambda z, y: _miss(z, y) * sigmoid_slope(sigmoid(z)),
            ),
            _wrong_signal("slope-argument", _NET_AS_OUTPUT, lambda z, y: _miss(z, y) * z * (1 - z)),
            _wrong_signal(
                "slope-argument", _NET_AS_OUTPUT, lambda z, y: (z - y) * sigmoid_slope(z)
            ),
            Mistake(
                "missing-term",
                "The sigmoid's slope is missing from `db`. The bias reaches the loss through the "
                "sigmoid too.",
                lambda *model: (logistic_squared_gradient(*model)[0], logistic_gradient(*model)[1]),
            ),
            _wrong_signal(
                "brackets",
                "Only `y` is multiplied by the slope. The whole miss needs brackets.",
                lambda z, y: sigmoid(z) - y * sigmoid_slope(z),
            ),
            *_wrong_shapes(_damped_miss),
        ),
        hints=(
            "Start from your `logistic_gradient`. Only the error signal changes.",
            "If you call `sigmoid_slope`, remember which of z and p it takes.",
        ),
    ),
    Predict(
        name="louder_bird",
        section="Why not the squared error?",
        options=("first", "second"),
        truth="second",
        explanation="The first bird's miss is ten times as large, but the sigmoid is 90 times as "
        "flat there. Its signal is about 0.001 in size, against 0.009 for the second bird. The "
        "model learns more from the bird that it has nearly right.",
        hints=(
            "Your error signal is a product of the miss and something else.",
            "How steep is the sigmoid where its output is 0.001?",
        ),
    ),
    Explain(
        name="why_stall",
        section="Why not the squared error?",
        hints=(
            "Which factor is in one of your error signals and not in the other? How large is it "
            "at z = −8?",
            "That factor is a link in both chains. What became of it under the cross-entropy?",
        ),
    ),
)

LESSON = Lesson("03_logistic_regression", "Logistic regression", EXERCISES)
