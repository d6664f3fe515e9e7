"""Whatever is called exact agrees with plain runs, and whatever is not says why."""

import math

import networkx as nx
import pytest
from engine.partition.line import ParameterLine

from engine.instances import LiveData
from engine.work import INLINE
from tests.engine.tracing.programs import (
    AFFINE,
    OUTSIDE,
    POWERS,
    RATIOS,
    check,
    family_of,
    generated,
    source,
    traced,
)


@pytest.mark.parametrize(
    ("scores", "plane", "programs"),
    [
        (AFFINE, False, 200),
        (POWERS, False, 200),
        (RATIOS, False, 150),
        (AFFINE, True, 50),
        (POWERS, True, 80),
    ],
)
def test_generated_programs_are_exact_unless_they_tie(scores, plane, programs):
    causes = []
    for seed in range(programs):
        text, items = generated(seed, scores, plane)
        partition = traced(text, items)
        if partition.exact:
            check(text, items, partition)
        else:
            assert type(items[0][0]) is int, text
            causes.append(partition.escape.cause)
    assert set(causes) <= {"ties", "unstable sort"}
    assert len(causes) < programs / 6


def test_generated_programs_outside_the_forms_name_their_line():
    for seed in range(30):
        text, items = generated(seed, OUTSIDE)
        partition = traced(text, items)
        if partition.exact:
            check(text, items, partition)
        else:
            assert partition.escape.line.text.removeprefix("return ") in OUTSIDE


@pytest.mark.parametrize(
    ("seed", "plane"), [(643, False), (2554, False), (4489, False), (942, True), (3412, True)]
)
def test_a_tie_that_only_rare_points_break_is_not_called_exact(seed, plane):
    assert traced(*generated(seed, AFFINE, plane)).escape.cause in ("ties", "unstable sort")


def test_a_tie_that_rounding_breaks_is_harmless_if_the_outcome_ignores_it():
    partition = traced(source("return min((x + 0.1) + 0.2, x + 0.3) > 0.8"))
    assert partition.exact
    assert [piece.high for piece in partition.pieces] == pytest.approx([0.5, 1])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return float(x) > 0.3", "float"),
        ("return np.array([x], float)[0] > 0.3", "float"),
        ("return math.sin(x) > math.sin(0.3)", "float"),
        ("return int(x * 1e7) >= 3e6", "rounding"),
        ("return {x: 1}[x] and x > 0.3", "hash"),
        ("return float(f'{x}') > 0.3", "text"),
        ("return 2**x + 3**x > 2**0.3 + 3**0.3", "sum of powers"),
        ("return x**0.5 > 0.3**0.5", "form"),
        ("return np.tanh(x) > np.tanh(0.3)", "library"),
        ("return random.random() * 0 + x > 0.3", "random"),
        ("try: return float(x) > 0.3\n    except Exception: return 0", "float"),
    ],
)
def test_an_escape_is_sampled_and_bisected(body, cause):
    partition = traced(source(body))
    assert (partition.exact, partition.escape.cause) == (False, cause)
    assert cause == "random" or partition.escape.line.number == 8
    assert [piece.high for piece in partition.pieces] == pytest.approx([0.3, 1], abs=1e-9)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 2 * x", "outcome"),
        ("return random.SystemRandom().random() + x > 1", "unrepeatable"),
        ("run.calls = getattr(run, 'calls', 0) + 1; return run.calls", "unrepeatable"),
        ("return exp(-2000 * x) > exp(-2001 * x)", "overflow"),
        ("return exp(-750 * x) > exp(-751 * x)", "overflow"),
        ("return max(range(14), key=lambda i: exp(-x * (750 - i / 9)))", "overflow"),
        ("return exp(-750 * x) * 1e300 > 1e-100", "unrepeatable"),
    ],
)
def test_what_is_no_step_function_of_its_comparisons_is_not_exact(body, cause):
    assert traced(source(body)).escape.cause == cause


