"""The calculator, the proof and the learning curve on a user's algorithm."""

from functools import cache

import pytest

from ddad_gui.studies.bounds.settings import CALCULATOR, CURVE, PROOF
from engine.errors import InputError
from tests.ddad_gui.studies.bounds.helpers import with_algorithm
from tests.ddad_gui.studies.look import Look


@cache
def algorithm(
    parameters, sold, utility="float(sold)", declared="BOUNDARIES = 1\nUTILITY_RANGE = (0, 1)", instances=1
):
    """An offer that a buyer with a random value takes or leaves."""
    names = ", ".join(eval(parameters))
    workspace = with_algorithm(
        f"PARAMETERS = {parameters}\n{declared}\n"
        f"def run(value, {names}): return bool({sold})\n"
        f"def utility(value, sold, {names}): return {utility}\n"
        "def generate(rng): return rng.uniform(0.2, 0.8)\n",
        instances,
    )
    return workspace.with_settings(CALCULATOR, algorithm="own")


ONE, TWO, THREE = '{"x": (0, 1)}', '{"x": (0, 1), "y": (0, 1)}', '{"x": (0, 1), "y": (0, 1), "z": (0, 1)}'


@pytest.mark.parametrize(
    ("code", "dimensions", "counting"),
    [
        ((ONE, "x < value"), (0, 1), True),
        ((ONE, "x < value", "x * sold"), (1, 1), False),
        ((TWO, "x + y < value", "(x + y) * sold"), (2, 2), False),
    ],
)
def test_the_calculator_reads_the_dimensions_from_the_code(code, dimensions, counting):
    answer = Look(algorithm(*code).showing(CALCULATOR)).json
    assert (answer["piece_dimension"], answer["boundary_dimension"], answer["boundaries"]) == (*dimensions, 1)
    assert ("counting" in answer["bounds"]) == counting


@pytest.mark.parametrize(
    ("code", "cause", "stated"),
    [
        ((ONE, "x < value", "x * x * sold"), "Piece dimension", {"own_piece_dimension": 2}),
        ((TWO, "x * x + y * y * y < value"), "Boundary dimension", {"own_boundary_dimension": 3}),
        (
            (THREE, "x + y + z < value"),
            "Boundary dimension",
            {"own_piece_dimension": 0, "own_boundary_dimension": 3},
        ),
        ((ONE, "x < value", "float(sold)", ""), "BOUNDARIES", {"own_boundaries": 1, "own_limit": 1.0}),
    ],
)
def test_no_bound_is_claimed_until_the_user_states_what_is_unknown(code, cause, stated):
    workspace = algorithm(*code).showing(CALCULATOR)
    with pytest.raises(InputError, match=cause):
        Look(workspace)
    Look(workspace.with_settings(CALCULATOR, **stated)).visit_everything()


def test_curved_pieces_leave_the_learning_curve_only_the_bound_on_its_candidates():
    curve = Look(algorithm(ONE, "x < value", "x * x * sold", instances=4).showing(CURVE))
    assert curve.json["bounds"].keys() == {"candidates"}
    assert "linear" in curve.words


@pytest.mark.parametrize(
    ("code", "cause"),
    [((ONE, "x < value", "x * sold"), "varies"), ((THREE, "x + y + z < value"), "3 are tuned")],
)
def test_the_proof_refuses_what_it_cannot_draw(code, cause):
    with pytest.raises(InputError, match=cause):
        Look(algorithm(*code).showing(PROOF))


@pytest.mark.parametrize(
    "code",
    [
        ('{"x": (1e-4, 1)}', "x < value**4"),
        ('{"x": range(1, 30)}', "x < 30 * value"),
        ('{"x": (1e-4, 1), "y": range(1, 4)}', "x * y < value"),
    ],
)
def test_the_proof_draws_on_log_scales_and_whole_numbers(code):
    proof = Look(algorithm(*code, instances=3).showing(PROOF))
    proof.visit_everything()
    assert proof.json["patterns"] == 4
    assert len(proof.json["shattered"]["witnesses"]) == 2
