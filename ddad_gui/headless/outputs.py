"""The files that a command writes, and the checks that come before it computes."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ddad_gui.figure.page import FORMATS, PageSetup
from ddad_gui.studies import exporting
from ddad_gui.studies.catalogue import behaviour_of
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene, AnyStudy, Listing
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError, UsageError


@dataclass(frozen=True)
class Outputs:
    """Which figure to show, and which files to write."""

    plot: Path | None = setting(None, "Plot", "Write the figure as PDF, SVG or PNG, or a timeline as GIF.")
    figure: str | None = setting(None, "Figure", "Another figure or table than the main one.")
    data: Path | None = setting(None, "Data", "Write the figure's numbers as CSV.")
    step: int | None = setting(None, "The step", "The step of the timeline to draw, from 1.", minimum=1)
    all: bool = setting(False, "All", "Write every figure and table, named after the plot's file.")
    pages: bool = setting(False, "Pages", "Write the plot as a PDF with a page for each step.")
    project: Path | None = setting(None, "Project", "Save it all as a .ddad project.")
    texts: Mapping[str, Path] = field(default_factory=dict)
    """Where to write the study's own text outputs, such as its duals, by their names."""
    page: PageSetup = field(default_factory=PageSetup)

    def __post_init__(self) -> None:
        if self.all and self.pages:
            raise UsageError("`all` and `pages` exclude each other")
        if self.plot is None:
            if self.all or self.pages:
                raise UsageError(f"`{'all' if self.all else 'pages'}` needs `plot`")
            return
        suffix = self.plot.suffix.lower().lstrip(".")
        allowed = ["pdf"] if self.pages else [each for each in FORMATS if each != "gif" or not self.all]
        if suffix not in allowed:
            raise UsageError(f"the name for `plot` must end in {' or '.join(f'.{each}' for each in allowed)}")
        self.page.check(suffix)

    def export_paths(self, study: AnyStudy) -> list[Path]:
        """Return every file that may be written but the project. Refuse a figure that the study lacks."""
        exhibits = {each.name: each for each in behaviour_of(study).exhibits}
        check_figure_name(self.figure, exhibits)
        if self.plot and not self.all and isinstance(exhibits.get(self.figure or ""), Listing):
            raise InputError(f"“{self.figure}” is a table, which can be saved as CSV only.")
        every = exporting.targets(exhibits.values(), self.plot).values() if self.plot and self.all else None
        return [path for path in (*(every or [self.plot]), self.data, *self.texts.values()) if path]

    def select_figure(self, answer: Answer, workspace: Workspace) -> Workspace:
        """Return the workspace with the requested figure and step on show."""
        if self.figure:
            check_figure_name(self.figure, [each.name for each in answer.exhibits])
            workspace = workspace.showing(answer.study, self.figure)
        if self.step is None:
            return workspace
        scene = answer.scene(workspace)
        if self.step > (steps := answer.steps(scene)):
            raise UsageError(f"`step` must be from 1 to {steps}" if steps else "this figure has no timeline")
        return scene.set_step(self.step - 1)(workspace)

    def write_figures(self, answer: Answer, scene: AnyScene, notify: Callable[[str], None]) -> None:
        """Write the plot and its data, if they are asked for."""
        if self.plot:
            write = exporting.write_steps if self.pages else exporting.write_figure
            for notice in (exporting.write_all if self.all else write)(answer, scene, self.page, self.plot):
                notify(notice)
        if self.data:
            exporting.write_data(answer, scene, self.data)


def check_figure_name(name: str | None, names: Iterable[str]) -> None:
    """Refuse a name that is not among `names`."""
    if name and name not in names:
        raise UsageError(f"there is no figure “{name}”; choose from {', '.join(names)}")


def jsonable(value: Any) -> Any:
    """Return a copy with lists for arrays and tuples, and None for infinity and NaN, which JSON lacks."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: jsonable(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(member) for member in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
