"""The proof and the learning curve, on loaded instances."""

from dataclasses import replace

import numpy as np
import pytest

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.bounds.settings import CALCULATOR, CURVE, PROOF
from ddad_gui.studies.catalogue import reset_stale_views
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.workspace.state import Instance, Workspace
from engine import mwis
from engine.alignment.evolution import evolve
from engine.bounds import classes, search
from engine.errors import InputError
from engine.instances import Costs, Graph, Sequences
from engine.mwis.generators import random_graph
from engine.work import Progress, Work
from tests.ddad_gui.studies.look import Look, example


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 10**7)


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
    assert all(size in opened("bounds-duals").words for size in ("5,015,764", "3,476"))


@pytest.mark.parametrize("study", [PROOF, CURVE])
def test_captions_are_whole_sentences(study):
    captions = [each.caption for each in Look(graphs().showing(study)).drawn.values() if each.caption]
    assert captions[0].startswith("Greedy MWIS. ")
    assert all(caption.endswith(".") for caption in captions)


def test_a_vacuous_curve_says_how_many_would_do():
    look = Look(graphs().showing(CURVE))
    needed = look.answer.result.worst.instances(0.1, 0.05)
    assert look.drawn["gap"].headline.endswith(f"is vacuous, and needs {needed:,} graphs to reach 0.1.")


def test_the_stars_show_every_pattern():
    stars = opened("proof-stars")
    assert (stars.json["cells"], stars.json["patterns"]) == (16, 16)
    assert len(stars.json["shattered"]["witnesses"]) == 16
    assert "shattered" in stars.drawn["counting"].headline


def test_the_measured_gap_is_far_under_every_bound():
    curve = opened("curve-loose").json
    assert set(curve["bounds"]) == {"worst_case", "data_dependent", "hoeffding", "bernstein"}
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
    stacked = Look(found.press("Stack the shattered set")).json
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
    assert "data_dependent" not in curve.json["bounds"]
    assert "data-dependent (estimate)" in curve.drawn["gap"].legend


@pytest.mark.parametrize("study", [PROOF, CURVE])
def test_sequences_without_a_reference_are_refused(study):
    with pytest.raises(InputError):
        Look(loaded([Sequences(("a", "b"), ("ACGT", "AGT"))] * 4).showing(study))


def test_raw_weight_has_no_bounds():
    curve = Look(graphs().with_settings(MWIS, utility="weight").showing(CURVE))
    assert curve.json["bounds"] == {}
    assert "no upper limit" in curve.drawn["gap"].caption


def test_duals_are_guaranteed_only_by_a_cost_bound_that_holds():
    assert "no guarantees" in Look(costs().showing(CURVE)).json["proviso"]
    assert "exceeds" in Look(costs().with_settings(LEARN, cost_bound=1.0).showing(CURVE)).json["proviso"]
    stated = Look(costs().with_settings(LEARN, cost_bound=9.0).showing(CURVE)).json
    assert (stated["proviso"], stated["range"]) == (None, 2 * 6 * 9)


def test_identical_instances_have_no_gap():
    assert (Look(loaded([Costs.dense([[1, 2], [4, 3]])] * 4).showing(CURVE)).json["gap"] == 0).all()


@pytest.mark.parametrize("workspace", [costs(), graphs().with_settings(MWIS, beta=(0.0, 1.0))])
def test_the_calculator_opens_on_the_same_class(workspace):
    curve = Look(workspace.with_settings(CURVE, splits=2).showing(CURVE))
    calculator = Look(curve.press("Open in the calculator"))
    assert calculator.answer.study is CALCULATOR
    assert calculator.answer.result.worst_case == curve.answer.result.worst
    assert calculator.json["range"] == curve.json["range"]


def test_a_curve_so_far_is_marked_unfinished():
    offered, workspace = [], costs()
    final = running.solve(
        CURVE, workspace, Work(progress=replace(Progress(), partial=lambda build: offered.append(build())))
    )
    assert (
        "1 seeded split of 8 instances (unfinished)" in offered[0].draw(offered[0].scene(workspace)).caption
    )
    assert "unfinished" not in final.draw(final.scene(workspace)).caption


def test_a_sampled_plane_is_labelled():
    workspace = (
        graphs(4).with_settings(MWIS, beta=(0.0, 2.0), budget=0).with_settings(PROOF, stacked=1, searched=1)
    )
    proof = Look(workspace.showing(PROOF))
    assert "at least" in proof.drawn["counting"].headline
    assert "(sampled)" in proof.drawn["counting"].headline
    assert not proof.json["shattered"]["largest"]


@pytest.mark.parametrize("view", [(-0.6, 40), (3.2, 9.1), (4.6, 4.9)])
def test_no_witness_is_named_so_near_an_edge_that_it_would_be_cut(view):
    workspace = opened("proof-stars").workspace.with_zoom(PROOF, "shattering", {"patterns": (*view, -5, 0)})
    names = Look(workspace).drawn["shattering"].plot("patterns").layers["α"]
    half = names.fit[0] / 2
    assert bool(names.texts) == (view[1] - view[0] > 1)
    assert all(view[0] + half <= place <= view[1] - half for place in names.x)
