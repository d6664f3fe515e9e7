"""Running online gradient descent and the simple rules on a sequence, and the solver from their predictions.

A *rule* is a way to predict a round's duals. OGD is "theorem", "scaled" or "own", by its box and step, and
the simple rules are "median", "last" and "zero".
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.studies.online.ogd.sequence import SolvedSequence, solved_sequence
from ddad_gui.studies.online.settings import OgdSettings, OgdView
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.arrays import Floats
from engine.errors import InputError
from engine.matching import Duals
from engine.online import comparison, duals
from engine.online.duals import Learner
from engine.online.sequences import CostSequence
from engine.words import count, number
from engine.work import Work


@dataclass(frozen=True, eq=False)
class OgdResult:
    sequence: SolvedSequence
    learners: Mapping[str, Learner]
    """OGD's rules."""
    rule: str
    """The one that the settings choose."""
    trajectory: duals.Trajectory
    """The chosen rule's."""
    losses: Mapping[str, Floats]
    """Of every rule, in each round."""
    best: Floats
    """The best fixed point in hindsight."""
    best_losses: Floats
    sweep: Callable[[Work], tuple[Floats, Floats]]
    """Returns a range of steps, and the total loss of each in the chosen box."""
    count_scans: Callable[[str, Work], Floats]
    """Returns the solver's row scans in each round, from a rule's predictions. It is slow the first time."""
    notices: tuple[str, ...]
    scans: Floats | None = None
    """The chosen rule's, once `with_scans` has counted them."""

    @property
    def rounds(self) -> int:
        return len(self.sequence.targets)

    @property
    def dual_count(self) -> int:
        return len(self.best)

    @property
    def learner(self) -> Learner:
        return self.learners[self.rule]

    @property
    def step(self) -> float:
        return self.learner.step(self.rounds)

    @property
    def regret(self) -> float:
        return float(self.regrets(self.rule)[-1])

    def regrets(self, rule: str) -> Floats:
        """Return a rule's regret after each round, against the best point for the whole run."""
        return np.cumsum(self.losses[rule] - self.best_losses)

    def mean_loss(self, rule: str) -> float:
        return float(self.losses[rule].mean())

    def bound(self, rounds: float) -> float:
        """Return the chosen rule's regret bound after so many rounds of this run."""
        return self.learner.bound(self.dual_count).after(self.step, rounds)


OgdScene = Scene[OgdSettings, OgdView, OgdResult]


def run(request: Request[OgdSettings], work: Work, cache: Cache) -> OgdResult:
    """Run every rule. No cache key but that of its scans has the user's step, so changing it is quick."""
    settings, sequence = request.settings, solved_sequence(request, work, cache)
    targets, cost_bound = sequence.targets, stated_cost_bound(settings)
    learners = comparison.standard_learners(targets, cost_bound, sequence.largest_cost, settings.start)
    standard = learners[settings.box]

    def compare() -> tuple[dict[str, Floats], dict[str, Floats]]:
        predicted = comparison.predictions(targets, learners, work)
        return predicted, {rule: targets.losses(each) for rule, each in predicted.items()}

    def best_point() -> tuple[Floats, Floats]:
        point = duals.best_in_hindsight(targets, standard.radius)
        return point, duals.losses_at(point, targets)

    predictions, losses = cache.get((comparison.predictions, sequence.key, *learners.values()), compare)
    best, best_losses = cache.get((duals.best_in_hindsight, sequence.key, standard.radius), best_point)
    chosen = settings.box if settings.eta is None else "own"
    learners[chosen] = replace(standard, fixed_step=settings.eta)
    trajectory = learners[chosen].run(targets)

    def sweep(inner: Work) -> tuple[Floats, Floats]:
        key = comparison.loss_by_step, sequence.key, standard
        return cache.get(key, lambda: comparison.loss_by_step(targets, standard, inner))

    def count_scans(rule: str, inner: Work) -> Floats:
        predicted = predictions.get(rule, trajectory.played)
        key = _warm_scans, sequence.key, learners.get(rule, rule)
        return cache.get(key, lambda: _warm_scans(sequence, predicted, settings.maximize, inner))

    losses = {**losses, chosen: trajectory.losses}
    notices = (*sequence.notices, *_notices(sequence, learners["scaled"].radius, cost_bound))
    return OgdResult(
        sequence, learners, chosen, trajectory, losses, best, best_losses, sweep, count_scans, notices
    )


def with_scans(request: Request[OgdSettings], result: OgdResult, work: Work, cache: Cache) -> OgdResult:
    """Add the chosen rule's row scans. A step of the user's has them only on request."""
    if result.rule == "own" and not request.settings.own_scans:
        return result
    return replace(result, scans=result.count_scans(result.rule, work))


def stated_cost_bound(settings: OgdSettings) -> float | None:
    """Return the limit on the costs that was known before the data were seen, if there is one."""
    return settings.cost_bound if settings.sequence == "files" else CostSequence.limit


def training_learner(scene: OgdScene) -> Learner:
    """Return the chosen learner, with a radius that is taken from the training instances alone."""
    sequence, cost_bound = scene.result.sequence, stated_cost_bound(scene.settings)
    learners = comparison.standard_learners(sequence.train, cost_bound, sequence.largest_train_cost)
    return replace(scene.result.learner, radius=learners[scene.settings.box].radius)


def averaged_iterate(scene: OgdScene) -> Duals:
    """Return the mean of OGD's predictions on the training rounds, with NaN for duals that those lack."""
    train = scene.result.sequence.train
    if not len(train):
        raise InputError("Every instance is held out, so there is no averaged iterate.")
    mean = training_learner(scene).run(train).averaged()
    return train.layout.with_vector(np.where(train.counts == 0, np.nan, mean))


def _warm_scans(sequence: SolvedSequence, predicted: Floats, maximize: bool, work: Work) -> Floats:
    """Solve each round again from a rule's predictions, and return the row scans that each took."""

    def solve(index: int, inner: Work) -> int:
        costs = costs_of(sequence.instance(index))
        return comparison.warm_scans(costs, sequence.targets, index, predicted, maximize, inner)

    return np.array(work.map(solve, range(len(sequence.targets)), "Counting row scans"), float)


def _notices(sequence: SolvedSequence, largest_dual: float, cost_bound: float | None) -> Iterator[str]:
    """Say if there is only one round, or if some duals lie beyond the limit on the costs."""
    targets = sequence.targets
    if len(targets) == 1:
        yield "One instance makes one round. Load more, or choose a simulated sequence."
    if cost_bound and largest_dual > cost_bound:
        outside = len(np.unique(targets.rounds[np.abs(targets.values) > cost_bound]))
        yield (
            f"In {count(outside, 'round')} a dual lies outside ±{number(cost_bound)}. "
            "Regret is measured against the best point inside."
        )
    elif not cost_bound and largest_dual > sequence.largest_cost:
        yield (
            f"A dual reaches {number(largest_dual)}, beyond the largest cost, as missing edges and negative "
            "costs allow. The box is widened to hold it."
        )
