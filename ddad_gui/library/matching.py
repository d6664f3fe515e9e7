"""The functions for assignment problems: `match`, `learn` and `ogd`."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.headless.jobs import run_job
from ddad_gui.headless.session import Session
from ddad_gui.library.calling import SHARED_CACHE, call, job_for
from ddad_gui.library.matching_results import LearnResult, MatchResult, OgdResult
from ddad_gui.studies.matching.settings import StoredDuals
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.matching import Duals

Start = (
    MatchResult | LearnResult | OgdResult | tuple[ArrayLike | None, ArrayLike | None] | str | PathLike[str]
)


class _OwnCache(Cache):
    """The cache of one match, which is freed with its result, so that a loop of them keeps no memory.

    It never evicts. That spares measuring each value, which takes longer than solving a small problem.
    """

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

    def peek(self, key: Hashable) -> Any:
        return self._values.get(key)

    def get(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        return self._values[key] if key in self._values else self._values.setdefault(key, compute())


def match(
    costs: Any,
    *,
    maximize: bool = False,
    start: Start | None = None,
    margins: bool = False,
    largest: bool = False,
    force: Iterable[tuple[str | int, str | int]] | None = None,
    forbid: Iterable[tuple[str | int, str | int]] | None = None,
    to: Any = None,
    **options: Any,
) -> MatchResult:
    """Solve an assignment problem: match each member of the smaller side at the least total cost.

    Args:
        costs: A matrix in which ``inf`` forbids a pair, a SciPy sparse matrix, a data frame or a path.
            If it holds several instances, such as the days of a month, each is solved.
        maximize: Find the greatest total instead.
        start: Duals to start from: a result of ``match``, ``learn`` or ``ogd``, a pair of the rows' and the
            columns' duals, or the path of saved ones. The cost stays the same, though another of several
            equally cheap matchings may be chosen.
        margins: Also find what forcing each unmatched pair, or forbidding each matched one, would cost.
        largest: If no matching covers the smaller side, return the best of those with the most pairs.
        force: Pairs of (row, column) that must be matched, by label, or by index if there are no labels.
        forbid: Pairs that must not be matched.
        to: A table of places. Then ``costs`` is one too, and a pair costs its distance. Each is a path, a
            data frame, or an array with a row of x and y for each place.
        **options: The other flags of ``ddad match``.

    Raises:
        NoSolutionError: No matching covers the smaller side, and ``largest`` is not set.

    Example:
        >>> monday = ddad.match([[4, 1], [2, 6]])
        >>> monday.cost, monday.pairs.tolist()
        (3.0, [[0, 1], [1, 0]])
        >>> ddad.match([[4, 2], [2, 7]], start=monday).cost
        4.0
    """
    options |= {"maximize": maximize, "start": _as_start(start), "margins": margins, "largest": largest}
    options |= {"force": force, "forbid": forbid}
    return cast(MatchResult, call(job_for(match, "match", options, "costs", costs, to=to), _OwnCache()))


def _as_start(start: Any) -> StoredDuals | str | PathLike[str] | None:
    """Return a warm start as the setting holds it. A path is left for the job to read."""
    if start is None or isinstance(start, str | PathLike):
        return start
    if isinstance(start, MatchResult | LearnResult | OgdResult):
        start = start._duals()
    if isinstance(start, Duals):
        return StoredDuals.of(start)
    try:
        rows, columns = (np.array(() if side is None else side, float) for side in start)
        if rows.ndim == columns.ndim == 1:
            return StoredDuals.of(Duals(rows, columns))
    except (TypeError, ValueError):
        pass
    raise InputError("start takes a result of match, learn or ogd, a pair of arrays of duals, or a path.")


def learn(
    instances: Any,
    predictor: Callable[[Sequence[Any], Any], Any] | None = None,
    *,
    test: Any = None,
    holdout: float | None = None,
    maximize: bool = False,
    cost_bound: float | None = None,
    to: Any = None,
    **options: Any,
) -> LearnResult:
    """Learn duals from past cost matrices, and measure how much starting from them saves on later ones.

    Args:
        instances: The matrices in order of time: a path, a list of what ``match`` takes, or a 3-D array.
        predictor: Your own ``predictor(past, today)``, to be judged beside the learned duals and the cold
            start with its own time included, under the key ``predictor`` of ``to_dict()``. Each day has
            ``name``, ``costs``, ``row_labels`` and ``column_labels``, and those in the list ``past`` also
            have ``row_duals`` and ``column_duals``. It returns a past day, or the rows' and the columns'
            duals, of which one may be None.
        test: Matrices to hold out.
        holdout: Without ``test``, the share at the end to hold out, by default 0.3 of four or more.
        maximize: Learn the duals of the greatest total.
        cost_bound: A limit on the costs that is known before seeing them. A guarantee needs one.
        to: A table of places, as for ``match``.
        **options: The other flags of ``ddad learn``.

    Example:
        >>> learned = ddad.learn([[[1, 5], [4, 2]], [[2, 6], [4, 1]], [[1, 7], [5, 2]]])
        >>> ddad.match([[2, 5], [6, 1]], start=learned).cost
        3.0
    """
    options |= {"holdout": holdout, "maximize": maximize, "cost_bound": cost_bound}
    job = job_for(learn, "learn", options, "costs", instances, test, to=to)
    with Session(SHARED_CACHE) as session:
        finished = run_job(job, session)
        if predictor is not None:
            from ddad_gui.studies.matching.learn.predictor import with_predictor

            answer = finished.answer
            judged = with_predictor(answer.result, predictor, session.work)
            finished = replace(finished, answer=replace(answer, result=judged))
        return LearnResult(finished, session)


def ogd(
    instances: Any = None,
    *,
    sequence: Literal["files", "independent", "drifting", "switching", "adversarial"] | None = None,
    rounds: int | None = None,
    eta: float | None = None,
    test: Any = None,
    to: Any = None,
    **options: Any,
) -> OgdResult:
    """Learn duals by online gradient descent, with one cost matrix a round.

    Args:
        instances: The matrices, as for ``learn``.
        sequence: A kind of sequence to simulate, in place of ``instances``.
        rounds: The length of a simulated sequence.
        eta: A step of your own, in the units of the costs. By default it is the theorem's.
        test: Matrices to hold out from the averaged iterate.
        to: A table of places, as for ``match``.
        **options: The other flags of ``ddad ogd``.

    Example:
        >>> played = ddad.ogd(sequence="drifting", rounds=20)
        >>> played.regret <= played.bound
        True
    """
    options |= {"sequence": sequence, "rounds": rounds, "eta": eta}
    return cast(OgdResult, call(job_for(ogd, "ogd", options, "costs", instances, test, to=to)))
