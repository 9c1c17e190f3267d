"""Numerical derivatives, against which the course's formulas and gradients are held."""

import numpy as np


def slope(f, at, h=1e-5):
    """The gradient of a scalar function at a number or an array, by central differences."""
    at = np.asarray(at, float)
    steps = h * np.eye(at.size).reshape(at.size, *at.shape)
    return np.reshape([(f(at + step) - f(at - step)) / (2 * h) for step in steps], at.shape)


def assert_gradient_of(loss, exercise, parameters):
    """The truth of `exercise` is the gradient of `loss`, which takes the same arguments.

    `parameters` are the places of the arguments that it is taken with respect to.
    """
    for arguments in exercise.inputs(np.random.default_rng(1)):
        if not isinstance(arguments, tuple):
            continue
        for place, gradient in zip(parameters, exercise.truth(*arguments), strict=True):

            def moved(value, before=arguments[:place], after=arguments[place + 1 :]):
                return loss(*before, value, *after)

            np.testing.assert_allclose(gradient, slope(moved, arguments[place]), atol=1e-6)
