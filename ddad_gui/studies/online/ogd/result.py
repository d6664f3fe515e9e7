"""Running every learner and baseline on a history, and the solver from their predictions."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.studies.online.ogd.history import Rounds, history_of
from ddad_gui.studies.online.settings import OgdSettings, OgdView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine import matching
from engine.arrays import Floats
from engine.online import comparison, duals
from engine.online.duals import Learner
from engine.online.sequences import CostSequence
from engine.words import count, number
from engine.work import Work

_ROUNDS_PER_BLOCK = 32

Predictions = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class OgdResult:
    history: Rounds
    learners: Mapping[str, Learner]
    """"theorem", "scaled" and, with a step of the user's, "own"."""
    followed: str
    descent: duals.Descent
    """The followed learner's."""
    losses: Mapping[str, Floats]
    """In each round, for the learners and for "median", "last" and "zero"."""
    best: Floats
    best_losses: Floats
    scans: Mapping[str, Floats]
    """For the rounds counted so far, with "cold" too."""
    counting: bool
    sweep: Callable[[Work], tuple[Floats, Floats]]
    """Steps, and the total loss of each in the followed learner's box. It is computed on demand."""
    notices: tuple[str, ...]

    @property
    def rounds(self) -> int:
        return len(self.history.targets)

    @property
    def duals(self) -> int:
        return len(self.best)

    @property
    def learner(self) -> Learner:
        return self.learners[self.followed]

    @property
    def step(self) -> float:
        return self.learner.step(self.rounds)

    def regrets(self, who: str) -> Floats:
        """After each round, against the best point in hindsight."""
        return np.cumsum(self.losses[who] - self.best_losses)

    def total(self, who: str) -> float:
        return float(self.losses[who].sum())

    @property
    def regret(self) -> float:
        return float(self.regrets(self.followed)[-1])

    def bound(self, rounds: float) -> float:
        return self.learner.bound(self.duals).after(self.step, rounds)


OgdScene = Scene[OgdSettings, OgdView, OgdResult]


def run(request: Request[OgdSettings], work: Work, cache: Cache) -> OgdResult:
    settings, history = request.settings, history_of(request, work, cache)
    targets = history.targets
    largest = cache.get((duals.largest_dual, history.key), lambda: duals.largest_dual(targets))
    stated = stated_bound(settings)
    learners = comparison.standard_learners(targets, stated, history.largest_cost, settings.start)

    # Nothing under these keys depends on the user's own step, so changing it repeats none of the work.
    key = history.key, *learners.values()
    contest = cache.get((comparison.Contest, key), lambda: comparison.contest(targets, learners, work))
    batches: dict[Hashable, Predictions] = {key: contest.predictions}
    followed: str = settings.box
    if settings.eta is not None:
        followed, learners["own"] = "own", replace(learners[settings.box], own_step=settings.eta)
    learner = learners[followed]
    descent = learner.run(targets)
    if followed == "own" and settings.own_scans:
        batches[history.key, learner] = {"own": descent.played}
    best, best_losses = cache.get(
        (_best, history.key, learner.radius), lambda: _best(targets, learner.radius)
    )

    swept = replace(learner, own_step=None)
    result = OgdResult(
        history,
        learners,
        followed,
        descent,
        {**contest.losses, followed: descent.losses},
        best,
        best_losses,
        {"cold": history.cold_scans},
        True,
        lambda inner: cache.get(
            ("steps", history.key, swept), lambda: comparison.loss_by_step(targets, swept, inner)
        ),
        (*history.notices, *_notices(history, largest, stated)),
    )
    for batch_key, batch in batches.items():
        for scans in _warm_scans(history, batch_key, batch, settings.maximize, work, cache):
            result = replace(result, scans={**result.scans, **scans})
            work.partial(partial(replace, result))
    return replace(result, counting=False)


def stated_bound(settings: OgdSettings) -> float | None:
    """The limit on the costs that was known in advance."""
    return settings.cost_bound if settings.sequence == "files" else CostSequence.limit


def batch_learner(scene: OgdScene) -> Learner:
    """The followed learner, in a box that owes nothing to the held-out instances."""
    history, settings = scene.result.history, scene.settings
    blind = comparison.standard_learners(history.train, stated_bound(settings), history.largest_train_cost)
    return replace(scene.result.learner, radius=blind[settings.box].radius)


def _best(targets: matching.DualSeries, radius: float) -> tuple[Floats, Floats]:
    best = duals.best_in_hindsight(targets, radius)
    return best, duals.losses(best, targets)


def _warm_scans(
    history: Rounds, key: Hashable, predictions: Predictions, maximize: bool, work: Work, cache: Cache
) -> Iterator[Predictions]:
    """The scans from each prediction, for no round and then for more and more.

    Blocks are kept, so a new run resumes.
    """
    rounds = len(history.targets)

    def count_round(index: int, inner: Work) -> list[int]:
        costs = costs_of(history.instance(index))
        return comparison.warm_scans(costs, history.targets, index, predictions, maximize, inner)

    def count_block(first: int) -> Floats:
        work.report(first / rounds, "Counting the scans of warm starts")
        return np.array(work.map(count_round, range(first, min(first + _ROUNDS_PER_BLOCK, rounds))), float)

    table = np.empty((0, len(predictions)))
    yield {}
    for first in range(0, rounds, _ROUNDS_PER_BLOCK):
        table = np.vstack([table, cache.get((_warm_scans, key, first), partial(count_block, first))])
        yield dict(zip(predictions, table.T, strict=True))


def _notices(history: Rounds, largest: float, stated: float | None) -> Iterator[str]:
    if len(history.targets) == 1:
        yield "One instance makes one round. Load more, or choose a simulated sequence."
    if stated and largest > stated:
        outside = len(np.unique(history.targets.rounds[np.abs(history.targets.values) > stated]))
        yield (
            f"In {count(outside, 'round')} a dual lies outside ±{number(stated)}. "
            "Regret is measured against the best point inside."
        )
    elif not stated and largest > history.largest_cost:
        yield (
            f"A dual reaches {number(largest)}, beyond the largest cost, as missing edges and negative "
            "costs allow. The theorem's box is widened to hold it."
        )
