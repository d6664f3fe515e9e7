"""The inspector, summary and JSON of online gradient descent in the plane."""

from collections.abc import Iterator
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Facts, Formula, Heading, Note
from ddad_gui.studies.online.drawing import NEGATIVE_REGRET
from ddad_gui.studies.online.playground.figures import CHARTS, caption, headline, rounded
from ddad_gui.studies.online.playground.plane import is_projected, point_text
from ddad_gui.studies.online.playground.result import PlaygroundScene, round_on_show, run
from ddad_gui.studies.study import Behaviour

_WHY_A_ROUND_HOLDS = (
    Heading("Why"),
    Note("Second bar: a convex loss lies above its tangent."),
    Note("Third bar: expand the new squared distance to x*. Projecting only shortens it, and ‖∇f‖ ≤ L."),
)
_WHY_THE_SUM_HOLDS = (
    Heading("The squared distances cancel"),
    Formula(r"$(d_1 - d_2) + (d_2 - d_3) + \cdots \leq d_1 \leq D^2$"),
    Note("Here dₜ = ‖xₜ − x*‖².", Role.MUTED),
)


def _round_blocks(scene: PlaygroundScene, index: int) -> Iterator[Block]:
    """Give the numbers of one round's update."""
    descent = scene.result.run
    yield Heading(f"Round {index + 1:,} of {descent.rounds:,}")
    yield Formula(r"$x_{t+1} = \Pi_K\,(x_t - \eta\,\nabla f_t(x_t))$")
    yield Facts(
        [
            ("Play xₜ", point_text(descent.points[index])),
            ("Gradient", point_text(descent.gradients[index])),
            ("Step to", point_text(descent.unprojected(index))),
            (
                "Project to",
                point_text(descent.points[index + 1]) if is_projected(descent, index) else "not needed",
            ),
            ("Adds to regret", rounded(descent.round_regrets[index])),
        ]
    )


def _bound_blocks(scene: PlaygroundScene) -> Iterator[Block]:
    """State the regret bound with this run's numbers, and offer to undo a change of η or x*."""
    descent, settings = scene.result.run, scene.settings
    terms = (
        descent.bound.distance_term(descent.step),
        descent.bound.step_term(descent.step, float(descent.rounds)),
    )
    yield Heading("Regret bound")
    yield Formula(r"$R_T(x^{\!*\!}) \leq \dfrac{D^2}{2\eta} + \dfrac{\eta L^2 T}{2}$")
    yield Facts([("Here", f"{rounded(descent.regret)} ≤ {rounded(terms[0], 4)} + {rounded(terms[1], 4)}")])
    if scene.chart == "step":
        yield Note(
            "A small step is slow to reach x*, and a large one overreacts. The best η balances the two terms."
        )
        remark = "The adversary adapts to each η."
        if settings.sequence != "adversarial":
            remark = "That is for the worst case. On these losses, another η may do better."
        yield Note(remark, Role.MUTED)
    elif settings.comparator is None:
        yield Note(NEGATIVE_REGRET if descent.regret < 0 else "x* is the best single point in hindsight.")
    if settings.eta_ratio != 1:
        yield Button("Use the best η", "Set η to D/(L√T).", scene.set_settings(eta_ratio=1.0))
    if settings.comparator is not None:
        yield Button(
            "Use the best x*",
            "Compare with the best point in hindsight.",
            scene.set_settings(comparator=None),
        )


def _inspect(scene: PlaygroundScene) -> list[Block]:
    index = round_on_show(scene)
    if scene.chart == "step" or index is None:
        return [*(_WHY_THE_SUM_HOLDS if scene.chart == "proof" else ()), *_bound_blocks(scene)]
    return list(_round_blocks(scene, index) if scene.chart == "rounds" else _WHY_A_ROUND_HOLDS)


def _json(scene: PlaygroundScene) -> dict[str, Any]:
    result, descent = scene.result, scene.result.run
    return {
        "iterates": descent.points[:-1],
        "gradients": descent.gradients,
        "comparator": descent.comparator,
        "diameter": descent.bound.distance,
        "lipschitz": descent.bound.lipschitz,
        "step": descent.step,
        "best_step": result.best_step,
        "regret": descent.regret,
        "bound": result.bound,
    }


BEHAVIOUR = Behaviour(run, CHARTS, _inspect, lambda scene: f"{headline(scene)}\n{caption(scene)}", _json)
