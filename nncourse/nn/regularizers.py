"""Penalties on the weights (never on the biases), and dropout. p is the probability of dropping."""

from __future__ import annotations

import numpy as np

from nncourse.nn.arrays import Arrays


def l2_penalty(weights: Arrays, biases: Arrays, lam: float) -> float:
    """lam / 2 times the sum of the squared weights."""
    return lam / 2 * sum(float(np.vdot(W, W)) for W in weights)


def l2_gradient(weights: Arrays, biases: Arrays, lam: float) -> tuple[Arrays, Arrays]:
    return [lam * W for W in weights], [np.zeros_like(b) for b in biases]


def l1_penalty(weights: Arrays, biases: Arrays, lam: float) -> float:
    """lam times the sum of the absolute weights."""
    return lam * sum(float(np.abs(W).sum()) for W in weights)


def soft_threshold(w: np.ndarray, t: float) -> np.ndarray:
    """Move each weight towards 0 by t, and stop at 0. With t = lr * lam, L1's proximal step."""
    return w - np.clip(w, -t, t)


def dropout_mask(shape: int | tuple[int, ...], p: float, rng: np.random.Generator) -> np.ndarray:
    """1 for a unit that is kept, 0 for one that is dropped."""
    return (rng.random(shape) >= p).astype(float)


def dropout_test_weights(W: np.ndarray, p: float) -> np.ndarray:
    """The weights out of droppable units, for testing after dropout that was not inverted."""
    return (1 - p) * W


def inverted_dropout(H: np.ndarray, mask: np.ndarray, p: float) -> np.ndarray:
    """Survivors are scaled up, so that nothing needs to change at test time."""
    return H * mask / (1 - p)


def inverted_dropout_backward(dH: np.ndarray, mask: np.ndarray, p: float) -> np.ndarray:
    """The forward step multiplies by a constant, so the backward step multiplies by the same."""
    return inverted_dropout(dH, mask, p)
