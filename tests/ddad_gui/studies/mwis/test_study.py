import json
import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from ddad_gui.cli import main
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.studies import running
from ddad_gui.studies.blocks import Button, Facts, Note
from ddad_gui.studies.mwis import cursor, findings
from ddad_gui.studies.mwis import result as results
from ddad_gui.studies.mwis.catalogue import EXAMPLES, GENERATORS
from ddad_gui.studies.mwis.layout import places
from ddad_gui.studies.mwis.settings import MWIS, TUNE
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine import mwis
from engine.errors import InputError
from engine.instances import Graph
from engine.work import INLINE
from tests.engine.mwis.helpers import SINGLE_POINT, plain_set, star, tied_graph

PLANE = {"beta": (0.0, 4.0)}


def holding(*graphs, **settings):
    instances = [Instance(f"graph {index}", graph) for index, graph in enumerate(graphs)]
    return Workspace().adding(instances).with_settings(MWIS, **{"solver_seconds": 0, **settings})


def example(name, study=MWIS):
    [found] = (each for each in EXAMPLES if each.name == name)
    workspace = found.build()
    return workspace, running.run(study, study.request(workspace), INLINE, Cache())


def drawn(outcome, workspace, chart=None):
    scene = outcome.scene(workspace, chart=chart)
    return scene, outcome.draw(scene)


def words(outcome, scene):
    blocks = outcome.behaviour.inspect(scene)
    return " ".join(
        str(each.rows) if isinstance(each, Facts) else each.text
        for each in blocks
        if isinstance(each, Facts | Note)
    )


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
    plain = holding(graph, **settings)
    outcome = running.solve(MWIS, plain)
    wild = plain.with_view(
        MWIS, cursor=(1e8, 77.0), slice=(9.0, 9.0, 8.0, 8.0), along=-3.0, step=1, boundaries=True
    )
    for workspace in plain, wild:
        for exhibit in outcome.exhibits:
            scene, figure = drawn(outcome, workspace, exhibit.name)
            assert figure.headline.endswith(".")
            assert outcome.behaviour.inspect(scene)
            for plot in figure.plots if isinstance(figure, Figure) and exhibit.hover else ():
                assert np.isfinite(plot.home).all()
                pointer = Pointer(plot.key, *np.mean(np.reshape(plot.home, (2, 2)), axis=1).tolist())
                exhibit.hover(scene, pointer)
                drawn(
                    outcome, (exhibit.click(scene, pointer) or (lambda same: same))(workspace), exhibit.name
                )
        assert outcome.behaviour.summary(scene)
        assert outcome.behaviour.json(scene)["vertex_count"] == graph.vertex_count


def test_dragging_the_cursor_redraws_the_set():
    graph = tied_graph(2, 30, weights=range(1, 99))
    workspace = holding(graph)
    outcome = running.solve(MWIS, workspace)
    drag = outcome.exhibit("pieces").grab(outcome.scene(workspace), Pointer("pieces", 2, 0))
    for alpha in (0.0731, 0.6123, 3.7):
        scene, figure = drawn(outcome, drag(Pointer("pieces", alpha, 0, (1e-6, 1)))(workspace))
        layers = figure.plot("graph").layers
        shown = [x for key in ("chosen", "special") if key in layers for x in layers[key].x]
        assert sorted(shown) == sorted(-places(graph, INLINE)[plain_set(graph, alpha), 1])
        assert outcome.steps(scene) == len(shown) + 1


@pytest.mark.parametrize("settings", [{}, PLANE])
def test_without_the_graph_the_legend_names_the_cursor(settings):
    workspace = holding(SINGLE_POINT, **settings).with_view(MWIS, hide_graph=True, cursor=(1.0, 0.0))
    outcome = running.solve(MWIS, workspace)
    scene, figure = drawn(outcome, workspace)
    assert (len(figure.plots), outcome.steps(scene)) == (1, 0)
    assert any(label.startswith("α = 1") and label.endswith("weight 7") for label in figure.legend)
    assert outcome.steps(outcome.scene(workspace, chart="graph")) == 4


def test_a_breakpoint_explains_itself():
    workspace = holding(star(9, [3, 2, 2]))
    outcome = running.solve(MWIS, workspace)
    [forward] = (
        each
        for each in outcome.behaviour.inspect(outcome.scene(workspace))
        if isinstance(each, Button) and each.label == "Next breakpoint"
    )
    scene, figure = drawn(outcome, forward.edit(workspace))
    assert "Vertex 1 (weight 3, degree 1) overtakes vertex 0 (weight 9, degree 3)" in words(outcome, scene)
    assert "tie" in figure.plot("graph").layers
    assert "from 9 to 7" in drawn(outcome, workspace, "breakpoint")[1].caption


