"""Running online gradient descent in the plane, at the chosen step and at a range of others."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.studies.online.settings import STEP_RATIOS, PlaygroundSettings, TimelineView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.arrays import Floats
from engine.online import plane, sequences
from engine.online.domains import DOMAINS
from engine.online.losses import LOSSES
from engine.work import Work

SWEPT_RATIOS = np.geomspace(*STEP_RATIOS, 65)
"""The steps of the sweep, as multiples of the best one."""


@dataclass(frozen=True, eq=False)
class PlaygroundResult:
    run: plane.PlaneRun
    regrets: Floats
    """After each round."""
    sweep: Callable[[Work], Floats]
    """Returns the final regret at each of the swept steps. It stays cached when only η changes."""

    @property
    def rounds(self) -> int:
        return self.run.rounds

    @property
    def best_step(self) -> float:
        return self.run.bound.best_step(self.rounds)

    @property
    def bound(self) -> float:
        return self.run.bound.after(self.run.step, float(self.rounds))


PlaygroundScene = Scene[PlaygroundSettings, TimelineView, PlaygroundResult]


def _descend(settings: PlaygroundSettings, cache: Cache) -> plane.PlaneRun:
    """Generate the losses and run on them. All but the adversary's are cached, since no step changes them."""
    domain, kind, rounds = DOMAINS[settings.domain], LOSSES[settings.loss], settings.rounds
    bound, pattern, seed = plane.regret_bound(domain, kind), settings.sequence, settings.sequence_seed
    step = settings.eta_ratio * bound.best_step(rounds)
    if pattern == "adversarial":
        directions = sequences.adversarial_directions(domain, settings.start, step * bound.lipschitz, rounds)
        return plane.run(domain, kind.towards(directions), settings.start, step, settings.comparator)
    key = kind, pattern, rounds, seed
    losses = cache.get(key, lambda: kind.towards(sequences.random_directions(pattern, rounds, seed)))
    comparator = settings.comparator or cache.get((key, domain), lambda: losses.best(domain))
    return plane.run(domain, losses, settings.start, step, comparator)


def run(request: Request[PlaygroundSettings], work: Work, cache: Cache) -> PlaygroundResult:
    """Run at the chosen step. The sweep is left until a figure asks for it."""
    descent, at_best = _descend(request.settings, cache), replace(request.settings, eta_ratio=1)

    def regret(ratio: float, _: Work) -> float:
        return _descend(replace(at_best, eta_ratio=ratio), cache).regret

    def sweep(inner: Work) -> Floats:
        return cache.get(at_best, lambda: np.array(inner.map(regret, SWEPT_RATIOS.tolist(), "Trying steps")))

    return PlaygroundResult(descent, np.cumsum(descent.round_regrets), sweep)


def round_on_show(scene: PlaygroundScene) -> int | None:
    """Return the round that the timeline is at, or None at its extra last step, which sums the rounds up."""
    step = scene.step(scene.result.rounds + 1)
    return step if step < scene.result.rounds else None
