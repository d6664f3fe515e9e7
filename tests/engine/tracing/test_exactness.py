"""Whatever is called exact agrees with plain runs, and whatever is not says why."""

import builtins
import logging
import math
import random
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from engine.errors import AlgorithmError
from engine.instances import LiveData
from engine.work import INLINE
from tests.engine.tracing.helpers import FIRST_LINE, check, family_of, source, traced, whole
from tests.engine.tracing.programs import verdict

PLANE = {"x": (0, 1), "y": (0, 1)}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def ends(partition):
    assert not isinstance(partition, str), partition
    return [piece.high for piece in partition.pieces if piece.low < piece.high]


def test_no_random_program_is_falsely_exact():
    assert Counter(map(verdict, range(100)))["exact"] > 60


@pytest.mark.parametrize(
    "body",
    [
        "return float(x) > 0.3",
        "return np.array([x], float)[0] > 0.3",
        "return math.sin(x) > math.sin(0.3)",
        "return 2**x + 3**x > 2**0.3 + 3**0.3",
        "return x**0.5 > 0.3**0.5",
        "return np.tanh([x, 1]).min() > np.tanh(0.3)",
        "import numpy; from math import erf; return erf(numpy.sum([x, x])) > erf(0.6)",
        "from scipy.special import expit, softmax; return softmax([x, 0.3])[0] > expit(0)",
        "return type(x) is float and type(np.float64(1) * x) is np.float64 and x > 0.3",
        "return np.nan_to_num(np.cumsum([0, x, math.inf]))[1].clip(0, 1) > 0.3",
        "return x.__class__ is type(x) is float and x > 0.3",
        "a = np.array([x, 0.3, 2]); a.partition(0); return a[0] == 0.3",
        "return (np.float64(1) * x > 0.3) + (np.float64(1) * x > 0.6)",
        "a = np.zeros((2, 2)); row = a[1]; row[0] = x; return a.sum() > 0.3",
        "a = np.random.default_rng(0).random(2); b = a; a *= 0; a += x; return b[0] > 0.3",
        "items[0] = x; return items.max() > 0.3",
        "return np.array([x, 1], dtype=object).min() > 0.3",
        "a = np.zeros(2, object); a[0] = x; a += x; return a[0] > 0.9 * 2 / 3 + 1e-16",
        "return np.linalg.det([[x, 0.3], [1, 1]] + 2 * np.eye(2) * x) > 1.14",
        "try: return not np.isnan(x) and x > 0.3\n    except Exception: return 0",
        "return min((x + 0.1) + 0.2, x + 0.3) > 0.6",
        "a, b = (x + 0.1) + 0.2, x + 0.3; return (a if a < b else b) > 0.6",
        "logging.info(f'{x:.2f} {round(x, 9)}'); print(\n'%g' % x, [str(x) for _ in 'ab']); return x > 0.3",
        "sys.stderr.write(f'{np.ones(2) * x}'); logging.getLogger('a').error('%s', x); return x > 0.3",
    ],
)
def test_ordinary_code_is_exact(body, capsys):
    text, items = source(body), np.zeros(2)
    assert ends(traced(text, items)) == pytest.approx([0.3, 1], abs=1e-12)
    assert (items.tolist(), capsys.readouterr().out) == ([0, 0], "")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return math.frexp(x)[0] > 0.6", "compiled code"),
        ("return np.linalg.eigvalsh([[x, 1], [1, 0]])[0] > -0.8", "eigvalsh"),
        ("return np.ones(2, np.float32) * x > 0.3", "multiply"),
        ("return int(x * 1e7) >= 3e6", "very many steps"),
        ("return {x: 1}[x] and x > 0.3", "key"),
        ("key = f'at {x:.4f}'; print(key); return key == 'at 0.3141'", "text"),
        ("return 0 < len(json.dumps(x))", "TypeError"),
        (
            "try: return abs(json.loads(json.dumps(x)) - 0.3) < 1e-7\n    except TypeError: return False",
            "try",
        ),
        ("try: return log(abs(x - 0.31) - 1e-7) < 9\n    except ValueError: return False", "undefined"),
        ("return (x + 0.1) + 0.2 > x + 0.3", "rounding decides"),
        ("return max(range(3), key=lambda i: [x / 3 * 3, x, x / 7 * 7][i]) == 1", "rounding decides"),
        ("return (1e17 + x) - 1e17 > 0.5", "rounding decides"),
        ("return exp(-2000 * x) > exp(-2001 * x)", "rounding decides"),
        ("return math.sin(1e7 * x) > 2", "too wildly"),
        ("return np.exp(800 * x) > np.exp(799 * x)", "overflows"),
    ],
)
def test_an_escape_names_its_cause_and_its_line(body, cause):
    reason = traced(source(body))
    assert cause in reason
    assert f"Line {FIRST_LINE} " in reason


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return random.random() * 0 + x > 0.3", "unseeded"),
        ("return random.SystemRandom().random() + x > 1", "disagree"),
        ("run.calls = getattr(run, 'calls', 0) + 1; return run.calls", "disagree"),
    ],
)
def test_what_is_no_function_of_the_parameters_is_not_exact(body, cause):
    assert cause in traced(source(body))


