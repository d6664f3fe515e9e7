"""Why the theorem matters: with a step to suit each horizon, the regret per round vanishes."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Axis, Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import count, number
from ddad_gui.studies.online.playground.figures import losses_named, tidy
from ddad_gui.studies.online.playground.result import PlaygroundScene
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats


def _games(scene: PlaygroundScene) -> Floats:
    return scene.memo(_games, lambda: scene.result.horizons(scene.work))


def _base(scene: PlaygroundScene) -> Figure:
    rounds, regrets, bounds = _games(scene)
    ratio = scene.settings.eta_ratio
    factor = "" if ratio == 1 else f"{tidy((ratio + 1 / ratio) / 2)} "

    def layers(divisor: Floats | float) -> dict[str, Mark]:
        return {
            "regret": Line(rounds, regrets / divisor, width=2.2, label="Regret"),
            "games": Points(rounds, regrets / divisor, size=5),
            "bound": Line(
                rounds, bounds / divisor, Role.INK, width=1.6, dash="dashed", label=f"Bound {factor}DL√T"
            ),
            "cursor": Rule("x", scene.result.rounds, Role.SELECTED, label="Your T"),
        }

    plots = [
        Plot("total", layers(1.0), Axis("Horizon T", integer=True), Axis("Regret"), title="In all"),
        Plot(
            "mean",
            layers(rounds),
            Axis("Horizon T", log=True),
            Axis("Regret ÷ T"),
            column=1,
            title="Per round",
        ),
    ]
    longest = int(rounds[-1])
    headline = (
        f"The bound grows only as √T, so per round it falls to 0: over {count(longest, 'round')} it allows "
        f"{tidy(bounds[-1] / longest)} a round, and the regret is {tidy(regrets[-1] / longest)}."
    )
    step = f"{'' if ratio == 1 else f'{tidy(ratio)} '}D/(L√T)"
    return Figure(
        plots, headline, caption=f"{losses_named(scene)}. Each T is a game of its own, with η = {step}."
    )


def _nearest(scene: PlaygroundScene, pointer: Pointer) -> list[float]:
    games = _games(scene)
    return list(games[:, np.argmin(pointer.distances(games[0]))])


def _hover(scene: PlaygroundScene, pointer: Pointer) -> str:
    rounds, regret, bound = _nearest(scene, pointer)
    return f"T = {number(rounds)}: regret {tidy(regret)}, bound {tidy(bound)}"


def _click(scene: PlaygroundScene, pointer: Pointer) -> Edit:
    return scene.set_settings(rounds=int(_nearest(scene, pointer)[0]))


HORIZON = Chart(
    "horizon", "Horizon", _base, hover=_hover, click=_click, hint="Click a point to play that many rounds."
)
