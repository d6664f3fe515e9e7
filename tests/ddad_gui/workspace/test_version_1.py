"""A project and duals as the first release saved them. They are never rewritten, and must always open."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from ddad_gui.studies import running
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace import project
from ddad_gui.workspace.migration import migrate_format_1
from engine.matching import read_duals

PROJECT = Path(__file__).with_name("version-1.ddad")
DUALS = (
    '\ufeff"side","index","label","dual"\r\n"row",0,"Zoë",7\r\n"row",1,"\'=1+1",2.5\r\n"column",0,"",-3\r\n'
)


@pytest.fixture(scope="module")
def workspace():
    return project.load(PROJECT, STUDIES)


def test_its_instances_are_whole(workspace):
    dense, sparse, graph, _, family, _ = (each.data for each in workspace.instances)
    assert [each.test for each in workspace.instances] == [False, True] * 3
    assert (dense.values.tolist(), dense.row_labels) == ([[4, np.inf], [2.5, 7]], ("Zoë", "=1+1"))
    assert (sparse.columns.tolist(), sparse.values.tolist()) == ([0, 0, 1], [0, -2, 3])
    assert (graph.weights.tolist(), graph.edges.tolist()) == (
        [3, 2, 2, 4, 2],
        [[0, 1], [0, 3], [2, 3], [3, 4]],
    )
    assert (family.names, family.rows) == (("a", "b", "c"), ("ACGT-A", "AC-TTA", "ACGTTA"))


def test_its_instances_are_grouped_as_they_were_used(workspace):
    """Format 1 ran a study on all the instances of a kind, with the marks of that kind."""
    assert [len(members) for members in workspace.sets.values()] == [2, 2, 2]
    assert workspace.marked == set(stored_workspace()["marked"])


def within(stored, now):
    """Fields may have been added, at any depth."""
    if isinstance(stored, dict):
        return all(within(stored[key], now[key]) for key in stored)
    if isinstance(stored, list | tuple):
        return len(stored) == len(now) and all(map(within, stored, now))
    return stored == now


def stored_workspace():
    with ZipFile(PROJECT) as archive:
        return json.loads(archive.read("project.json"))["workspace"]


def test_every_migrated_setting_and_view_is_kept(workspace):
    stored = stored_workspace()
    assert len(stored["pages"]) == 11
    migrate_format_1(stored, STUDIES)
    assert stored["pages"].keys() == workspace.pages.keys()
    for name, page in stored["pages"].items():
        assert within(page, json.loads(json.dumps(asdict(workspace.pages[name])))), name


@pytest.mark.parametrize(("name", "number"), [("match", 11), ("mwis", 7), ("align", 7)])
def test_it_gives_the_same_results(workspace, name, number):
    """The least cost, the weight of the best set, and the score."""
    answer = running.solve(STUDIES[name], workspace)
    assert re.search(rf"(cost|weigh|score)\D*{number}\b", answer.behaviour.summary(answer.scene(workspace)))


def test_saved_duals_open(tmp_path):
    (tmp_path / "duals.csv").write_bytes(DUALS.encode())
    duals = read_duals(tmp_path / "duals.csv")
    assert (duals.row_labels, duals.column_labels) == (("Zoë", "=1+1"), None)
    assert (duals.row_duals.tolist(), duals.column_duals.tolist()) == ([7, 2.5], [-3])