@pytest.mark.parametrize(
    ("body", "span", "point"),
    [
        ("return 0.3141 < x < 0.3141 + 1e-11", (0, 1), 0.3141 + 5e-12),
        ("return 2e-8 < x < 5e-8", (1e-10, 1e10, "linear"), 3e-8),
        ("return (x - 1700000900) ** 2 <= 100", (1.7e9, 1.7e9 + 3600), 1700000900),
        ("return abs((1.7e12 + x * 2.4e6) - (1.7e12 + x * 1.2e6) - 1.5e6) < 30", (0.5, 2), 1.25),
        ("return exp(-(((x - 0.41) / 1e-7) ** 2)) > 0.5", (0, 1), 0.41),
        ("return 1e-9 / ((x - 0.41) ** 2 + 1e-12) > 1", (0, 1), 0.41),
        ("return (1 - (x - 0.41) ** 2) ** 1e9 > 0.5", (0, 1), 0.41),
        ("return 0.3099 < math.prod(exp(-x / 200) for _ in range(200)) < 0.31", (0, 3), -math.log(0.30995)),
    ],
)
def test_a_narrow_piece_is_found(body, span, point):
    found = traced(source(body, {"x": span}))
    assert len(ends(found)) == 3
    assert [piece.outcome.key for piece in found.pieces if piece.low < point < piece.high] == [True]


@pytest.mark.parametrize(
    "body",
    [
        "return min(range(3), key=lambda i: [2, 1, math.inf][i] + x * [0, 3, math.inf][i])",
        "return x * math.nan > 0, x + math.nan < 1, x > 0.5",
        "return int(4.1 // (x + 0.5)), divmod(3 * x, 1.1)[0]",
        "return round(3 * x, 1)",
        "return exp(-2000 * x) > exp(-x) / 2",
        "return exp(-750 * x) * 1e300 > 1e-100",
        "return np.argmax(np.array([0, 1, 2.0]) ** (x - 0.4) / np.array([1, 1, 1.3]))",
        "return np.argsort(np.array([0, 1, 0, 1, 2, 1] * 4) * (x - 0.5))",
        "return np.argmin(np.linalg.lstsq(np.vstack([np.eye(2), [x, 2 * x]]), [1, 0.9, 1])[0])",
        "return np.linalg.cholesky([[1 + x, x], [x, 2]])[1, 0] > np.linalg.slogdet([[2, x], [1, 1]])[1]",
        "return (np.ones((2, 2, 2)).cumsum(0) @ [x, -x * x] > 0.2).sum()",
        "whole = np.arange(3); parts = whole / 3; whole[0] = 5 * x; parts[0] = x; return whole, parts > 0.5",
        "return np.argmin(1 / (x - np.array([0.2, 0.5, 0.7])))",
    ],
)
def test_infinities_steps_and_equal_scores_are_exact(body):
    check(source(body), [], traced(source(body)))


