"""An explorer's widgets: the controls, the picture, and the read-out beneath it."""

import asyncio
import html
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets
from PIL import Image

from nncourse.explorers.live.painter import encode_frame
from nncourse.plots import Picture

if TYPE_CHECKING:
    from nncourse.explorers.live.explorer import Explorer


class Screen:
    """The widgets that show a frame and its read-out."""

    def __init__(self, picture: Picture) -> None:
        self.image = ipywidgets.Image(format="jpeg", width=picture.width)
        self.image.add_class("nncourse-frame")
        # The image widget has no alt attribute, so an element that takes no room carries it.
        alt = ipywidgets.HTML(f'<div role="img" aria-label="{html.escape(picture.alt)}"></div>')
        self.text = ipywidgets.HTML()
        self.widget = ipywidgets.VBox([alt.add_class("nncourse-alt"), self.image, self.text])

    def show(self, frame: Image.Image, readout: str, problem: str) -> None:
        self.image.value = encode_frame(frame)
        kind = "nncourse-problem" if problem else "nncourse-readout"
        words = html.escape(problem or readout)
        self.text.value = f'<div class="{kind}">{words}</div>' if words else ""


class Panel:
    def __init__(self, explorer: "Explorer") -> None:
        self.explorer = explorer
        self.screen = Screen(explorer.picture)
        self.inputs: dict[str, Any] = {}
        for name, control in explorer.controls.items():
            self.inputs[name] = control.widget(explorer.values[name])
            self.inputs[name].description = control.label
            self.inputs[name].observe(partial(self._on_change, name), "value")
        controls = ipywidgets.Box(list(self.inputs.values())).add_class("nncourse-controls")
        self.widget = ipywidgets.VBox([controls, self.screen.widget])
        self._waiting: dict[str, Any] = {}
        self._show()

    def _on_change(self, name: str, _: Any) -> None:
        """Ask for one redraw. It takes the latest values, so those in between are dropped."""
        asked = bool(self._waiting)
        self._waiting[name] = self.explorer.controls[name].read(self.inputs[name])
        if not asked:
            soon(self._redraw)

    def _redraw(self) -> None:
        values, self._waiting = self._waiting, {}
        self.explorer.set(**values)
        self._show()

    def _show(self) -> None:
        self.screen.show(self.explorer.frame, self.explorer.readout, self.explorer.problem)


def soon(action: Callable[[], None]) -> None:
    """Do `action` once the kernel has answered this event, so the browser can send its next."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # plain Python, where no other event can be waiting
        action()
    else:
        loop.call_soon(action)
