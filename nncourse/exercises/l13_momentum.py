"""Lesson 13: momentum, damped, as a heavy ball, and with a buffer."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from nncourse.checking.kinds import Code, Derive, Explain, Lesson, Mistake, Predict, signed
from nncourse.exercises.parts.walks import Step, at_rest, gradients, walk
from nncourse.nn import heavy_ball_step, momentum_step

Array = np.ndarray
Pair = tuple[Array, Array]


def buffer_step(w: Array, buffer: Array, grad: Array, lr: float, alpha: float) -> Pair:
    buffer = alpha * buffer + grad
    return w - lr * buffer, buffer


# Inputs


def _walks(step: Step, rng: np.random.Generator) -> Iterator[tuple]:
    moving = np.array([1.0, 2.0]), np.array([1.0, -0.5])
    yield from walk(step, moving, [[10, 20], [-5, 10]], lr=0.1, alpha=0.8)
    from_rest = at_rest(rng.normal(size=4), 1)
    yield from walk(step, from_rest, gradients(rng, 4, 4), lr=rng.uniform(0.3, 0.6), alpha=0.9)
    matrices = rng.normal(size=(2, 3)), rng.normal(size=(2, 3))
    settings = {"lr": rng.uniform(0.15, 0.25), "alpha": rng.uniform(0.3, 0.45)}
    yield from walk(step, matrices, gradients(rng, 3, 2, 3), **settings)


def _settings(rng: np.random.Generator) -> dict:
    lr, h = np.abs(signed(rng, 2))
    return {"lr": lr, "h": h, "g": signed(rng), "alpha": rng.choice([0.2, 0.4, 0.6, 0.8, 0.9])}


# Wrong answers to recognise

_DAMPED = "That is right for damped momentum, which takes only a share of each new plain step."
_HEAVY = "That is right for the heavy ball, which adds the whole of each plain step to a velocity."
_BUFFER = (
    "That is right for PyTorch's form, which remembers a sum of gradients and applies the rate "
    "afterwards."
)
_MEAN = (
    "That is right for another common form, which remembers a running mean of the gradients and "
    "applies the rate afterwards."
)
_V_IS_THE_STEP = "In this task, `v` is the step itself, with the rate and the minus sign inside it."
_STALE = (
    "Your weights move by what was remembered before this step. Which of the two rules is first?"
)


def _mean_of_gradients(w: Array, v: Array, grad: Array, lr: float, alpha: float) -> Pair:
    return buffer_step(w, v, (1 - alpha) * grad, lr, alpha)


def _memory_mistakes(step: Step) -> tuple[Mistake, ...]:
    """What can go wrong with the memory in any of the three forms."""
    return (
        Mistake(
            "optimizer-state",
            "Nothing is carried over: your result is right only for a step from rest. Where does "
            "the memory that you were given come in?",
            lambda w, v, *rest: step(w, 0 * v, *rest),
        ),
        Mistake(
            "optimizer-state",
            "You return the memory as it was given, so the next step would know nothing of this "
            "one.",
            lambda w, v, *rest: (step(w, v, *rest)[0], v),
        ),
        Mistake(
            "optimizer-state",
            "You hand on only the latest gradient, so all the earlier ones are forgotten. The next "
            "step needs the whole of what you have just computed.",
            lambda w, v, grad, *rest: (step(w, v, grad, *rest)[0], grad),
        ),
        Mistake(
            "missing-term",
            "All of the old memory is carried over, so it never fades. What should multiply it?",
            lambda w, v, grad, lr, alpha: step(w, v / alpha, grad, lr, alpha),
        ),
        Mistake(
            "sign",
            "Your steps go uphill. The gradient points to where the loss grows.",
            lambda w, v, grad, lr, alpha: step(w, v, grad, -lr, alpha),
        ),
    )


def _velocity_mistakes(step: Step) -> tuple[Mistake, ...]:
    """What can go wrong in either form that keeps a velocity."""

    def moved_by(change: Callable[[Array, Array, float], Array]) -> Step:
        def variant(w: Array, v: Array, grad: Array, lr: float, alpha: float) -> Pair:
            new = step(w, v, grad, lr, alpha)[1]
            return w + change(v, new, lr), new

        return variant

    def subtracting(w: Array, v: Array, grad: Array, lr: float, alpha: float) -> Pair:
        v = step(w, v, -grad, lr, alpha)[1]
        return w - v, v

    return (
        Mistake("other-convention", f"{_BUFFER} {_V_IS_THE_STEP}", buffer_step),
        Mistake("other-convention", f"{_MEAN} {_V_IS_THE_STEP}", _mean_of_gradients),
        Mistake(
            "other-convention",
            f"That is right for a velocity that points uphill and is subtracted. {_V_IS_THE_STEP}",
            subtracting,
        ),
        Mistake("optimizer-state", _STALE, moved_by(lambda old, new, lr: old)),
        Mistake(
            "optimizer-state",
            "The rate is applied twice: it is in the velocity already when you move the weights.",
            moved_by(lambda old, new, lr: lr * new),
        ),
        Mistake(
            "sign",
            "You subtract the velocity, which already points downhill.",
            moved_by(lambda old, new, lr: -new),
        ),
        Mistake(
            "optimizer-state",
            "You hand on the latest plain step, so all the earlier ones are forgotten. The "
            "velocity is the step that was really taken.",
            lambda w, v, grad, lr, alpha: (step(w, v, grad, lr, alpha)[0], -lr * grad),
        ),
        *_memory_mistakes(step),
    )


_ORDER = "Compute the new velocity first, and then move the weights by it."
_NO_WRITING = "`+=` and `*=` would write into the caller's arrays. Make new ones, and return both."

EXERCISES = (
    Code(
        name="momentum_step",
        section="A step with a memory",
        truth=momentum_step,
        inputs=partial(_walks, momentum_step),
        returns=("w", "v"),
        mistakes=(
            Mistake(
                "other-convention",
                f"{_HEAVY} It comes later in this lesson. In a blend, the two shares add up to 1.",
                heavy_ball_step,
            ),
            Mistake(
                "wrong-variable",
                "The two shares are swapped. `alpha` is the share of the old velocity.",
                lambda w, v, grad, lr, alpha: momentum_step(w, v, grad, lr, 1 - alpha),
            ),
            *_velocity_mistakes(momentum_step),
        ),
        hints=(_ORDER, _NO_WRITING),
    ),
    Predict(
        name="full_memory",
        section="A step with a memory",
        options=("ever faster", "at a constant speed", "not at all"),
        truth="not at all",
        explanation="The gradient's share, 1 − α, is 0, so the velocity never changes, whatever "
        "the ground does. A weight that was moving would go on for ever, and one at rest stays "
        "there. That is why α has to be below 1.",
        hints=(
            "Put α = 1 into the rule for v. Which term is left?",
            "What is v before the first step?",
        ),
    ),
    Predict(
        name="damped_steps",
        section="Across a plateau",
        truth=890,
        within=60,
        explanation="That is a little more than plain descent needs. The velocity is a mean of "
        "past plain steps, and cannot be longer than they are. Here the slope is slowly growing, "
        "so the mean lags behind.",
        hints=(
            "On a plateau, the gradient is nearly steady. Go back to the explorer, and choose "
            "steady gradients.",
            "How long do the steps with momentum become, compared with the plain ones?",
        ),
    ),
    Derive(
        name="terminal_velocity",
        section="Across a plateau",
        symbols=("lr", "g", "alpha"),
        sample=_settings,
        truth="-lr * g / (1 - alpha)",
        mistakes=(
            Mistake(
                "other-convention",
                "That is where damped momentum settles. The heavy ball's rule has no factor on the "
                "gradient's side to cancel.",
                "-lr * g",
            ),
            Mistake(
                "other-convention",
                "That is where a sum of gradients settles. The velocity is a step: it holds the "
                "rate, and points downhill.",
                "g / (1 - alpha)",
            ),
            Mistake(
                "sign",
                "Look at the sign of α·v when you take it to the other side.",
                "-lr * g / (1 + alpha)",
            ),
            Mistake(
                None,
                "That is the velocity after two steps. It goes on growing until it no longer "
                "changes.",
                "-lr * g * (1 + alpha)",
            ),
        ),
        hints=(
            "Write the heavy ball's rule for v as an equation, with the same v on both sides.",
            "Collect the terms in v on the left, and divide.",
        ),
    ),
    Code(
        name="heavy_ball_step",
        section="Across a plateau",
        truth=heavy_ball_step,
        inputs=partial(_walks, heavy_ball_step),
        returns=("w", "v"),
        uses=("momentum_step",),
        mistakes=(
            Mistake("other-convention", f"{_DAMPED} The heavy ball takes it all.", momentum_step),
            Mistake(
                "brackets",
                "Your `alpha` multiplies the new plain step as well as the old velocity.",
                lambda w, v, grad, lr, alpha: heavy_ball_step(w, v, alpha * grad, lr, alpha),
            ),
            *_velocity_mistakes(heavy_ball_step),
        ),
        hints=(_ORDER, "It differs from `momentum_step` by one factor."),
    ),
    Derive(
        name="damped_limit",
        section="Down a ravine",
        symbols=("h", "alpha"),
        sample=_settings,
        truth="2 * (1 + alpha) / ((1 - alpha) * h)",
        mistakes=(
            Mistake(
                "other-convention",
                "That is the limit for the heavy ball. In the damped form, only a share of the "
                "plain step enters the velocity.",
                "2 * (1 + alpha) / h",
            ),
            Mistake(
                None,
                "That is the limit for plain descent. You get it if you give the old velocity the "
                "same sign as the new one: which way was the weight going when it reached +a?",
                "2 / h",
            ),
            Mistake(
                "missing-term",
                "The old velocity is missing. The weight does not start from rest at +a.",
                "2 / ((1 - alpha) * h)",
            ),
            Mistake(
                "brackets",
                "Your limit grows with the curvature. Is `h` inside the brackets of the divisor?",
                "2 * (1 + alpha) / (1 - alpha) * h",
            ),
        ),
        hints=(
            "The rule for v has three unknown parts: the new velocity, the old one and the "
            "gradient. In the bounce you know all three in terms of a.",
            "The old velocity is the step from −a to +a. Put all three into the rule, cancel a, "
            "and solve for the rate.",
        ),
    ),
    Code(
        name="buffer_step",
        section="The form in PyTorch",
        truth=buffer_step,
        inputs=partial(_walks, buffer_step),
        returns=("w", "buffer"),
        uses=("momentum_step", "heavy_ball_step"),
        mistakes=(
            Mistake("other-convention", f"{_HEAVY} A buffer holds no rate.", heavy_ball_step),
            Mistake("other-convention", f"{_DAMPED} A buffer holds no rate.", momentum_step),
            Mistake(
                "other-convention",
                f"{_MEAN} This buffer takes the whole of each gradient.",
                _mean_of_gradients,
            ),
            Mistake(
                "optimizer-state",
                _STALE,
                lambda w, u, grad, lr, alpha: (w - lr * u, alpha * u + grad),
            ),
            Mistake(
                "optimizer-state",
                "The rate is applied twice. It belongs in only one of the two rules.",
                lambda w, u, grad, lr, alpha: buffer_step(w, u, lr * grad, lr, alpha),
            ),
            Mistake(
                "wrong-variable",
                "You keep the buffer, but your step follows the latest gradient, as in plain "
                "descent.",
                lambda w, u, grad, lr, alpha: (w - lr * grad, alpha * u + grad),
            ),
            *_memory_mistakes(buffer_step),
        ),
        hints=(
            "Update the buffer first, with no rate in it.",
            "The buffer points uphill. Use it just as plain descent uses a gradient.",
        ),
    ),
    Explain(
        name="what_momentum_buys",
        section="On a network",
        hints=(
            "Which form is PyTorch's? Put α = 0.9 into your formula for its settled velocity.",
            "In the race, what was the best that plain descent could do at any rate, and what was "
            "the best that momentum could?",
        ),
    ),
)

LESSON = Lesson("13_momentum", "Momentum", EXERCISES)