@pytest.mark.parametrize(
    "body",
    [
        "return x * x > 0.3, math.sin(9 * y) > 0.2",
        "return (1 + x) / (2 + y) > 0.6",
        "p = np.exp(np.array([x, y, 0.4])); return (p / p.sum()).argmax()",
        "return 1 / (1 + x) > 1.2 / (1 + y)",
        "return np.sqrt(x * np.array([1, 3.0]) + y * np.array([4, 1.0])).argmin()",
    ],
)
def test_a_plane_with_straight_boundaries_is_exact(body):
    check(source(body, PLANE), [], traced(source(body, PLANE)))


def test_a_root_that_one_branch_guards_is_still_checked_in_another():
    body = """if 0.5 < x < 0.9: return math.sqrt(x - 0.5) > 0.2
    try: return 0.4999 < x < 0.5 and math.sqrt(x - 0.5) > 9
    except ValueError: return 2"""
    assert "undefined" in traced(source(body))


def test_a_product_is_straight_on_log_axes_and_curved_on_others():
    text = source("return x * y > 0.3", {"x": (1e-3, 10), "y": (1e-3, 10)})
    check(text, [], traced(text))
    assert traced(source("return x * y > 0.3", PLANE)).endswith("Fix y for an exact line.")
    assert "Fix" not in traced(source("return x * y > 0.3 or math.frexp(x * y)[0] > 0.7", PLANE))


def test_the_value_may_vary_on_a_piece():
    text = source("return (1, max(0.25, x)) if x < 0.75 else (0, math.cos(40 * x))", utility="outcome[1]")
    found = traced(text)
    check(text, [], found)
    assert [piece.curve and piece.curve.coefficients.shape[1] > 2 for piece in found.pieces] == [
        None,
        False,
        True,
    ]
    for body in "return math.sqrt(1 - x)", "return x**0.3 * (x - 0.5) ** 2", "return 1 / (1.001 - x)":
        check(text := source(body, utility="outcome"), [], traced(text))
    text = source("return min(x + 2 * y, 1)", PLANE, "3 * outcome")
    check(text, [], found := traced(text))
    assert [each.planes.tolist() for each in found.regions if each.planes is not None] == [[[0, 3, 6]]]


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        ("-0.01 * np.log(x)", False),
        ("1 / (1 - x)", False),
        ("1 / (x - 0.31)", False),
        ("np.log(x)", True),
        ("-math.sqrt(x) - math.sqrt(1 - x)", True),
    ],
)
def test_a_value_that_improves_without_limit_has_no_exact_best(value, exact):
    found = traced(source(f"return {value}", utility="outcome"))
    assert found.exact if exact else "without limit" in found


def test_a_jump_or_a_kink_in_the_value_ends_a_piece():
    text = source("x > 0.1; return abs(x - 0.3) * x + (x > 0.8)", utility="outcome")
    assert ends(traced(text)) == [0.3, 0.8, 1]
    text = source("return (x + 0.1 + y if y > 0.5 else x + y + 0.1) + (x > 0.8)", PLANE, "outcome")
    assert len(traced(text).regions) == 2


def test_a_cost_may_name_parameters():
    text = source("return x > 0.5", PLANE) + "del utility\ndef cost(items, outcome, y): return outcome + y\n"
    check(text, [], traced(text))
    assert (family_of(text).minimize, family_of(text).utility_name) == (True, "cost")


def test_the_utility_sees_what_run_left_and_the_order_of_a_dict():
    sorting = source("items.sort(key=lambda item: item[0] + x * item[1])", utility="items[0][0]")
    assert [each.utility for each in traced(sorting, [[1, 3], [2, 0]]).outcomes] == [1, 2]
    ranking = source(
        "return dict.fromkeys(sorted([1, 2], key=lambda i: (x - 0.4) * i))", utility="next(iter(outcome))"
    )
    assert [each.utility for each in traced(ranking).outcomes] == [2, 1]


def test_a_set_iterates_as_the_users_own_does():
    items = set(range(100))
    items -= set(range(100)) - {7, 8, 9, 33}
    items = next(each for each in (items, {*range(40)} & {33, 8, 1, 17}) if list(each) != list({*list(each)}))
    before = list(items)
    assert traced(source("return list(items)"), items).outcomes[0].plain == before
    assert traced(source("items.add(-1); return len(items)"), items).outcomes[0].key == 5
    assert items == set(before)


