"""The proof and the learning curve, on loaded instances."""

from pathlib import Path

import ddad
import numpy as np
import pytest

from ddad_gui.figure.model import Pointer
from ddad_gui.studies.bounds.settings import CURVE, PROOF
from ddad_gui.studies.catalogue import STUDIES, reset_stale_views
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.workspace import project
from ddad_gui.workspace.state import Instance, Workspace
from engine import mwis
from engine.alignment.evolution import evolve
from engine.bounds import classes, shattering_search
from engine.errors import InputError
from engine.instances import Costs, Graph, Sequences
from engine.mwis.generators import random_graph
from tests.ddad_gui.studies.look import Look, example


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(shattering_search, "BUDGET", 10**7)


def opened(name):
    return Look(example(name))


def loaded(instances):
    return reset_stale_views(
        Workspace(), Workspace().adding(Instance(f"file {at}", each) for at, each in enumerate(instances))
    )


def graphs(count=6):
    random = np.random.default_rng(1)
    return loaded(random_graph("erdos-renyi", 30, 5, "uniform", random) for _ in range(count))


def costs(count=8):
    return loaded(Costs.dense(matrix) for matrix in np.random.default_rng(0).integers(0, 10, (count, 3, 3)))


def test_the_calculators_examples_are_true():
    growth = opened("bounds-growth").json
    assert (growth["boundaries"] // 10**6, growth["pseudo_dimension"]) == (24, 29)
    assert int(classes.alignment_count(300, 300).log10) == 228
    assert all(size in opened("bounds-duals").shown.headline for size in ("5,015,764", "3,476"))


def test_a_vacuous_curve_says_how_many_would_do():
    look = Look(graphs().showing(CURVE))
    assert "vacuous" in look.words
    assert f"{look.result.measured.worst_case.instances(0.1, 0.05):,} graphs" in look.words


def test_the_stars_show_every_pattern():
    stars = opened("proof-stars")
    assert (stars.json["cells"], stars.json["patterns"]) == (16, 16)
    assert len(stars.json["shattered"]["witnesses"]) == 16
    assert "shattered" in stars.drawn["counting"].headline


def test_the_measured_gap_is_far_under_every_bound():
    curve = opened("curve-loose").json
    assert set(curve["bounds"]) == {"worst_case", "candidates"}
    assert all((10 * curve["gap"] < bound).all() for bound in curve["bounds"].values())


def test_dragging_a_threshold_over_its_function_halves_the_patterns():
    stars = opened("proof-stars")
    assert stars.exhibit.grab(stars.scene, Pointer("lanes", 1.6, -0.9)) is None
    drag = stars.exhibit.grab(stars.scene, Pointer("lanes", 1.6, -0.5))
    assert Look(drag(Pointer("lanes", 1.6, 3.0))(stars.workspace)).json["patterns"] == 8


@pytest.mark.parametrize("beta", [None, (0.0, 2.0)])
def test_hover_agrees_with_the_algorithm(beta):
    proof = Look(graphs().with_settings(MWIS, beta=beta, utility="weight").showing(PROOF))
    for alpha, up in np.random.default_rng(0).uniform(0, 2, (10, 2)).tolist():
        weights = [
            mwis.greedy(each.data, alpha, up if beta else 0.0).weight
            for each in proof.workspace.instances[:3]
        ]
        bits = "".join(
            str(int(weight > level)) for weight, level in zip(weights, proof.json["thresholds"], strict=True)
        )
        pointer = Pointer("plane" if beta else "lanes", alpha, up, pixel=(1e-9, 1e-9))
        assert f"pattern {bits}" in proof.exhibit.hover(proof.scene, pointer)


@pytest.mark.parametrize("beta", [None, (0.0, 2.0)])
def test_the_shattered_set_can_be_stacked(beta):
    found = Look(graphs().with_settings(MWIS, beta=beta).showing(PROOF))
    stacked = Look(found.at("witnesses").press("Draw this set")).json
    assert stacked["instances"] == found.json["shattered"]["instances"]
    assert stacked["cells"] >= stacked["patterns"] == 2 ** len(stacked["instances"]) >= 4


def test_a_single_point_is_a_cell():
    graph = Graph.from_edges([3, 2, 2, 4, 2], [(0, 1), (0, 3), (2, 3), (3, 4)])
    proof = Look(loaded([graph]).with_settings(MWIS, alpha=(0.9, 1.1), utility="weight").showing(PROOF))
    assert (proof.json["cells"], proof.json["patterns"]) == (3, 2)
    assert proof.exhibit.hover(proof.scene, Pointer("lanes", 1.001, -0.5)).startswith("α = 1: pattern 1")


def test_a_graph_without_edges_shatters_nothing():
    workspace = loaded([Graph.from_edges([1, 2], [])]).with_settings(MWIS, alpha=(0, float("inf")))
    proof = Look(workspace.with_settings(PROOF, first=9, chosen=(7,)).showing(PROOF))
    assert (proof.json["cells"], proof.json["patterns"], proof.json["shattered"]["instances"]) == (1, 1, [])


def test_the_studies_follow_what_is_loaded():
    families = loaded(evolve((0, index), "protein", 3, 25, 1.2, 0.1, 2.0) for index in range(4))
    assert Look(families.showing(PROOF)).json["instances"][0].startswith("file 0, ")
    curve = Look(families.with_settings(CURVE, splits=2).showing(CURVE))
    assert curve.json["bounds"].keys() == {"worst_case", "candidates"}


@pytest.mark.parametrize("study", [PROOF, CURVE])
def test_sequences_without_a_reference_are_refused(study):
    with pytest.raises(InputError):
        Look(loaded([Sequences(("a", "b"), ("ACGT", "AGT"))] * 4).showing(study))


def test_raw_weight_has_no_bounds():
    curve = Look(graphs().with_settings(MWIS, utility="weight").showing(CURVE))
    assert curve.json["bounds"] == {}
    assert "no known range" in curve.words
    assert len(curve.shown.plots) == 1


def test_duals_are_guaranteed_only_by_a_cost_bound_that_holds():
    assert "no guarantee" in Look(costs().showing(CURVE)).json["proviso"]
    assert "exceeds" in Look(costs().with_settings(LEARN, cost_bound=1.0).showing(CURVE)).json["proviso"]
    stated = Look(costs().with_settings(LEARN, cost_bound=9.0).showing(CURVE)).json
    assert (stated["proviso"], stated["range"]) == (None, 2 * 6 * 9)


def test_identical_instances_have_no_gap():
    assert (Look(loaded([Costs.dense([[1, 2], [4, 3]])] * 4).showing(CURVE)).json["gap"] == 0).all()


def test_a_tuning_has_the_same_curve_from_python():
    workspace = graphs()
    figure = ddad.mwis([each.data for each in workspace.instances], repeats=30).plot("learning-curve")
    drawn = [line.get_ydata() for axes in figure.axes for line in axes.get_lines()]
    expected = Look(workspace.showing(CURVE)).json["test"]
    assert any(len(each) == len(expected) and np.allclose(each, expected) for each in drawn)


def test_the_curve_does_not_depend_on_the_order_of_the_files():
    data = [each.data for each in graphs().instances]
    forwards, backwards = (Look(loaded(each).showing(CURVE)).json for each in (data, data[::-1]))
    assert forwards["test"] == pytest.approx(backwards["test"])


@pytest.mark.parametrize(("study", "chart"), [("proof", "witnesses"), ("curve", "learning-curve")])
def test_stored_projects_open_on_the_figures_that_remain(study, chart):
    shown = Look(project.load(Path(__file__).with_name(f"{study}.ddad"), STUDIES))
    assert (shown.answer.study.name, shown.scene.chart) == (study, chart)
    assert shown.shown.headline


def test_a_sampled_plane_is_labelled():
    workspace = graphs(4).with_settings(MWIS, beta=(0.0, 2.0), budget=0).with_settings(PROOF, stacked=1)
    proof = Look(workspace.showing(PROOF))
    assert "at least" in proof.drawn["counting"].headline
    assert "(sampled)" in proof.drawn["counting"].headline
    assert not proof.json["shattered"]["largest"]
