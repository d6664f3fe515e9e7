import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddad_gui.cli import main
from ddad_gui.figure.marks import Line
from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.bounds.settings import CALCULATOR
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace import project
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import Costs, Graph, Sequences
from tests.ddad_gui.studies.look import Look


@pytest.fixture
def ask(capsys):
    def ask(arguments):
        assert main(["bounds", *arguments.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def look(workspace, chart=None):
    outcome = running.solve(CALCULATOR, workspace)
    return outcome, outcome.scene(workspace, chart=chart)


def test_it_solves_for_the_sample_size(ask):
    answer = ask("mwis --n 100")
    assert (answer["boundaries"], answer["pseudo_dimension"], answer["samples"]) == (24_502_500, 29, 7323)
    assert answer["bounds"]["pseudo-dimension"]["samples"] == 55_911
    assert answer["bounds"]["held-out"]["samples"] == 185
    assert answer["lecture"]["pseudo_dimension"] == 34


def test_it_solves_for_the_gap_in_the_utilitys_units(ask):
    assert ask("mwis --n 100 --instances 1000 --range 50")["gap"] == pytest.approx(50 * 0.261679841836)
    assert ask("mwis --n 100 --range 50 --epsilon 5")["samples"] == 7323


def test_duals_stand_beside_online_to_batch(ask):
    answer = ask("duals --n 10 --cost-bound 1 --epsilon 1")
    assert (answer["range"], answer["bounds"]["online-to-batch"]["samples"]) == (20, 3476)
    assert "counting" not in answer["bounds"]


def test_extreme_counts_of_boundaries(ask):
    assert ask("general --k 0")["boundaries_log10"] is None
    assert ask("alignment --m 300 --n 300")["boundaries"] is None
    assert ask("general --k 2^50")["boundaries"] == 2**50
    assert ask("general --k 1e400")["boundaries_log10"] == pytest.approx(400)
    assert ask("mwis --n 1e400")["boundaries_log10"] == pytest.approx(1600 - 0.60206)


def test_a_vacuous_gap_is_called_so(capsys):
    main(["bounds", "mwis", "--n", "100", "--instances", "20"])
    printed = capsys.readouterr().out
    assert "Vacuous" in printed
    assert "7,323" in printed


def test_a_gap_too_small_to_count_is_refused(capsys):
    assert main(["bounds", "mwis", "--epsilon", "1e-300"]) == 1
    assert "ε / H" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"), [("own", "open"), ("mwis --n 2^50 --parameters 2", "vertices")]
)
def test_a_class_that_cannot_be_bounded_is_refused_by_name(arguments, cause, capsys):
    assert main(["bounds", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err


def test_it_needs_no_compiler_and_no_scipy():
    code = (
        "import sys; from ddad_gui.cli import main; main(['bounds', 'duals']);"
        "assert not {'numba', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_latex_has_the_users_numbers(ask):
    latex = ask("mwis --n 100 --delta 0.01")["latex"]
    assert latex.isascii()
    assert latex.count("{") == latex.count("}")
    assert all(part in latex for part in ("24{,}502{,}500", r"\ln(2/0.01)", r"\mathrm{Pdim} \leq 29"))


sizes = st.sampled_from([1, 2, 3, 204, 10**4])


@settings(max_examples=12)
@given(
    st.fixed_dictionaries(
        {
            "algorithm": st.sampled_from(["general", "mwis", "alignment", "duals"]),
            **dict.fromkeys(["vertices", "first_length", "second_length", "duals"], sizes),
            **dict.fromkeys(["piece_dimension", "boundary_dimension"], st.integers(0, 2)),
            "boundaries": st.sampled_from([0, 1, 7, 10**400]),
            "lecture": st.booleans(),
            "parameters": st.sampled_from([1, 2]),
            "degree": st.sampled_from([None, 0, 5]),
            "epsilon": st.sampled_from([1e-9, 0.1, 1, 1e6]),
            "delta": st.sampled_from([1e-20, 0.05, 0.999]),
            "instances": st.sampled_from([None, 1, 10**25]),
        }
    )
)
def test_every_figure_draws_at_the_extremes(inputs):
    workspace = Workspace().with_view(CALCULATOR, lecture=inputs.pop("lecture"))
    workspace = workspace.with_settings(CALCULATOR, **inputs)
    outcome, scene = look(workspace)
    for exhibit in outcome.exhibits:
        headline = outcome.draw(outcome.scene(workspace, chart=exhibit.name)).headline
        assert headline.endswith(".")
        assert not {"nan", "NaN", "inf", "∞"} & set(headline.replace(",", " ").split())
    assert outcome.behaviour.json(scene)["latex"].isascii()


def test_a_click_solves_for_the_gap_there():
    outcome, scene = look(Workspace())
    edit = outcome.exhibit("gap").click(scene, Pointer("gap", 1000.4, 0.3))
    assert "1,000 instances" in outcome.exhibit("gap").hover(scene, Pointer("gap", 1000.4, 0.3))
    assert look(edit(Workspace()))[0].result.error == pytest.approx(0.261679841836)


def test_it_fills_itself_from_the_loaded_instances():
    loaded = Workspace().adding(
        Instance("x", data)
        for data in (
            Graph.from_edges([1] * 9, [(0, 1)]),
            Graph.from_edges([1] * 4, [(0, 1), (0, 2), (0, 3)]),
            Sequences(("a", "b", "c"), ("AC--G", "ACGTT", "A----"), aligned=True),
            Costs.dense([[1, 7, float("inf")], [2, 3, 4]]),
        )
    )

    def filled(algorithm):
        workspace = loaded.with_settings(CALCULATOR, algorithm=algorithm).showing(CALCULATOR)
        return Look(workspace).press("Use my instances").settings(CALCULATOR)

    graphs, sequences, costs = map(filled, ("mwis", "alignment", "duals"))
    assert (graphs.vertices, graphs.degree, graphs.instances) == (9, 3, 2)
    assert (sequences.first_length, sequences.second_length) == (3, 5)
    assert (costs.duals, costs.cost_bound, costs.epsilon) == (5, 7, pytest.approx(7))


def test_the_answer_stands_alone_and_the_alternatives_are_in_the_working():
    shown = Look(Workspace().showing(CALCULATOR))
    assert "7,323" in shown.layer("answer", "answer").texts[0]
    assert [key for key, mark in shown.shown.plot("gap").layers.items() if isinstance(mark, Line)] == [
        "uniform"
    ]
    assert "55,911" not in shown.words + shown.summary
    working = " ".join(mark.texts[0] for mark in shown.at("working").shown.plot("working").layers.values())
    assert all(number in working for number in ("55{,}911", "185", "80"))


def test_a_stored_error_that_was_a_share_of_the_range_gives_the_same_answer():
    workspace = project.load(Path(__file__).with_name("shares.ddad"), STUDIES)
    assert Look(workspace).json["samples"] == 21_026
    assert Look(workspace).scene.chart == "growth"
