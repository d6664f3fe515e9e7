"""Writing what a study shows to files. The functions that write figures return notices for the user."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ddad_gui.figure.data import as_table, csv_text
from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import FORMATS, PageSetup
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene, Chart, Exhibit
from ddad_gui.workspace.files import replacing, write_text
from engine.errors import InputError

MOST_PAGES = 1000
MOST_FRAMES = 60


def figure_of(answer: Answer, scene: AnyScene) -> Figure:
    """Return a scene's figure, or raise InputError if it is a table."""
    shown = answer.draw(scene)
    if not isinstance(shown, Figure):
        raise InputError(f"“{scene.chart}” is a table, which can be saved as CSV only.")
    return shown


def _glyph_notices(missing: set[str]) -> list[str]:
    """Return a notice of the letters that no font has, if there are any."""
    letters = " ".join(sorted(missing)[:8]) + " …" * (len(missing) > 8)
    return [f"No installed font has {letters}, so boxes stand in for them."] if missing else []


def write_figure(answer: Answer, scene: AnyScene, setup: PageSetup, path: Path) -> list[str]:
    """Write a figure in the format of the path's suffix. A GIF is an animation of its timeline."""
    if path.suffix.lower() == ".gif":
        return _write_animation(answer, scene, setup, path)
    return _glyph_notices(_write_figure(answer, scene, setup, path))


def _write_figure(answer: Answer, scene: AnyScene, setup: PageSetup, path: Path) -> set[str]:
    """Write a PDF, SVG or PNG, and return the letters that no font has."""
    from ddad_gui.figure.paper.saving import save

    suffix = path.suffix.lower().lstrip(".")
    if suffix not in FORMATS or suffix == "gif":
        raise InputError(
            "a figure's name must end in .pdf, .svg or .png, or for a timeline .gif", file=str(path)
        )
    figure = figure_of(answer, scene)
    with replacing(path) as stream:
        return save(figure, scene.zoom, setup, stream, suffix)


def write_data(answer: Answer, scene: AnyScene, path: Path) -> None:
    """Write the numbers of a figure or table as CSV, with the byte-order mark that Excel needs."""
    write_text(path, csv_text(as_table(answer.draw(scene))), "utf-8-sig")


def _step_count(answer: Answer, scene: AnyScene) -> int:
    if steps := answer.steps(scene):
        return steps
    raise InputError(f"The figure “{scene.chart}” has no timeline.")


def _at_step(answer: Answer, scene: AnyScene, step: int) -> Figure:
    return figure_of(answer, replace(scene, workspace=scene.set_step(step)(scene.workspace)))


def _write_animation(answer: Answer, scene: AnyScene, setup: PageSetup, path: Path) -> list[str]:
    from ddad_gui.figure.paper.saving import save_animation

    steps = _step_count(answer, scene)
    chosen = np.linspace(0, steps - 1, min(steps, MOST_FRAMES)).round().astype(int).tolist()
    figures = [_at_step(answer, scene, step) for step in chosen]
    with replacing(path) as stream:
        missing = save_animation(figures, scene.zoom, setup, stream, scene.work)
    thinned = f"The animation shows {len(chosen)} of the {steps:,} steps, evenly spaced."
    return [thinned] * (len(chosen) < steps) + _glyph_notices(missing)


def write_steps(answer: Answer, scene: AnyScene, setup: PageSetup, path: Path) -> list[str]:
    """Write the timeline as a PDF with a page for each step."""
    from ddad_gui.figure.paper.saving import save_pages

    steps = _step_count(answer, scene)
    if steps > MOST_PAGES:
        raise InputError(f"This timeline has {steps:,} steps, and a PDF takes at most {MOST_PAGES:,}.")
    if path.suffix.lower() != ".pdf":
        raise InputError("a timeline's name must end in .pdf", file=str(path))

    def figures() -> Iterator[Figure]:
        for step in range(steps):
            scene.work.report(step / steps, f"Page {step + 1} of {steps}")
            yield _at_step(answer, scene, step)

    with replacing(path) as stream:
        return _glyph_notices(save_pages(figures(), scene.zoom, setup, stream))


def targets(exhibits: Iterable[Exhibit], path: Path) -> dict[Exhibit, Path]:
    """Return a file for each figure and table: `path`, with its own name added to the stem."""
    return {
        each: path.with_name(f"{path.stem}-{each.name}{path.suffix if isinstance(each, Chart) else '.csv'}")
        for each in exhibits
    }


def write_all(answer: Answer, scene: AnyScene, setup: PageSetup, path: Path) -> list[str]:
    """Write every figure and table to its file among `targets`."""
    missing: set[str] = set()
    setup = replace(setup, only=None)
    for done, (exhibit, target) in enumerate(targets(answer.exhibits, path).items()):
        scene.work.report(done / len(answer.exhibits), f"Exporting {exhibit.title}")
        if isinstance(exhibit, Chart):
            missing |= _write_figure(answer, replace(scene, chart=exhibit.name), setup, target)
        else:
            write_data(answer, replace(scene, chart=exhibit.name), target)
    return _glyph_notices(missing)
