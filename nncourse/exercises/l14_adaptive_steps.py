"""Lesson 14: a step size for each weight. RMSProp, Adam, AMSGrad and Adadelta."""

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
from nncourse.exercises.parts import adaptive_variants as variants
from nncourse.exercises.parts.walks import Step, at_rest, gradients, walk

# Too small to show beside these gradients, so it may stand inside the root or outside it.
EPS = 1e-10


def _idle_weight(step: Step, memories: int, **settings: float) -> Edge:
    return Edge(
        next(walk(step, at_rest(np.array([1.0, 2.0]), memories), [[0, 3]], **settings)),
        "a weight whose gradients have all been 0",
        Cause("missing-term", "That is 0 divided by 0. Is `eps` inside your divisor?"),
    )


def _large_eps(step: Step, memories: int, **settings: float) -> Edge:
    start = at_rest(np.array([1.0, 2.0]), memories)
    return Edge(
        next(walk(step, start, [[2, -6]], **settings | {"eps": 0.5})),
        "an `eps` that is large enough to show, inside the root or outside it",
    )


def _rmsprop_walks(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    step, simple = nn.rmsprop_step, {"lr": 0.1, "rho": 0.75, "eps": EPS}
    yield from walk(step, (np.array([1.0, 2.0]), np.array([4.0, 0.0])), [[2, -6], [1, 3]], **simple)
    settings = {"lr": rng.uniform(0.2, 0.4), "rho": 0.9, "eps": EPS}
    yield from walk(step, at_rest(rng.normal(size=4), 1), gradients(rng, 4, 4), **settings)
    running = rng.normal(size=(2, 3)), rng.uniform(0.5, 3, (2, 3))
    settings = {"lr": rng.uniform(0.5, 0.7), "rho": rng.uniform(0.55, 0.7), "eps": EPS}
    yield from walk(step, running, gradients(rng, 3, 2, 3), **settings)
    yield _idle_weight(step, 1, **simple)
    yield _large_eps(step, 1, **simple)


def _adam_walks(step: Step, memories: int, rng: np.random.Generator) -> Iterator[tuple | Edge]:
    # Gradients that shrink, under a short memory, make v fall below its earlier peak.
    simple = {"t": 1, "lr": 0.1, "beta1": 0.5, "beta2": 0.75, "eps": EPS}
    start = at_rest(np.array([1.0, 2.0]), memories)
    yield from walk(step, start, [[8, -2], [1, 4], [-1, 2]], **simple)
    usual = {"t": 1, "lr": rng.uniform(0.2, 0.4), "beta1": 0.9, "beta2": 0.999, "eps": EPS}
    yield from walk(step, at_rest(rng.normal(size=4), memories), gradients(rng, 4, 4), **usual)
    w, m, v = *rng.normal(size=(2, 2, 3)), rng.uniform(1, 4, (2, 3))
    running = (w, m, v, v * rng.uniform(1, 1.3, v.shape) * [1, 1, 4])[: 1 + memories]
    betas = {"beta1": rng.uniform(0.7, 0.8), "beta2": rng.uniform(0.85, 0.95)}
    yield from walk(step, running, gradients(rng, 3, 2, 3), t=7, lr=0.6, **betas, eps=EPS)
    yield _idle_weight(step, memories, **simple)
    yield _large_eps(step, memories, **simple)


def _adadelta_walks(rng: np.random.Generator) -> Iterator[tuple]:
    # Here eps sets the size of the first steps, so it is made large enough to see.
    step, start = nn.adadelta_step, at_rest(np.array([1.0, 2.0]), 2)
    yield from walk(step, start, [[2, -6], [1, 3]], lr=0.5, rho=0.75, eps=0.04)
    settings = {"lr": 1.0, "rho": 0.9, "eps": rng.uniform(0.01, 0.03)}
    yield from walk(step, at_rest(rng.normal(size=4), 2), gradients(rng, 4, 4), **settings)
    running = rng.normal(size=(2, 3)), *rng.uniform(0.5, 3, (2, 2, 3))
    settings = {"lr": rng.uniform(0.6, 0.8), "rho": rng.uniform(0.55, 0.7), "eps": 1e-6}
    yield from walk(step, running, gradients(rng, 3, 2, 3), **settings)


def _decay(rng: np.random.Generator) -> float:
    return rng.choice([0.2, 0.4, 0.6, 0.75, 0.8, 0.9])


EXERCISES = (
    Code(
        name="rmsprop_step",
        section="Divide by the usual size",
        truth=nn.rmsprop_step,
        inputs=_rmsprop_walks,
        returns=("w", "s"),
        mistakes=variants.RMSPROP,
        also_right=variants.RMSPROP_EPS_ELSEWHERE,
        hints=(
            "Update `s` first, and use the new `s` in the step. `np.sqrt` works entry by entry.",
            "The root and `eps` together are the divisor, so they need brackets.",
            "`-=` would write into the caller's array. Make new arrays, and return both.",
        ),
    ),
    Derive(
        name="first_rmsprop_change",
        section="Divide by the usual size",
        symbols=("lr", "rho", "g"),
        sample=lambda rng: {"lr": abs(signed(rng)), "rho": _decay(rng), "g": abs(signed(rng))},
        truth="-lr / sqrt(1 - rho)",
        mistakes=(
            Mistake(
                "missing-term",
                "That is the step once `s` has caught up with a steady gradient. What is `s` after "
                "only one update from 0?",
                "-lr",
            ),
            Mistake(
                "brackets", "The root covers the whole of `s`, and not just g².", "-lr / (1 - rho)"
            ),
            Mistake(
                "wrong-variable",
                "`rho` is the share of the old value. What is the share of the new one?",
                "-lr / sqrt(rho)",
            ),
        ),
        hints=(
            "Before the first step, s is 0. What is it after the first rule?",
            "Put that into the second rule. For g > 0, the root of g² is g.",
        ),
    ),
    Predict(
        name="rmsprop_ending",
        section="Divide by the usual size",
        options=("settled", "bouncing", "diverged"),
        truth="bouncing",
        explanation="Plain steps shrink with the gradient as the bottom comes near. Here the "
        "divisor shrinks too, so the steps return to about the length of the rate, and the weight "
        "ends up hopping between +0.05 and −0.05.",
        hints=(
            "Near the bottom the gradients are small. What becomes of s after a while?",
            "In the explorer, how long were your steps when the gradients were tiny?",
        ),
    ),
    Predict(
        name="uncorrected_steps",
        section="Adam",
        options=("too short", "about right", "too long"),
        truth="too long",
        explanation="Both means are too small, but v is much the slower to fill, and it is the "
        "divisor. After one step m is 0.1·g and the root of v is 0.032·g, so the step is 3.2 times "
        "the rate, and it gets worse before it gets better.",
        hints=(
            "One of the two means is above the line of the fraction, and one below it.",
            "With g = 1, work out m and v after one step, and then m divided by the root of v.",
        ),
    ),
    Derive(
        name="mean_from_zero",
        section="Adam",
        symbols=("beta", "t", "g"),
        sample=lambda rng: {"beta": _decay(rng), "t": int(rng.integers(1, 7)), "g": signed(rng)},
        truth="(1 - beta^t) * g",
        mistakes=(
            Mistake(
                "brackets",
                "That shrinks towards 0 as t grows, while the mean should approach g. Multiply out "
                "the two brackets of m₂.",
                "(1 - beta)^t * g",
            ),
            Mistake(
                "bias-correction",
                "That is one step ahead. Try t = 1, and compare it with m₁.",
                "(1 - beta^(t + 1)) * g",
            ),
            Mistake(
                "bias-correction",
                "That is one step behind. Try t = 1, and compare it with m₁.",
                "(1 - beta^(t - 1)) * g",
            ),
            Mistake(
                None,
                "That fits m₁ and m₂, but not m₃. Take one more step by hand.",
                "(1 - beta) * (1 + beta)^(t - 1) * g",
            ),
            Mistake(
                "missing-term",
                "That is the share of g that the mean has reached. The question asks for the mean "
                "itself.",
                "1 - beta^t",
            ),
        ),
        hints=(
            "Multiply out m₂, work out m₃, and look for the pattern.",
            "Or follow the gap g − m. It starts as g: what does each step multiply it by?",
        ),
    ),
    Code(
        name="adam_step",
        section="Adam",
        truth=nn.adam_step,
        inputs=partial(_adam_walks, nn.adam_step, 2),
        returns=("w", "m", "v"),
        uses=("rmsprop_step",),
        mistakes=variants.ADAM,
        also_right=variants.eps_elsewhere(nn.adam_step),
        hints=(
            "Begin with the two running means. Each has a decay of its own.",
            "Divide each new mean by the factor from your formula, and give the results new names.",
            "The step uses the corrected pair. The results are the new `w` and the other pair.",
        ),
    ),
    Explain(
        name="why_turning_matters",
        section="What they cannot see",
        hints=(
            "In each ravine, which weights have large gradients? What is each divided by?",
            "A scale for each weight is a diagonal matrix. What else is there in a Hessian?",
        ),
    ),
    Code(
        name="amsgrad_step",
        section="Two relatives",
        truth=nn.amsgrad_step,
        inputs=partial(_adam_walks, nn.amsgrad_step, 3),
        returns=("w", "m", "v", "v_max"),
        uses=("rmsprop_step", "adam_step"),
        mistakes=variants.AMSGRAD,
        also_right=variants.eps_elsewhere(nn.amsgrad_step),
        hints=(
            "Start from your Adam. One line is new, and one changes.",
            "`np.maximum(a, b)` compares two arrays entry by entry; `np.max` gives one number.",
        ),
    ),
    Code(
        name="adadelta_step",
        section="Two relatives",
        truth=nn.adadelta_step,
        inputs=_adadelta_walks,
        returns=("w", "s", "u"),
        uses=("rmsprop_step",),
        mistakes=variants.ADADELTA,
        hints=(
            "Write the four rules as four lines, in the order given.",
            "`d` uses the new `s` and the old `u`. The rate appears only in the last rule.",
        ),
    ),
)

LESSON = Lesson("14_adaptive_steps", "Adaptive steps", EXERCISES)
