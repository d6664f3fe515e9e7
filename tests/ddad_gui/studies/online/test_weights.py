"""Exponential weights over an algorithm's parameters, as a study and as a figure of every tuning."""

import json

import numpy as np
import pytest

from ddad_gui import cli
from ddad_gui.studies.catalogue import reset_stale_views
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.online.settings import WEIGHTS
from ddad_gui.workspace.state import Instance, Workspace
from engine.alignment.evolution import evolve
from engine.mwis import greedy
from engine.mwis.generators import random_graph
from tests.ddad_gui.studies.bounds.helpers import with_algorithm
from tests.ddad_gui.studies.look import Look, example, holding


def graphs(count=5):
    random = np.random.default_rng(1)
    return holding(WEIGHTS, *(random_graph("erdos-renyi", 20, 4, "uniform", random) for _ in range(count)))


def at_round(shown, index):
    return shown.after(shown.workspace.with_view(WEIGHTS, step=index))


def test_the_leaders_regret_grows_linearly_on_the_example_and_the_weights_does_not():
    shown = Look(example("exponential-weights"))
    leader, weights = (shown.layer("regret", key).y for key in ("leader", "weights"))
    assert leader[[50, 100, 200]] == pytest.approx([25, 50, 100], abs=1)
    assert weights[200] < 2 * weights[50] < 12
    assert shown.lies_under("regret", "weights", "bound")


def test_a_round_shows_its_utility_and_the_distribution_from_the_rounds_before():
    shown = at_round(Look(graphs().with_settings(MWIS, utility="weight")), 2)
    utility, distribution = shown.layer("utility", "utility"), shown.layer("distribution", "distribution")
    points = np.unique(shown.result.table.points)
    data = [each.data for each in shown.workspace.instances]
    assert utility.y[::2][::40] == pytest.approx([greedy(data[2], x).weight for x in points[::40]])
    totals = np.array([sum(greedy(graph, x).weight for graph in data[:2]) for x in points[::40]])
    assert np.ptp(np.log(distribution.y[::2][::40]) - shown.json["eta"] * totals) < 1e-9


def test_a_plane_shows_the_utility_at_the_nearest_candidate():
    shown = at_round(Look(graphs().with_settings(MWIS, beta=(0.0, 2.0), utility="weight")), 1)
    image, graph = shown.layer("utility", "utility").values, shown.workspace.instances[1].data
    runs = [
        [greedy(graph, (x + 0.5) / 40, (y + 0.5) / 80).weight for x in range(2, 160, 20)]
        for y in range(2, 160, 20)
    ]
    assert np.isclose(image[2::20, 2::20], runs).mean() > 0.9
    shown.visit_everything()


def test_the_study_follows_the_loaded_sequences():
    families = (Instance(f"family {at}", evolve((0, at), "protein", 3, 25, 1.2, 0.1, 2.0)) for at in range(3))
    shown = Look(reset_stale_views(Workspace(), Workspace().adding(families)).showing(WEIGHTS))
    assert shown.scene.settings.family == "alignment"
    assert shown.lies_under("regret", "weights", "bound")


def test_the_marginals_gather_where_the_cost_is_least():
    shown = Look(
        with_algorithm(
            'PARAMETERS = {"a": (0, 1), "b": (1e-3, 10), "kind": ["x", "y"]}\n'
            "def run(target, a, b, kind): return abs(a - target) + (kind == 'x')\n"
            "def cost(target, outcome): return outcome\n"
            "def generate(rng): return rng.uniform(0.3, 0.32)\n",
            8,
        ).showing(WEIGHTS)
    )
    tops = {
        name: [bar[2, 1] for bar in shown.layer(f"marginal of {name}", "marginal").shapes]
        for name in ("a", "kind")
    }
    assert (np.argmax(tops["a"]), np.argmax(tops["kind"])) == (2, 1)
    assert 0 < shown.json["regret"] <= shown.json["bound"]
    shown.visit_everything()


@pytest.mark.parametrize("alpha", [(0.0, float("inf")), (2.0, 2.001)])
def test_one_instance_and_odd_ranges_draw(alpha):
    for index in 0, 1:
        at_round(Look(graphs(1).with_settings(MWIS, alpha=alpha)), index).visit_everything()


def test_a_tuning_draws_the_same_run_from_the_command_line(tmp_path, capsys):
    project, data = tmp_path / "run.ddad", tmp_path / "run.csv"
    assert cli.main(["example", "exponential-weights", "--json", "--project", str(project)]) == 0
    own = json.loads(capsys.readouterr().out)
    flags = (
        "--study",
        "mwis-tune",
        "--figure",
        "exponential-weights",
        "--step",
        "3",
        "--data",
        str(data),
        "--json",
    )
    assert cli.main(["plot", str(project), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["exponential_weights"]["expected"] == pytest.approx(
        own["expected"]
    )
    assert "distribution" in data.read_text("utf-8")
