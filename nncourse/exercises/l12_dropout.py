"""Lesson 12: dropout, with its correction at test time or in training."""

from collections.abc import Iterator

import numpy as np

from nncourse import nn
from nncourse.checking.kinds import (
    Code,
    Derive,
    Edge,
    Explain,
    Fault,
    Lesson,
    Mistake,
    Predict,
    Property,
    Run,
    Seed,
    as_array,
    signed,
)
from nncourse.exercises.parts.inputs import SIZES

# Masks are judged by their statistics. By Hoeffding's inequality, a share of n independent
# draws is off by TOLERANCE with a chance of at most 2 exp(-2 n TOLERANCE²). Here n is 6,000 or
# more and six shares are tested, so a right answer fails less than once in 10¹¹ checks.
SHAPE, TOLERANCE = (100, 120), 0.05


def _test_mask(run: Run, rng: np.random.Generator) -> str:
    def draw(shape: tuple[int, int], p: float, seed: int) -> np.ndarray:
        return as_array(run(shape, p, Seed(seed)), shape)

    seed = int(rng.integers(2**31))
    masks = {p: draw(SHAPE, p, seed + index) for index, p in enumerate((0.2, 0.7))}
    _require_zeros_and_ones(masks)
    for mask in masks.values():
        _require_own_draws(mask)
    _require_shares({p: 1 - mask.mean() for p, mask in masks.items()})
    for p, mask in masks.items():
        _require_independence(mask, p)
    first, again, other = (draw((9, 14), 0.4, seed + offset) for offset in (2, 2, 3))
    if not np.array_equal(first, again) or np.array_equal(first, other):
        raise Fault(
            "wrong-variable",
            "Your mask does not follow the seed of `rng`. Draw it from the `rng` that is passed "
            "in, and not from `np.random` or a generator of your own.",
        )
    # No count of 1,200 such draws has a chance above 0.024, so six agree less than once in 10⁸.
    if len({draw((30, 40), 0.4, seed + offset).sum() for offset in range(4, 10)}) == 1:
        raise Fault(
            "distribution",
            "Your masks always drop the same number of entries. With a draw for each entry, that "
            "number varies from mask to mask.",
        )
    if not (draw((3, 4), 0.0, seed) == 1).all():
        raise Fault(None, "At p = 0 nothing may be dropped, but your mask is not all ones.")
    shares = " and ".join(f"{1 - mask.mean():.0%} at p = {p}" for p, mask in masks.items())
    return f"Your masks drop {shares}, with a draw for each entry."


def _require_zeros_and_ones(masks: dict[float, np.ndarray]) -> None:
    if all(np.isin(mask, (0, 1)).all() for mask in masks.values()):
        return
    if all(np.allclose(mask * (1 - p), mask != 0) for p, mask in masks.items()):
        raise Fault(
            "other-convention",
            "Your kept entries are scaled up. That is how some code builds inverted dropout, "
            "which comes later in this lesson. This mask holds plain 0s and 1s.",
        )
    odd = next(mask[stray][0] for mask in masks.values() if (stray := ~np.isin(mask, (0, 1))).any())
    raise Fault(
        "distribution",
        f"Your mask holds values such as {odd:.3g}. Each entry is a decision, either 0 or 1.",
    )


def _require_own_draws(mask: np.ndarray) -> None:
    if mask.min() == mask.max():
        return  # a wrong share, or a single draw: the shares will say what is known
    for table, fault in (
        (mask, "Every row of your mask is the same, so all samples lose the same units."),
        (mask.T, "Every column of your mask is the same, so a sample keeps all units or none."),
    ):
        if (table == table[0]).all():
            raise Fault("broadcast", f"{fault} Each entry needs a draw of its own.")


def _require_shares(dropped: dict[float, float]) -> None:
    if all(abs(share - p) < TOLERANCE for p, share in dropped.items()):
        return
    found = " and ".join(f"{share:.0%} at p = {p}" for p, share in dropped.items())
    found = f"Your masks drop {found}."
    if all(abs(share - (1 - p)) < TOLERANCE for p, share in dropped.items()):
        raise Fault(
            "keep-drop", f"{found} `p` is the probability of a 0, and yours is that of a 1."
        )
    if set(dropped.values()) <= {0, 1}:
        raise Fault(None, f"{found} In each mask, all the entries are the same.")
    if np.ptp(list(dropped.values())) < TOLERANCE:
        raise Fault("wrong-variable", f"{found} The share does not follow `p`.")
    raise Fault(
        "distribution",
        f"{found} The share should be `p`. If you compare random numbers with `p`, are they "
        "uniform between 0 and 1?",
    )


