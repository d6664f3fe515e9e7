"""The results of `match`, `learn`, `ogd` and `playground`."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ddad_gui.library.results import Result
from engine.arrays import Floats, Ints

if TYPE_CHECKING:
    from engine.matching import Duals

_ONE = "a single instance; see `instances`"
_FULL = "a single instance with a matching that covers the smaller side"


class MatchResult(Result, studies=["match"]):
    """An optimal matching, and the duals that prove it. It can be the ``start`` of another match."""

    @property
    def cost(self) -> float:
        """The total over the matched pairs."""
        return float(self._member("cost", _ONE))

    @property
    def pairs(self) -> Ints:
        """A row of (row, column) for each matched pair, counted from 0."""
        return np.array(self._member("pairs", _ONE), np.int64).reshape(-1, 2)

    @property
    def row_duals(self) -> Floats:
        """The canonical dual of each row."""
        return self._array("row_duals", _FULL)

    @property
    def column_duals(self) -> Floats:
        """The canonical dual of each column."""
        return self._array("column_duals", _FULL)

    @property
    def row_labels(self) -> list[str] | None:
        """The names of the rows, if the input has any."""
        return cast(list[str] | None, self._value("row_labels"))

    @property
    def column_labels(self) -> list[str] | None:
        """The names of the columns, if the input has any."""
        return cast(list[str] | None, self._value("column_labels"))

    @property
    def margins(self) -> Floats:
        """With ``margins=True``, the loss from forcing or forbidding each pair, or ``inf`` if impossible."""
        return self._array("margins", "margins=True")

    def _duals(self) -> "Duals":
        self._member("row_duals", _FULL)
        return cast("Duals", self._answer.result.solution)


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
