"""The last layer: its output function, paired with a loss.

A loss is the mean over samples and the sum over outputs. Squared error carries a half.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nncourse.nn.activations import ACTIVATIONS, sigmoid, softplus
from nncourse.nn.arrays import ones

TINY = np.finfo(float).tiny  # stands in for a probability of 0, whose logarithm is infinite


def one_hot(labels: np.ndarray, classes: int) -> np.ndarray:
    """(N,) labels to (N, classes) rows, each with a single 1."""
    return (np.asarray(labels)[:, None] == np.arange(classes)).astype(float)


def softmax(Z: np.ndarray) -> np.ndarray:
    """Scores to probabilities, row by row. Taking off each row's maximum prevents overflow."""
    Z = np.asarray(Z)
    E = np.exp(Z - Z.max(axis=-1, keepdims=True))
    return E / E.sum(axis=-1, keepdims=True)


def softmax_jacobian(z: np.ndarray) -> np.ndarray:
    """For one row of scores (C,), the (C, C) matrix of dp_i / dz_j."""
    p = softmax(z)
    return np.diag(p) - np.outer(p, p)


def squared_error(outputs: np.ndarray, targets: np.ndarray) -> float:
    """Both are (N,) or both are (N, C)."""
    return float(np.sum((outputs - targets) ** 2) / (2 * len(targets)))


def cross_entropy(P: np.ndarray, Y: np.ndarray) -> float:
    """Of probabilities P (N, C) against one-hot targets Y (N, C)."""
    return float(-np.sum(Y * np.log(np.maximum(P, TINY))) / len(Y))


def binary_cross_entropy(p: np.ndarray, y: np.ndarray) -> float:
    """Of probabilities p (N,) of class 1 against labels y (N,)."""
    return cross_entropy(p, y) + cross_entropy(1 - p, 1 - y)


def softmax_gradient(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """(dW, db): the gradient of cross_entropy(softmax(X @ W + b), Y)."""
    D = softmax(X @ W + b) - Y
    return X.T @ D / len(X), D.mean(axis=0)


class Head(NamedTuple):
    """An output function with a loss. Z is the last layer's net input, Y the targets: (N, C)."""

    output: Callable[[np.ndarray], np.ndarray]  # Z to the outputs (N, C)
    losses: Callable[[np.ndarray, np.ndarray], np.ndarray]  # (Z, Y) to each sample's loss (N,)
    delta: Callable[[np.ndarray, np.ndarray], np.ndarray]  # (Z, Y) to d(that loss) / dZ (N, C)


# Cross-entropy is computed from Z, since a probability that rounds to 0 has no logarithm.
def _softmax_cross_entropy(Z: np.ndarray, Y: np.ndarray) -> np.ndarray:
    Z = Z.T.copy()  # NumPy sums and compares a few long rows much faster than many short ones
    Z -= Z.max(axis=0)
    return np.log(np.exp(Z).sum(axis=0)) - np.einsum("cn,nc->n", Z, Y)


def _sigmoid_cross_entropy(Z: np.ndarray, Y: np.ndarray) -> np.ndarray:
    return np.sum(softplus(Z) - Y * Z, axis=1)


def _softmax_delta(Z: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """softmax(Z) - Y. Every training step runs this, so it skips the shift where that is safe."""
    size = np.abs(Z)
    if size.item(size.argmax()) > 60:  # exp overflows float32 near 88
        return softmax(Z) - Y
    P = np.exp(Z)
    classes = P.shape[1]
    P /= P.dot(ones((classes, classes), P.dtype))  # each row's sum, repeated along the row
    P -= Y
    return P


def softmax_squared_delta(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Each row of P - Y times that row's Jacobian, without forming the Jacobian."""
    return P * (P - Y - np.sum(P * (P - Y), axis=1, keepdims=True))


def _squared_after(output: Callable[[np.ndarray], np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda Z, Y: np.sum((output(Z) - Y) ** 2, axis=1) / 2


def _squared_head(name: str) -> Head:
    f, slope = ACTIVATIONS[name]
    return Head(f, _squared_after(f), lambda Z, Y: (f(Z) - Y) * slope(Z))


# HEADS[output][loss]. The first loss of each output is its usual one.
HEADS = {
    "softmax": {
        "cross_entropy": Head(softmax, _softmax_cross_entropy, _softmax_delta),
        "squared": Head(
            softmax, _squared_after(softmax), lambda Z, Y: softmax_squared_delta(softmax(Z), Y)
        ),
    },
    "sigmoid": {
        "cross_entropy": Head(sigmoid, _sigmoid_cross_entropy, lambda Z, Y: sigmoid(Z) - Y),
        "squared": _squared_head("sigmoid"),
    },
    "tanh": {"squared": _squared_head("tanh")},
    "identity": {"squared": _squared_head("identity")},
}
