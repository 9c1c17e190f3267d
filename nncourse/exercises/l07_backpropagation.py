"""Lesson 07: error signals, from one path to any depth, and the numerical check on them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from nncourse import nn
from nncourse.checking.kinds import Code, Derive, Edge, Explain, Lesson, Mistake, Predict, signed
from nncourse.exercises.parts import backprop_variants as variants
from nncourse.exercises.parts.networks import (
    GRADIENTS,
    first_faulty_layer,
    random_batch,
    random_layers,
    two_layer_inputs,
)

Array = np.ndarray
NUDGE = 1e-5


def numerical_gradient(f: Callable[[Array], float], w: Array) -> Array:
    w = np.asarray(w, float)
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        nudge = np.zeros(w.shape)
        nudge[index] = NUDGE
        gradient[index] = (f(w + nudge) - f(w - nudge)) / (2 * NUDGE)
    return gradient


# Inputs


def _functions(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    def product(w: Array) -> float:
        """the function w -> w[0]**2 * w[1]"""
        return w[0] ** 2 * w[1]

    def cubes(w: Array) -> float:
        """the function w -> np.sum(w**3)"""
        return np.sum(w**3)

    def bowl(w: Array) -> float:
        """the function w -> 1000 * (w[0] + w[1])**2"""
        return 1000 * (w[0] + w[1]) ** 2

    yield product, np.array([3.0, -2.0])
    yield cubes, np.array([[1.0, 2.0], [-1.0, 3.0]])
    for shape in ((4,), (2, 3), (3, 3)):
        yield _waves(rng.uniform(1, 2, shape)), rng.uniform(-1, 1, shape)
    yield Edge((product, np.array([2, 5])), "a `w` of integers")
    yield Edge((bowl, np.zeros(2)), "the bottom of a steep bowl")


def _nudged_by(f: Callable[[Array], float], w: Array, up: float, down: float) -> Array:
    units = np.eye(w.size).reshape(-1, *w.shape)
    rises = [f(w + up * unit) - f(w - down * unit) for unit in units]
    return np.reshape(rises, w.shape) / (up + down)


def _never_put_back(f: Callable[[Array], float], w: Array) -> Array:
    w, gradient = w.astype(float), np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        gradient[index] = numerical_gradient(f, w)[index]
        w[index] -= NUDGE
    return gradient


def _by_rows(f: Callable[[Array], float], w: Array) -> Array:
    gradient = numerical_gradient(f, w)
    return np.array([np.full(np.shape(row), row.sum()) for row in gradient])


def _waves(heights: Array) -> Callable[[Array], float]:
    return lambda w: np.sum(heights * np.sin(w)) + 0.01 * np.sum(w) ** 2


def _real_targets(rng: np.random.Generator) -> Iterator[tuple]:
    for X, Y, *parameters in two_layer_inputs(rng):
        yield X, (3 * Y - 1 if len(Y) == 2 else rng.normal(0, 2, Y.shape)), *parameters


def _masks(rng: np.random.Generator) -> Iterator[tuple]:
    for *arguments, W2, b2 in two_layer_inputs(rng):
        yield *arguments, W2, b2, (np.arange(W2.size).reshape(W2.shape) % 5 != 1).astype(float)


def _rates(rng: np.random.Generator) -> Iterator[tuple]:
    # Large rates, at which a layer that is stepped too early makes a clear difference.
    for arguments, lr in zip(two_layer_inputs(rng), (2.0, 3.0, 0.7, 5.0, 1.5), strict=True):
        yield *arguments, lr


def _depths(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    X, Y, W1, b1, W2, b2 = next(two_layer_inputs(rng))
    yield X, Y, [W1, W2], [b1, b2]
    for N, sizes in ((5, (3, 6, 4)), (9, (4, 7, 5, 3)), (7, (6, 3, 5, 4, 5)), (4, (4, 4, 4, 4))):
        yield *random_batch(rng, N, sizes[0], sizes[-1]), *random_layers(rng, sizes)
    one_layer = (*random_batch(rng, 3, 2, 3), *random_layers(rng, (2, 3)))
    yield Edge(one_layer, "a network with no hidden layer")


def _one_unit(rng: np.random.Generator) -> dict:
    names = ("delta_a", "delta_b", "w_a", "w_b")
    return {name: signed(rng) for name in names} | {"h": round(rng.uniform(0.1, 0.9), 2)}


def _one_layer(rng: np.random.Generator) -> dict:
    H = rng.uniform(0.1, 0.9, (2, 3)).round(1)
    return {"H": H, "D2": signed(rng, 2, 4), "W2": signed(rng, 3, 4)}


def _chain(rng: np.random.Generator) -> dict:
    """The variables of the lesson's `suspect_gradient`, as its fault leaves them."""
    (w1, w2, w3, w4), x, y = signed(rng, 4), signed(rng), signed(rng)
    h1 = nn.sigmoid(w1 * x)
    h2 = nn.sigmoid(w2 * h1)
    h3 = nn.sigmoid(w3 * h2)
    d4 = w4 * h3 - y
    d3 = d4 * w4 * h3 * (1 - h3)
    d2 = d3 * w2 * h2 * (1 - h2)
    values = (w1, w2, w3, w4, h1, h2, h3, d2, d3, d4, x, y, w4 * h3)
    return dict(zip(_CHAIN_SYMBOLS, values, strict=True))


