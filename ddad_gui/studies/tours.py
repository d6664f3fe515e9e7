"""The examples in the order of each lecture."""

from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.study import Example
from ddad_gui.workspace.state import Workspace


@dataclass(frozen=True)
class Stop:
    result: str
    """What the lecture calls it, such as "Theorem 2"."""
    example: Example


@dataclass(frozen=True, eq=False)
class Tour:
    title: str
    point: str
    stops: tuple[Stop, ...]


def at_step(workspace: Workspace, step: int) -> Workspace:
    study = STUDIES[workspace.study]
    return workspace.with_view(study, **{study.step_field(workspace.page(study).chart): step})


def _stop(result: str, name: str, figure: str | None = None, /, *, view: Any = None, **changes: Any) -> Stop:
    """An example of the gallery, perhaps on another figure and in other words."""
    [example] = (each for each in EXAMPLES if each.name == name)

    def build() -> Workspace:
        workspace = example.build()
        study = STUDIES[workspace.study]
        return workspace.with_view(study, **view or {}).showing(study, figure)

    return Stop(result, replace(example, build=build, **changes))


_UNSELECTED = {"row": None, "column": None}

GALLERY = Tour("", "", tuple(Stop("", example) for example in EXAMPLES))
LECTURES = (
    Tour(
        "Duals lecture",
        "From the Hungarian method to duals that are learned online.",
        (
            _stop(
                "Definition 1",
                "why-not-nearest",
                view=_UNSELECTED,
                title="Minimum-weight perfect matching",
                point="Send each plane to a city of its own, so that the total distance is least.",
            ),
            _stop(
                "Section 1.1",
                "why-not-nearest",
                "programs",
                view=_UNSELECTED,
                title="The linear program and its dual",
                point="Each plane (a row) gets a dual u, and each city (a column) a dual v: the lecture's y.",
            ),
            _stop("Section 1.1", "hungarian-method"),
            _stop("Section 1.1", "repair"),
            _stop("Section 2", "learned-duals"),
            _stop(
                "Section 2",
                "learned-duals",
                "noise",
                title="The work follows the ℓ₁ error",
                point="The further a prediction is from the optimal duals, the more search is left to do.",
            ),
            _stop("Theorem 1", "loss-pieces"),
            _stop("Section 3.1", "step-and-project"),
            _stop("Theorem 2", "regret-proof"),
            _stop("Theorem 2", "tight-bound"),
            _stop("Theorem 3", "online-duals"),
            _stop("After Theorem 3", "online-to-batch"),
            _stop("After Theorem 3", "bounds-duals"),
        ),
    ),
    Tour(
        "Piecewise lecture",
        "Why few instances suffice to tune a greedy rule or an alignment.",
        (
            _stop(
                "Section 1",
                "knapsack",
                title="A dual function",
                point="Fix one instance and vary the parameter. The algorithm's utility is a step function.",
            ),
            _stop("Definition 1", "mwis-boundaries"),
            _stop("Lemma 1", "proof-counting"),
            _stop("Theorem 1", "bounds-growth"),
            _stop("Section 2.1", "mwis-picks"),
            _stop("Theorem 2", "mwis-pieces"),
            _stop("Theorem 2", "proof-stars"),
            _stop("Section 2.2", "alignment-table"),
            _stop("Lemma 2", "alignment-census"),
            _stop("Theorem 3", "alignment-boundaries"),
            _stop("Theorem 3", "globins"),
            _stop("Theorem 3", "bounds-alignment"),
        ),
    ),
)
