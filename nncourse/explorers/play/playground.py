"""The playground: a run of training that can be steered, stepped and shown."""

import threading
from collections.abc import Callable
from typing import Any

from PIL import Image

from nncourse import nn
from nncourse.errors import CourseError
from nncourse.explorers.live.stage import present
from nncourse.explorers.live.trouble import attempt
from nncourse.explorers.play.desk import Desk
from nncourse.explorers.play.points import checked_arrays
from nncourse.explorers.play.run import Run
from nncourse.explorers.play.script import script
from nncourse.explorers.play.setup import LIVE, NAMES, YOURS, Setup
from nncourse.explorers.play.view import HEIGHT, WIDTH, View, blank_picture
from nncourse.nn.arguments import whole_number


def playground(data: Any = "moons", *, epochs: int = 0, **settings: Any) -> "Playground":
    """Train a small network on points in the plane, live. Make this the last line of a cell.

    The keywords say where the controls start, and `epochs` trains that long beforehand.

    data        blobs, xor, moons, disc, rings or spirals; for regression plane or bumps;
                or your own (X, y), where X is (N, 2) and y holds labels or real numbers
                also: classes=2, noise=0.1, samples=200, train_share=0.5, data_seed=0
    features    any of "x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(5*x1)", "sin(5*x2)"
    hidden      the units in each hidden layer, such as [8, 4]
    activation  a name in nn.ACTIVATIONS, or your own (relu, relu_slope)
    init        a name in nn.INITIALIZERS, or your own he_normal
    optimizer   a name in nn.STEPS, or your own adam_step
                also: lr=0.3, batch_size=16, l2=0, l1=0, dropout=0, seed=0
    gradient    your own backprop_deep
    """
    shown = Playground(data=data, **settings)
    if whole_number("epochs", epochs, least=0):
        shown.step(epochs)
    return shown


class Playground:
    """`run` holds the network and its history; `frame`, `readout` and `problem` are on screen."""

    def __init__(self, **settings: Any) -> None:
        self.setup = Setup()
        self.own: dict[str, Any] = {}
        self.picture = blank_picture()[0]
        self.frame = Image.new("RGB", (WIDTH, HEIGHT), "white")
        self.readout = self.problem = ""
        self.watchers: list[Callable[[], None]] = []
        self._view: View | None = None
        # JupyterLab may deliver a widget's events on another thread than the one that runs cells.
        self._lock = threading.RLock()
        self.set(**settings)

    @property
    def run(self) -> Run:
        if self._view is None:
            raise CourseError(f"There is no run. {self.problem}")
        return self._view.run

    def set(self, **settings: Any) -> None:
        """Change some settings. Any but the optimizer's and the penalties start a new run."""
        with self._lock:
            brought = {
                name: _checked_own(name, value)
                for name, value in settings.items()
                if name in NAMES and not isinstance(value, str)
            }
            own = self.own | brought
            setup = self.setup.changed(settings | dict.fromkeys(brought, YOURS), own)
            changed = {
                name for name in settings if getattr(setup, name) != getattr(self.setup, name)
            }
            self.setup, self.own = setup, own
            if brought or not changed <= set(LIVE):
                self._view = None
            self.step(0)

    def reset(self) -> None:
        """Go back to the first weights."""
        with self._lock:
            self._view = None
            self.step(0)

    def step(self, epochs: int = 1) -> None:
        """Train for some epochs, and show the result."""
        epochs = whole_number("epochs", epochs, least=0)
        with self._lock:
            self.problem = attempt(lambda: self._advance(epochs))
            if self.problem:
                self._view, self.readout = None, ""  # half a step is no run to go on with
            for watcher in self.watchers:
                watcher()

    def code(self) -> str:
        """Python that repeats the current run exactly, with every change made on the way."""
        with self._lock:
            return script(self.run, self.setup)

    def _advance(self, epochs: int) -> None:
        self._view = self._view or View(Run(self.setup, self.own))
        self._view.run.train(epochs, self.setup)
        self.frame, self.readout = self._view.paint(), self._view.run.summary()

    def _ipython_display_(self) -> None:
        desk = Desk(self)
        present(desk.widget, self.picture, self.frame, self.problem or self.readout, desk.leave)

    def __repr__(self) -> str:
        return f"<Playground: {self.problem or self.readout}>"


def _checked_own(name: str, value: Any) -> Any:
    if name == "data":
        return checked_arrays(value)
    if name == "activation":
        if not isinstance(value, tuple | list) or len(value) != 2 or not all(map(callable, value)):
            raise CourseError("activation must be a name, or a pair of functions (f, slope).")
    elif not callable(value) and not (name == "optimizer" and isinstance(value, nn.Optimizer)):
        raise CourseError(f"{name} must be a name or a function, not {value!r}.")
    return value
