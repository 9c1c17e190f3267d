"""The course's one palette, and the look of its axes."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.legend import Legend

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN = "#0072B2", "#E69F00", "#009E73"
PURPLE, RED, SKY = "#CC79A7", "#D55E00", "#56B4E9"
INK, GREY, FAINT = "#22272E", "#6E7781", "#E4E7EB"

# Class k has COLOURS[k] and MARKERS[k], so that colour is never the only clue.
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, RED, SKY, INK, GREY, "#8C6D31", "#332288")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "p")
DASHES = ("-", "--", "-.", ":")

# For weights and activations: negative is blue, zero is white, positive is orange.
SIGNED = LinearSegmentedColormap.from_list("signed", [BLUE, "white", ORANGE])


def style_axes(ax: Axes) -> None:
    """Style one axes directly, so that the learner's own matplotlib settings stay as they are."""
    ax.set_prop_cycle(color=COLOURS)
    ax.set_facecolor("white")
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK, labelsize=9, length=3, grid_color=FAINT)
    ax.locator_params(nbins=6)
    for text in (ax.xaxis.label, ax.yaxis.label, ax.title):
        text.set_color(INK)


def legend(ax: Axes, **options: Any) -> Legend:
    """`ax.legend` in the course's style."""
    look = {"fontsize": 9, "framealpha": 0.9, "edgecolor": FAINT, "facecolor": "white"}
    return ax.legend(**{**look, "labelcolor": INK, "handletextpad": 0.5, **options})
