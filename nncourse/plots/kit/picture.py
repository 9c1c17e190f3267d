"""A figure with its alt text, which shows itself as the last value of a cell."""

import base64
import html
import io
from dataclasses import dataclass
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from nncourse.plots.kit.style import style_axes

DPI = 88  # at which matplotlib's default text is about the size of JupyterLab's
FULL_WIDTH = 800  # pixels: what a cell has in a window 1280 wide with the file browser open
SHARPNESS = 2  # a still has this many pixels for each one that it takes on the page


@dataclass(eq=False)
class Picture:
    """A matplotlib figure, and a sentence that says what it shows to someone who cannot see it."""

    figure: Figure
    alt: str

    @property
    def width(self) -> int:
        """The width on the page, in pixels."""
        return round(self.figure.get_figwidth() * DPI)

    def png(self) -> bytes:
        """The picture as the contents of a PNG file."""
        canvas = FigureCanvasAgg(self.figure)
        self.figure.set_dpi(DPI * SHARPNESS)
        try:
            canvas.draw()
            return encode_png(canvas_image(canvas))
        finally:
            self.figure.set_dpi(DPI)

    def bundle(self, png: bytes) -> dict[str, str]:
        """What a notebook stores. JupyterLab shows the HTML, which alone can carry alt text."""
        encoded = base64.b64encode(png).decode("ascii")
        tag = (
            f'<img src="data:image/png;base64,{encoded}" alt="{html.escape(self.alt)}" '
            f'width="{self.width}" style="max-width: 100%; height: auto; border-radius: 6px">'
        )
        return {"text/html": tag, "image/png": encoded, "text/plain": repr(self)}

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return self.bundle(self.png()), {"image/png": {"width": self.width}}

    def __repr__(self) -> str:
        return f"<Picture: {self.alt}>"


def figure(
    alt: str,
    columns: int = 1,
    rows: int = 1,
    *,
    width: int | None = None,
    height: int | None = None,
    **grid: Any,
) -> tuple[Picture, Any]:
    """A new picture and its axes: one `Axes`, or an array of them as from `Figure.subplots`.

    `width` and `height` are pixels on the page. `grid` goes to `Figure.subplots`, for instance
    `sharey=True` or `width_ratios=[2, 1]`. The figure is white in both of JupyterLab's themes.
    pyplot never hears of it, so it is shown only once and is freed like any other object.
    """
    if not alt.strip():
        raise ValueError("A picture needs alt text: one sentence that says what it shows.")
    width = width or (520 if columns == 1 else FULL_WIDTH)
    height = height or rows * (340 if columns <= 2 and rows == 1 else 260)
    # The millionth keeps matplotlib 3.10 from cutting 479.999... pixels down to 479.
    sheet = Figure(((width + 1e-6) / DPI, (height + 1e-6) / DPI), dpi=DPI, facecolor="white")
    sheet.set_layout_engine("constrained", w_pad=0.1, h_pad=0.1)
    FigureCanvasAgg(sheet)
    axes = sheet.subplots(rows, columns, **grid)
    for ax in sheet.axes:
        style_axes(ax)
    return Picture(sheet, alt), axes


def canvas_image(canvas: FigureCanvasAgg) -> Image.Image:
    """The canvas's pixels as an RGBA image that shares its memory."""
    pixels = canvas.buffer_rgba()
    height, width, _ = pixels.shape
    return Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)


def encode_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.convert("RGB").save(file, "png", compress_level=3)
    return file.getvalue()
