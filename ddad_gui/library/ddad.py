"""DDAD from Python: `partition` and `tune` for your own functions, and a function for each subcommand.

>>> found = partition(lambda limit, x: x > limit, 0.25, {"x": (0, 1)}, lambda limit, over: over)
>>> [piece["range"] for piece in found.to_dict()["pieces"]]
[[0.0, 0.25], [0.25, 1.0]]
"""

from ddad_gui.library.functions import (
    align,
    bounds,
    example,
    explore,
    learn,
    match,
    mwis,
    ogd,
    partition,
    playground,
    plot,
    tune,
)
from ddad_gui.library.results import Result
from engine.errors import InputError

__all__ = [
    "InputError", "Result", "align", "bounds", "example", "explore", "learn", "match", "mwis", "ogd",
    "partition", "playground", "plot", "tune",
]  # fmt: skip