def _require_independence(mask: np.ndarray, p: float) -> None:
    for table in (mask, mask.T):
        if abs(np.mean(table[::2] == table[1::2]) - (p**2 + (1 - p) ** 2)) >= TOLERANCE:
            raise Fault(
                "distribution",
                "The share of zeros is right, but neighbouring entries of your mask depend on "
                "each other. Each needs a draw of its own.",
            )


# Inputs. p is never near 0.5, where keeping and dropping look alike.


def _probabilities(rng: np.random.Generator) -> np.ndarray:
    return np.array([0.7, 0.2, 0.35, 0.8]) + rng.uniform(-0.04, 0.04, len(SIZES))


def _weights(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([[10.0, -5.0], [0.0, 20.0], [1.0, 2.0]]), 0.2
    for size, p in zip(SIZES, _probabilities(rng), strict=True):
        yield rng.normal(size=(size.H, size.C)), float(p)
    yield Edge((np.array([[3, -1], [2, 5]]), 0.3), "a `W` of integers")
    yield Edge((np.array([[1.5, -1.0], [2.0, 0.5]]), 0.0), "`p = 0`")


def _masked(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    table, mask = np.array([[4.0, 8.0, -2.0], [1.0, -4.0, 6.0]]), np.array([[1.0, 0, 1], [0, 1, 1]])
    yield table, mask, 0.2
    for size, p in zip(SIZES, _probabilities(rng), strict=True):
        drawn = nn.dropout_mask((size.N, size.H), p, rng)
        drawn[0, :2], drawn[1, 0] = (1, 0), 1  # some of each, and not symmetric
        yield rng.normal(size=drawn.shape), drawn, float(p)
    yield Edge((table, np.ones_like(mask), 0.0), "`p = 0`")


def _two_units(rng: np.random.Generator) -> dict:
    return {name: signed(rng) for name in ("h1", "h2", "w1", "w2", "b")} | _probability(rng)


def _probability(rng: np.random.Generator) -> dict:
    return {"p": rng.choice([0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9])}


# Wrong answers to recognise

_P_DROPS = "`p` is the probability of dropping. What share of the units is kept?"


def _masking_mistakes(other_form: str, no_mask: str, shrunk: str) -> tuple[Mistake, ...]:
    """The way forward and the way back go wrong alike, but call for different advice."""
    return (
        Mistake("other-convention", other_form, lambda A, mask, p: A * mask),
        Mistake("missing-term", no_mask, lambda A, mask, p: A / (1 - p)),
        Mistake("scale", shrunk, lambda A, mask, p: A * mask * (1 - p)),
        Mistake("keep-drop", f"You divide by `p`. {_P_DROPS}", lambda A, mask, p: A * mask / p),
        Mistake(
            "keep-drop",
            "You let through the entries where the mask is 0. Here, 1 means kept.",
            lambda A, mask, p: A * (1 - mask) / (1 - p),
        ),
        Mistake(
            "brackets",
            "You divide by 1 and then subtract `p`. The divisor needs brackets.",
            lambda A, mask, p: A * mask - p,
        ),
        Mistake(
            "scale",
            "The factor is applied twice. The mask holds plain 0s and 1s, and needs it once.",
            lambda A, mask, p: A * mask / (1 - p) ** 2,
        ),
        Mistake(
            "wrong-variable",
            "You scale by the share that this one mask happens to keep. The factor is a constant, "
            "set by `p`.",
            lambda A, mask, p: A * mask / mask.mean(),
        ),
    )


EXERCISES = (
    Property(
        name="dropout_mask",
        section="A different network every time",
        truth=nn.dropout_mask,
        test=_test_mask,
        hints=(
            "`rng.random(shape)` gives numbers that are spread evenly between 0 and 1.",
            "What share of those numbers lies below `p`? A comparison turns the whole array into "
            "True and False, which count as 1 and 0.",
        ),
    ),
    Derive(
        name="mean_net_input",
        section="At test time",
        symbols=("h1", "h2", "w1", "w2", "b", "p"),
        sample=_two_units,
        truth="(1 - p) * (h1*w1 + h2*w2) + b",
        mistakes=(
            Mistake("keep-drop", _P_DROPS, "p * (h1*w1 + h2*w2) + b"),
            Mistake(
                "brackets",
                "Your factor covers the bias too. Does a mask ever remove it?",
                "(1 - p) * (h1*w1 + h2*w2 + b)",
            ),
            Mistake(
                "missing-term",
                "The two weighted terms are right. What has become of the bias?",
                "(1 - p) * (h1*w1 + h2*w2)",
            ),
            Mistake(
                "missing-term",
                "That is the net input when both units are kept, and sometimes they are not.",
                "h1*w1 + h2*w2 + b",
            ),
        ),
        hints=(
            "Only m₁ and m₂ are random. Take the mean of each of the three terms in turn.",
            "An entry of the mask has two possible values. Multiply each by its probability, and "
            "add.",
        ),
    ),
    Code(
        name="dropout_test_weights",
        section="At test time",
        truth=nn.dropout_test_weights,
        inputs=_weights,
        mistakes=(
            Mistake("keep-drop", f"You multiply by `p`. {_P_DROPS}", lambda W, p: W * p),
            Mistake(
                "other-convention",
                "Unchanged weights are right after inverted dropout, which comes later in this "
                "lesson. This layer was trained with `H * mask` and no scaling, so with all its "
                "units present it sends more than the next layer is used to.",
                lambda W, p: W,
            ),
            Mistake(
                "other-convention",
                "That is the factor which inverted dropout, later in this lesson, uses in "
                "training. At test time more units are present than before: should each count "
                "for more, or for less?",
                lambda W, p: W / (1 - p),
            ),
            Mistake(
                "brackets",
                "You multiply by 1 and then subtract `p`. The factor needs brackets.",
                lambda W, p: W - p,
            ),
            Mistake(
                "brackets",
                "You subtract `p * W` from 1. The factor needs brackets.",
                lambda W, p: 1 - p * W,
            ),
        ),
        hints=(
            "Compare your formula for the mean with the net input when nothing is dropped.",
            "The two differ by a factor on each weighted term. Move that factor into the weights.",
        ),
    ),
    Predict(
        name="ensemble_output",
        section="At test time",
        options=("lower", "the same", "higher"),
        truth="lower",
        explanation="The net inputs do average to 1.5, but the sigmoid bends. Above 1.5 it is "
        "nearly flat, so a high net input adds little, while a low one takes away a lot. The mean "
        "output is 0.70: the mean of a curved function is not the function of the mean.",
        hints=(
            "The eight net inputs lie evenly on both sides of 1.5, from −2 to 5.",
            "From 1.5, how much can the sigmoid rise? How much can it fall?",
        ),
    ),
    Derive(
        name="survivor_factor",
        section="Inverted dropout",
        symbols=("p",),
        sample=_probability,
        truth="1 / (1 - p)",
        mistakes=(
            Mistake("keep-drop", _P_DROPS, "1 / p"),
            Mistake(
                "other-convention",
                "That is the factor for the weights at test time, in the first form. In training, "
                "the survivors have to make up for the units that are missing. If you meant a "
                "fraction, its divisor needs brackets.",
                "1 - p",
            ),
            Mistake(
                None,
                "That is close for a small p, but not exact. Try it with half of the units gone.",
                "1 + p",
            ),
        ),
        hints=(
            "c and h are fixed, so the mean of c·m·h is c·h times the mean of m.",
            "Set that equal to h, and solve for c.",
        ),
    ),
    Code(
        name="inverted_dropout",
        section="Inverted dropout",
        truth=nn.inverted_dropout,
        inputs=_masked,
        uses=("dropout_mask", "dropout_test_weights"),
        mistakes=_masking_mistakes(
            other_form="That is right for the first form of dropout, which corrects the weights "
            "at test time. The inverted form makes its correction here, in training.",
            no_mask="The factor is right, but nothing is dropped. Where does `mask` come in?",
            shrunk="You make the survivors smaller, so the next layer gets even less. They have "
            "to make up for the units that are missing.",
        ),
        hints=(
            "Two things happen: some entries become 0, and the others are scaled.",
            "`*` multiplies two arrays entry by entry. The factor is the one that you derived.",
        ),
    ),
    Code(
        name="inverted_dropout_backward",
        section="The way back",
        truth=nn.inverted_dropout_backward,
        inputs=_masked,
        uses=("dropout_mask", "dropout_test_weights", "inverted_dropout"),
        mistakes=_masking_mistakes(
            other_form="That is right for the first form of dropout, `H * mask`. In the inverted "
            "form, how much does a survivor's result change when its activation changes by 1?",
            no_mask="The factor is right, but dropped units get a gradient too. Could a change "
            "in one of them have changed the loss?",
            shrunk="You undo the forward scaling. The way back is not the inverse of the way "
            "forward: the chain rule multiplies by the forward step's slope.",
        ),
        hints=(
            "Write one entry of the forward result as a constant times the same entry of `H`.",
            "The slope of that step is the constant, and the chain rule multiplies `dH` by it.",
        ),
    ),
    Explain(
        name="why_switch_off",
        section="Does it help?",
        hints=(
            "Which point of the last figure shows a network with dropout left on? Would it give "
            "the same answer twice?",
            "Find the proposal among the four pairings in the section on inverted dropout.",
        ),
    ),
)

LESSON = Lesson("12_dropout", "Dropout", EXERCISES)
