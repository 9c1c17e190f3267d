"""Learning rates that fall with time. lr is the first rate, and t counts epochs from 0.

To train with one, pass a function of t as the rate: `lr=lambda t: step_decay(0.5, t, 0.1, 20)`.
"""

import numpy as np


def step_decay(lr: float, t: int, factor: float, every: int) -> float:
    """Multiplied by `factor` after every `every` epochs."""
    return lr * factor ** (t // every)


def exponential_decay(lr: float, t: int, factor: float) -> float:
    """Multiplied by `factor` after each epoch."""
    return lr * factor**t


def inverse_time_decay(lr: float, t: int, tau: float) -> float:
    """A half at t = tau, a third at 2 tau, and so on."""
    return lr / (1 + t / tau)


def cosine_decay(lr: float, t: int, total: int) -> float:
    """Along half a cosine wave, to reach 0 at t = total and stay there."""
    return lr * (1 + np.cos(np.pi * np.minimum(t / total, 1))) / 2
