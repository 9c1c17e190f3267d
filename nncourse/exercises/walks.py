"""Inputs for an update step: runs of several steps, each going on from the true last one."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nncourse.checking.kinds import signed

Step = Callable[..., tuple[np.ndarray, ...]]


def walk(
    step: Step, state: tuple[np.ndarray, ...], gradients: Any, t: int = 1, **settings: float
) -> Iterator[tuple]:
    """The arguments of each call of `step`, as it meets the gradients in turn from step t on."""
    counts = "t" in inspect.signature(step).parameters
    for now, grad in enumerate(np.asarray(gradients, float), t):
        arguments = (*state, grad, *[now] * counts, *settings.values())
        yield arguments
        state = step(*arguments)


def gradients(rng: np.random.Generator, steps: int, *shape: int) -> np.ndarray:
    """Gradients of both signs and well away from 0, where the place of a tiny eps would show."""
    return signed(rng, steps, *shape) * rng.uniform(1, 1.2, (steps, *shape))


def at_rest(w: np.ndarray, memories: int) -> tuple[np.ndarray, ...]:
    return (w, *(np.zeros_like(w) for _ in range(memories)))
