"""Lesson 16: a classifier from the learner's own parts, its mistakes, and its filters."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nncourse import nn
from nncourse.checking.kinds import Code, Edge, Explain, Lesson, Mistake, Predict, Property
from nncourse.exercises.parts.scoring import CLASSES, score

Array = np.ndarray


# Truth


def confusion_matrix(labels: Array, predicted: Array, classes: int) -> Array:
    counts = np.zeros((classes, classes), int)
    np.add.at(counts, (labels, predicted), 1)
    return counts


def train_and_predict(X: Array, labels: Array, X_new: Array, rng: np.random.Generator) -> Array:
    mean = X.mean(axis=0)
    sizes = [X.shape[1], 100, CLASSES]
    network = nn.Network(sizes, "relu", init="he_normal", seed=rng, dtype=np.float32)
    nn.train(
        network,
        X - mean,
        labels,
        epochs=15,
        lr=lambda t: nn.step_decay(0.005, t, 0.2, 10),
        batch_size=100,
        optimizer="adam",
        seed=rng,
        quiet=True,
    )
    return network.classify(X_new - mean)


def slide_filter(image: Array, weights: Array) -> Array:
    return _products(image, weights).sum(axis=(2, 3))


def _products(image: Array, weights: Array) -> Array:
    return sliding_window_view(image, weights.shape) * weights


# Inputs


def _label_pairs(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 1, 1, 2, 2]), 3
    for count, classes in ((17, 3), (40, 5), (23, 4)):
        # Every class occurs in both, so that only the edge below turns on `classes`.
        labels = np.arange(count) % classes
        yield rng.permutation(labels), rng.permutation(np.r_[labels[3:], 0, 0, 1]), classes
    yield Edge((np.array([0, 2, 2]), np.array([2, 2, 0]), 4), "classes that never occur")


def _images(rng: np.random.Generator) -> Iterator[tuple | Edge]:
    yield np.array([[1.0, 2, 0, 1], [0, 3, 1, 2], [4, 0, 2, 5]]), np.array([[1.0, 2], [0, -1]])
    for image, weights in (((6, 6), (3, 3)), ((5, 8), (2, 3)), ((7, 4), (3, 1))):
        yield rng.random(image), rng.normal(size=weights)
    yield Edge((rng.random((3, 5)), rng.normal(size=(3, 4))), "a filter as tall as the image")


# Wrong answers to recognise


def _marked_once(labels: Array, predicted: Array, classes: int) -> Array:
    return np.minimum(confusion_matrix(labels, predicted, classes), 1)


def _row_shares(labels: Array, predicted: Array, classes: int) -> Array:
    counts = confusion_matrix(labels, predicted, classes)
    return counts / counts.sum(axis=1, keepdims=True)


_CONFUSION_MISTAKES = (
    Mistake(
        "transpose",
        "Your rows are the predicted classes. The task has the true classes in the rows.",
        lambda labels, predicted, classes: confusion_matrix(predicted, labels, classes),
    ),
    Mistake(
        "missing-term",
        "A pair that occurs many times is counted once. With index arrays, `A[i, j] += 1` adds 1 "
        "to each entry named, however often it is named, and so does `= 1` in a loop. How can "
        "every sample add its own 1?",
        _marked_once,
    ),
    Mistake(
        "broadcast",
        "All your rows are the same. `[row] * n` repeats one and the same list, so a count that "
        "is added to one row appears in all of them.",
        lambda labels, predicted, classes: [np.bincount(predicted, minlength=classes)] * classes,
    ),
    Mistake("scale", "Those are shares of each row. The task asks for counts.", _row_shares),
)

_FILTER_MISTAKES = (
    Mistake(
        "other-convention",
        "Your filter is turned through half a circle, as in the convolution of signal processing. "
        "Here it is laid on the image as it is.",
        lambda image, weights: slide_filter(image, weights[::-1, ::-1]),
    ),
    Mistake(
        "scale",
        "You take the mean over the patch. A dot product is a sum.",
        lambda image, weights: _products(image, weights).mean(axis=(2, 3)),
    ),
    Mistake(
        "broadcast",
        "The last row and the last column are missing. If the filter were as large as the image, "
        "in how many places would it fit?",
        lambda image, weights: slide_filter(image, weights)[:-1, :-1],
    ),
    Mistake(
        "transpose",
        "You take the matrix product of patch and filter. Each weight should meet only the pixel "
        "that lies under it.",
        lambda image, weights: (sliding_window_view(image, weights.shape) @ weights).sum((2, 3)),
    ),
)

EXERCISES = (
    Code(
        name="confusion_matrix",
        section="A baseline",
        truth=confusion_matrix,
        inputs=_label_pairs,
        mistakes=_CONFUSION_MISTAKES,
        hints=(
            "Start from a table of zeros. Each sample belongs to exactly one entry of it.",
            "`zip(labels, predicted)` gives the row and the column of each sample in turn.",
        ),
    ),
    Predict(
        name="linear_on_negatives",
        section="A harder round",
        truth=25,
        within=8,
        explanation="Turning an image into its negative reverses what every pixel says. A weight "
        "that votes for the right class on one half of the images votes against it on the other.",
        hints=(
            "Subtract ½ from every pixel. What does making a negative do to the image then?",
            "A linear score has a fixed weight for each pixel. Can the score for trousers be high "
            "both at x and at −x, and yet low for other things?",
        ),
    ),
    Property(
        name="train_and_predict",
        section="Your network",
        truth=train_and_predict,
        test=score,
        cpu_budget=20,
        hints=(
            "Work in stages. First prepare the inputs, draw the weights, and return the labels "
            "that the untrained network gives: the check should report about 10%. Then add the "
            "loop, and print the loss on `X` after each epoch. The check shows what you print.",
            "In each epoch, deal new mini-batches. For each, get the four gradients, and step each "
            "of the four arrays. If your optimizer has a memory, every array needs its own, kept "
            "from step to step, and Adam's `t` counts steps, not epochs.",
            "One hidden layer of about 100 ReLUs is enough, with batches of 50 to 100 and 15 "
            "epochs. Try a rate near 0.05 for plain descent, or near 0.002 for Adam.",
        ),
    ),
    Explain(
        name="why_hidden_layer",
        section="Your network",
        hints=(
            "Take one pixel in the middle of the image and one in a corner. For which pairs of "
            "their values is there cloth in the middle? Where have you seen that pattern?",
            "What do relu(z) and relu(−z) add up to? On ordinary images, how far does one weighted "
            "sum for each class already get?",
        ),
    ),
    Predict(
        name="best_match",
        section="Weights as filters",
        options=("itself", "another sandal", "something else"),
        truth="something else",
        explanation="A dot product is the cosine times both lengths. An image that is dark all "
        "over covers the whole of the sandal, and more darkly than the sandal does.",
        hints=(
            "Write the dot product with the two lengths and the angle, as in lesson 01.",
            "Does ink outside the sandal's outline lower the score?",
        ),
    ),
    Code(
        name="slide_filter",
        section="One filter, in every place",
        truth=slide_filter,
        inputs=_images,
        mistakes=_FILTER_MISTAKES,
        hints=(
            "First find the shape of the result. In how many places does a filter 3 wide fit into "
            "a row of 5 pixels?",
            "Two loops will do. At row i and column j, slice out the patch that has the filter's "
            "shape and its top left corner there.",
        ),
    ),
)

LESSON = Lesson("16_capstone", "Capstone", EXERCISES)