def test_a_breakpoint_that_rounding_blurs_is_said_to_be_so(monkeypatch):
    monkeypatch.setattr(cursor, "swaps", lambda *_: [])
    workspace = holding(star(9, [3, 2, 2]))
    assert "within rounding" in drawn(running.solve(MWIS, workspace), workspace, "breakpoint")[1].headline


def test_a_step_names_its_pick_with_its_current_degree():
    workspace = holding(SINGLE_POINT).with_view(MWIS, cursor=(1.0, 0.0), step=1)
    outcome = running.solve(MWIS, workspace)
    assert "vertex 2 (weight 2, degree 0) has the top score, 2." in drawn(outcome, workspace)[1].caption
    assert [row[1] for row in drawn(outcome, workspace, "picks")[1].rows] == [0, 2, 4]


def test_a_line_drawn_along_a_boundary_finds_what_the_map_lacks():
    workspace = holding(SINGLE_POINT, **PLANE)
    outcome = running.solve(MWIS, workspace)
    draw = outcome.exhibit("slice").grab(outcome.scene(workspace, chart="slice"), Pointer("plane", 0.5, -1))
    scene, figure = drawn(outcome, draw(Pointer("plane", 1.5, -1))(workspace), "slice")
    assert "(0.5, 0) to (1.5, 0) has 3 pieces; the heaviest set weighs 7" in figure.headline
    assert outcome.behaviour.json(scene)["slice"]["pieces"][1]["alpha"] == [1, 1]


def test_a_row_of_the_table_leads_to_its_set():
    for settings in {}, PLANE:
        workspace = holding(tied_graph(5, 30), **settings)
        outcome = running.solve(MWIS, workspace)
        for row, chosen in enumerate(outcome.result.sets):
            moved = outcome.exhibit("table").pick(outcome.scene(workspace), row)(workspace)
            assert cursor.run_at_cursor(outcome.scene(moved)).chosen == chosen


def test_a_sampled_plane_says_so_everywhere():
    workspace = holding(tied_graph(5, 12), budget=0, **PLANE)
    outcome = running.solve(MWIS, workspace)
    scene, figure = drawn(outcome, workspace)
    assert "sampled" in figure.headline
    assert "sampled" in figure.plot("plane").title
    assert "budget" in outcome.notices[0]
    assert outcome.behaviour.json(scene)["exact"] is False


@pytest.mark.parametrize(("bound", "claim"), [(8.0, "and 87.5% of"), (10.5, "and at least 66.6% of")])
def test_the_optimum_comes_after_the_result_and_is_marked_when_unproven(monkeypatch, bound, claim):
    asked = []

    def optima(graphs, *_):
        asked.extend(graphs)
        return [mwis.Optimum(mwis.IndependentSet(b"", 8.0), bound) for _ in graphs]

    monkeypatch.setattr(results, "optima", optima)
    workspace, cache = holding(SINGLE_POINT, solver_seconds=1), Cache()
    outcome = running.run(MWIS, MWIS.request(workspace), INLINE, cache)
    assert not asked
    figure = drawn(running.refined(outcome, INLINE, cache), workspace)[1]
    assert claim in figure.headline
    assert ("unproven" in figure.plot("pieces").layers["optimum"].label) == (bound > 8)

    rated = running.solve(TUNE, workspace.with_settings(MWIS, utility="optimum"), cache=cache)
    assert len(asked) == 1
    assert any("unproven" in notice for notice in rated.notices) == (bound > 8)


def test_shares_are_never_rounded_up_to_everything():
    assert [findings.percent(share) for share in (0.999999, 1, 0.5, 1e-5)] == [
        "99.99%",
        "100%",
        "50.0%",
        "0.001%",
    ]


def test_a_refused_complement_names_its_graph():
    with pytest.raises(InputError, match=r"graph 1.*too large"):
        running.solve(TUNE, holding(SINGLE_POINT, Graph.from_edges(np.ones(6000), []), complement=True))


def test_the_layout_keeps_vertices_apart_and_neighbours_close():
    graph = tied_graph(0, 80, 2.0)
    found = places(graph, INLINE)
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


def test_the_examples_of_one_graph_make_their_points():
    result = example("mwis-pieces")[1].result
    assert 10 < len(result.sets) < findings.most_pieces(result) / 1000

    result = example("mwis-boundaries")[1].result
    assert len(result.family.boundaries(result.graph)) > 2 * len(result.sets)

    result = example("mwis-point")[1].result
    assert [
        (each.low, each.high) for each in result.partition.pieces if each.outcome.weight == max(result.values)
    ] == [(1, 1)]

    result = example("mwis-plane")[1].result
    assert max(result.values) > max(each.weight for each in result.rules.values())


def test_the_examples_of_tuning_make_their_points():
    tuning = example("mwis-decoys", TUNE)[1].result.tuning
    assert tuning.recommended.test > 1.5 * tuning.defaults["GWMIN"].test

    workspace, outcome = example("mwis-tuning", TUNE)
    assert "no evidence of a gain" in drawn(outcome, workspace)[1].headline
