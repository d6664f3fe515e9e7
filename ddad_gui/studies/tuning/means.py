"""The mean utility on the training and the test files: a curve along a line, or a map of a plane."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Points, Scale, segments
from ddad_gui.figure.model import Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import heights, parameter_axis, plane_axes, shown_range, value_axis
from ddad_gui.studies.explorer.line_plot import default_layers, function_layers
from ddad_gui.studies.explorer.region_map import default_markers, highlight
from ddad_gui.studies.explorer.wording import status
from ddad_gui.studies.study import AnyScene
from ddad_gui.studies.tuning.result import Tuned, TuningResult
from ddad_gui.workspace.state import Box
from engine.arrays import Floats
from engine.partition.cells import Cells
from engine.partition.function import Optimum
from engine.partition.line_function import LineFunction
from engine.partition.slices import Slice
from engine.partition.space import Point, to_unit
from engine.partition.survey import Survey
from engine.partition.tuning import Trial

_PIXELS = 640
_TYPICAL_SHARE = 0.6
"""Most of a plane is often far worse than the default, which would leave no colours for the gains."""
_FLAT = 1e-9
"""Differences under this share of the utility are rounding in an image's sums."""
_VISIBLE = 0.06
"""A best piece that spans a smaller share of the view is hidden by the star, so the legend omits it."""
COLOURS = {"train": Role.PRIMARY, "test": Role.SECONDARY}


def star(place: Sequence[float], label: str) -> Points:
    """Return the mark of the best point."""
    x, y = place
    return Points(x, y, Role.SELECTED, size=14, symbol="star", outline=Role.WHITE, label=label, on_top=True)


def best_label(result: Tuned) -> str:
    return "best point" if result.tuning.exact else "best point found"


