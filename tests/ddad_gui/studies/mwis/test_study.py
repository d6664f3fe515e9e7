import json
import math
import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from ddad_gui.cli import main
from ddad_gui.studies import running
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.mwis import exploration
from ddad_gui.studies.mwis import result as results
from ddad_gui.studies.mwis.catalogue import GENERATORS, Decoys, RandomGraphs
from ddad_gui.studies.mwis.layout import layout
from ddad_gui.studies.mwis.settings import MWIS, SAVE, TUNE
from ddad_gui.workspace.cache import Cache
from engine import mwis
from engine.errors import InputError
from engine.instances import Graph
from engine.words import percent
from engine.work import INLINE
from tests.ddad_gui.studies.look import Look, example, holding
from tests.engine.mwis.helpers import SINGLE_POINT, plain_set, star, tied_graph

PLANE = {"beta": (0.0, 4.0)}


def graphs(*held, **settings):
    return holding(MWIS, *held).with_settings(MWIS, **{"solver_seconds": 0, **settings})


@pytest.mark.parametrize(
    "graph",
    [
        Graph.from_edges([], []),
        star(0, [0, 0]),
        star(1e200, [1e-50, 2.5e-50]),
        Graph.from_edges([2, 3, 2], [(0, 1), (1, 2)], ("$a$", "=b", "c" * 40)),
        tied_graph(5, 40),
    ],
    ids=["empty", "weightless", "extreme", "named", "tied"],
)
@pytest.mark.parametrize(
    "settings",
    [{}, {"alpha": (2.0, math.inf), "utility": "share"}, PLANE, {"at": (0.5, 1.0), "complement": True}],
)
def test_every_figure_stands_any_graph_and_any_view(graph, settings):
    look = Look(graphs(graph, **settings))
    wild = {
        "cursor": (1e8, 77.0),
        "slice": (9.0, 9.0, 8.0, 8.0),
        "along": -3.0,
        "step": 1,
        "boundaries": True,
    }
    for each in look, look.after(look.workspace.with_view(MWIS, **wild)):
        each.visit_everything()
        assert each.json["vertex_count"] == graph.vertex_count


def test_dragging_the_cursor_redraws_the_set():
    graph = tied_graph(2, 30, weights=range(1, 99))
    look = Look(graphs(graph))
    for alpha in (0.0731, 0.6123, 3.7):
        moved = look.after(look.drag("pieces", (2, 0), (alpha, 0), pixels=1e6))
        shown = moved.layer("graph", "chosen").x
        assert sorted(shown) == sorted(-layout(graph, INLINE)[plain_set(graph, alpha), 1])
        assert moved.answer.steps(moved.at("graph").scene) == len(shown) + 1


def test_a_breakpoint_names_the_two_vertices_and_marks_the_change():
    look = Look(graphs(star(9, [3, 2, 2])))
    for moved in look.press("Next breakpoint"), look.click("pieces", math.log2(3) + 0.02, 8):
        on_it = look.after(moved)
        assert cursor.cursor(on_it.scene).t == pytest.approx(math.log2(3))
        assert re.search(r"1 \(weight 3, degree 1\).* 0 \(weight 9, degree 3\)", on_it.words)
        assert on_it.facts == {
            "Vertices chosen": "1 → 3",
            "Weight": "9 → 7",
            "Removed": "0",
            "Added": "1, 2, 3",
        }
        sizes = [len(on_it.layer("graph", key).x) for key in ("tie", "leaving", "joining")]
        assert sizes == [2, 1, 3]


def test_a_click_on_a_boundary_of_the_plane_finds_two_scores_that_tie():
    graph = tied_graph(2, 14, weights=range(1, 99))
    look = Look(graphs(graph, **PLANE))
    middles = look.result.map.edges.mean(axis=1)
    middles = middles[((middles > 0.05) & (middles < 3.95)).all(axis=1)]
    assert len(middles) > 10
    for x, y in middles:
        scene = look.after(look.click("plane", x + 1e-5, y, pixels=1e5)).scene
        crossing, point = cursor.crossing(scene), cursor.cursor(scene).point
        [swap] = exploration.swaps_at_cursor(scene)
        assert swap.first.log_score(*point) == pytest.approx(swap.second.log_score(*point))
        for side, outcome in (-1e-6, crossing.before), (1e-6, crossing.after):
            assert outcome == mwis.greedy(graph, *crossing.line.point_at((crossing.t + side,)))


