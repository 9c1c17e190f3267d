"""Text is the slowest thing to draw, so a label that has not changed is stamped from a copy."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from PIL import Image


class Stamps:
    def __init__(self, width: int, height: int, dpi: float) -> None:
        self._scratch = RendererAgg(width, height, dpi)
        # A label's left, bottom and pixels; None until they are first needed.
        self._resting: dict[Artist, tuple[int, int, np.ndarray] | None] = {}

    def review(self, artists: set[Artist]) -> None:
        """Before each frame: of these, keep the plain labels that are as they were in the last."""
        self._resting = {
            artist: self._resting.get(artist)
            for artist in artists
            if type(artist) is Text and artist.get_text() and not artist.stale
        }

    def draw(self, artist: Artist, renderer: Any) -> None:
        if artist not in self._resting:
            artist.draw(renderer)
            return
        stamp = self._resting[artist] = self._resting[artist] or self._copy(artist)
        context = renderer.new_gc()
        renderer.draw_image(context, *stamp)
        context.restore()

    def _copy(self, artist: Artist) -> tuple[int, int, np.ndarray]:
        self._scratch.clear()
        artist.draw(self._scratch)
        pixels = np.asarray(self._scratch.buffer_rgba())
        left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
        return left, len(pixels) - bottom, pixels[top:bottom, left:right][::-1].copy()
