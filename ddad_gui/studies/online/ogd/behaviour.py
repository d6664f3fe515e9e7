"""The study's inspector, and what the command line prints."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ddad_gui.studies.blocks import Block, Button, Facts, Formula, Heading, Note
from ddad_gui.studies.online.drawing import NEGATIVE_REGRET
from ddad_gui.studies.online.ogd import batch, compare, pieces, timeline, wording
from ddad_gui.studies.online.ogd.result import OgdScene, run
from ddad_gui.studies.online.settings import SAVE_AVERAGED
from ddad_gui.studies.study import Behaviour
from engine.matching import duals_text
from engine.words import number

_MOST_PADDED = 2_000_000


def _round(scene: OgdScene) -> Iterator[Block]:
    result, who = scene.result, scene.result.followed
    index = scene.step(result.rounds)
    facts = [
        ("ℓ₁ loss", number(result.losses[who][index])),
        ("Regret so far", number(result.regrets(who)[index])),
        ("Bound so far", number(result.bound(index + 1))),
    ]
    if index < len(result.scans.get(who, ())):
        warm, cold = (number(result.scans[each][index]) for each in (who, "cold"))
        facts.append(("Rows searched", f"{warm} warm, {cold} cold"))
    if scene.settings.sequence == "files":
        facts.insert(0, ("Instance", result.history.name(index)))
    yield Heading(f"Round {number(index + 1)} of {number(result.rounds)}")
    yield Facts(facts)


def _theorem(scene: OgdScene) -> Iterator[Block]:
    result, learner = scene.result, scene.result.learner
    bound = learner.bound(result.duals)
    yield Heading("The bound")
    letter = wording.radius_letter(scene)
    reach = f"({letter} + |y_1|)" if learner.start else letter
    least = rf" = {letter}n\sqrt{{T}}" * (learner.own_step is None and not learner.start)
    yield Formula(rf"$R_T \leq \dfrac{{n{reach}^2}}{{2\eta}} + \dfrac{{\eta nT}}{{2}}{least}$")
    travel, overshoot = bound.travel(result.step), bound.overshoot(result.step, float(result.rounds))
    yield Facts([("Here", f"{number(result.regret)} ≤ {number(travel)} + {number(overshoot)}")])
    if not result.counting:
        yield Note(wording.scans_line(result))
    if result.regret < 0:
        yield Note(NEGATIVE_REGRET)
    if learner.own_step is not None:
        yield Button("Back to the theorem's η", "Drop your own step.", scene.set_settings(eta=None))


def _structure(scene: OgdScene) -> Iterator[Block]:
    yield Heading("Why it can be learned")
    yield Formula(r"$\|y - y^*\|_1 = \Sigma_i\, |y_i - y^*_i|$")
    yield Note(
        "The loss bends only where some predicted yᵢ equals the optimal y*ᵢ. With n boundaries and linear "
        "pieces, the pseudo-dimension is O(n\u00a0log\u00a0n)."
    )


def _inspect(scene: OgdScene) -> list[Block]:
    parts = {
        "timeline": (_round, _theorem),
        "pieces": (_structure,),
        "batch": (batch.inspect,),
    }.get(scene.chart, (_theorem,))
    return [block for part in parts for block in part(scene)]


def _summary(scene: OgdScene) -> str:
    result = scene.result
    width = max(len(wording.LOOKS[who].label) for who in result.losses)
    lines = [wording.headline(result), wording.setup(scene), "Mean ℓ₁ loss a round:"]
    for who in sorted(result.losses, key=result.total):
        lines.append(f"  {wording.LOOKS[who].label:{width}}  {number(result.total(who) / result.rounds)}")
    lines.append(wording.scans_line(result))
    if found := batch.curve(scene):
        lines += [batch.headline(scene, found), batch.guarantee(scene, found)]
    return "\n".join(lines)


def _vectors(scene: OgdScene) -> dict[str, Any]:
    """Where labels keep changing, a list of all duals for each round would dwarf the files."""
    descent, series = scene.result.descent, scene.result.history.targets
    if len(series) * series.size <= max(_MOST_PADDED, 2 * len(series.values)):
        every = np.arange(series.size)
        return {"targets": series.table(every), "iterates": descent.iterates(every)[:-1]}
    entries = {"targets": series.values, "iterates": descent.played, "present": series.places}
    return {key: np.split(each, series.starts[1:-1]) for key, each in entries.items()}


def _json(scene: OgdScene) -> dict[str, Any]:
    result, layout, found = scene.result, scene.result.history.layout, batch.curve(scene)
    return {
        **_vectors(scene),
        "radius": result.learner.radius,
        "step": result.step,
        "regret": result.regret,
        "bound": result.bound(result.rounds),
        "instances": [result.history.name(index) for index in range(result.rounds)],
        "row_labels": layout.row_labels,
        "column_labels": layout.column_labels,
        "best": result.best,
        "followed": result.followed,
        "losses": dict(result.losses),
        "scans": dict(result.scans),
        "batch": found and vars(found),
    }


BEHAVIOUR = Behaviour(
    run,
    (timeline.TIMELINE, pieces.PIECES, compare.COMPARE, batch.BATCH),
    _inspect,
    _summary,
    _json,
    notices=lambda result: result.notices,
    outputs={SAVE_AVERAGED: lambda scene: duals_text(batch.predictions(scene)["averaged iterate"])},
)
