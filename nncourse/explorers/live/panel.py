"""An explorer's widgets: the controls, the picture, and the read-out beneath it."""

import asyncio
import html
from typing import TYPE_CHECKING, Any

import ipywidgets
from PIL import Image

from nncourse.explorers.live.controls import Control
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
        self.inputs = {}
        for name, control in explorer.controls.items():
            self.inputs[name] = labelled_widget(control, explorer.values[name])
            self.inputs[name].observe(self._on_change, "value")
        controls = ipywidgets.Box(list(self.inputs.values())).add_class("nncourse-controls")
        self.widget = ipywidgets.VBox([controls, self.screen.widget])
        self._waiting = False
        self._show()

    def _on_change(self, _: Any) -> None:
        """Ask for one redraw. It reads the latest values, so those in between are dropped."""
        if self._waiting:
            return
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # plain Python, where no other event can be waiting
            self._redraw()
        else:
            self._waiting = True
            loop.call_soon(self._redraw)

    def _redraw(self) -> None:
        self._waiting = False
        self.explorer.set(**{name: widget.value for name, widget in self.inputs.items()})
        self._show()

    def _show(self) -> None:
        self.screen.show(self.explorer.frame, self.explorer.readout, self.explorer.problem)


def labelled_widget(control: Control, value: Any) -> Any:
    widget: Any = control.widget()
    widget.description = control.label
    widget.value = value
    return widget
