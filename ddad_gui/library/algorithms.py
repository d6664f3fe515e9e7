"""The functions for the two built-in parameterised algorithms: `mwis` and `align`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, cast

from ddad_gui.library.calling import call, job_for
from ddad_gui.library.partition_results import AlignResult, MwisResult
from ddad_gui.library.tuning_results import TuningResult
from engine.errors import InputError


def mwis(
    graphs: Any,
    *,
    alpha: tuple[float, float] | None = None,
    beta: tuple[float, float] | None = None,
    at: Sequence[float] | Mapping[str, float] | None = None,
    complement: bool = False,
    utility: Literal["share", "weight", "optimum"] | None = None,
    test: Any = None,
    **options: Any,
) -> MwisResult | TuningResult:
    """Find every independent set that the greedy rule returns on one graph, or tune the rule on several.

    Args:
        graphs: A path, a NetworkX graph whose nodes may have a ``weight``, or a list of either.
        alpha: The range of the exponent of degree + 1, by default ``(0, 4)``. It may end at ``inf``.
        beta: The range of the exponent of the neighbourhood's weight. Giving it asks for the plane.
        at: Run the rule only at this ``(alpha, beta)``, or at a tuning's ``best_params``.
        complement: Use the complement of each graph, whose independent sets are its cliques.
        utility: Judge a set by its share of the total weight, its weight, or its ratio to the optimum.
        test: Graphs to hold out.
        **options: The other flags of ``ddad mwis``.

    Example:
        >>> import networkx as nx
        >>> path = nx.path_graph(3)
        >>> nx.set_node_attributes(path, {0: 2, 1: 3, 2: 2}, "weight")
        >>> [(piece.vertices, piece.weight) for piece in ddad.mwis(path).pieces]
        [([1], 3.0), ([0, 2], 4.0)]
    """
    point = _in_order({"beta": 0, **at}, ["alpha", "beta"]) if isinstance(at, Mapping) else at
    options |= {"alpha": alpha, "beta": beta, "at": point, "complement": complement, "utility": utility}
    return cast(MwisResult | TuningResult, call(job_for(mwis, "mwis", options, "graph", graphs, test)))


def align(
    sequences: Any,
    other: Any = None,
    *,
    model: Literal["affine", "edit"] | None = None,
    mode: Literal["global", "ends-free", "local"] | None = None,
    matrix: str | None = None,
    box: tuple[float, float, float, float] | None = None,
    at: Sequence[float] | Mapping[str, float] | None = None,
    test: Any = None,
    **options: Any,
) -> AlignResult | TuningResult:
    """Find every optimal alignment of two sequences as the penalties vary, or tune them on several families.

    Args:
        sequences: A sequence, if ``other`` is given. Otherwise a family or a list of families, where a
            family is a path, a list of aligned rows, or a dict of rows by name.
        other: The second sequence.
        model: ``"affine"``, the default, varies the gap penalties open and extend. ``"edit"`` varies the
            costs of a mismatch and of a space.
        mode: Which gaps are charged for, by default all.
        matrix: The name of a substitution matrix. Proteins get BLOSUM62 by default.
        box: The range of the first weight, then that of the second.
        at: Align only at these two weights, or at a tuning's ``best_params``.
        test: Families to hold out.
        **options: The other flags of ``ddad align``, such as ``tool``, ``match`` and ``mismatch``.

    Example:
        >>> aligned = ddad.align("KITTEN", "SITTING", model="edit", at=(1, 1))
        >>> aligned.score, aligned.alignment
        (3.0, ('KITTEN-', 'SITTING'))
    """
    if isinstance(at, Mapping):
        affine = [options.get("x_axis", "open"), options.get("y_axis", "extend")]
        by_scores = matrix == "none" or not (matrix or options.keys().isdisjoint(["match", "mismatch"]))
        settings = {"open": "gap_open", "extend": "gap_extend", "matrix": "matrix_weight"}
        settings |= {name: name if by_scores else f"{name}_bonus" for name in ("match", "mismatch")}
        others = {name for name in at if name in settings and name not in affine}
        options |= {settings[name]: at[name] for name in others}
        on_axes = {name: value for name, value in at.items() if name not in others}
        at = _in_order(on_axes, ["rho1", "rho2"] if model == "edit" else affine)
    options |= {"model": model, "mode": mode, "matrix": matrix, "box": box, "at": at}
    given = sequences if other is None else [[sequences, other]]
    return cast(AlignResult | TuningResult, call(job_for(align, "align", options, "sequences", given, test)))


def _in_order(params: Mapping[str, float], names: Sequence[str]) -> list[float]:
    """Return the values of the parameters `names`, which must be all that there are."""
    if params.keys() != set(names):
        raise InputError(f"at takes the parameters {' and '.join(names)}, not {' and '.join(params)}.")
    return [params[name] for name in names]
