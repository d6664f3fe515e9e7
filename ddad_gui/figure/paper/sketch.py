"""The matplotlib axes on which a user's own `draw` function works."""

from collections.abc import Callable
from typing import Any

import numpy as np

_INCHES, _DPI = (3.0, 3.0), 280


def sketch(draw: Callable[[Any], object]) -> Any:
    """Call `draw` with new axes, and return the picture as RGBA pixels, bottom row first."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure(_INCHES, _DPI, layout="constrained")
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    draw(axes)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[::-1].copy()
