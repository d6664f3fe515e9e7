"""Partition and tune algorithms, solve assignment problems, and learn their duals.

>>> import ddad
>>> ddad.match([[4, 1], [2, 6]]).cost
3.0
>>> found = ddad.partition(lambda limit, x: x > limit, 0.25, {"x": (0, 1)}, lambda limit, over: over)
>>> [(piece.low, piece.high) for piece in found.pieces]
[(0.0, 0.25), (0.25, 1.0)]

Each function names its main arguments. The other flags of its command, which ``ddad COMMAND --help`` lists,
are keywords too: ``--solver-seconds 5`` is ``solver_seconds=5``, and ``--no-legend`` is ``legend=False``.
A flag that can be repeated takes a dict, as in ``role={"cost": "minutes"}``. A path may be a file, a folder
or a wildcard. Long work shows its progress, and stops on an interrupt. Nothing here imports Qt.
"""

# ruff: noqa: E402


def _check_engine() -> None:
    """Raise a clear error if a module of the user's hides our package `engine`."""
    from importlib.util import find_spec
    from pathlib import Path

    import ddad_gui

    found = find_spec("engine")
    if found and found.origin and Path(found.origin).parent.parent != Path(ddad_gui.__file__).parent.parent:
        raise ImportError(f"{found.origin} hides DDAD's own package 'engine'. Rename yours.", name="ddad")


_check_engine()

from ddad_gui.headless.questions import AmbiguousInputError
from ddad_gui.library.algorithms import align, mwis
from ddad_gui.library.matching import learn, match, ogd
from ddad_gui.library.matching_results import Assignment, LearnResult, MatchResult, OgdResult, OnlineResult
from ddad_gui.library.own import explore, partition, tune
from ddad_gui.library.partition_results import (
    AlignmentRegion,
    AlignResult,
    MwisPiece,
    MwisRegion,
    MwisResult,
    PartitionResult,
    Piece,
    Region,
)
from ddad_gui.library.projects import example, plot
from ddad_gui.library.results import Result
from ddad_gui.library.theory import BoundsResult, bounds, playground
from ddad_gui.library.tuning_results import TuningResult
from engine.errors import AlgorithmError, InputError, NoSolutionError
from engine.matching import linear_sum_assignment

# docs/api.md follows this order.
__all__ = [  # noqa: RUF022
    "partition", "tune", "explore", "mwis", "align", "match", "linear_sum_assignment", "learn", "ogd",
    "playground", "bounds", "example", "plot",
    "Result", "PartitionResult", "Piece", "Region", "TuningResult", "MwisResult", "MwisPiece", "MwisRegion",
    "AlignResult", "AlignmentRegion", "MatchResult", "Assignment", "LearnResult", "OnlineResult",
    "OgdResult", "BoundsResult",
    "InputError", "AmbiguousInputError", "AlgorithmError", "NoSolutionError",
]  # fmt: skip
