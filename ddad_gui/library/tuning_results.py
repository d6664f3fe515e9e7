"""The result of tuning on several instances: that of `tune`, and of `mwis`, `align` and `explore`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from ddad_gui.headless.text import in_ascii
from ddad_gui.library.results import Result
from ddad_gui.studies.own.settings import EXPLORE, TUNE

if TYPE_CHECKING:
    from ddad_gui.studies.tuning.result import Tuned


class TuningResult(Result, studies=["explore-tune", "mwis-tune", "align-tune"]):
    """The best parameters on some instances, and whether the evidence favours them over the default."""

    @property
    def best_params(self) -> dict[str, float]:
        """Every parameter's value, the fixed ones too, at the best point on the training instances."""
        return self._params(self._tuned().point)

    @property
    def best_value(self) -> float:
        """The mean utility that plain runs give there."""
        return float(self._tuned().tuning.recommended.train)

    @property
    def test_value(self) -> float | None:
        """The mean utility there on the ``test`` instances, or None without any."""
        return self._tuned().tuning.recommended.test

    @property
    def advised_params(self) -> dict[str, float]:
        """The parameters to use: the best if tuning is shown to help, and otherwise the default."""
        return self._params(self._tuned().advice.point)

    @property
    def exact(self) -> bool:
        """Whether the best was found on exact partitions, so that no better point lies between samples."""
        return bool(self._tuned().survey.exact)

    def _tuned(self) -> "Tuned":
        """Return the study's result, with the setting given by `compare` as the one to beat."""
        from ddad_gui.studies.tuning.result import check_own_setting, with_own_setting

        with self._session() as session:
            scene = self._scene(session)
            check_own_setting(scene)
            return cast("Tuned", with_own_setting(scene).result)

    def _params(self, point: Sequence[float]) -> dict[str, float]:
        """Return a point by parameter name. The built-in algorithms' Greek names are spelt out."""
        axes = self._tuned().axes
        free = {axis.name: float(value) for axis, value in zip(axes, point, strict=True)}
        if self._answer.study is not TUNE:
            return {"".join(map(in_ascii, name.removeprefix("gap "))): value for name, value in free.items()}
        return {each.name: each.value for each in self._workspace.settings(EXPLORE).parameters} | free
