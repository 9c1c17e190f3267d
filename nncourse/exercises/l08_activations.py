"""Lesson 08: activations, their slopes, and what each does to the error signal."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nncourse import nn
from nncourse.checking.kinds import (
    Cause,
    Code,
    Derive,
    Edge,
    Explain,
    Lesson,
    Mistake,
    Predict,
    signed,
)
from nncourse.exercises.parts import activation_variants as variants
from nncourse.exercises.parts.inputs import SIZES
from nncourse.exercises.parts.networks import GRADIENTS, first_faulty_layer, two_layer_inputs

Array = np.ndarray


# Inputs


def _nets(rng: np.random.Generator) -> Iterator[tuple]:
    yield (np.array([-2.0, -0.5, 0.5, 3.0]),)
    for N, _, H, _ in SIZES:
        yield (rng.normal(0, 2, (N, H)),)


def _with_extremes(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield from _nets(rng)
    overflow = Cause(
        "overflow",
        "`np.exp(1000)` is infinite in floating point. Can you arrange the formula so that no "
        "exponent is large and positive?",
    )
    yield Edge((np.array([-1000.0, 0.0, 1000.0]),), "net inputs of ±1000", overflow)


def _with_kink(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield from _nets(rng)
    yield Edge((np.array([-1.0, 0.0, 2.0]),), "the kink, z = 0", between=([0, 0, 1], [0, 1, 1]))


def _with_zero(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield from _nets(rng)
    yield Edge((np.array([-1.0, 0.0, 2.0]),), "the kink, z = 0")


def _leaks(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    for (z,), leak in zip(_nets(rng), (0.1, 0.3, 0.05, 0.2, 0.6), strict=True):
        yield z, leak
    yield Edge((np.array([-3, 0, 2]), 0.25), "a `z` of integers")


def _two_layers(rng: np.random.Generator) -> dict:
    shapes = {"W1": (2, 3), "b1": (3,), "W2": (3, 2), "b2": (2,)}
    return {name: signed(rng, *shape) for name, shape in shapes.items()}


def _fraction(name: str, rng: np.random.Generator, low: float) -> dict:
    return {name: round(rng.uniform(low, 0.9), 2)}


_network = partial(Code, inputs=two_layer_inputs, returns=GRADIENTS, locate=first_faulty_layer)

EXERCISES = (
    Derive(
        name="collapsed_bias",
        section="Why bend at all?",
        symbols=("W1", "b1", "W2", "b2"),
        sample=_two_layers,
        truth="b1 @ W2 + b2",
        mistakes=(
            Mistake(
                "missing-term",
                "That is what becomes of the first bias. The second layer has one too.",
                "b1 @ W2",
            ),
            Mistake(
                "missing-term",
                "That is the second bias alone. The first one reaches the output as well.",
                "b2",
            ),
        ),
        hints=(
            "Multiply out the brackets, and collect the terms that have no X in them.",
            "Or ask what the two layers give for an input of all zeros.",
        ),
    ),
    Derive(
        name="tanh_derivative",
        section="Tanh",
        symbols=("h",),
        sample=lambda rng: _fraction("h", rng, low=-0.9),
        truth="1 - h^2",
        mistakes=(
            Mistake(
                "wrong-variable",
                "That is the sigmoid's slope. For a negative h it would be negative, yet tanh "
                "rises everywhere.",
                "h * (1 - h)",
            ),
            Mistake(
                "slope-argument",
                "You apply tanh to h, which is already tanh's output.",
                "1 - tanh(h)^2",
            ),
            Mistake(
                "brackets",
                "That is not symmetric: tanh is as steep at −z as at z. What exactly is squared?",
                "(1 - h)^2",
            ),
            Mistake(
                "sign",
                "That grows as tanh flattens out. Check the minus in the quotient rule.",
                "1 + h^2",
            ),
        ),
        hints=(
            "Call the top u and the bottom v. What are their derivatives, in terms of u and v?",
            "The quotient rule gives (u′v − uv′) / v². Split it into two fractions, and look for "
            "h = u / v.",
        ),
    ),
    Code(
        name="tanh_slope",
        section="Tanh",
        truth=nn.tanh_slope,
        inputs=_with_extremes,
        mistakes=(
            Mistake(
                "slope-argument",
                "You put `z` where your formula has h. The function is given the net input, so it "
                "has to work out h first.",
                lambda z: 1 - z**2,
            ),
            Mistake(
                "brackets",
                "You square the whole difference. What is squared in your formula?",
                lambda z: (1 - np.tanh(z)) ** 2,
            ),
            Mistake(
                "brackets",
                "You square `z` before taking its tanh. What is squared in your formula?",
                lambda z: 1 - np.tanh(z**2),
            ),
            Mistake(
                "missing-term",
                "That is 1 − h, which would make tanh steepest far to the left. Compare it with "
                "the formula that you derived.",
                lambda z: 1 - np.tanh(z),
            ),
            Mistake(
                "wrong-variable",
                "That is the sigmoid's formula for the slope, with tanh put into it.",
                lambda z: np.tanh(z) * (1 - np.tanh(z)),
            ),
        ),
        hints=(
            "Your formula is in terms of the output h, and the function is given `z`.",
            "`np.tanh` gives h, and does not overflow.",
        ),
    ),
    _network(
        name="backprop_tanh",
        section="Tanh",
        truth=variants.TANH,
        uses=("tanh_slope",),
        mistakes=variants.TANH_MISTAKES,
        hints=(
            "Start from your `backprop` of lesson 07. In which two places does the sigmoid appear?",
            "Keep the hidden net input in a variable: `tanh_slope` needs it on the way back.",
        ),
    ),
    Code(
        name="relu",
        section="ReLU",
        truth=nn.relu,
        inputs=_with_zero,
        mistakes=(
            Mistake(
                "axis",
                "`np.max(z, 0)` finds the largest entry along axis 0. Another NumPy function "
                "compares two values entry by entry.",
                lambda z: np.max(z, 0),
            ),
            Mistake(
                "sign",
                "You keep the negative entries and cut off the positive ones.",
                lambda z: np.minimum(z, 0),
            ),
            Mistake(
                "missing-term",
                "That says only whether the unit is on. When it is, it hands on `z` itself.",
                nn.step,
            ),
        ),
        hints=(
            "Python's `max` compares two single numbers. You need a comparison for every entry.",
            "Look at `np.maximum` or `np.where`. Both make a new array.",
        ),
    ),
    Code(
        name="relu_slope",
        section="ReLU",
        truth=nn.relu_slope,
        inputs=_with_kink,
        uses=("relu",),
        mistakes=(
            Mistake(
                "slope-argument",
                "That is the height of the ReLU. How steep is it where it is on?",
                nn.relu,
            ),
            Mistake(
                "sign",
                "Your slope is 1 on the flat side and 0 on the rising side.",
                lambda z: z < 0,
            ),
            Mistake(
                "sign",
                "That is the slope of |z|. How steep is the ReLU to the left of 0?",
                np.sign,
            ),
            Mistake(
                "missing-term",
                "Your slope is 1 everywhere. A ReLU's output is never negative, so a test of the "
                "output with `>=` is always true.",
                np.ones_like,
            ),
        ),
        hints=(
            "The graph has two straight pieces. How steep is each?",
            "A comparison gives an array of `True` and `False`, which count as 1 and 0.",
        ),
    ),
    _network(
        name="backprop_relu",
        section="ReLU",
        truth=variants.RELU,
        uses=("relu", "relu_slope"),
        mistakes=variants.RELU_MISTAKES,
        hints=(
            "The same two places change as in `backprop_tanh`.",
            "Whether a unit passes the error back depends on its net input in the forward pass, "
            "and not on the error.",
        ),
    ),
    Explain(
        name="why_relu_bends",
        section="ReLU",
        hints=(
            "Fix one input, and strike out the units that are off. What kind of network is left?",
            "Now take an input far from the first. Do you strike out the same units?",
        ),
    ),
    Predict(
        name="units_that_return",
        section="Units that switch off",
        options=("none", "a few", "most"),
        truth="none",
        explanation="A unit that is off for every sample has the slope 0 for every sample. So its "
        "error signal is 0, its weights and bias never move, and it is off again in the next "
        "epoch. The gradient cannot tell that the kink is near.",
        hints=(
            "To come back, a unit has to change its weights or its bias.",
            "What is such a unit's error signal, on any sample?",
        ),
    ),
    Code(
        name="leaky_relu",
        section="Units that switch off",
        truth=nn.leaky_relu,
        inputs=_leaks,
        uses=("relu", "relu_slope"),
        mistakes=(
            Mistake(
                "missing-term",
                "To the left of 0 your function is the constant `leak`, which is as flat as the "
                "ReLU. `leak` should be its slope there.",
                lambda z, leak: np.where(z > 0, z, leak),
            ),
            Mistake(
                "missing-term",
                "Your function never goes below `leak`, and is as flat there as the ReLU. `leak` "
                "should be its slope to the left of 0.",
                lambda z, leak: np.maximum(z, leak),
            ),
            Mistake(
                "sign",
                "Your negative inputs come out positive. They should keep their sign.",
                lambda z, leak: nn.leaky_relu(z, -leak),
            ),
            Mistake(
                "sign",
                "You shrink the positive side and leave the negative side as it is.",
                lambda z, leak: np.minimum(z, leak * z),
            ),
            Mistake(
                "slope-argument",
                "That is the leaky ReLU's slope. The task asks for its output.",
                nn.leaky_relu_slope,
            ),
        ),
        hints=(
            "`np.where(condition, a, b)` chooses between two arrays, entry by entry.",
            "Compute both straight lines for all of `z`, and let the sign of `z` choose.",
        ),
    ),
    Code(
        name="softplus",
        section="Units that switch off",
        truth=nn.softplus,
        inputs=_with_extremes,
        uses=("relu",),
        mistakes=(
            Mistake(
                "sign",
                "Your function is the mirror image: it rises to the left. Check the exponent.",
                lambda z: nn.softplus(-z),
            ),
            Mistake(
                "brackets",
                "That is eᶻ. Is the logarithm taken of the whole sum?",
                np.exp,
            ),
            Mistake(
                "brackets",
                "That is 1 + z. Is the 1 inside the logarithm, and outside the exponential?",
                lambda z: 1 + z,
            ),
            Mistake(
                "missing-term",
                "You have taken a factor out of the logarithm for positive `z`, and its own "
                "logarithm is lost. Where should that be added?",
                lambda z: nn.softplus(-np.abs(z)),
            ),
        ),
        hints=(
            "The formula as it stands overflows at z = 1000, though the answer is only about 1000.",
            "For positive z, take the factor eᶻ out of 1 + eᶻ, as you did for the softmax. Or read "
            "what `np.logaddexp` computes.",
        ),
    ),
    Derive(
        name="softplus_derivative",
        section="Units that switch off",
        symbols=("z",),
        truth="exp(z) / (1 + exp(z))",
        mistakes=(
            Mistake(
                "missing-term",
                "That is the derivative of the logarithm alone. The chain rule has a second link.",
                "1 / (1 + exp(z))",
            ),
            Mistake(
                "brackets",
                "Your division ends at the 1. The whole sum belongs under the line.",
                "2 * exp(z)",
            ),
            Mistake(
                "brackets",
                "You divide 1 by 1, and then add the exponential. The whole denominator needs "
                "brackets.",
                "1 / 1 + exp(-z)",
            ),
        ),
        hints=(
            "The derivative of log u is u′ / u.",
            "To recognise the result, divide its top and its bottom by eᶻ.",
        ),
    ),
    Explain(
        name="why_signals_vanish",
        section="Vanishing error signals",
        hints=(
            "On the way back through one layer, the signal is multiplied by two things. How large "
            "can the slope be for each activation?",
            "What does the size of a layer's error signal mean for its weights' gradient?",
        ),
    ),
    Derive(
        name="signed_target_output",
        section="The output is another matter",
        symbols=("p",),
        sample=lambda rng: _fraction("p", rng, low=0.1),
        truth="2*p - 1",
        mistakes=(
            Mistake(
                "other-convention",
                "That is the best output for targets of 0 and 1. The other target is now −1.",
                "p",
            ),
            Mistake(
                "other-convention",
                "That leads from an output to a probability. The question goes the other way.",
                "(p + 1) / 2",
            ),
        ),
        hints=(
            "Write the expected loss as in the text, with −1 in place of the target 0.",
            "Differentiate it with respect to ŷ, set the result to zero, and solve.",
        ),
    ),
)

LESSON = Lesson(
    "08_activations",
    "Activations",
    EXERCISES,
    given={"sigmoid": nn.sigmoid, "softmax": nn.softmax},
)
