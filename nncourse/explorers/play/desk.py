"""The playground on screen: its menus, its buttons, its picture and its code."""

import html
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import ipywidgets

from nncourse.errors import CourseError
from nncourse.explorers.live.panel import Screen, soon
from nncourse.explorers.play.menus import Menus

if TYPE_CHECKING:
    from nncourse.explorers.play.playground import Playground

FRAMES_A_SECOND = 30
SLOWEST_FRAME = 0.05  # seconds: fewer epochs go into a frame if it takes longer than this
LONGEST_PLAY = 10_000  # frames: about five minutes, after which a forgotten run pauses


class Desk:
    def __init__(self, playground: "Playground") -> None:
        self.playground = playground
        self.menus = Menus(self._change)
        self.screen = Screen(playground.picture)

        # The browser keeps time. It sends a tick only once the kernel has taken up the last, so
        # frames never queue up, controls get their turn, and closing the tab ends the training.
        self.clock = ipywidgets.Play(max=LONGEST_PLAY, interval=1000 // FRAMES_A_SECOND)
        self.clock.layout.display = "none"
        self.clock.observe(lambda _: soon(self._tick), "value")
        self.clock.observe(self._show_playing, "playing")
        self.speed = ipywidgets.Dropdown(
            description="epochs a frame", options=[1, 3, 10, 30], value=3
        )
        self._affordable = 3

        self.play = _button("Play", "play", self._play_or_pause)
        self.play.button_style = "primary"
        self.buttons = [
            self.play,
            _button("Step", "step-forward", self._step),
            _button("Reset", "undo", playground.reset),
            _button("New weights", "random", lambda: self._next("seed")),
            _button("New points", "random", lambda: self._next("data_seed")),
        ]
        bar = ipywidgets.HBox([*self.buttons, self.speed, self.clock]).add_class("nncourse-bar")
        self.code = ipywidgets.HTML()
        self.fold = ipywidgets.Accordion([self.code], titles=["Code for this run"])
        self.fold.observe(self._show_code, "selected_index")
        self.widget = ipywidgets.VBox([self.menus.widget, bar, self.screen.widget, self.fold])
        self.widget.add_class("nncourse-playground")
        playground.watchers.append(self._show)
        self._show()

    def leave(self) -> None:
        self.clock.playing = False
        self.playground.watchers.remove(self._show)

    def _tick(self) -> None:
        if not self.clock.playing:  # it was on its way when the learner pressed Pause
            return
        epochs, began = min(self.speed.value, self._affordable), time.perf_counter()
        self.playground.step(epochs)
        seconds = time.perf_counter() - began
        self._affordable = max(1, int(epochs * SLOWEST_FRAME / seconds))
        if self.playground.problem or self.playground.run.history.diverged:
            self.clock.playing = False

    def _play_or_pause(self) -> None:
        if not self.clock.playing:
            self.clock.value = 0
        self.clock.playing = not self.clock.playing

    def _step(self) -> None:
        self.clock.playing = False
        self.playground.step()

    def _next(self, seed: str) -> None:
        self._change(**{seed: getattr(self.playground.setup, seed) + 1})

    def _change(self, **settings: Any) -> None:
        try:
            self.playground.set(**settings)
        except CourseError as error:
            self.menus.show(self.playground.setup, self.playground.own, force=True)
            self.screen.show(self.playground.frame, "", str(error))

    def _show(self) -> None:
        shown = self.playground
        self.menus.show(shown.setup, shown.own)
        self.screen.show(shown.frame, shown.readout, shown.problem)
        self._show_code()

    def _show_playing(self, _: Any) -> None:
        self.play.icon = "pause" if self.clock.playing else "play"
        self.play.description = self.play.icon.capitalize()

    def _show_code(self, _: Any = None) -> None:
        if self.fold.selected_index is not None:
            code = "" if self.playground.problem else self.playground.code()
            self.code.value = f"<pre>{html.escape(code)}</pre>"


def _button(words: str, icon: str, action: Callable[[], None]) -> ipywidgets.Button:
    button = ipywidgets.Button(description=words, icon=icon)
    button.on_click(lambda _: action())
    return button