def test_the_cursor_starts_inside_a_region_and_a_tie_is_marked_where_it_is():
    look = Look(graphs(SINGLE_POINT, **PLANE))
    assert cursor.outcome(look.scene).weight == max(region["weight"] for region in look.json["regions"])
    assert "cursor text" not in look.shown.plot("plane").layers
    ties = [look.after(look.workspace.with_view(MWIS, cursor=at)) for at in ((1.0, 0.0), (0.0, 0.0))]
    for tie in ties:
        weight, point = cursor.outcome(tie.scene).weight, cursor.cursor(tie.scene).coordinates
        around = [look.result.values[region] for region in look.result.map.regions_at(point)]
        marked = tie.shown.plot("plane").layers.get("cursor text")
        assert weight in around or f"{weight:g}" in marked.texts[0]
    path = Look(
        graphs(Graph.from_edges([2, 2, 2], [(0, 1), (0, 2)]), **PLANE).with_view(MWIS, cursor=(0.0, 0.0))
    )
    assert [region["weight"] for region in path.json["regions"]] == [4]
    assert path.layer("plane", "cursor text").texts[0].endswith("weight 2")
    assert "tie" in path.words


def test_a_step_names_its_pick_and_the_saved_set_has_all_picks():
    look = Look(graphs(SINGLE_POINT).with_view(MWIS, cursor=(1.0, 0.0), step=1), "graph")
    assert re.findall(r"\d+", look.shown.headline) == ["2", "2"]
    saved = look.answer.behaviour.outputs[SAVE](look.scene).splitlines()
    assert [line.split(",")[1] for line in saved[1:]] == ["0", "2", "4"]


def test_a_line_drawn_along_a_boundary_finds_what_the_map_lacks():
    look = Look(graphs(SINGLE_POINT, **PLANE), "slice")
    drawn = look.after(look.drag("plane", (0.5, -1), (1.5, -1)))
    assert drawn.json["slice"]["ends"] == ((0.5, 0), (1.5, 0))
    assert [piece["weight"] for piece in drawn.json["slice"]["pieces"]] == [6, 7, 6]
    assert drawn.json["slice"]["pieces"][1]["alpha"] == [1, 1]


@pytest.mark.parametrize("settings", [{}, PLANE])
def test_a_row_of_the_table_leads_to_its_set(settings):
    look = Look(graphs(tied_graph(5, 30), **settings), "table")
    weight_at = look.shown.columns.index("Weight")
    reached = [
        exploration.run_at_cursor(look.after(look.pick(row)).scene).chosen
        for row in range(len(look.shown.rows))
    ]
    assert [chosen.weight for chosen in reached] == [row[weight_at] for row in look.shown.rows]
    assert set(reached) == set(look.result.partition.outcomes)


def test_a_sampled_plane_says_so_everywhere():
    look = Look(graphs(tied_graph(5, 12), budget=0, **PLANE))
    assert "sampled" in look.shown.headline
    assert "sampled" in look.shown.plot("plane").title
    assert "budget" in look.answer.notices[0]
    assert look.json["exact"] is False


@pytest.mark.parametrize(("bound", "claim"), [(8.0, "Optimum 8"), (10.5, "unproven 8 to 10.5")])
def test_the_optimum_comes_after_the_result_and_is_marked_when_unproven(monkeypatch, bound, claim):
    asked = []

    def optima(graphs, *_):
        asked.extend(graphs)
        return [mwis.Optimum(mwis.IndependentSet(b"", 8.0), bound) for _ in graphs]

    monkeypatch.setattr(results, "optima", optima)
    monkeypatch.setattr(results, "SMALL", 0)
    workspace, cache = graphs(SINGLE_POINT, solver_seconds=1), Cache()
    outcome = running.run(MWIS, MWIS.request(workspace), INLINE, cache)
    assert not asked
    look = Look(workspace, answer=running.refined(outcome, INLINE, cache))
    assert claim in look.summary
    assert "optimal" not in look.shown.headline
    assert ("unproven" in look.layer("pieces", "optimum label").texts[0]) == (bound > 8)

    rated = running.solve(TUNE, workspace.with_settings(MWIS, utility="optimum"), cache=cache)
    assert len(asked) == 1
    assert any("unproven" in notice for notice in rated.notices) == (bound > 8)


