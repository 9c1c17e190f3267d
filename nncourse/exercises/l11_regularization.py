"""Lesson 11: early stopping, and the L2 and L1 penalties."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import le, lt

import numpy as np

from nncourse.checking.kinds import Code, Derive, Edge, Explain, Lesson, Mistake, Predict, signed
from nncourse.exercises.parts.inputs import SIZES
from nncourse.nn import l2_gradient, l2_penalty, soft_threshold

Array = np.ndarray


# The truth


def early_stopping(losses: Array, patience: int) -> tuple[int, int]:
    return _watch(losses, patience)


def _watch(
    losses: Array,
    patience: int,
    improves: Callable[[float, float], bool] = lt,
    resets: bool = True,
    against_previous: bool = False,
) -> tuple[int, int]:
    """Early stopping, with rules that a mistake can replace."""
    best = waited = 0
    for epoch in range(1, len(losses)):
        if improves(losses[epoch], losses[epoch - 1 if against_previous else best]):
            best, waited = epoch, 0 if resets else waited
        else:
            waited += 1
            if waited >= patience:
                return best, epoch
    return best, len(losses) - 1


# Inputs


def _histories(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([0.9, 0.7, 0.8, 0.5, 0.7, 0.6, 0.4, 0.8]), 2
    # The order of the losses decides the result. It is fixed, and only their values are drawn.
    for ranks, patience in [
        ([9, 7, 8, 5, 6, 2, 4, 3, 10, 1, 0, 11], 3),
        ([5, 3, 4, 1, 2, 0], 1),
        ([0, 4, 3, 2, 1, 5, 6], 4),
    ]:
        lead = int(rng.integers(0, 4)) * (ranks[0] > 0)
        ranks = [*range(len(ranks) + lead - 1, len(ranks) - 1, -1), *ranks]
        yield np.cumsum(rng.uniform(0.1, 0.5, len(ranks)))[ranks], patience
    for ranks, patience in [([4, 3, 2, 1, 0], 2), ([5, 4, 2, 0, 3, 1], 4)]:
        losses = np.cumsum(rng.uniform(0.1, 0.5, len(ranks)))[ranks].round(2)
        yield Edge((losses, patience), "a run that ends before the patience does")
    yield Edge((np.array([0.9, 0.5, 0.5, 0.6, 0.3]), 2), "a loss that only equals the best so far")


def _layers(rng: np.random.Generator) -> Iterator[tuple]:
    weights = [np.array([[1.0, -2.0]]), np.array([[3.0], [1.0]]), np.array([[2.0]])]
    # Three layers, so that a lone list of gradients cannot be taken for the two results.
    yield weights, [np.array([5.0, 4.0]), np.array([6.0]), np.array([7.0])], 0.2
    for size, depth in zip(SIZES, (2, 3, 1, 2), strict=True):
        shapes = list(zip(size[:depth], size[1:], strict=False))
        weights = [rng.normal(size=shape) for shape in shapes]
        yield weights, [rng.normal(0, 4, units) for _, units in shapes], rng.uniform(0.1, 0.8)


def _weights(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([2.0, 0.3, 0.0, -0.2, -1.5]), 0.5
    for size in SIZES:
        yield rng.normal(size=(size.d, size.H)), rng.uniform(0.3, 0.9)
    yield Edge((np.array([3, -1, 0]), 0.5), "an array of integers")


def _bowl(rng: np.random.Generator) -> dict:
    return {"h": abs(signed(rng)), "a": signed(rng), "lam": abs(signed(rng))}


def _step(rng: np.random.Generator) -> dict:
    lr, lam = rng.integers(1, 10, 2) / 10
    return {"w": signed(rng), "g": signed(rng), "lr": lr, "lam": lam}


# Wrong answers to recognise


def _one_later(losses: Array, patience: int) -> tuple[int, int]:
    best, stop = early_stopping(losses, patience)
    return best + 1, stop + 1


def _zeros(biases: list[Array]) -> list[Array]:
    return [np.zeros_like(b) for b in biases]


_EXEMPT = "The task leaves the biases free."

EXERCISES = (
    Code(
        name="early_stopping",
        section="Stop early",
        truth=early_stopping,
        inputs=_histories,
        returns=("best", "stop"),
        mistakes=(
            Mistake(
                "wrong-variable",
                "Your `best` is the lowest loss of the whole list, even one that comes after the "
                "stop. A run that has stopped never sees those epochs.",
                lambda losses, patience: (np.argmin(losses), _watch(losses, patience)[1]),
            ),
            Mistake(
                "wrong-variable",
                "You compare each loss with the one before it. A loss can fall and still be above "
                "the best so far.",
                partial(_watch, against_previous=True),
            ),
            Mistake(
                "missing-term",
                "You count all the epochs without a new best, since the very start. What should "
                "a new best do to the count?",
                partial(_watch, resets=False),
            ),
            Mistake(
                "other-convention",
                "You wait one epoch too long. With a patience of 1, the first epoch that brings "
                "no new best is the last.",
                lambda losses, patience: _watch(losses, patience + 1),
            ),
            Mistake(
                "other-convention",
                "You count epochs from 1. The task asks for indices into `losses`.",
                _one_later,
            ),
            Mistake(
                "other-convention",
                "You treat an equal loss as a new best. It has to be strictly lower.",
                partial(_watch, improves=le),
            ),
            Mistake(
                "wrong-variable",
                "You return the best loss itself. The task asks where it is in the list.",
                lambda losses, patience: (
                    losses[(found := _watch(losses, patience))[0]],
                    found[1],
                ),
            ),
        ),
        hints=(
            "Go through the losses in order, and remember the index of the lowest so far.",
            "At any epoch, the distance back to that index says how long you have waited.",
            "The loop can end in two ways: patience runs out, or the list does.",
        ),
    ),
    Derive(
        name="shrunk_weight",
        section="Keep the weights small",
        symbols=("h", "a", "lam"),
        sample=_bowl,
        truth="h * a / (h + lam)",
        mistakes=(
            Mistake(
                "sign",
                "In your result the penalty pushes the weight away from 0. Check the sign of its "
                "slope when you collect the terms in w.",
                "h * a / (h - lam)",
            ),
            Mistake(
                "scale",
                "Your penalty is twice as strong as this one, whose half cancels the square's 2.",
                "h * a / (h + 2*lam)",
            ),
            Mistake(
                "missing-term",
                "With λ = 0 the result should be a, and yours is not. One factor h is lost.",
                "a / (h + lam)",
            ),
        ),
        hints=(
            "Differentiate both terms with respect to w, and set their sum to 0.",
            "Collect the terms in w. With λ = 0, your result should be a.",
        ),
    ),
    Code(
        name="l2_penalty",
        section="Keep the weights small",
        truth=l2_penalty,
        inputs=_layers,
        mistakes=(
            Mistake(
                "bias-penalised",
                f"Your sum includes the squares of the biases. {_EXEMPT}",
                lambda weights, biases, lam: l2_penalty([*weights, *biases], [], lam),
            ),
            Mistake(
                "bias-penalised",
                f"Your sum includes the squares of the biases, and the half is lost. {_EXEMPT}",
                lambda weights, biases, lam: l2_penalty([*weights, *biases], [], 2 * lam),
            ),
            Mistake(
                "scale",
                "You average each layer's squares. The penalty is their sum.",
                lambda weights, biases, lam: lam / 2 * sum(np.mean(W**2) for W in weights),
            ),
            Mistake(
                "brackets",
                "You square each layer's sum, in which weights of opposite sign have cancelled. "
                "What should be squared?",
                lambda weights, biases, lam: lam / 2 * sum(W.sum() ** 2 for W in weights),
            ),
            Mistake(
                "missing-term",
                "You add up each layer's norm, which is the root of its sum of squares.",
                lambda weights, biases, lam: lam / 2 * sum(map(np.linalg.norm, weights)),
            ),
            Mistake(
                "missing-term",
                "Only the first layer counts. Is your `return` inside the loop?",
                lambda weights, biases, lam: l2_penalty(weights[:1], [], lam),
            ),
            Mistake(
                "missing-term",
                "Only the last layer counts. Does your loop add to the total, or replace it?",
                lambda weights, biases, lam: l2_penalty(weights[-1:], [], lam),
            ),
            Mistake(
                "other-convention",
                "For a matrix, `np.linalg.norm(W, 2)` is its largest singular value, and not the "
                "root of its sum of squares.",
                lambda weights, biases, lam: (
                    lam / 2 * sum(np.linalg.norm(W, 2) ** 2 for W in weights)
                ),
            ),
        ),
        hints=(
            "The matrices have different shapes, so take them one at a time.",
            "For one matrix, square every entry and add them all up. Add those totals, and apply "
            "the factor in front once.",
        ),
    ),
    Code(
        name="l2_gradient",
        section="Keep the weights small",
        truth=l2_gradient,
        inputs=_layers,
        returns=("dweights", "dbiases"),
        uses=("l2_penalty",),
        mistakes=(
            Mistake(
                "bias-penalised",
                "You treat the biases like weights. Does the penalty change when a bias does?",
                lambda weights, biases, lam: (
                    [lam * W for W in weights],
                    [lam * b for b in biases],
                ),
            ),
            Mistake(
                "bias-penalised",
                "You return the biases themselves, which would pull them towards 0. What is the "
                "slope of a penalty that does not depend on them?",
                lambda weights, biases, lam: ([lam * W for W in weights], biases),
            ),
            Mistake(
                "other-loss",
                "That is the slope of the sum of absolute values. This penalty has squares.",
                lambda weights, biases, lam: ([lam * np.sign(W) for W in weights], _zeros(biases)),
            ),
            Mistake(
                "axis",
                "You add up each layer's slopes to one number. Every weight has its own.",
                lambda weights, biases, lam: ([lam * W.sum() for W in weights], _zeros(biases)),
            ),
            Mistake(
                "broadcast",
                "0 is the right slope, but you give one number for a whole layer. Each entry of "
                "`dbiases` has the shape of that layer's biases.",
                lambda weights, biases, lam: ([lam * W for W in weights], [0] * len(biases)),
            ),
        ),
        hints=(
            "One weight appears in just one term of the sum. Differentiate that term.",
            "Every bias needs a slope too, even a dull one. `np.zeros_like` copies a shape.",
        ),
    ),
    Derive(
        name="penalised_step",
        section="Keep the weights small",
        symbols=("w", "g", "lr", "lam"),
        sample=_step,
        truth="(1 - lr*lam) * w - lr*g",
        mistakes=(
            Mistake(
                "sign",
                "Your penalty makes the weight grow. Descent subtracts the whole slope.",
                "w - lr*g + lr*lam*w",
            ),
            Mistake(
                "brackets",
                "The rate multiplies only the data's slope. The penalty's is part of the gradient "
                "too.",
                "w - lr*g - lam*w",
            ),
            Mistake(
                "missing-term",
                "That is the change in the weight. The question asks for its new value.",
                "-lr * (g + lam*w)",
            ),
            Mistake(
                "brackets",
                "The minus sign and the rate apply only to the data's slope. Descent subtracts "
                "the whole gradient, the penalty's part too.",
                "w - lr*g + lam*w",
            ),
            Mistake(
                "scale",
                "Your penalty is twice as strong as this one, whose half cancels the square's 2.",
                "w - lr * (g + 2*lam*w)",
            ),
            Mistake(
                "sign",
                "That step goes uphill. Descent subtracts the slope.",
                "w + lr * (g + lam*w)",
            ),
        ),
        hints=(
            "The slope of the objective is the data's slope plus the penalty's.",
            "Put that sum into the usual update, in place of the gradient.",
        ),
    ),
    Predict(
        name="exact_zeros",
        section="Set weights to zero",
        options=("none", "a few", "most"),
        truth="none",
        explanation="The penalty's pull does not weaken near 0, so a step carries a small weight "
        "across 0, and the next carries it back. The useless weights hover around 0, and landing "
        "on it exactly would be a fluke.",
        hints=(
            "Take a weight of 0.003, and a step of 0.01 towards 0. Where is it then?",
            "Does the slope of |w| become gentler as w nears 0?",
        ),
    ),
    Code(
        name="soft_threshold",
        section="Set weights to zero",
        truth=soft_threshold,
        inputs=_weights,
        mistakes=(
            Mistake(
                "missing-term",
                "Your small weights are carried across 0 and out on the other side, as in the "
                "plain step. Where should they stop?",
                lambda w, t: w - t * np.sign(w),
            ),
            Mistake(
                "other-convention",
                "You set small weights to 0 but leave large ones as they are, which is called "
                "hard thresholding. Look again at the case w > t.",
                lambda w, t: np.where(np.abs(w) > t, w, 0),
            ),
            Mistake(
                "sign",
                "Your results have the right size, but negative weights come out positive.",
                lambda w, t: np.abs(soft_threshold(w, t)),
            ),
            Mistake(
                "missing-term",
                "Every negative weight becomes 0, however large. Work out the case u < 0.",
                lambda w, t: np.maximum(w - t, 0),
            ),
            Mistake(
                "sign",
                "Your large negative weights move away from 0. What is the slope of |u| for u < 0?",
                lambda w, t: np.where(np.abs(w) > t, w - t, 0),
            ),
            Mistake(
                "missing-term",
                "The large weights are right, but the small ones stay as they were. If the best u "
                "is neither positive nor negative, where is it?",
                lambda w, t: np.where(np.abs(w) > t, soft_threshold(w, t), w),
            ),
            Mistake(
                "sign",
                "Your case for negative weights takes in the small ones too. For which w is its "
                "result really negative?",
                lambda w, t: np.where(w > t, w - t, w + t),
            ),
            Mistake(
                "integer-dtype",
                "Some of your results are cut to whole numbers. `np.vectorize` takes its type "
                "from the first result, so one integer `0` there spoils them all.",
                np.vectorize(lambda w, t: w - t if w > t else w + t if w < -t else 0),
            ),
        ),
        hints=(
            "For u < 0, |u| is −u. Set the slope to 0 again, and see for which w the result "
            "really is negative.",
            "For the remaining w, the slope is 0 on neither side. Only one place is left for the "
            "minimum.",
            "Treat a weight's size and its sign separately, or use `np.where` for the cases.",
        ),
    ),
    Explain(
        name="why_proximal",
        section="Set weights to zero",
        hints=(
            "At the best L1 solution, how many weights sit exactly on the kink? How many net "
            "inputs of a ReLU do you expect to be exactly 0?",
            "What is lost when a step crosses each kink? Remember lesson 08's dead units.",
        ),
    ),
)

LESSON = Lesson("11_regularization", "Regularization", EXERCISES)
