"""Wrong versions of softmax and of its gradients, for lesson 04's checks to recognise."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nncourse.checking.kinds import Mistake
from nncourse.nn.activations import sigmoid
from nncourse.nn.losses import softmax

Array = np.ndarray
Signal = Callable[[Array, Array], Array]  # (P, Y) to the error signals D

_LOST_AXIS = (
    "Your {} has shape (N,), so broadcasting lines it up with the columns. Which option keeps it "
    "as a column, of shape (N, 1)?"
)

# Ways to take the maximum or the sum, as options for NumPy.
_ROWS: dict = {"axis": 1, "keepdims": True}
_FLAT_ROWS: dict = {"axis": 1}
_COLUMNS: dict = {"axis": 0}
_ALL: dict = {}


def _softmax_with(shift: dict, total: dict, Z: Array) -> Array:
    E = np.exp(Z - Z.max(**shift))
    return E / E.sum(**total)


def _wrong_axes() -> list[Mistake]:
    """A wrong sum after any maximum, and a wrong maximum before the right sum."""
    wrong_totals = [
        (_COLUMNS, "Your columns add up to 1. Which axis holds one sample's classes?"),
        (_ALL, "Your whole table adds up to 1. Each sample needs a total of its own."),
        (_FLAT_ROWS, _LOST_AXIS.format("array of row totals")),
    ]
    wrong_shifts = [
        (_FLAT_ROWS, _LOST_AXIS.format("array of row maxima")),
        (
            _COLUMNS,
            "You subtract each column's maximum, which changes the differences within a row. "
            "Along which axis may all the scores be shifted alike?",
        ),
    ]
    return [
        Mistake("axis", message, partial(_softmax_with, shift, total))
        for total, message in wrong_totals
        for shift in (_ALL, _ROWS, _FLAT_ROWS, _COLUMNS)
    ] + [
        Mistake("axis", message, partial(_softmax_with, shift, _ROWS))
        for shift, message in wrong_shifts
    ]


SOFTMAX_MISTAKES = (
    *_wrong_axes(),
    Mistake(
        "missing-term",
        "You divide the scores themselves by their total. What makes them positive first?",
        lambda Z: Z / Z.sum(**_ROWS),
    ),
    Mistake(
        "missing-term",
        "You shift the scores in the numerator only. The shift cancels only if the total has it "
        "too.",
        lambda Z: np.exp(Z - Z.max(**_ROWS)) / np.exp(Z).sum(**_ROWS),
    ),
    Mistake(
        "brackets",
        "You take the exponential of the sum. The total is a sum of exponentials.",
        lambda Z: np.exp(Z) / np.exp(Z.sum(**_ROWS)),
    ),
    Mistake(
        "sign",
        "Your lowest score gets the highest probability. Look at the sign in the exponent.",
        lambda Z: softmax(-Z),
    ),
)


def layer_gradient(X: Array, D: Array) -> tuple[Array, Array]:
    return X.T @ D / len(X), D.mean(axis=0)


def wrong_signal(kind: str, message: str, signal: Signal) -> Mistake:
    return Mistake(
        kind, message, lambda X, Y, W, b: layer_gradient(X, signal(softmax(X @ W + b), Y))
    )


def mistakes_around(signal: Signal) -> tuple[Mistake, ...]:
    """What can go wrong before and after a right formula for the error signal."""

    def with_output(kind: str, message: str, output: Callable[[Array], Array]) -> Mistake:
        return Mistake(
            kind, message, lambda X, Y, W, b: layer_gradient(X, signal(output(X @ W + b), Y))
        )

    def with_ending(kind: str, message: str, ending: Callable[[Array, Array], tuple]) -> Mistake:
        return Mistake(kind, message, lambda X, Y, W, b: ending(X, signal(softmax(X @ W + b), Y)))

    return (
        with_output(
            "slope-argument",
            "You use the scores where the error signal has the probabilities. What turns the one "
            "into the other?",
            lambda Z: Z,
        ),
        with_output(
            "axis",
            "Your softmax runs down the columns. Which axis holds one sample's classes?",
            lambda Z: softmax(Z.T).T,
        ),
        with_output(
            "wrong-variable",
            "You squash each score with a sigmoid of its own. This model's output is the softmax.",
            sigmoid,
        ),
        with_ending(
            "axis",
            "Your `db` averages each sample's signals over the classes. Each class has one bias: "
            "which axis should disappear?",
            lambda X, D: (X.T @ D / len(X), D.mean(axis=1)),
        ),
        with_ending(
            "transpose",
            "Your product for `dW` fits only when N = d. The sum runs over the samples, so N has "
            "to be the inner length of both factors.",
            lambda X, D: (X @ D / len(X), D.mean(axis=0)),
        ),
        with_ending(
            "transpose",
            "`*` multiplies entry by entry. `dW` also sums over the samples: which product does?",
            lambda X, D: (X.T * D / len(X), D.mean(axis=0)),
        ),
    )
