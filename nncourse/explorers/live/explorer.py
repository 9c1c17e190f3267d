"""An explorer: a picture, some controls, and a function that changes the one by the other."""

from collections.abc import Callable
from typing import Any

from PIL import Image

from nncourse.explorers.live.controls import Control
from nncourse.explorers.live.painter import Painter
from nncourse.explorers.live.panel import Panel
from nncourse.explorers.live.stage import present
from nncourse.explorers.live.trouble import attempt
from nncourse.plots import Picture


class Explorer:
    """Shows itself, with its controls, as the last value of a cell.

    `update` gets the value of each control by name and changes the picture's artists in place.
    It may return a line or two of plain text, the read-out. If it raises, `problem` says why
    and the last good frame stays.
    """

    def __init__(
        self, picture: Picture, update: Callable[..., str | None], /, **controls: Control
    ) -> None:
        self.picture = picture
        self.update = update
        self.controls = controls
        self.values = {name: control.start for name, control in controls.items()}
        self.readout = ""
        self.problem = ""
        self._painter = Painter(picture.figure)
        self.frame = Image.new("RGB", self._painter.canvas.get_width_height(), "white")
        self.set()
        if self.problem:
            attempt(self._paint)  # the bare axes

    def set(self, **values: Any) -> None:
        """Give some controls new values, and bring `frame` and `readout` up to date."""
        if unknown := values.keys() - self.controls.keys():
            raise TypeError(f"No control is named {min(unknown)}; there are {[*self.controls]}.")
        self.values.update(values)
        self.readout = ""
        self.problem = attempt(self._update_and_paint)

    def _update_and_paint(self) -> None:
        self.readout = self.update(**self.values) or ""
        self._paint()

    def _paint(self) -> None:
        self.frame = self._painter.paint()

    def _ipython_display_(self) -> None:
        panel = Panel(self)
        present(panel.widget, self.picture, self.frame, self.problem or self.readout)

    def __repr__(self) -> str:
        return f"<Explorer: {self.picture.alt}>"
