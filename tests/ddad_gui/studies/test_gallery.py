"""Every example is a test of its study, from the workspace to the saved project and the page."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest

from ddad_gui.commands.answer import plain
from ddad_gui.figure.data import as_table
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.figure.page import PageSetup
from ddad_gui.figure.paper.saving import save
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace import project
from resources import FOLDER

LECTURES = {
    "Duals lecture": ["Definition 1", "Theorem 1", "Theorem 2", "Theorem 3"],
    "Piecewise lecture": ["Definition 1", "Theorem 1", "Lemma 1", "Theorem 2", "Theorem 3", "Lemma 2"],
}


def test_the_examples_show_every_result_of_the_lectures():
    shown = {result for example in EXAMPLES for result in example.shows}
    assert {f"{lecture}, {result}" for lecture, results in LECTURES.items() for result in results} <= shown


def poke(outcome, scene, figure):
    """The workspaces that clicks and drags at seeded places lead to."""
    chart, rng = outcome.exhibit(scene.chart), np.random.default_rng(0)
    for plot in figure.plots:
        (left, right), (bottom, top) = plot.x.forward(plot.home[:2]), plot.y.forward(plot.home[2:])
        x, y = plot.x.backward(rng.uniform(left, right)), plot.y.backward(rng.uniform(bottom, top))
        pointer = Pointer(plot.key, x, y, ((right - left) / 40, (top - bottom) / 40), (plot.x, plot.y))
        if chart.hover:
            assert isinstance(chart.hover(scene, pointer) or "", str)
        if chart.click and (edit := chart.click(scene, pointer)):
            yield edit(scene.workspace)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_opens_to_a_finished_result(example, tmp_path):
    workspace = example.build()
    study = STUDIES[workspace.study]
    assert study.panel == example.panel
    assert all((FOLDER / "examples" / f"{example.name}-{theme}.png").exists() for theme in ("light", "dark"))
    outcome = running.solve(study, workspace)
    first = outcome.scene(workspace)
    assert workspace.page(study).chart in ("", first.chart)
    if not outcome.behaviour.no_solution(outcome.result):
        assert outcome.behaviour.summary(first)
        assert json.dumps(plain(outcome.behaviour.json(first)), allow_nan=False)
    save(outcome.draw(first), {}, PageSetup(dpi=40), io.BytesIO(), "png")

    for exhibit in outcome.exhibits:
        scene = outcome.scene(workspace, chart=exhibit.name)
        shown = outcome.draw(scene)
        assert shown.headline
        assert as_table(shown).columns
        for poked in poke(outcome, scene, shown) if isinstance(shown, Figure) else ():
            assert outcome.draw(replace(scene, workspace=poked)).headline
            assert outcome.behaviour.inspect(replace(scene, workspace=poked))
            project.save(poked, tmp_path / "example.ddad")
            assert project.load(tmp_path / "example.ddad", STUDIES).pages == poked.pages