def test_graphs_and_objects_are_outcomes():
    body = """import networkx as nx
    class Tree:
        def __init__(self, graph): self.graph, self.owner = graph, self
    for _, _, edge in items.edges(data=True): edge['weight'] = edge.pop('time') + x * edge.pop('toll')
    return Tree(nx.minimum_spanning_tree(items))"""
    graph = nx.Graph(
        [(0, 1, {"time": 1, "toll": 4}), (0, 2, {"time": 2, "toll": 0}), (2, 1, {"time": 1, "toll": 1})]
    )
    found = traced(source(body, utility="outcome.graph.size('weight')"), graph)
    assert ends(found) == [0.25, 1]
    assert "{0, 2}: {weight: 2}" in found.pieces[-1].outcome.text


def test_whole_numbers_and_choices_are_passed_as_declared():
    ranges = "{'x': (0, 1), 'k': range(1, 4), 'pick': [min, max], 'y': (0, 9)}"
    text = source("return [0, 0.1, 0.2, 0.3][k] < pick(x, 0.9), [1, 2][y]", ranges).replace(
        "y=0.75", "k, pick, y"
    )
    family = replace(family_of(text), fixed=frozenset("y"))
    found = family.partition(LiveData.of(()), whole(family, {"k": 3, "pick": "min", "y": 1}))
    assert ends(found) == [0.3, 1]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / (abs(x - 0.31) > 1e-6)", "line 8: ZeroDivision"),
        ("return math.nan if abs(x - 0.31) < 1e-6 else 0", "not nan"),
    ],
)
def test_an_error_in_a_narrow_piece_names_the_instance_and_the_parameters(body, message):
    data = LiveData.of(())
    family = replace(family_of(source(body, utility="outcome")), names={data.digest: "Monday"})
    with pytest.raises(AlgorithmError, match=rf"{message}.*\(on Monday, at x = 0\.3"):
        family.partition(data, whole(family))


def test_copies_have_one_content_key():
    key = family_of(source("return 0")).content_key
    first, same, other = (
        key(LiveData.of({"a": each, "b": 1})) for each in ([1.5, 2.0], np.array([1.5, 2]), [1.5, 3.0])
    )
    assert first == same != other


def test_a_single_point_is_a_piece():
    found = traced(source("return (x == 0.25) + 2 * (x > 0.25)"))
    assert [(each.low, each.high, each.outcome.key) for each in found.pieces] == [
        (0, 0.25, 0),
        (0.25, 0.25, 1),
        (0.25, 1, 2),
    ]


def test_a_single_point_may_divide_a_piece():
    found = traced(source("return x == 0.999", {"x": (0, 0.99901)}))
    assert [each.key for each in found.outcomes] == [False, True, False]


def test_a_hopeless_trace_is_given_up_by_counts():
    body = "return sorted(range(200), key=lambda i: math.sin(i) * x + math.cos(i * i) * y + i / 300)[0]"
    assert "too many" in traced(source(body, PLANE), [], seconds=1000)


def test_a_region_of_many_executions_is_one_polygon():
    body = "return sum(x + k / 9.1 > y * k for k in range(12)) + sum(y > k / 13 for k in range(12)) > 100"
    found = traced(source(body, PLANE))
    assert found.executions > 20
    assert [len(region.cells) for region in found.regions] == [1]


def test_a_boundary_names_the_comparison_that_flips():
    body = "x > 0.5 - 1e-8\n    return max(items, key=lambda item: item[0] + x * y * item[1])"
    family = family_of(source(body, PLANE))
    line = whole(family).line((0.25, 0.25), (0.75, 0.75))
    flip = family.flip(LiveData.of([(1, 0), (0, 4), (0, 0)]), line, 0.5, 1e-7, INLINE)
    assert (flip.line.file, flip.line.number, sorted(flip.rivals)) == (
        "mine.py",
        FIRST_LINE + 1,
        ["[0, 4]", "[1, 0]"],
    )


def test_the_stand_ins_are_taken_out_again():
    spaces = builtins, math, random, logging.Logger
    before = [dict(vars(each)) for each in spaces]
    traced(source("return exp(x) > 2"))
    assert [dict(vars(each)) for each in spaces] == before
