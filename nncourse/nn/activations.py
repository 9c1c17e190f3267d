"""Activations f(z) and their slopes f'(z). Each acts on every entry of the net input z."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


def identity(z: np.ndarray) -> np.ndarray:
    return z * 1.0


def identity_slope(z: np.ndarray) -> np.ndarray:
    return np.ones_like(z * 1.0)


def step(z: np.ndarray) -> np.ndarray:
    """1 where z > 0, otherwise 0."""
    z = np.asarray(z)
    return (z > 0.0).astype(z.dtype if z.dtype.kind == "f" else float)


def step_slope(z: np.ndarray) -> np.ndarray:
    """Zero, which is why gradient descent cannot train step units."""
    return np.zeros_like(z * 1.0)


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z)), arranged so that no exponent is positive and nothing overflows."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def sigmoid_slope(z: np.ndarray) -> np.ndarray:
    """s * (1 - s) for s = sigmoid(z), in a form that stays exact when s rounds to 1."""
    e = np.exp(-np.abs(z))
    return e / np.square(1 + e)


def tanh(z: np.ndarray) -> np.ndarray:
    return np.tanh(z)


def tanh_slope(z: np.ndarray) -> np.ndarray:
    return 1 - np.square(np.tanh(z))


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(z, 0.0)


def relu_slope(z: np.ndarray) -> np.ndarray:
    """At the kink, z = 0, the slope counts as 0."""
    return step(z)


def leaky_relu(z: np.ndarray, leak: float = 0.01) -> np.ndarray:
    """z where z > 0, otherwise leak * z."""
    return np.multiply(z, leaky_relu_slope(z, leak))


def leaky_relu_slope(z: np.ndarray, leak: float = 0.01) -> np.ndarray:
    active = step(z)
    return active + leak * (1 - active)


def softplus(z: np.ndarray) -> np.ndarray:
    """log(1 + exp(z)), with the large part taken out of the logarithm so that nothing overflows."""
    return relu(z) + np.log1p(np.exp(-np.abs(z)))


def softplus_slope(z: np.ndarray) -> np.ndarray:
    return sigmoid(z)


class Activation(NamedTuple):
    """What a hidden layer needs: f for the forward pass, and its slope for the backward pass."""

    f: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]


ACTIVATIONS = {
    "identity": Activation(identity, identity_slope),
    "step": Activation(step, step_slope),
    "sigmoid": Activation(sigmoid, sigmoid_slope),
    "tanh": Activation(tanh, tanh_slope),
    "relu": Activation(relu, relu_slope),
    "leaky_relu": Activation(leaky_relu, leaky_relu_slope),
    "softplus": Activation(softplus, softplus_slope),
}
