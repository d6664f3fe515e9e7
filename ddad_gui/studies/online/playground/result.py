"""Playing the game that the settings describe, at their step and at all others."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.studies.online.settings import STEP_RATIOS, PlaygroundSettings, PlaygroundView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.arrays import Floats
from engine.online import plane, sequences
from engine.online.domains import DOMAINS
from engine.online.losses import LOSSES
from engine.work import Work

SWEPT_RATIOS = np.geomspace(*STEP_RATIOS, 65)


@dataclass(frozen=True, eq=False)
class PlaygroundResult:
    game: plane.Game
    regrets: Floats
    """After each round."""
    distances: Floats
    """‖x − x*‖² at each round, and after the last."""
    sweep: Callable[[Work], Floats]
    """The regret at each of the swept steps. It is computed on demand, and kept when only η changes."""

    @property
    def rounds(self) -> int:
        return self.game.rounds

    @property
    def best_step(self) -> float:
        return self.game.bound.best_step(self.rounds)

    @property
    def bound(self) -> float:
        return self.game.bound.after(self.game.step, float(self.rounds))


PlaygroundScene = Scene[PlaygroundSettings, PlaygroundView, PlaygroundResult]


def _play(settings: PlaygroundSettings, cache: Cache) -> plane.Game:
    domain, kind, rounds = DOMAINS[settings.domain], LOSSES[settings.loss], settings.rounds
    bound, pattern, seed = plane.theorem(domain, kind), settings.sequence, settings.sequence_seed
    step = settings.eta_ratio * bound.best_step(rounds)
    if pattern == "adversarial":
        losses = kind.pulling(sequences.worst_pulls(domain, settings.start, step * bound.lipschitz, rounds))
        return plane.play(domain, losses, settings.start, step, settings.comparator)
    key = kind, pattern, rounds, seed
    losses = cache.get(key, lambda: kind.pulling(sequences.pulls(pattern, rounds, seed)))
    comparator = settings.comparator or cache.get((key, domain), lambda: losses.best(domain))
    return plane.play(domain, losses, settings.start, step, comparator)


def run(request: Request[PlaygroundSettings], work: Work, cache: Cache) -> PlaygroundResult:
    game, others = _play(request.settings, cache), replace(request.settings, eta_ratio=1)

    def regret(ratio: float, _: Work) -> float:
        return _play(replace(others, eta_ratio=ratio), cache).regret

    def sweep(inner: Work) -> Floats:
        return cache.get(others, lambda: np.array(inner.map(regret, SWEPT_RATIOS.tolist(), "Trying steps")))

    return PlaygroundResult(game, np.cumsum(game.excess), game.squared_distances(), sweep)