@dataclass(frozen=True, eq=False)
class MeanPlots:
    """Draws the means of one survey, with the best point and the defaults once tuning has finished."""

    scene: AnyScene
    survey: Survey[Any]
    view: Slice | None = None
    """The part to show, if not all."""

    def plots(self, sets: Sequence[str] = ()) -> list[Plot]:
        """Return a plot for each of these sets of files, by default for all that have a partition yet."""
        done = set(self.result.data.files[list(self.survey.utility_functions)].tolist())
        names = sets or [name for name, files in self.result.sets.items() if done.intersection(files)]
        first, *others = self._maps(names) if len(self.slice.axes) == 2 else self._curves(names)
        return [
            first,
            *(replace(each, y=replace(each.y, label=""), column=1, share_x=first.key) for each in others),
        ]

    @property
    def result(self) -> TuningResult:
        return cast(TuningResult, self.scene.result)

    @property
    def slice(self) -> Slice:
        return self.survey.slice

    @property
    def _best_piece(self) -> Optimum | None:
        """The piece to mark. Where the mean slopes there is none: the optimum is a sliver round a point."""
        result = self.result
        if isinstance(result, Tuned) and result.tuning.survey is self.survey and self.survey.is_constant:
            return result.tuning.optimum
        return None

    def _on_slice(self, trials: Mapping[str, Trial]) -> dict[str, tuple[Point, Trial]]:
        """Return those of some trials that lie on the slice, each with its coordinates there."""
        points = {name: self.result.domain.point_at(trial.point) for name, trial in trials.items()}
        return {
            name: (self.slice.coordinates(point), trials[name])
            for name, point in points.items()
            if self.slice.passes_through(point)
        }

    def _title(self, name: str) -> str:
        caveat = status(self.survey.exact, isinstance(self.result, Tuned))
        if caveat and isinstance(self.result, Tuned) and self.result.tuning.exact:
            caveat = "exact tuning, sampled picture"
        return ", ".join(filter(None, [self.result.set_name(name), caveat]))

    def _curves(self, names: Sequence[str]) -> list[Plot]:
        """Each is at its own level but all are to one scale, so that equal rises look equal."""
        plots = [self._curve(name) for name in names]
        reach = max(plot.home[3] - plot.home[2] for plot in plots) / 2
        middles = [sum(plot.home[2:]) / 2 for plot in plots]
        return [
            replace(plot, y=replace(plot.y, range=(middle - reach, middle + reach)))
            for plot, middle in zip(plots, middles, strict=True)
        ]

    def _curve(self, name: str) -> Plot:
        result, [axis] = self.result, self.slice.axes
        mean = cast(LineFunction, self.survey.mean(result.sets[name]))
        defaults = self._on_slice(result.tuning.defaults) if isinstance(result, Tuned) else {}
        marked = [x for (x,), _ in defaults.values()] + list(
            result.point if isinstance(result, Tuned) else ()
        )
        whole = shown_range(axis, [*mean.breaks, *marked])
        shown = self.view.axes[0].extent if self.view else whole
        layers = function_layers(name, mean, whole[1], COLOURS[name])
        if isinstance(result, Tuned):
            [([x], best)] = self._on_slice({"": result.tuning.best}).values()
            if name == "train" and (optimum := self._best_piece):
                (low, high), top = np.minimum(optimum.ranges, whole[1]).T, optimum.value
                label = "best piece" if (high - low).max() > _VISIBLE * (shown[1] - shown[0]) else ""
                layers["best piece"] = Line(
                    *segments(low, top, high, top), Role.SELECTED, width=4, label=label
                )
            runs = {label: (at[0], getattr(trial, name)) for label, (at, trial) in defaults.items()}
            layers |= default_layers(runs, mean, shown, [(x, getattr(best, name))])
            layers["best"] = star((x, getattr(best, name)), best_label(result))
        values = mean.rasterise([_PIXELS], self.view) if self.view else heights(layers)
        y = value_axis(f"mean {result.measure}", values)
        return Plot(name, layers, parameter_axis(axis, shown), y, title=self._title(name))

    def _maps(self, names: Sequence[str]) -> list[Plot]:
        """Return maps on one colour scale, whose bar stands beside the last."""
        result, home, sign = self.result, self.view or self.slice, self.result.problem.family.sign
        windows = {name: _in_view(self.slice, self.scene.zoom.get(name)) or home for name in names}
        images = {
            name: self.survey.mean(result.sets[name]).rasterise((_PIXELS, _PIXELS), window, self.scene.work)
            for name, window in windows.items()
        }
        flat = _FLAT * self.survey.scale
        if isinstance(result, Tuned) and not self.view:
            images = {
                name: sign * (each - getattr(result.advice.baseline, name)) for name, each in images.items()
            }
            scale = _gain_scale(
                list(images.values()), f"{'gain' if sign > 0 else 'saving'} in {result.measure}", flat
            )
        else:
            least, most = np.nanquantile(list(images.values()), [0, 1]).tolist()
            colours = "viridis" if sign > 0 else "viridis_r"
            scale = Scale(least if most - least > flat else most, most, f"mean {result.measure}", colours)  # type: ignore[arg-type]
        plots = []
        for name, window in windows.items():
            (left, right), (bottom, top) = (axis.extent for axis in window.axes)
            own = scale if name == names[-1] else replace(scale, label="")
            layers = {"mean": Image(images[name], (left, right, bottom, top), own), **self._map_marks(window)}
            plots.append(Plot(name, layers, *plane_axes(home.axes), title=self._title(name), grid=False))
        return plots

    def _map_marks(self, window: Slice) -> dict[str, Mark]:
        result, layers = self.result, dict[str, Mark]()
        if not isinstance(result, Tuned):
            return layers
        if optimum := self._best_piece:
            border = self.scene.memo(
                "border", lambda: Cells.of(self.slice.axes, [optimum.cells]).outlines()[0]
            )
            visible = np.ptp(to_unit(np.concatenate(optimum.cells), window.axes), axis=0).max() > _VISIBLE
            layers |= highlight("best piece", border, "best piece" if visible else "")
        [(best, _)] = self._on_slice({"": result.tuning.best}).values()
        defaults = {name: point for name, (point, _) in self._on_slice(result.tuning.defaults).items()}
        return {
            **layers,
            **default_markers(window, defaults, [best]),
            "best": star(best, best_label(result)),
        }


def _gain_scale(images: Sequence[Floats], label: str, flat: float) -> Scale:
    """Return a scale centred on 0, and as wide as the greatest gain. Deep losses share the darkest red.

    Where there are only gains, it spans just those.
    """
    least, typical, most = np.nanquantile(images, [0, _TYPICAL_SHARE, 1]).tolist()
    if least > 0 and most - least > flat:
        return Scale(least, most, label, "Blues")
    reach = next((each for each in (max(1.5 * most, -typical / 3), -least) if each > flat), 1.0)
    return Scale(-reach, reach, label, "RdBu", clipped_low=least < -reach)


def _in_view(plane: Slice, zoom: Box | None) -> Slice | None:
    """Return the part of a plane that a zoomed plot shows, if it shows any. A discrete axis stays whole."""
    if zoom is None:
        return None
    ranges = [
        (axis.low, axis.high) if axis.discrete else (max(low, axis.low), min(high, axis.high))
        for axis, low, high in zip(plane.axes, zoom[::2], zoom[1::2], strict=True)
    ]
    return plane.with_ranges(*ranges) if all(low <= high for low, high in ranges) else None
