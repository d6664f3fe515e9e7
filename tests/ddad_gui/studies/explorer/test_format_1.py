"""Projects that the released version wrote give the outcomes that it gave, which results.json records."""

import json
from pathlib import Path

import pytest

from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.own.settings import script_in
from ddad_gui.workspace import project
from tests.ddad_gui.studies.look import Look

FOLDER = Path(__file__).parent / "format-1"
RESULTS = json.loads((FOLDER / "results.json").read_text())
PLAIN = {
    "align": lambda alignment: list(alignment.rows),
    "mwis": lambda chosen: chosen.vertices.tolist(),
    "explore": lambda outcome: outcome.plain,
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_released_project_gives_the_same_outcomes(name):
    workspace = project.load(FOLDER / f"{name}.ddad", STUDIES)
    if script := script_in(workspace):
        script.trust()
    look, plain, expected = Look(workspace), PLAIN[workspace.study], RESULTS[name]
    assert look.shown.headline
    assert workspace.page(look.scene.study).chart in ("", look.scene.chart)
    found = {
        "at the cursor": lambda: plain(cursor.outcome(look.scene)),
        "outcomes": lambda: sorted(map(plain, look.result.partition.outcomes)),
        "along the slice": lambda: list(map(plain, cursor.line_view(look.scene).plot.partition.outcomes)),
        "score": lambda: look.json["score"],
    }
    assert {key: found[key]() for key in expected} == expected
