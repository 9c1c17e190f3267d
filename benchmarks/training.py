"""Time the trainer beside scikit-learn and PyTorch: python -m benchmarks.training

All three start from the same weights and take the same shuffled batches, in one number
type, on one thread. Repeats are interleaved, and each side's best CPU time counts. Only the
training call is timed. scikit-learn and this trainer check their input and record the loss within
that call; the PyTorch loop does neither. For two classes scikit-learn has one logistic output in
place of two, which is a little less work, and so its final loss differs there.

With --no-shuffle, scikit-learn skips its costly indexing and is much quicker on small networks.
Unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE if they are set: they slow NumPy but not PyTorch.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
from rich.console import Console
from rich.table import Table
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from nncourse import data, nn

SEED = 0
GOAL = 5.0  # at lesson sizes
# sizes, batch size, epochs, floor
NETWORKS = [
    ((2, 20, 2), 32, 20, 4.0),
    ((64, 64, 10), 32, 20, 4.0),
    ((784, 256, 10), 128, 5, 1.2),
]
RATES = {"sgd": 0.05, "heavy_ball": 0.01, "adam": 0.001}


@dataclass
class Job:
    start: nn.Network
    X: np.ndarray
    y: np.ndarray
    activation: str
    optimizer: str
    batch_size: int
    epochs: int
    shuffle: bool

    def batches(self) -> Callable[..., list[np.ndarray]]:
        """A stand-in for `nn.minibatches` that deals what scikit-learn deals from SEED."""
        state, order = np.random.RandomState(SEED), np.arange(len(self.X))

        def deal(n: int, size: int, rng: object) -> list[np.ndarray]:
            if self.shuffle:
                order[:] = order[state.permutation(n)]
            return [order[start : start + size] for start in range(0, n, size)]

        return deal


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def time_nncourse(job: Job) -> tuple[float, float]:
    """The seconds taken, and the final loss."""
    net, batches = job.start.copy(), job.batches()
    settings = {"lr": RATES[job.optimizer], "optimizer": job.optimizer, "quiet": True}
    seconds = cpu_seconds(
        lambda: nn.train(
            net, job.X, job.y, job.epochs, batch_size=job.batch_size, batches=batches, **settings
        )
    )
    return seconds, net.loss(job.X, job.y)


def time_scikit_learn(job: Job) -> tuple[float, float]:
    model = MLPClassifier(
        job.start.sizes[1:-1],
        job.activation,
        solver="adam" if job.optimizer == "adam" else "sgd",
        learning_rate_init=RATES[job.optimizer],
        momentum=0.9 if job.optimizer == "heavy_ball" else 0.0,
        nesterovs_momentum=False,
        alpha=0.0,
        batch_size=job.batch_size,
        shuffle=job.shuffle,
        random_state=SEED,
        warm_start=True,
        max_iter=1,
        n_iter_no_change=job.epochs + 2,
    )
    model.fit(job.X, job.y)  # only to create the arrays that the next lines overwrite
    ours = [*job.start.weights, *job.start.biases]
    for theirs, values in zip(model.coefs_ + model.intercepts_, ours, strict=True):
        theirs[:] = values[..., -theirs.shape[-1] :]
    model.set_params(max_iter=job.epochs)
    seconds = cpu_seconds(lambda: model.fit(job.X, job.y))
    return seconds, log_loss(job.y, model.predict_proba(job.X))


def time_pytorch(job: Job) -> tuple[float, float]:
    import torch

    torch.set_num_threads(1)
    layers = []
    for W, b in zip(job.start.weights, job.start.biases, strict=True):
        linear = torch.nn.Linear(*W.shape)
        linear.load_state_dict(
            {"weight": torch.tensor(W.T.copy()), "bias": torch.tensor(b)}, assign=True
        )
        layers += [linear, torch.nn.ReLU() if job.activation == "relu" else torch.nn.Tanh()]
    model = torch.nn.Sequential(*layers[:-1])
    lr = RATES[job.optimizer]
    if job.optimizer == "adam":
        optimizer = torch.optim.Adam(model.parameters(), lr, fused=True)
    else:
        momentum = 0.9 if job.optimizer == "heavy_ball" else 0.0
        optimizer = torch.optim.SGD(model.parameters(), lr, momentum, fused=True)
    X, y = torch.from_numpy(job.X), torch.from_numpy(job.y)
    batches = job.batches()

    def train() -> None:
        for _ in range(job.epochs):
            for rows in map(torch.from_numpy, batches(len(X), job.batch_size, None)):
                inputs, labels = X.index_select(0, rows), y.index_select(0, rows)
                optimizer.zero_grad()
                torch.nn.functional.cross_entropy(model(inputs), labels).backward()
                optimizer.step()

    return cpu_seconds(train), torch.nn.functional.cross_entropy(model(X), y).item()


def samples_for(inputs: int, n: int, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    if inputs == 2:
        X, y = data.moons(n)
    else:
        X, y = data.fashion_mnist().split(n, 0, 0).train
        if inputs == 64:
            X = data.pool(X.reshape(n, 28, 28)[:, 2:-2, 2:-2], 8).reshape(n, 64)
    return X.astype(dtype), y


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    parser.add_argument("--activation", choices=["relu", "tanh"], default="relu")
    parser.add_argument("--optimizers", nargs="+", choices=list(RATES), default=list(RATES))
    parser.add_argument("--shuffle", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    sides = {"nncourse": time_nncourse, "scikit-learn": time_scikit_learn}
    if find_spec("torch"):
        sides["PyTorch"] = time_pytorch
    else:
        print('PyTorch is not installed, so it is left out: pip install -e ".[benchmarks]"')
    kernels = {pool.get("architecture") for pool in threadpool_info()} - {None}
    table = Table(
        "network", "batch", "optimizer", *sides, "ratio", "floor", "goal",
        title=f"Microseconds a step (final loss); {options.activation}, {options.dtype}",
        caption=f"The ratio is against the faster peer. BLAS kernel: {', '.join(kernels)}.",
    )  # fmt: skip
    for sizes, batch_size, epochs, floor in NETWORKS:
        X, y = samples_for(sizes[0], options.samples, options.dtype)
        start = nn.Network(sizes, options.activation, dtype=options.dtype)
        steps = epochs * len(range(0, len(X), batch_size))
        for optimizer in options.optimizers:
            job = Job(
                start, X, y, options.activation, optimizer, batch_size, epochs, options.shuffle
            )
            with threadpool_limits(1):
                repeats = [[side(job) for side in sides.values()] for _ in range(options.repeats)]
            best = [min(results) for results in zip(*repeats, strict=True)]
            ratio = min(best[1:])[0] / best[0][0]
            table.add_row(
                "-".join(map(str, sizes)),
                str(batch_size),
                optimizer,
                *(f"{seconds / steps * 1e6:.1f} ({loss:.3f})" for seconds, loss in best),
                f"{ratio:.2f}",
                verdict(ratio, floor),
                verdict(ratio, GOAL) if batch_size == 32 else "",
            )
    Console(width=130).print(table)


def verdict(ratio: float, target: float) -> str:
    return f"{target:g} {'met' if ratio >= target else 'MISSED'}"


if __name__ == "__main__":
    main()
