"""The table of a shattered set: for each sign pattern, a parameter at which the algorithm gave it."""

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.bounds.proof.lanes import bits
from ddad_gui.studies.bounds.proof.result import Proof, ProofScene
from ddad_gui.studies.study import Listing
from engine.words import count, count_at_most


def headline(proof: Proof) -> str:
    if proof.search is None:
        return "Searching for a shattered set…"
    size, bound = len(proof.search.shattered.files), proof.search.upper_bound
    if not size:
        return f"No {proof.noun[0]} was found to change its utility, so none is shattered."
    extent = f"at least {size}" if bound is None else f"between {size} and {count_at_most(bound)}"
    verb = "is" if size == 1 else "are"
    return f"{count(size, *proof.noun)} {verb} shattered, so the pseudo-dimension is {extent}."


def caption(proof: Proof) -> str:
    """Say that the patterns were checked, and whether the search could have missed a larger set."""
    if proof.search is None or not proof.search.shattered.files:
        return ""
    checked, pool = (
        "Each pattern was checked by running the algorithm.",
        count(proof.search.searched, *proof.noun),
    )
    if len(proof.search.shattered.files) == proof.search.searched:
        return checked
    if proof.search.shattered.largest:
        return f"{checked} The cells of the {pool} shatter no more."
    return f"{checked} The {pool} may hold a larger set."


def _table(scene: ProofScene) -> Table:
    """List the thresholds, and for each pattern its parameters and the utilities there."""
    proof, rows = scene.result, list[list[Cell]]()
    columns = ["Pattern", *(axis.name for axis in proof.axes)]
    if proof.search and (shattered := proof.search.shattered).files:
        columns += [proof.listed[index].short_name for index in shattered.files]
        rows.append(["threshold", *(None for _ in proof.axes), *shattered.thresholds])
        for pattern, (point, utilities) in enumerate(
            zip(shattered.witnesses, shattered.utilities, strict=True)
        ):
            values = (axis.text(x) for axis, x in zip(proof.axes, point, strict=True))
            rows.append([bits(pattern, len(utilities)), *values, *utilities.tolist()])
    return Table(columns, rows, headline(proof), caption(proof))


WITNESSES = Listing("witnesses", "Shattered set", _table)