_CHAIN_SYMBOLS = ("w1", "w2", "w3", "w4", "h1", "h2", "h3", "d2", "d3", "d4", "x", "y", "output")

_network = partial(Code, returns=GRADIENTS, locate=first_faulty_layer)

EXERCISES = (
    Code(
        name="numerical_gradient",
        section="The slow way",
        truth=numerical_gradient,
        inputs=_functions,
        mistakes=(
            Mistake(
                "axis",
                "You nudge all the entries at once, which gives the sum of their slopes. Each "
                "entry needs its own two evaluations, with the others held still.",
                lambda f, w: numerical_gradient(f, w).sum(),
            ),
            Mistake(
                "axis",
                "You nudge a whole row of a matrix at once. `w` can have any shape, and each "
                "single entry needs a nudge of its own.",
                _by_rows,
            ),
            Mistake(
                "other-convention",
                "You nudge each entry only upwards, which is far less accurate. The formula "
                "nudges it both ways.",
                partial(_nudged_by, up=NUDGE, down=0),
            ),
            Mistake(
                None,
                "Each entry stays nudged while you work on the next ones. Put it back first.",
                _never_put_back,
            ),
        ),
        hints=(
            "`for index in np.ndindex(w.shape)` visits every entry of an array of any shape.",
            "For each entry, make an array of zeros with ε in that one place. Add it to `w`, and "
            "subtract it from `w`.",
            "`np.zeros(w.shape)` holds floats even when `w` holds integers.",
        ),
    ),
    Derive(
        name="forked_delta",
        section="Where paths fork",
        symbols=("delta_a", "delta_b", "w_a", "w_b", "h"),
        sample=_one_unit,
        truth="(delta_a*w_a + delta_b*w_b) * h * (1 - h)",
        mistakes=(
            Mistake(
                "missing-term",
                "That is the slope with respect to the unit's output h. One more link of the "
                "chain leads to its net input.",
                "delta_a*w_a + delta_b*w_b",
            ),
            Mistake(
                "missing-term",
                "You add the two error signals as they are. A nudge to h reaches each output "
                "multiplied by something.",
                "(delta_a + delta_b) * h * (1 - h)",
            ),
            Mistake(
                "brackets",
                "Only one of the two paths goes through the sigmoid's slope in your formula. Both "
                "begin at the same unit.",
                "delta_a*w_a + delta_b*w_b * h * (1 - h)",
            ),
            Mistake(
                "slope-argument",
                "You apply the sigmoid to h, which is already the sigmoid's output.",
                "(delta_a*w_a + delta_b*w_b) * sigmoid(h) * (1 - sigmoid(h))",
            ),
        ),
        hints=(
            "Nudge the net input by ε. By how much does h move? And then the net input of a?",
            "Each path alone is the case that was worked above. Write both, and combine them.",
        ),
    ),
    Derive(
        name="hidden_deltas",
        section="All units and all samples at once",
        symbols=("D2", "W2", "H"),
        sample=_one_layer,
        truth="(D2 @ W2.T) * H * (1 - H)",
        mistakes=(
            Mistake(
                "missing-term",
                "That carries the error back through the weights, to the hidden units' outputs. "
                "It has yet to pass through the sigmoid.",
                "D2 @ W2.T",
            ),
            Mistake(
                "slope-argument",
                "You apply the sigmoid to `H`, which is already the sigmoid's output.",
                "(D2 @ W2.T) * sigmoid(H) * (1 - sigmoid(H))",
            ),
        ),
        hints=(
            "The result has the shape of `H`. Which product of an (N, C) and an (M, C) matrix is "
            "(N, M), and sums over the C outputs?",
            "The slope belongs to one unit on one sample, so it multiplies entry by entry.",
        ),
    ),
    _network(
        name="backprop",
        section="All units and all samples at once",
        truth=variants.CROSS_ENTROPY,
        inputs=two_layer_inputs,
        mistakes=variants.CROSS_ENTROPY_MISTAKES,
        hints=(
            "Run the forward pass first, and keep `H` and `P`.",
            "Then find the two error signals, `D2` first. Each has a row for each sample.",
            "Both layers turn their error signal into gradients in the same way. Only the input "
            "differs: `H` for the second, `X` for the first.",
        ),
    ),
    Explain(
        name="why_no_signal",
        section="All units and all samples at once",
        hints=(
            "Your formula for a hidden unit's δ is a product of two factors. Each way empties one.",
            "In each case, what would a small nudge to that unit's net input do to the outputs?",
        ),
    ),
    Derive(
        name="mended_line",
        section="Trust, but check",
        symbols=_CHAIN_SYMBOLS,
        sample=_chain,
        truth="d3 * w3 * h2 * (1 - h2)",
        mistakes=(
            Mistake(
                "wrong-variable",
                "That is the faulty line, still as it was. Which weight lies between this unit "
                "and the next?",
                "d3 * w2 * h2 * (1 - h2)",
            ),
            Mistake(
                None,
                "That is the line for `d1`, and it is right. Its result is wrong because of what "
                "it is given.",
                "d2 * w2 * h1 * (1 - h1)",
            ),
        ),
        hints=(
            "Read the table from the output's end. Which is the first gradient to disagree?",
            "Look at the line that makes that layer's error signal. A signal goes back through "
            "the same weight that the unit's output went forward through.",
        ),
    ),
    Code(
        name="train_step",
        section="XOR, learned",
        truth=variants.train_step,
        inputs=_rates,
        returns=("W1", "b1", "W2", "b2"),
        uses=("backprop",),
        mistakes=variants.STEP_MISTAKES,
        hints=(
            "One call of your `backprop` gives all four gradients.",
            "Apply lesson 02's update rule to each of the four arrays, and make new ones: no `-=`.",
        ),
    ),
    _network(
        name="backprop_regression",
        section="Other outputs, other losses",
        truth=variants.REGRESSION,
        inputs=_real_targets,
        uses=("backprop",),
        mistakes=variants.REGRESSION_MISTAKES,
        hints=(
            "Differentiate ½(z − y)² with respect to z. You met the result in lesson 02.",
            "Start from a copy of your `backprop`. Do the later lines care where `D2` came from?",
        ),
    ),
    _network(
        name="backprop_squared",
        section="Other outputs, other losses",
        truth=variants.SQUARED,
        inputs=two_layer_inputs,
        uses=("backprop",),
        mistakes=variants.SQUARED_MISTAKES,
        hints=(
            "Only `D2` differs from `backprop`. Begin with the slopes with respect to `P`.",
            "Split the sum into two. The Kronecker part picks out one term; the other part is "
            "the same number for every class of a sample, times that class's probability.",
            "That number is a sum along each row. Keep its axis, so that it broadcasts.",
        ),
    ),
    Predict(
        name="zeroed_weight",
        section="A connection removed",
        options=("stays at 0", "moves"),
        truth="moves",
        explanation="A weight's gradient is its input times the error signal of the unit that it "
        "feeds. The weight's own value is in neither factor, so being 0 does not hold it there.",
        hints=(
            "Write down the gradient of one weight in the output layer.",
            "Which of its factors becomes 0 when the weight is 0?",
        ),
    ),
    _network(
        name="backprop_masked",
        section="A connection removed",
        truth=variants.backprop_masked,
        inputs=_masks,
        uses=("backprop",),
        mistakes=variants.MASK_MISTAKES,
        hints=(
            "A connection appears in three places: going forward, going back, and in its own "
            "gradient.",
            "If you call `backprop` with suitably changed weights, it takes care of two of them.",
        ),
    ),
    Code(
        name="backprop_deep",
        section="Any depth",
        truth=variants.CROSS_ENTROPY.deep,
        inputs=_depths,
        returns=("dweights", "dbiases"),
        locate=first_faulty_layer,
        mistakes=variants.DEEP_MISTAKES,
        hints=(
            "Going forward, keep the input of every layer in a list, beginning with `X`. Then "
            "`inputs[i]` is what `weights[i]` multiplies.",
            "Loop over `reversed(range(len(weights)))` with one variable `D`. First turn it into "
            "that layer's gradients, then send it back.",
            "The slope that you need on leaving layer `i` is that of the units that feed it, "
            "whose outputs are `inputs[i]`. The first layer has no such units.",
        ),
    ),
    Predict(
        name="stalled_starts",
        section="Many starts",
        options=("none", "some", "nearly all"),
        truth="some",
        explanation="Two hidden units are enough for XOR, but only if each takes up a different "
        "part of the job. From some starts they do not, and descent settles on a plateau. The "
        "gradient is exact, but it knows only the ground underfoot.",
        hints=(
            "Lesson 06 shows that a solution exists. Does descent have to find it?",
            "What if both hidden units start out drawing nearly the same line?",
        ),
    ),
    Explain(
        name="why_backwards",
        section="Many starts",
        hints=(
            "When `numerical_gradient` nudges two weights of the first layer in turn, what does it "
            "compute twice?",
            "What does one unit's δ summarise, and how many weights can use it?",
        ),
    ),
)

LESSON = Lesson(
    "07_backpropagation",
    "Backpropagation",
    EXERCISES,
    given={"sigmoid": nn.sigmoid, "sigmoid_slope": nn.sigmoid_slope, "softmax": nn.softmax},
)