@pytest.mark.parametrize(
    "body",
    [
        "return min(range(3), key=lambda i: [2, 1, math.inf][i] + x * [0, 3, math.inf][i])",
        "return x * math.nan > 0, x + math.nan < 1, x > 0.5",
        "return int(4.1 // (x + 0.5))",
        "return round(3 * x, 1)",
        "return exp(-2000 * x) > exp(-x) / 2",
    ],
)
def test_infinities_and_steps_are_exact(body):
    partition = traced(source(body))
    assert partition.exact
    check(source(body), [], partition)


def test_a_parameter_smuggled_to_the_utility_is_an_escape():
    text = (
        source("run.kept = x; return 0") + "def utility(_, outcome):\n    return 0.5 < run.kept < 0.5000001\n"
    )
    assert not traced(text).exact


def test_a_product_of_two_parameters_is_sampled():
    partition = traced(source("return x * y > 0.3", {"x": (0, 1), "y": (0, 1)}))
    assert partition.escape.cause == "two parameters"
    assert len(partition.regions) == 2


def test_only_the_part_that_escapes_is_sampled():
    partition = traced(source("return math.sin(x) > 0.8 if x > 0.75 else 0.1 < x < 0.1 + 1e-11"))
    assert partition.sampled_share == pytest.approx(0.25)
    assert [piece.high for piece in partition.pieces] == pytest.approx([0.1, 0.1, math.asin(0.8), 1])


def test_a_single_point_is_a_piece():
    partition = traced(source("return (x == 0.25) + 2 * (x > 0.25)"))
    assert [(piece.low, piece.high, piece.outcome.key) for piece in partition.pieces] == [
        (0, 0.25, 0),
        (0.25, 0.25, 1),
        (0.25, 1, 2),
    ]


def test_printing_and_changing_the_instance_are_no_escapes(capsys):
    items = [0.2, 0.6]
    partition = traced(source("print(f'at {x:.2f}', x)\n    return x > items.pop()"), items)
    assert [piece.high for piece in partition.pieces] == [0.6, 1]
    assert (partition.exact, items, capsys.readouterr().out) == (True, [0.2, 0.6], "")


def test_networkx_shortest_paths_are_traced():
    graph = nx.Graph(
        [(0, 1, {"time": 1, "toll": 4}), (0, 2, {"time": 2, "toll": 0}), (2, 1, {"time": 1, "toll": 1})]
    )
    body = """import networkx as nx
    return nx.dijkstra_path(items, 0, 1, lambda u, v, e: e['time'] + x * e['toll'])"""
    partition = traced(source(body), graph)
    assert partition.exact
    assert [(piece.high, piece.outcome.plain) for piece in partition.pieces] == [
        (2 / 3, [0, 1]),
        (1, [0, 2, 1]),
    ]


def test_the_budget_says_what_is_left_to_sampling():
    body = "return sum(x > k / 4000.5 for k in range(4000)) // 1000"
    partition = traced(source(body), seconds=0.05)
    assert partition.escape.cause == "budget"
    assert 0 < partition.sampled_share < 1
    assert partition.pieces[-1].high == 1


def test_memory_follows_the_pieces_and_not_the_executions():
    body = "return sum(x + k / 9.1 > y * k for k in range(12)) + sum(y > k / 13 for k in range(12)) > 100"
    partition = traced(source(body, {"x": (0, 1), "y": (0, 1)}))
    assert partition.executions > 20
    assert [len(region.cells) for region in partition.regions] == [1]


def test_a_breakpoint_names_the_comparison_that_flips():
    family = family_of(source("return max(items, key=lambda item: item[0] + x * item[1])"))
    flip = family.flip(LiveData.of([(1, 0), (0, 2), (0, 0)]), ParameterLine(), 0.5, 1e-7, INLINE)
    assert (flip.line.number, sorted(flip.rivals)) == (8, ["(0, 2)", "(1, 0)"])


def test_the_stand_ins_leave_no_trace():
    before = dict(vars(math))
    traced(source("return exp(x) > 2"))
    assert vars(math) == before