def test_shares_are_never_rounded_up_to_everything():
    assert [percent(share) for share in (0.999999, 1, 0.5, 1e-5)] == [
        "99.99%",
        "100%",
        "50.0%",
        "0.001%",
    ]


def test_a_refused_complement_names_its_graph():
    with pytest.raises(InputError, match=r"day 2.*too large"):
        running.solve(TUNE, graphs(SINGLE_POINT, Graph.from_edges(np.ones(6000), []), complement=True))


def test_the_layout_keeps_vertices_apart_and_neighbours_close():
    graph = tied_graph(0, 80, 2.0)
    found = layout(graph, INLINE)
    lengths = np.hypot(*(found[graph.edges[:, 0]] - found[graph.edges[:, 1]]).T)
    assert pdist(found).min() > 0.1 * lengths.mean()
    assert lengths.mean() < 0.25 * pdist(found).mean()


def test_the_command_line(tmp_path, capsys):
    path = tmp_path / "star.col"
    path.write_text("p edge 4 3\nn 1 2\nn 2 1\nn 3 1\nn 4 1\ne 1 2\ne 1 3\ne 1 4\n")

    def answer(*flags):
        assert main(["mwis", str(path), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    pieces = answer("--alpha", "0", "inf", "--save", str(tmp_path / "set.csv"))["pieces"]
    assert [(each["alpha"], each["vertices"]) for each in pieces] == [([0, 1], [0]), ([1, None], [1, 2, 3])]
    assert len((tmp_path / "set.csv").read_text().splitlines()) == 4
    assert answer("--at", "0", "0", "--complement")["vertices"] == [0, 1]
    assert sorted(each["weight"] for each in answer("--beta", "0", "4")["regions"]) == [2, 3]


@pytest.mark.parametrize("generator", GENERATORS, ids=lambda each: each.title)
def test_generators_repeat_and_extend(generator):
    few, more = (
        [each.data.digest for each in generator.make(generator.settings(graphs=count), INLINE)]
        for count in (2, 3)
    )
    assert few == more[:2]
    assert len(set(more)) == 3


@pytest.mark.parametrize("settings", [RandomGraphs(2000, vertices=5000, degree=4.1), Decoys(2000, pairs=400)])
def test_a_generator_refuses_more_than_fits_in_memory(settings):
    [generator] = (each for each in GENERATORS if each.settings is type(settings))
    with pytest.raises(InputError, match="50,000,000"):
        generator.make(settings, INLINE)


def test_the_examples_of_one_graph_make_their_points():
    assert 10 < len(Look(example("mwis-pieces")).json["pieces"]) < 150

    result = Look(example("mwis-boundaries")).result
    assert len(result.family.boundaries(result.instance, result.slice)) > 2 * len(result.partition.pieces)

    pieces = Look(example("mwis-point")).json["pieces"]
    assert max(pieces, key=lambda piece: piece["weight"])["alpha"] == [1, 1]

    found = Look(example("mwis-plane")).json
    assert max(region["weight"] for region in found["regions"]) > max(found["rules"].values())


def test_the_examples_of_tuning_make_their_points():
    advice = Look(example("mwis-decoys")).result.advice
    assert advice.utilities.mean() > 1.5 * advice.baseline.by_file[advice.files].mean()
    assert not Look(example("mwis-tuning")).json["advice"]["tuned"]


def test_a_vertex_s_stability_is_the_share_of_runs_that_choose_it():
    look = Look(
        example("mwis-picks").with_settings(MWIS, alpha=(0.0, 2.0)).with_view(MWIS, stability=True), "pieces"
    )
    runs = [
        look.result.family.run(look.result.instance, (alpha, 0), INLINE)
        for alpha in np.linspace(0.001, 2, 1000)
    ]
    assert look.json["stability"] == pytest.approx(
        np.bincount(np.concatenate([run.vertices for run in runs]), minlength=6) / 1000, abs=0.005
    )
    assert look.shown.plot("graph").colour_bar
