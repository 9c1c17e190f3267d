"""One run of training, from its first weights on, with a record of how it was steered."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nncourse import nn
from nncourse.explorers.play.points import generated_points, own_points
from nncourse.explorers.play.setup import BAD_STARTS, LIVE, YOURS, Setup


@dataclass
class Stretch:
    """Some epochs that were trained with the same settings."""

    setup: Setup
    epochs: int = 0
    diverged: bool = False


class Run:
    def __init__(self, setup: Setup, own: dict[str, Any]) -> None:
        self.setup, self.own = setup, own
        self.stretches: list[Stretch] = []
        split = (setup.train_share, setup.data_seed)
        if setup.data == YOURS:
            X, y = own["data"]
            self.points = own_points(X, y, *split)
        else:
            self.points = generated_points(
                setup.data, setup.samples, setup.noise, setup.classes, *split
            )
        X = self.points.inputs(self.points.X, setup.features)
        y, n = self.points.targets, self.points.trained
        self.training, self.held_out = (X[:n], y[:n]), (X[n:], y[n:])

        classes = len(self.points.class_names)
        self.network = nn.Network(
            [len(setup.features), *setup.hidden, classes or 1],
            self._value(setup, "activation"),
            output="softmax" if classes else "identity",
            init=BAD_STARTS.get(setup.init) or self._value(setup, "init"),
            seed=setup.seed,
        )
        self._trainer = nn.Trainer(
            self.network,
            *self.training,
            validation=self.held_out,
            seed=setup.seed,
            gradient=own["gradient"] if setup.gradient == YOURS else None,
            quiet=True,
        )
        self.history = self._trainer.history
        self.first_losses = self.network.loss(*self.training), self.network.loss(*self.held_out)
        self.caution = self._caution() if setup.gradient == YOURS else ""

    def train(self, epochs: int, setup: Setup) -> None:
        """Go on for some epochs, with the settings in `setup` that may change during a run."""
        if not epochs:
            return
        for name in LIVE:
            setattr(self._trainer, name, self._value(setup, name))
        before = self.history.epochs
        self._trainer.run(epochs)
        if not self.stretches or self.stretches[-1].setup != setup or self.stretches[-1].diverged:
            self.stretches.append(Stretch(setup))
        # An epoch that diverges is not in the history, but it did use up random numbers.
        self.stretches[-1].epochs += self.history.epochs - before + self.history.diverged
        self.stretches[-1].diverged = self.history.diverged

    def summary(self) -> str:
        parts = [f"Epoch {self.history.epochs}"]
        for name, samples in (("training", self.training), ("held out", self.held_out)):
            part = f"{name}: loss {self.network.loss(*samples):.3f}"
            if self.points.class_names:
                part += f", {self.network.accuracy(*samples):.0%} right"
            parts.append(part)
        return "\n".join(filter(None, ["   ·   ".join(parts), self.history.reason, self.caution]))

    def _value(self, setup: Setup, name: str) -> Any:
        value = getattr(setup, name)
        return self.own[name] if value == YOURS else value

    def _caution(self) -> str:
        """A gradient function is written for one activation, and the menu offers many."""
        own, built_in = self.network.copy(), self.network.copy()
        nn.train(own, *self.training, epochs=1, lr=1, gradient=self.own["gradient"], quiet=True)
        nn.train(built_in, *self.training, epochs=1, lr=1, quiet=True)
        if np.allclose(own.parameters, built_in.parameters):
            return ""
        return (
            f"Your function does not give the gradient of this network ({self.setup.activation} "
            f"units, {self.network.output} output). Was it written for another?"
        )
