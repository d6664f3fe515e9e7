"""The results of `match`, `learn`, `ogd` and `playground`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, cast

import numpy as np

from ddad_gui.library.results import Result
from ddad_gui.studies.matching.settings import MATCH_ALL
from engine.arrays import Floats, Ints
from engine.errors import InputError

if TYPE_CHECKING:
    from ddad_gui.studies.matching.match.result import MatchResult as Solved
    from engine.matching import Duals


@dataclass(frozen=True, eq=False)
class Assignment:
    """The matching of one of several instances. Without a matching, ``cost`` is None and ``pairs`` empty."""

    name: str
    cost: float | None
    pairs: Ints


class MatchResult(Result, studies=["match", "match-all"]):
    """An optimal matching, and the duals that prove it. It can be the ``start`` of another match.

    A match of several instances, such as the days of a month, has only ``instances``.
    """

    @property
    def cost(self) -> float:
        """The total over the matched pairs."""
        answer = self._single().answer
        assert answer
        return float(answer.cost)

    @property
    def pairs(self) -> Ints:
        """A row of (row, column) for each matched pair, counted from 0."""
        return _pairs_of(self._single())

    @property
    def row_duals(self) -> Floats:
        """The canonical dual of each row."""
        return self._side_duals(0)

    @property
    def column_duals(self) -> Floats:
        """The canonical dual of each column."""
        return self._side_duals(1)

    @property
    def row_labels(self) -> list[str] | None:
        """The names of the rows, if the input has any."""
        return list(self._single().scenario.given.given_labels or ()) or None

    @property
    def column_labels(self) -> list[str] | None:
        """The names of the columns, if the input has any."""
        return list(self._single().scenario.given.column_labels or ()) or None

    @property
    def margins(self) -> Floats:
        """With ``margins=True``, the loss from forcing or forbidding each pair, or ``inf`` if impossible."""
        return self._array("margins", "margins=True, and a single instance with optimal duals")

    @property
    def instances(self) -> list[Assignment]:
        """The matching of each instance, in order. ``to_dict()`` has their duals and margins."""
        result, first = self._answer.result, self._answer.request.instances[0]
        solved = result.results if self._answer.study is MATCH_ALL else [(first, result)]
        return [
            Assignment(instance.name, float(each.answer.cost) if each.answer else None, _pairs_of(each))
            for instance, each in solved
        ]

    def _single(self) -> "Solved":
        """Return the study's result. Its JSON would solve again from a cold start, to compare the work."""
        if self._answer.study is MATCH_ALL:
            raise AttributeError("This is a match of several instances. See `instances`.")
        return cast("Solved", self._answer.result)

    def _side_duals(self, side: Literal[0, 1]) -> Floats:
        from ddad_gui.studies.matching.match.report import table_duals

        if (duals := table_duals(self._single(), side)) is None:
            raise AttributeError("A partial matching has no optimal duals.")
        return duals

    def _duals(self) -> "Duals":
        if self._answer.study is MATCH_ALL or (solution := self._single().solution) is None:
            raise InputError("Only a full matching of a single instance has duals to start from.")
        return solution


def _pairs_of(solved: "Solved") -> Ints:
    """Return a copy of the matched pairs, counted as in the user's table."""
    return np.array(solved.scenario.to_table(solved.pairs), np.int64)


class LearnResult(Result, studies=["learn"]):
    """Learned duals, and how they did on held-out instances. It can be the ``start`` of a match."""

    @property
    def row_duals(self) -> Floats:
        """The predicted dual of each row."""
        return np.array(self._duals().row_duals)

    @property
    def column_duals(self) -> Floats:
        """The predicted dual of each column."""
        return np.array(self._duals().column_duals)

    @property
    def row_labels(self) -> list[str] | None:
        """The names that go with ``row_duals``, if the inputs have any."""
        return list(self._duals().row_labels or ()) or None

    @property
    def column_labels(self) -> list[str] | None:
        """The names that go with ``column_duals``, if the inputs have any."""
        return list(self._duals().column_labels or ()) or None

    @property
    def trials(self) -> list[dict[str, Any]]:
        """For each held-out instance, its ``name`` and ``cost``, and the scans and seconds of both starts."""
        return list(self._value("test"))

    def _duals(self) -> "Duals":
        return cast("Duals", self._answer.result.duals)


class OnlineResult(Result, studies=["playground"]):
    """A run of online gradient descent."""

    @property
    def iterates(self) -> list[list[float]]:
        """The point that was played in each round."""
        return list(self._value("iterates"))

    @property
    def step(self) -> float:
        """The step size."""
        return float(self._json["step"])

    @property
    def regret(self) -> float:
        """The total loss, less that of the fixed point that it is compared with."""
        return float(self._json["regret"])

    @property
    def bound(self) -> float:
        """The theorem's bound on the regret."""
        return float(self._json["bound"])


class OgdResult(OnlineResult, studies=["ogd"]):
    """An ``OnlineResult`` on duals, the rows' first. A match can ``start`` from its averaged iterate."""

    @property
    def targets(self) -> list[list[float | None]]:
        """The optimal duals of each round, with None for a label that is absent from it."""
        return list(self._value("targets"))

    def _duals(self) -> "Duals":
        from ddad_gui.studies.online.ogd.result import averaged_iterate

        with self._session() as session:
            return averaged_iterate(self._scene(session))
