"""The examples in the order of each lecture."""

import json
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, PROOF
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.study import AnyStudy, Example
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.instances import OwnData

_SMALL_KNAPSACKS = (
    ((30, 50), (20, 60), (45, 80), (40, 90), (15, 40)),
    ((20, 60), (40, 80), (55, 140), (50, 90), (65, 130)),
    ((70, 190), (45, 100), (40, 95), (15, 40), (20, 70)),
)
"""Each item's value and size."""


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


def _stop(result: str, name: str, *then: Edit, **changes: Any) -> Stop:
    """An example of the gallery, perhaps edited and in other words."""
    [example] = (each for each in EXAMPLES if each.name == name)

    def build() -> Workspace:
        return reduce(lambda workspace, edit: edit(workspace), then, example.build())

    return Stop(result, replace(example, build=build, **changes))


def _viewing(figure: str | None = None, **view: Any) -> Edit:
    def edit(workspace: Workspace) -> Workspace:
        study = STUDIES[workspace.study]
        return workspace.with_view(study, **view).showing(study, figure)

    return edit


def _studying(study: AnyStudy, **settings: Any) -> Edit:
    return lambda workspace: workspace.with_settings(study, **settings).showing(study)


def _few_items(workspace: Workspace) -> Workspace:
    """Knapsacks so small that their boundaries can be counted by eye."""
    texts = (json.dumps(items).encode() for items in _SMALL_KNAPSACKS)
    made = [
        Instance(
            f"knapsack {number}", OwnData(np.frombuffer(text, np.uint8), "items.json"), "A made-up example"
        )
        for number, text in enumerate(texts, 1)
    ]
    return workspace.removing({each.id for each in workspace.instances}).adding(made)


LECTURES = (
    Tour(
        "Duals lecture",
        "From the Hungarian method to duals that are learned online.",
        (
            _stop(
                "Definition 1",
                "why-not-nearest",
                _viewing(row=None, column=None),
                title="Minimum-weight perfect matching",
                point="Send each plane (●) to a city (■) of its own, with the least total distance. "
                "A price on every vertex, its dual, proves the plan best.",
            ),
            _stop(
                "Section 1.1",
                "why-not-nearest",
                _viewing("programs", row=None, column=None),
                title="The linear program and its dual",
                point="Each plane (a row) gets a dual u, and each city (a column) a dual v.",
            ),
            _stop("Section 1.1", "hungarian-method"),
            _stop("Section 1.1", "repair"),
            _stop("Section 2", "learned-duals"),
            _stop(
                "Section 2",
                "learned-duals",
                _viewing("noise"),
                title="The work follows the ℓ₁ error",
                point="The further a prediction is from the optimal duals, the more search is left to do.",
            ),
            _stop("Theorem 1", "loss-pieces"),
            _stop("Section 3.1", "step-and-project", title="A general tool, for any convex losses"),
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
                _few_items,
                title="A dual function",
                point="We want to choose rho from sample instances. On one instance, the result is a "
                "step function of rho: its dual function, which is no relation of an LP's dual.",
            ),
            _stop(
                "Definition 1",
                "knapsack",
                _few_items,
                _viewing(boundaries=True),
                title="Pieces and boundaries",
                point="Two items swap places in the order at one value of rho. In between, nothing changes.",
            ),
            _stop(
                "Lemma 1",
                "knapsack",
                _few_items,
                _studying(PROOF, family="own"),
                title="Few cells, so few patterns",
                point="Give each instance a threshold. Then rho picks a pattern of above and below.",
            ),
            _stop(
                "Theorem 1",
                "bounds-growth",
                _studying(CALCULATOR, algorithm="general"),
                title="Few patterns, so a small pseudo-dimension",
                point="It grows only as log k, and the smaller it is, the fewer instances tuning needs.",
            ),
            _stop("Section 2.1", "mwis-picks"),
            _stop("Theorem 2", "mwis-boundaries"),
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
