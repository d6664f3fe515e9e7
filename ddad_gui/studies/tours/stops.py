"""A tour and its stops. A stop is an example with an explanation in a lecture's terms."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.study import AnyStudy, Example
from ddad_gui.workspace.state import Edit, Workspace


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
    """Return the workspace with its current figure's timeline at a step."""
    study = STUDIES[workspace.study]
    return workspace.with_view(study, **{study.step_field(workspace.page(study).chart): step})


def stop(result: str, name: str, title: str, point: str, *then: Edit, **changes: Any) -> Stop:
    """Return a stop made from the example `name`, with its own words, and changed by the edits `then`.

    The `changes` replace other fields of the example.
    """
    [example] = (each for each in EXAMPLES if each.name == name)

    def build() -> Workspace:
        return reduce(lambda workspace, edit: edit(workspace), then, example.build())

    return Stop(result, replace(example, build=build, title=title, point=point, **changes))


def viewing(figure: str | None = None, **view: Any) -> Edit:
    """Return the edit that shows a figure of the current study, and changes its view."""

    def edit(workspace: Workspace) -> Workspace:
        study = STUDIES[workspace.study]
        return workspace.with_view(study, **view).showing(study, figure)

    return edit


def studying(study: AnyStudy, **settings: Any) -> Edit:
    """Return the edit that shows another study, with these settings."""
    return lambda workspace: workspace.with_settings(study, **settings).showing(study)
