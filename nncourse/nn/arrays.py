"""Two ways to save calls to NumPy, which on a small network cost more than the arithmetic."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

Arrays = Sequence[np.ndarray]  # one for each layer, counting from the input


def flatten(weights: Arrays, biases: Arrays) -> np.ndarray:
    """All weights, then all biases, in one vector, so that one operation can update them all."""
    return np.concatenate([np.ravel(array) for array in (*weights, *biases)])


def unflatten(vector: np.ndarray, sizes: Sequence[int]) -> tuple[Arrays, Arrays]:
    """The weights and biases of a network of these sizes, as views that share vector's memory."""
    shapes = [*pairwise(sizes), *((units,) for units in sizes[1:])]
    views, start = [], 0
    for shape in shapes:
        end = start + math.prod(shape)
        views.append(vector[start:end].reshape(shape))
        start = end
    layers = len(sizes) - 1
    return tuple(views[:layers]), tuple(views[layers:])


@lru_cache(maxsize=32)
def ones(shape: int | tuple[int, int], dtype: np.dtype) -> np.ndarray:
    """A dot product with this is a sum, in a fraction of the time that np.sum takes to start."""
    array = np.ones(shape, dtype)
    array.flags.writeable = False
    return array
