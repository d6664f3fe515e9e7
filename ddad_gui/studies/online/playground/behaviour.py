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


def _proof(scene: PlaygroundScene) -> Iterator[Block]:
    result, game, index = scene.result, scene.result.game, scene.step(scene.result.rounds)
    excess, linearised, _ = (each[index] for each in figures.terms(scene))
    stepped = ((game.unprojected(index) - game.comparator) ** 2).sum()
    before, after = map(tidy, result.distances[index : index + 2])
    yield Heading(f"The proof, in round {number(index + 1)}")
    yield Note(f"1. A convex loss lies above its tangent: {tidy(excess)} ≤ {tidy(linearised)}.")
    yield Note(
        f"2. The step takes ‖x − x*‖² from {before} (solid circle) to {tidy(stepped)} (dashed). "
        f"Expanding the square, the second bar is {tidy(result.distances[index] - stepped)}/(2η) + η‖∇f‖²/2."
    )
    yield Note(
        f"3. Projecting never moves away from x*: {after} (dotted) ≤ {tidy(stepped)}. "
        "With ‖∇f‖ ≤ L, that gives the third bar."
    )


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
    yield Facts([("Here", f"{tidy(game.regret)} ≤ {tidy(travel)} + {tidy(overshoot)}")])
    yield Note("D is the diameter of K, and L the most that a gradient's length can be.", Role.MUTED)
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
    yield Note(
        "A small step is slow to reach x*. A large one overreacts to every loss. The best η makes the two "
        "terms equal. It is best against the worst losses, so another may do better on these."
    )


def _inspect(scene: PlaygroundScene) -> list[Block]:
    if scene.chart == "step":
        return [*_theorem(scene), *_trade_off(scene)]
    if figures.round_on_show(scene) is None:
        return list(_theorem(scene))
    return list(_round(scene) if scene.chart == "rounds" else _proof(scene))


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
