"""The playground's inspector, and what the command line prints."""

from collections.abc import Iterator
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Formula, Heading, Note
from ddad_gui.studies.online.drawing import NEGATIVE_REGRET
from ddad_gui.studies.online.playground import field, figures
from ddad_gui.studies.online.playground.figures import tidy
from ddad_gui.studies.online.playground.result import PlaygroundScene, run
from ddad_gui.studies.online.settings import STEP_RATIOS
from ddad_gui.studies.study import Behaviour
from ddad_gui.workspace.state import Edit
from engine.errors import InputError
from engine.words import number


def _round(scene: PlaygroundScene) -> Iterator[Block]:
    game, index = scene.result.game, scene.step(scene.result.rounds)
    landed = field.pair(game.points[index + 1]) if field.is_projected(game, index) else "not needed"
    yield Heading(f"Round {number(index + 1)} of {number(game.rounds)}")
    yield Formula(r"$x_{t+1} = \Pi_K\,(x_t - \eta\,\nabla f_t(x_t))$")
    yield Facts(
        [
            ("Play", field.pair(game.points[index])),
            ("Gradient", field.pair(game.gradients[index])),
            ("Step to", field.pair(game.unprojected(index))),
            ("Projection", landed),
            ("Adds to regret", tidy(game.excess[index])),
        ]
    )


def _proof() -> Iterator[Block]:
    yield Heading("Why")
    yield Note("1. A convex loss lies above its tangent.")
    yield Note(
        "2. Expand the squared distance to x* after the step. Projecting only shortens it, and ‖∇f‖ ≤ L."
    )


def _telescope() -> Iterator[Block]:
    yield Heading("The distances cancel")
    yield Formula(r"$(d_1 - d_2) + (d_2 - d_3) + \cdots \leq d_1 \leq D^2$")
    yield Note("dₜ is the squared distance to x* in round t.", Role.MUTED)


def _theorem(scene: PlaygroundScene) -> Iterator[Block]:
    result, game = scene.result, scene.result.game
    travel, overshoot = game.bound.travel(game.step), game.bound.overshoot(game.step, float(game.rounds))

    def stepping(step: float) -> Edit:
        low, high = (ratio * result.best_step for ratio in STEP_RATIOS)
        if not low <= step <= high:
            raise InputError(f"Here η must lie between {tidy(low)} and {tidy(high)}.")
        return scene.set_settings(eta_ratio=step / result.best_step)

    yield Heading("The theorem")
    yield Formula(r"$R_T(x^{\!*\!}) \leq \dfrac{D^2}{2\eta} + \dfrac{\eta L^2 T}{2}$")
    yield Facts([("Here", f"{tidy(game.regret)} ≤ {tidy(travel, 4)} + {tidy(overshoot, 4)}")])
    if game.regret < 0 and scene.settings.comparator is None:
        yield Note(NEGATIVE_REGRET)
    yield Entry("Step η", "The step itself.", float(f"{game.step:.4g}"), stepping)
    if scene.settings.eta_ratio != 1:
        yield Button("Use the best η", "Set η to D/(L√T).", scene.set_settings(eta_ratio=1.0))
    if scene.settings.comparator is not None:
        yield Button(
            "Use the best x*",
            "Compare with the best point in hindsight.",
            scene.set_settings(comparator=None),
        )


def _trade_off(scene: PlaygroundScene) -> Iterator[Block]:
    kind = " It is best against the worst losses, so another may do better on these."
    yield Note(
        "A small step is slow to reach x*. A large one overreacts to every loss. The best η makes the two "
        f"terms equal.{kind * (scene.settings.sequence != 'adversarial')}"
    )


def _inspect(scene: PlaygroundScene) -> list[Block]:
    if scene.chart == "step":
        return [*_theorem(scene), *_trade_off(scene)]
    if figures.round_on_show(scene) is None:
        return [*_telescope()] * (scene.chart == "proof") + [*_theorem(scene)]
    return list(_round(scene) if scene.chart == "rounds" else _proof())


def _json(scene: PlaygroundScene) -> dict[str, Any]:
    result, game = scene.result, scene.result.game
    return {
        "iterates": game.points[:-1],
        "gradients": game.gradients,
        "comparator": game.comparator,
        "diameter": game.bound.distance,
        "lipschitz": game.bound.lipschitz,
        "step": game.step,
        "best_step": result.best_step,
        "regret": game.regret,
        "bound": result.bound,
    }


BEHAVIOUR = Behaviour(
    run,
    figures.CHARTS,
    _inspect,
    lambda scene: f"{figures.headline(scene)}\n{figures.setup(scene)}",
    _json,
)
