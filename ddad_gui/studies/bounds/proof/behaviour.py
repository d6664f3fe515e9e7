"""The proof of the piecewise theorem, carried out on the loaded instances."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Heading, Note
from ddad_gui.studies.bounds.proof import counting, result, shattering
from ddad_gui.studies.bounds.proof.result import Proof, ProofScene, thresholds
from ddad_gui.studies.bounds.settings import MOST_STACKED, PROOF
from ddad_gui.studies.study import Behaviour
from ddad_gui.workspace.state import Workspace
from engine.bounds.shattering import Shattered
from engine.words import count_at_most, shortened

_CHARTS = (
    counting.COUNTING,
    counting.COUNTS,
    shattering.SHATTERING,
    replace(shattering.WITNESSES, listed=lambda _: False),
)


def _stacking(shattered: Shattered, workspace: Workspace) -> Workspace:
    files = shattered.files[:MOST_STACKED]
    stacked = workspace.with_settings(PROOF, chosen=files, stacked=len(files), first=1)
    levels = tuple(zip(files, shattered.thresholds, strict=False))
    return stacked.with_view(PROOF, thresholds=levels).showing(PROOF, "counting")


def _counting_blocks(scene: ProofScene) -> Iterator[Block]:
    proof, levels = scene.result, thresholds(scene)
    yield Heading("Counting")
    yield Facts(
        [
            ("Sign patterns", f"{proof.stack.pattern_counts(levels)[-1]} of {1 << len(levels)}"),
            (
                "Cells",
                ("" if proof.stack.refinement.complete else "≥ ")
                + count_at_most(proof.stack.cell_counts[-1]),
            ),
            ("Theory allows", counting.sauer_bound(proof, len(levels))),
        ]
    )


def _shattering_blocks(proof: Proof) -> Iterator[Block]:
    yield Heading("Pseudo-dimension")
    if proof.search is None:
        yield Note(shattering.headline(proof))
        return
    shattered, upper = proof.search.shattered, proof.search.upper_bound
    yield Facts(
        [
            ("At least", f"{len(shattered.files)}, by search"),
            ("At most", "needs BOUNDARIES" if upper is None else f"{count_at_most(upper)}, by counting"),
        ]
    )
    if shattered.files:
        yield Button(
            "Stack the shattered set",
            "Show its dual functions with the thresholds found.",
            partial(_stacking, shattered),
        )


def _inspect(scene: ProofScene) -> list[Block]:
    proof = scene.result
    if scene.chart in ("shattering", "witnesses"):
        listing = Button(
            "List the witnesses",
            "Show the parameter that gives each pattern.",
            lambda workspace: workspace.showing(PROOF, "witnesses"),
        )
        return [*_shattering_blocks(proof), *[listing] * bool(shattering.WITNESSES.when(proof))]
    entries = [
        Entry(
            shortened(proof.names[place], 14),
            f"The threshold of {proof.names[place]}.",
            level,
            partial(counting.with_threshold, scene, lane),
        )
        for lane, (place, level) in enumerate(zip(proof.stacked, thresholds(scene), strict=True))
    ]
    return [*_counting_blocks(scene), *_shattering_blocks(proof), Heading("Thresholds"), *entries]


def _summary(scene: ProofScene) -> str:
    proof = scene.result
    lines = [counting.headline(scene), counting.caption(proof)]
    if proof.search:
        lines += [shattering.headline(proof), shattering.caption(proof, proof.search)]
    return "\n".join(lines)


def _json(scene: ProofScene) -> dict[str, Any]:
    proof, levels, search = scene.result, thresholds(scene), scene.result.search
    return {
        "instances": [proof.names[at] for at in proof.stacked],
        "thresholds": levels,
        "cells": proof.stack.cell_counts[-1],
        "patterns": proof.stack.pattern_counts(levels)[-1],
        "complete": proof.stack.refinement.complete,
        "shattered": search
        and {
            "instances": [proof.names[at] for at in search.shattered.files],
            "thresholds": search.shattered.thresholds,
            "witnesses": search.shattered.witnesses,
            "utilities": search.shattered.utilities,
            "largest": search.shattered.largest,
            "upper_bound": search.upper_bound,
        },
    }


BEHAVIOUR: Behaviour[Any, Any, Proof] = Behaviour(
    result.run,
    _CHARTS,
    _inspect,
    _summary,
    _json,
    notices=lambda proof: proof.problem.notices,
    refine=result.search,
)
