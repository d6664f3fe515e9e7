"""The inspector, summary and JSON of the proof."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Heading, Note
from ddad_gui.studies.bounds.proof import counting, witnesses
from ddad_gui.studies.bounds.proof.result import Proof, ProofScene, run, thresholds, with_search
from ddad_gui.studies.bounds.settings import MOST_STACKED, PROOF
from ddad_gui.studies.guarantees import missing_structure
from ddad_gui.studies.study import Behaviour
from ddad_gui.workspace.state import Workspace
from engine.bounds.shattering import ShatteredSet
from engine.words import count_at_most, shortened


def _stack_shattered(shattered: ShatteredSet, workspace: Workspace) -> Workspace:
    """Show a shattered set in the figure, with the thresholds that shatter it."""
    files = shattered.files[:MOST_STACKED]
    stacked = workspace.with_settings(PROOF, chosen=files, stacked=len(files), first=1)
    levels = tuple(zip(files, shattered.thresholds, strict=False))
    return stacked.with_view(PROOF, thresholds=levels).showing(PROOF, "counting")


def _counting_blocks(scene: ProofScene) -> Iterator[Block]:
    """Yield a number box for each threshold, and the most cells that Sauer's lemma allows."""
    proof, structure = scene.result, scene.result.structure.complete
    yield Heading("Thresholds")
    for lane, (index, level) in enumerate(zip(proof.stacked, thresholds(scene), strict=True)):
        _, short_name, name = proof.listed[index]
        yield Entry(
            shortened(short_name, 14),
            f"The threshold of {name}.",
            level,
            partial(counting.set_threshold, scene, lane),
        )
    yield Heading("Cells")
    if structure:
        allowed = count_at_most(structure.most_cells(len(proof.stacked)))
        boundaries = count_at_most(structure.boundaries)
        yield Note(f"With k = {boundaries} for each instance, there can be up to {allowed} cells.")
    else:
        yield Note(missing_structure(proof.structure), Role.MUTED)


def _inspect(scene: ProofScene) -> Iterator[Block]:
    """Yield the thresholds and cells, or beside a shattered set a button that draws it."""
    if scene.chart == "counting":
        yield from _counting_blocks(scene)
    elif (search := scene.result.search) and search.shattered.files:
        stack = partial(_stack_shattered, search.shattered)
        yield Button("Draw this set", "Show its utilities with the thresholds found.", stack)


def _summary(scene: ProofScene) -> str:
    proof = scene.result
    lines = proof.problem.setup, counting.headline(scene), witnesses.headline(proof), witnesses.caption(proof)
    return "\n".join(filter(None, lines))


def _json(scene: ProofScene) -> dict[str, Any]:
    proof, levels, search = scene.result, thresholds(scene), scene.result.search
    return {
        "instances": [proof.listed[index].name for index in proof.stacked],
        "thresholds": levels,
        "cells": proof.counts.cell_count,
        "patterns": proof.counts.pattern_count(levels),
        "complete": proof.counts.refinement.complete,
        "shattered": search
        and {
            "instances": [proof.listed[index].name for index in search.shattered.files],
            "thresholds": search.shattered.thresholds,
            "witnesses": search.shattered.witnesses,
            "utilities": search.shattered.utilities,
            "largest": search.shattered.largest,
            "upper_bound": search.upper_bound,
        },
    }


BEHAVIOUR: Behaviour[Any, Any, Proof] = Behaviour(
    run,
    (counting.COUNTING, witnesses.WITNESSES),
    lambda scene: list(_inspect(scene)),
    _summary,
    _json,
    notices=lambda proof: proof.problem.notices,
    refine=with_search,
)
