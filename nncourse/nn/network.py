"""A fully connected network of any depth."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nncourse.errors import CourseError
from nncourse.nn.activations import ACTIVATIONS, Activation
from nncourse.nn.arguments import choose, finite_array, shaped, whole_number
from nncourse.nn.arrays import Arrays, flatten, unflatten
from nncourse.nn.backpropagation import backward_pass, forward_pass, sum_gradients
from nncourse.nn.initializers import INITIALIZERS, Initializer
from nncourse.nn.losses import HEADS
from nncourse.nn.samples import as_inputs, as_sample_weights, as_targets

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


class Trace(NamedTuple):
    """Everything that one forward and one backward pass work out, layer by layer."""

    Z: Arrays  # net inputs
    H: Arrays  # H[0] is X, H[k + 1] comes from Z[k], and H[-1] is the output
    D: Arrays  # deltas: row n of D[k] is the derivative of sample n's loss by its row of Z[k]
    dweights: Arrays  # the gradient of the mean loss
    dbiases: Arrays


class Network:
    """`Network([2, 8, 3])` has 2 inputs, a hidden layer of 8 units, and 3 outputs.

    activation  of the hidden units: a name in ACTIVATIONS, or a pair of functions (f, slope)
    output      softmax, sigmoid, tanh or identity; by default softmax, or sigmoid for one output
    loss        cross_entropy or squared; by default cross_entropy where the output allows it
    init        a name in INITIALIZERS, or a function (fan_in, fan_out, rng); biases start at 0
    masks       for each layer None, or an array like its W with 0 where a connection is missing
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: str | tuple[Any, Any] = "tanh",
        *,
        output: str | None = None,
        loss: str | None = None,
        init: str | Initializer = "glorot_uniform",
        masks: Sequence[np.ndarray | None] | None = None,
        seed: int | np.random.Generator = 0,
        dtype: DTypeLike = np.float64,
    ) -> None:
        if np.ndim(sizes) != 1 or len(sizes) < 2:
            raise CourseError(
                "sizes must list the inputs, any hidden layers and the outputs, "
                f"such as [2, 8, 3]; not {sizes!r}."
            )
        self.sizes = tuple(whole_number("Each size", units) for units in sizes)
        self.dtype = np.dtype(dtype)
        if self.dtype not in (np.float32, np.float64):
            raise CourseError(f"dtype must be float32 or float64, not {self.dtype}.")
        self.activation = self._activation(activation)
        self.output = output or ("softmax" if self.sizes[-1] > 1 else "sigmoid")
        heads = choose("output", self.output, HEADS)
        self.head = choose(f"The loss for output={self.output!r}", loss or next(iter(heads)), heads)
        if self.output == "softmax" and self.sizes[-1] == 1:
            raise CourseError("The softmax of a single output is always 1; use output='sigmoid'.")

        shapes = list(pairwise(self.sizes))
        self.parameters = np.zeros(sum((m + 1) * n for m, n in shapes), self.dtype)
        self.connected = None if masks is None else self._flat_mask(masks)
        draw = init if callable(init) else choose("init", init, INITIALIZERS)
        rng = np.random.default_rng(seed)
        self.assign([draw(m, n, rng) for m, n in shapes], self.biases)

    @classmethod
    def from_weights(
        cls, weights: Arrays, biases: Arrays, activation: Any = "tanh", **options: Any
    ) -> Network:
        """A network that starts from copies of these arrays, one of each for each layer."""
        if len(weights) == 0 or any(np.ndim(W) != 2 for W in weights):
            raise CourseError("weights must be a list of matrices, each (inputs, outputs).")
        sizes = [len(weights[0]), *(np.shape(W)[1] for W in weights)]
        network = cls(sizes, activation, **options)
        network.assign(weights, biases)
        return network

    @property
    def weights(self) -> Arrays:
        """Each layer's W (inputs, outputs). These are live views of `parameters`, not copies."""
        return unflatten(self.parameters, self.sizes)[0]

    @property
    def biases(self) -> Arrays:
        return unflatten(self.parameters, self.sizes)[1]

    def assign(self, weights: Arrays, biases: Arrays) -> None:
        """Take these values, except where a connection is missing."""
        values = finite_array("The new weights or biases", self.flat(weights, biases), self.dtype)
        self.parameters[:] = values if self.connected is None else values * self.connected

    def flat(self, weights: Arrays, biases: Arrays, prefix: str = "") -> np.ndarray:
        """Arrays shaped like this network's own, as one vector laid out like `parameters`."""
        own = unflatten(self.parameters, self.sizes)
        checked = []
        for name, given, like in zip(("weights", "biases"), (weights, biases), own, strict=True):
            given = list(given) if isinstance(given, Iterator) else given
            if not isinstance(given, Sequence) or len(given) != len(like):
                raise CourseError(
                    f"{prefix}{name} must be a list of {len(like)}, one for each layer."
                )
            checked.append(
                [shaped(f"{prefix}{name}[{k}]", one, like[k].shape) for k, one in enumerate(given)]
            )
        return flatten(*checked)

    def copy(self) -> Network:
        twin = copy.copy(self)
        twin.parameters = self.parameters.copy()
        return twin

    def forward(self, X: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The net inputs Z and activations H of every layer, as in Trace."""
        Z, H = self._forward(as_inputs(X, self.sizes[0], self.dtype))
        return Z, [*H, self.head.output(Z[-1])]

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The outputs: (N, C), or (N,) if there is only one."""
        outputs = self.forward(X)[1][-1]
        return outputs[:, 0] if self.sizes[-1] == 1 else outputs

    def classify(self, X: np.ndarray) -> np.ndarray:
        """Labels (N,): the largest output, or for a single output 1 where its z is positive."""
        return _winners(self._forward(as_inputs(X, self.sizes[0], self.dtype))[0][-1], 0)

    def loss(self, X: np.ndarray, y: np.ndarray, sample_weights: np.ndarray | None = None) -> float:
        """The mean over samples of the loss, each times its sample weight. No penalty."""
        X, Y = self.prepare(X, y)
        return self.measure(X, Y, as_sample_weights(sample_weights, len(X), self.dtype))[0]

    def error(self, X: np.ndarray, y: np.ndarray) -> float:
        """The share of samples that are put in the wrong class."""
        return self.measure(*self.prepare(X, y))[1]

    def accuracy(self, X: np.ndarray, y: np.ndarray) -> float:
        return 1 - self.error(X, y)

    def trace(
        self, X: np.ndarray, y: np.ndarray, sample_weights: np.ndarray | None = None
    ) -> Trace:
        X, Y = self.prepare(X, y)
        Z, H = self.forward(X)
        delta = self.head.delta(Z[-1], Y)
        if (costs := as_sample_weights(sample_weights, len(X), self.dtype)) is not None:
            delta *= costs[:, None]
        D = backward_pass(delta, Z, self.weights, self.activation.slope)
        gradient = np.empty_like(self.parameters)
        dweights, dbiases = unflatten(gradient, self.sizes)
        sum_gradients(H, D, dweights, dbiases)
        gradient /= len(X)
        if self.connected is not None:
            gradient *= self.connected
        return Trace(Z, H, D, list(dweights), list(dbiases))

    def gradient(
        self, X: np.ndarray, y: np.ndarray, sample_weights: np.ndarray | None = None
    ) -> tuple[Arrays, Arrays]:
        """(dweights, dbiases): the gradient of `loss`."""
        trace = self.trace(X, y, sample_weights)
        return trace.dweights, trace.dbiases

    def prepare(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """X (N, inputs) and Y (N, outputs), checked, and in this network's number type."""
        X = as_inputs(X, self.sizes[0], self.dtype)
        return X, as_targets(y, len(X), self.sizes[-1], self.output, self.dtype)

    def measure(
        self, X: np.ndarray, Y: np.ndarray, costs: np.ndarray | None = None
    ) -> tuple[float, float]:
        """The loss and the error on prepared samples."""
        Z = self._forward(X)[0][-1]
        wrong = _winners(Z, 0) != _winners(Y, 0.5 if self.output == "sigmoid" else 0)
        return self.mean_loss(Z, Y, costs), np.count_nonzero(wrong) / len(X)

    def mean_loss(self, Z: np.ndarray, Y: np.ndarray, costs: np.ndarray | None) -> float:
        losses = self.head.losses(Z, Y)
        return float(losses.sum() if costs is None else losses.dot(costs)) / len(Z)

    def __repr__(self) -> str:
        layers = "-".join(map(str, self.sizes))
        return f"<Network {layers}, {self.output} output, {self.parameters.size} parameters>"

    def _forward(self, X: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
        weights, biases = unflatten(self.parameters, self.sizes)
        return forward_pass(X, weights, biases, self.activation.f)

    def _activation(self, activation: Any) -> Activation:
        if isinstance(activation, str):
            return choose("activation", activation, ACTIVATIONS)
        if np.shape(activation) != (2,) or not all(map(callable, activation)):
            raise CourseError("activation must be a name, or a pair of functions (f, slope).")
        f, slope = activation
        return Activation(
            lambda z: shaped("The activation", f(z.copy()), z.shape).astype(z.dtype),
            lambda z: shaped("The slope", slope(z.copy()), z.shape).astype(z.dtype),
        )

    def _flat_mask(self, masks: Sequence[np.ndarray | None]) -> np.ndarray:
        if len(masks) != len(self.weights):
            raise CourseError(f"masks must be a list of {len(self.weights)}, one for each layer.")
        full = [
            np.ones_like(W) if mask is None else shaped(f"masks[{k}]", mask, W.shape)
            for k, (mask, W) in enumerate(zip(masks, self.weights, strict=True))
        ]
        connected = flatten(full, [np.ones_like(b) for b in self.biases])
        if not np.isin(connected, (0, 1)).all():
            raise CourseError("A mask holds only 1 (connected) and 0 (not connected).")
        return connected.astype(self.dtype)


def _winners(scores: np.ndarray, threshold: float) -> np.ndarray:
    if scores.shape[1] > 1:
        return scores.argmax(axis=1)
    return (scores[:, 0] > threshold).astype(int)
