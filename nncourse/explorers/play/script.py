"""The code that repeats a run of the playground, to the last digit."""

from typing import Any

from nncourse.explorers.play.points import FEATURES, REGRESSION_SETS
from nncourse.explorers.play.run import Run, Stretch
from nncourse.explorers.play.setup import BAD_STARTS, LIVE, YOURS, Setup


def script(run: Run, now: Setup) -> str:
    """`now` supplies the trainer's settings for a run that has not begun."""
    stretches = run.stretches or [Stretch(now)]
    first = stretches[0].setup

    def written(setup: Setup, name: str) -> str:
        value = getattr(setup, name)
        if value == YOURS:
            return _name_of(run.own[name], name)
        return f"nn.{value}" if value in BAD_STARTS else repr(value).replace("'", '"')

    features = ", ".join(FEATURES[name].code for name in first.features)
    gradient = f", gradient={written(first, 'gradient')}" if first.gradient == YOURS else ""
    lines = [
        "import numpy as np",
        *_points(run),
        "x1, x2 = points.T",
        f"inputs = np.column_stack([{features}])",
        "",
        "net = nn.Network(",
        f"    {list(run.network.sizes)}, {written(first, 'activation')}, "
        f'output="{run.network.output}", init={written(first, "init")}, seed={first.seed},',
        ")",
        "trainer = nn.Trainer(",
        "    net, inputs[:n], targets[:n], validation=(inputs[n:], targets[n:]), "
        f"seed={first.seed}{gradient},",
        "    " + " ".join(f"{name}={written(first, name)}," for name in LIVE),
        ")",
    ]
    previous = first
    for stretch in stretches:
        changed = [name for name in LIVE if getattr(stretch.setup, name) != getattr(previous, name)]
        lines += [f"trainer.{name} = {written(stretch.setup, name)}" for name in changed]
        lines.append(f"trainer.run({stretch.epochs})")
        previous = stretch.setup
    return "\n".join(lines)


def _points(run: Run) -> list[str]:
    setup = run.setup
    split = f"n = {run.points.trained}  # the first n points train; the rest are held out"
    if setup.data == YOURS:
        return [
            "from nncourse import nn",
            "",
            f"order = np.random.default_rng({setup.data_seed}).permutation(len(X))  # your X and y",
            "points, targets = np.asarray(X, dtype=float)[order], np.asarray(y)[order]",
            split,
            "points = nn.standardize(points[:n], points)[1]",
            "targets = np.unique(targets, return_inverse=True)[1]"
            if run.points.class_names
            else "targets = nn.standardize(targets[:n], targets)[1]",
        ]
    arguments = f"n={setup.samples}, noise={setup.noise}, seed={setup.data_seed}"
    if setup.data in REGRESSION_SETS:
        imports = f"nn\nfrom {REGRESSION_SETS[setup.data].__module__} import {setup.data}"
        call = f"{setup.data}({arguments})"
    else:
        imports, call = "data, nn", f"data.{setup.data}({arguments}, classes={setup.classes})"
    return [f"from nncourse import {imports}", "", f"points, targets = {call}", split]


def _name_of(own: Any, role: str) -> str:
    """What the notebook calls a function. One with no name there is `your_<role>`."""
    if isinstance(own, tuple | list):
        return f"({_name_of(own[0], role)}, {_name_of(own[1], 'slope')})"
    name = getattr(own, "__qualname__", "")
    if not name.isidentifier():
        return f"your_{role}"
    if own.__module__.startswith("nncourse.nn"):
        return f"nn.{name}"
    return f"np.{name}" if own.__module__ == "numpy" else name
