"""The cost matrices of the rounds, loaded or simulated, and their canonical duals."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from ddad_gui.studies.matching.solving import costs_of, solve_all
from ddad_gui.studies.online.settings import OgdSettings
from ddad_gui.studies.study import Request
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine import matching
from engine.arrays import Floats
from engine.errors import InputError
from engine.online.sequences import CostSequence
from engine.work import Work

_HELD_OUT_ROUNDS = 50, 300
"""A simulation holds out as many rounds as it plays, within these limits."""
_MOST_ENTRIES = 10_000_000


@dataclass(frozen=True, eq=False)
class SolvedSequence:
    """The solved rounds. They do not depend on the learner, so they are cached apart from it."""

    key: Hashable
    """Equal for the same matrices in the same order, however they are named or split."""
    instance: Callable[[int], Instance]
    """Returns a round's instance. A simulated one is generated again."""
    name: Callable[[int], str]
    targets: matching.DualSeries
    """The optimal duals of every round."""
    cold_scans: Floats
    train: matching.DualSeries
    held_out: matching.DualSeries
    test_round: int
    """The round on which to try a prediction: the first held out, or else the last."""
    largest_cost: float
    """Of a simulated sequence, its limit."""
    largest_train_cost: float
    notices: tuple[str, ...] = ()

    def dual_name(self, dual: int) -> str:
        """Return the label of the vertex that a dual belongs to, or else its kind and its number."""
        layout, nouns = self.targets.layout, costs_of(self.instance(0)).nouns
        column = dual - len(layout.row_duals)
        if column < 0:
            return layout.row_labels[dual] if layout.row_labels else f"{nouns[0]} {dual}"
        return layout.column_labels[column] if layout.column_labels else f"{nouns[1]} {column}"


def solved_sequence(request: Request[OgdSettings], work: Work, cache: Cache) -> SolvedSequence:
    """Solve every round that the request describes, or take the solutions from the cache."""
    settings = request.settings
    if settings.sequence == "files":
        marks = tuple((each.id, each.name, each.test, each.data.digest) for each in request.instances)
        key = SolvedSequence, marks, request.holdout, settings.maximize
        return cache.get(key, lambda: _loaded(request, settings.maximize, work, cache))
    sequence = CostSequence(settings.sequence, settings.side, settings.rounds, settings.sequence_seed)
    return cache.get(
        (SolvedSequence, sequence, settings.maximize), lambda: _simulated(sequence, settings.maximize, work)
    )


def _loaded(request: Request[OgdSettings], maximize: bool, work: Work, cache: Cache) -> SolvedSequence:
    """Solve the loaded instances in order, skipping those that have no matching."""
    feasible, notices = solve_all(request, maximize, work, cache)
    if not feasible:
        raise InputError(f"No instance has a matching that covers its smaller side. {notices[0]}")
    kept, solutions = zip(*feasible, strict=True)
    targets = matching.DualSeries.of(matching.comparable(solutions))
    largest = np.array(work.map(lambda each, _: costs_of(each).largest, kept))
    test = np.array([each.test for each in kept])
    return SolvedSequence(
        (tuple(each.data.digest for each in kept), maximize),
        lambda index: kept[index],
        lambda index: kept[index].name,
        targets,
        np.array([solution.scans for solution in solutions], float),
        targets.only(~test),
        targets.only(test),
        int(test.argmax()) if test.any() else len(kept) - 1,
        float(largest.max()),
        float(largest[~test].max(initial=0)),
        tuple(notices),
    )


def _simulated(sequence: CostSequence, maximize: bool, work: Work) -> SolvedSequence:
    """Solve a simulated sequence, and the rounds after its end as held-out ones."""
    rounds = sequence.rounds
    if rounds * 2 * sequence.side > _MOST_ENTRIES:
        raise InputError(f"Rounds times duals may be at most {_MOST_ENTRIES:,}. Take fewer of either.")

    def name(index: int) -> str:
        return f"round {index + 1}"

    def instance(index: int) -> Instance:
        costs = replace(sequence.costs(index), headings=("van", "site", "cost"))
        return Instance(name(index), costs, f"Simulated, {sequence.pattern}")

    solutions = work.map(
        lambda index, inner: matching.solve(
            sequence.costs(index), maximize=maximize, hungarian=True, work=inner
        ),
        range(rounds + int(np.clip(rounds, *_HELD_OUT_ROUNDS))),
        "Solving",
    )
    series, played = matching.DualSeries.of(solutions), np.arange(len(solutions)) < rounds
    targets = series.only(played)
    return SolvedSequence(
        (sequence, maximize),
        instance,
        name,
        targets,
        np.array([solution.scans for solution in solutions[:rounds]], float),
        targets,
        series.only(~played),
        rounds,
        sequence.limit,
        sequence.limit,
    )
