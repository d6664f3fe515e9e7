"""The result of tuning on several instances: that of `tune`, and of `mwis`, `align` and `explore`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from ddad_gui.headless.text import in_ascii
from ddad_gui.library.results import Result
from ddad_gui.studies.own.settings import TUNE, script_in
from engine.arrays import Floats

if TYPE_CHECKING:
    from ddad_gui.studies.tuning.result import Tuned


class TuningResult(Result, studies=["explore-tune", "mwis-tune", "align-tune"]):
    """The best parameters on some instances, and whether the evidence favours them over the default."""

    @property
    def best_params(self) -> dict[str, Any]:
        """Every parameter's value, the fixed ones too, at the best point on the training instances."""
        return self._params([self._tuned().point])[0]

    @property
    def best_value(self) -> float:
        """The mean utility or cost that plain runs give there."""
        return self._tuned().tuning.best.train

    @property
    def test_value(self) -> float | None:
        """The mean there on the held-out instances, or None without any."""
        return self._tuned().tuning.best.test

    @property
    def advised_params(self) -> dict[str, Any]:
        """The parameters to use: the best if tuning is shown to help, and otherwise the default."""
        return self._params([self._tuned().advice.point])[0]

    @property
    def exact(self) -> bool:
        """Whether ``best_params`` is proven the best on these instances, rather than the best found.

        In a plane, that is among the regions: a point on a boundary, where ties decide, is not looked for.
        """
        return self._tuned().tuning.exact

    @property
    def candidates(self) -> list[dict[str, Any]]:
        """The points that were fixed before any data was seen: the defaults, then a grid or a Sobol set."""
        return self._params(self._tuned().tuning.table.points.tolist())

    @property
    def values(self) -> Floats:
        """The utility or cost of each instance, in the order given, at each of the ``candidates``."""
        return self._tuned().tuning.table.values.copy()

    def _tuned(self) -> "Tuned":
        """Return the study's result, with the setting given by `compare` as the one to beat."""
        from ddad_gui.studies.tuning.result import own_setting, with_own_setting

        with self._session() as session:
            scene = self._scene(session)
            own_setting(scene)
            return cast("Tuned", with_own_setting(scene).result)

    def _params(self, points: Sequence[Sequence[float]]) -> list[dict[str, Any]]:
        """Return points by parameter name. The built-in algorithms' Greek names are spelt out."""
        domain, script = self._tuned().domain, script_in(self._workspace)
        if script and self._answer.study is TUNE:
            return [script.arguments(point) for point in domain.points_at(points).tolist()]
        # "gap open", "match score" and "space cost ρ₂" become open, match and rho2.
        words = (name.split()[-1 if name.startswith("gap") or "cost" in name else 0] for name in domain.names)
        names = ["".join(map(in_ascii, word)) for word in words]
        return [dict(zip(names, point, strict=True)) for point in points]
