"""Put live widgets in a cell's output, and close them when the cell is run again."""

import html
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import ipywidgets
from IPython import get_ipython
from IPython.display import display
from PIL import Image

from nncourse.plots import Picture
from nncourse.plots.kit.picture import encode_png

MOST_LIVE = 16  # beyond this many in one kernel, the oldest turns back into its still picture
STYLE = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
# In a reopened notebook JupyterLab prints an error where the widget was, just above its still.
HIDE_LOST_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .nncourse-still):not(:has(.nncourse-explorer)) "
    "{ display: none }</style>"
)


@dataclass
class _Shown:
    cell: str | None
    run: str | None
    widget: ipywidgets.Widget
    on_close: Callable[[], None] | None


_shown: list[_Shown] = []


def present(
    widget: ipywidgets.Box,
    picture: Picture,
    frame: Image.Image,
    words: str,
    on_close: Callable[[], None] | None = None,
) -> None:
    """Display `widget`, and a still of `frame` and `words` for wherever widgets cannot run.

    The style that hides the still travels inside the widget. So the still is seen exactly when
    the widget is not: in an exported page, or a notebook reopened without its kernel.
    """
    cell, run = _current_cell()
    for old in [old for old in _shown if cell and old.cell == cell and old.run != run]:
        _retire(old)
    if len(_shown) >= MOST_LIVE:
        _retire(_shown[0])

    still = f"nncourse-still-{uuid.uuid4().hex}"
    hide = f".{still}, .jp-OutputArea-child:has(.{still}) {{ display: none !important }}"
    style = ipywidgets.HTML(f"<style>{STYLE}{hide}</style>", layout={"display": "none"})
    root = ipywidgets.VBox([style, widget]).add_class("nncourse-explorer")
    _shown.append(_Shown(cell, run, root, on_close))

    bundle = picture.bundle(encode_png(frame))
    bundle["text/html"] = (
        f'<div class="nncourse-still {still}">{HIDE_LOST_WIDGET}{bundle["text/html"]}'
        f'<p style="white-space: pre-wrap">{html.escape(words)}</p>'
        "<p><em>A still picture. Run the cell in JupyterLab for its controls.</em></p></div>"
    )
    display(root)
    display(bundle, raw=True)


def _current_cell() -> tuple[str | None, str | None]:
    """The running cell's id, if the front end sends one, and the id of this run of it."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


def _retire(shown: _Shown) -> None:
    _shown.remove(shown)
    if shown.on_close:
        shown.on_close()
    close_widget(shown.widget)


def close_widget(widget: ipywidgets.Widget) -> None:
    """Close a widget and its parts: ipywidgets keeps each one alive until it is closed."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_widget(part)
    widget.close()
