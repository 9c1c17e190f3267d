"""Record PyTorch's optimizers, so that the tests can follow them without PyTorch.

pip install -e ".[benchmarks]"
python -m tests.nn.record_pytorch
"""

from pathlib import Path

import numpy as np

RECORD = Path(__file__).with_name("pytorch_paths.npz")
START = np.array([1.5, -2.0, 0.3])
STEPS = 100

# Our step's name and settings, then PyTorch's optimizer and its settings. No value is a default,
# and eps is large enough for its place in the formula to show.
ADAM = {"lr": 0.05, "beta1": 0.8, "beta2": 0.95, "eps": 1e-3}
TORCH_ADAM = {"lr": 0.05, "betas": (0.8, 0.95), "eps": 1e-3}
CASES = {
    "sgd": ({"lr": 0.02}, "SGD", {"lr": 0.02}),
    "momentum": ({"lr": 0.05, "alpha": 0.8}, "SGD", {"lr": (1 - 0.8) * 0.05, "momentum": 0.8}),
    "heavy_ball": ({"lr": 0.02, "alpha": 0.8}, "SGD", {"lr": 0.02, "momentum": 0.8}),
    "rmsprop": (
        {"lr": 0.02, "rho": 0.8, "eps": 1e-3},
        "RMSprop",
        {"lr": 0.02, "alpha": 0.8, "eps": 1e-3},
    ),
    "adadelta": (
        {"lr": 0.7, "rho": 0.8, "eps": 1e-4},
        "Adadelta",
        {"lr": 0.7, "rho": 0.8, "eps": 1e-4},
    ),
    "adam": (ADAM, "Adam", TORCH_ADAM),
    "amsgrad": (ADAM, "Adam", TORCH_ADAM | {"amsgrad": True}),
}


def gradient(w, t):
    """A ravine whose floor keeps moving, so that no optimizer comes to rest."""
    return np.array([10.0, 1.0, 0.1]) * (w - np.sin(t / 7)) + 0.3 * np.cos(w[::-1])


def record():
    import torch

    paths = {}
    for name, (_, kind, settings) in CASES.items():
        w = torch.tensor(START, requires_grad=True)
        optimizer = getattr(torch.optim, kind)([w], **settings)
        paths[name] = []
        for t in range(1, STEPS + 1):
            w.grad = torch.tensor(gradient(w.detach().numpy(), t))
            optimizer.step()
            paths[name].append(w.tolist())
    np.savez(RECORD, version=str(torch.__version__), **paths)


if __name__ == "__main__":
    record()
