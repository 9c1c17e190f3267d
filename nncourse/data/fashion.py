"""A balanced subset of Fashion-MNIST: 6,000 grey pictures of clothes, 600 in each of 10 classes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nncourse.data.samples import Samples, Seed, corrupt_labels
from nncourse.errors import CourseError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

CLASS_NAMES = (
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Ankle boot",
)


class Splits(NamedTuple):
    """Three sets with no picture in common."""

    train: Samples
    validation: Samples
    test: Samples


@dataclass(frozen=True, eq=False)
class FashionMNIST:
    images: np.ndarray  # (6000, 28, 28) bytes: 0 is the background, 255 the strongest ink
    labels: np.ndarray  # (6000,) positions in class_names
    class_names: tuple[str, ...] = CLASS_NAMES

    def split(
        self,
        train: int = 4000,
        validation: int = 1000,
        test: int = 1000,
        *,
        side: int = 28,
        wrong_labels: float = 0.0,
        seed: Seed = 0,
        dtype: DTypeLike = np.float64,
    ) -> Splits:
        """Shuffled, balanced sets of these sizes. Each X is (N, side * side), from 0 to 1.

        `wrong_labels` is the share of training labels to spoil; the other two sets stay clean.
        For one seed, a larger training set holds a smaller one's pictures, and leaves the other
        two sets as they were.
        """
        total = len(self.labels)
        sizes = (train, validation, test)
        if not all(isinstance(n, int | np.integer) and n >= 0 for n in sizes) or sum(sizes) > total:
            raise CourseError(
                f"The three sizes must be whole numbers that add up to at most {total}, "
                f"not {train}, {validation} and {test}."
            )
        rng = np.random.default_rng(seed)
        order = self._classes_in_turn(rng)
        held_out = order[total - validation - test :]

        def shuffled(chosen: np.ndarray) -> Samples:
            chosen = rng.permutation(chosen)
            pixels = pool(self.images[chosen], side).reshape(len(chosen), side * side) / 255
            return Samples(pixels.astype(dtype, copy=False), self.labels[chosen])

        # The training set is drawn last, so that its size has no effect on the other two.
        test_set, validation_set = shuffled(held_out[validation:]), shuffled(held_out[:validation])
        X, y = shuffled(order[:train])
        y = corrupt_labels(y, wrong_labels, len(self.class_names), rng)
        return Splits(Samples(X, y), validation_set, test_set)

    def _classes_in_turn(self, rng: np.random.Generator) -> np.ndarray:
        """A random order that cycles through the classes, so that any stretch is balanced."""
        members = [np.flatnonzero(self.labels == k) for k in range(len(self.class_names))]
        return np.column_stack([rng.permutation(indices) for indices in members]).ravel()


def fashion_mnist() -> FashionMNIST:
    """All 6,000 pictures. Call `.split()` on the result for rows that a network can take."""
    images, labels = _read_file()
    return FashionMNIST(images.copy(), labels.astype(int))


def pool(images: np.ndarray, side: int) -> np.ndarray:
    """Shrink (N, 28, 28) pictures to (N, side, side) by averaging square blocks of pixels."""
    width = images.shape[-1]
    sides = [n for n in range(width, 0, -1) if width % n == 0]
    if side not in sides:
        raise CourseError(f"side must be one of {sides}, not {side!r}.")
    block = width // side
    pooled = np.zeros((len(images), side, side))
    for i, j in np.ndindex(block, block):
        pooled += images[:, i::block, j::block]
    pooled /= block**2
    return pooled


@cache
def _read_file() -> tuple[np.ndarray, np.ndarray]:
    path = files("nncourse.data") / "files" / "fashion_mnist.npz"
    with path.open("rb") as file, np.load(file) as arrays:
        return arrays["images"], arrays["labels"]
