"""Reading the calculator's inputs from the selected set of instances."""

from typing import Any

from ddad_gui.studies.bounds.settings import CALCULATOR
from ddad_gui.studies.families import DUALS, kind_of
from ddad_gui.studies.matching.settings import LEARN
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.workspace.state import Edit, Workspace
from engine.bounds.gaps import USEFUL_SHARE
from engine.instances import Costs, Graph, Sequences


def _of_graphs(workspace: Workspace) -> dict[str, Any] | None:
    """Return the inputs for the largest graph and degree, and the parameters that the MWIS study varies."""
    graphs = [each.data for each in workspace.of_kind("graph") if isinstance(each.data, Graph)]
    if not graphs:
        return None
    settings = workspace.settings(MWIS)
    degrees = (
        graph.vertex_count - 1 - graph.degrees if settings.complement else graph.degrees for graph in graphs
    )
    return {
        "vertices": max(1, *(graph.vertex_count for graph in graphs)),
        "degree": max(int(each.max(initial=0)) for each in degrees),
        "parameters": 1 if settings.beta is None else 2,
        "limit": 1.0,
    }


def _of_sequences(workspace: Workspace) -> dict[str, Any] | None:
    """Return the inputs for the two longest sequences of any file."""
    families = [each.data.rows for each in workspace.of_kind("sequences") if isinstance(each.data, Sequences)]
    longest = [sorted(len(row) - row.count("-") for row in rows)[-2:] for rows in families if len(rows) > 1]
    if not longest:
        return None
    first, second = (max(1, *lengths) for lengths in zip(*longest, strict=True))
    return {"first_length": first, "second_length": second, "weights": 2, "limit": 1.0}


def _of_costs(workspace: Workspace) -> dict[str, Any] | None:
    """Return the inputs for all the labels and the largest cost, with ε a tenth of the loss's range."""
    problems = [each.data for each in workspace.of_kind("costs") if isinstance(each.data, Costs)]
    if not problems:
        return None
    sides = ([costs.row_labels for costs in problems], [costs.column_labels for costs in problems])
    duals = sum(
        len({label for labels in side for label in labels or ()})
        if all(side)
        else max(costs.shape[at] for costs in problems)
        for at, side in enumerate(sides)
    )
    stated = workspace.settings(LEARN).cost_bound
    largest = stated or max(costs.largest for costs in problems) or 1.0
    return {"duals": duals, "cost_bound": largest, "epsilon": USEFUL_SHARE * 2 * duals * largest}


def use_instances(workspace: Workspace, algorithm: str) -> Edit | None:
    """Return the edit that gives the calculator the size of a class's loaded instances, if there are any."""
    readers = {"mwis": _of_graphs, "alignment": _of_sequences, DUALS: _of_costs}
    inputs = readers[algorithm](workspace) if algorithm in readers else None
    if inputs is None:
        return None
    kind = kind_of(algorithm, workspace)
    files = workspace.of_kind(kind)
    held = len(workspace.split.held_out(kind, len(files))) if kind == "costs" else 0
    trained = len(files) - (sum(each.test for each in files) if kind in workspace.marked else held) or None
    return lambda later: later.with_settings(CALCULATOR, instances=trained, **inputs)
