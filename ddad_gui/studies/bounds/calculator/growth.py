"""The figure of the pseudo-dimension: where 2ᵐ overtakes the sign patterns, and how that grows with size."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Points, floats
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.calculator.answer import headline, log_spaced
from ddad_gui.studies.bounds.calculator.calculation import Calculation, CalculatorScene, stated_class
from ddad_gui.studies.study import Chart
from engine.bounds import stars
from engine.bounds.growth import LN2, Count, Structure
from engine.words import count_at_most

_PATTERN_COUNTS = {(0, 1): "km + 1 cells", (0, 2): "≈ (km)²/2 cells"}
"""What Sauer's bound comes to, by d_F and d_G."""
_MOST_BITS = 300
_LARGEST_ADDED_SIZE = 10**10
_LARGEST_SIZE = 10**25
"""Beyond this size, the plot against the size does not mark the present one."""


def _crossing_plot(scene: CalculatorScene) -> Plot:
    """Draw the bound on the number of sign patterns against all 2ᵐ of them. Large numbers are in bits."""
    subject = scene.result.subject
    name = _PATTERN_COUNTS.get(
        (subject.structure.piece_dimension, subject.structure.boundary_dimension), "Sauer's bound"
    )
    curves = {"patterns": (subject.structure, name, Role.PRIMARY)}
    if scene.view.lecture and subject.lecture != subject.structure:
        curves["lecture"] = subject.lecture, "As in the lecture", Role.QUATERNARY
    crossings = {key: structure.pseudo_dimension() + 1 for key, (structure, _, _) in curves.items()}
    last = max(math.ceil(1.4 * max(crossings.values())), 8)
    sizes = sorted({*crossings.values(), *log_spaced(1, last, 40), *range(1, last, last // 80 + 1)})
    in_bits, ends = last > _MOST_BITS, np.array([sizes[0], last], float)
    shown = floats if in_bits else np.exp2
    layers: dict[str, Mark] = {
        "all patterns": Line(ends, shown(ends), Role.INK, width=1.5, label="Needed: 2ᵐ")
    }
    for key, (structure, label, colour) in curves.items():
        heights, crossing = shown([structure.log_patterns(size) / LN2 for size in sizes]), crossings[key]
        layers[key] = Line(np.array(sizes, float), heights, colour, width=2.2, label=label)
        place, name = (
            (float(crossing), heights[sizes.index(crossing)]),
            f"Too few at m = {count_at_most(crossing)}",
        )
        layers[f"{key} crossing"] = Points(*place, colour, size=11, outline=Role.PAPER, label=name)
    x = PlotAxis("Instances m", integer=True)
    y = PlotAxis("log₂ of the number of patterns" if in_bits else "Patterns", log=not in_bits)
    return label_directly(Plot("growth", layers, x, y, title="Shattering needs all 2ᵐ patterns"), width=270)


def _size_axis(answer: Calculation) -> tuple[str, int, Callable[[int], Structure]]:
    """Return what the instances' size is called, its present value, and the structure at another size."""
    settings = answer.settings

    def changed(**changes: int) -> Structure:
        return stated_class(replace(settings, **changes)).structure  # type: ignore[arg-type]

    match settings.algorithm:
        case "mwis":
            return "Vertices n", settings.vertices, lambda size: changed(vertices=size)
        case "duals":
            return "Duals n", settings.duals, lambda size: changed(duals=size)
        case "alignment":
            shorter, longer = sorted((settings.first_length, settings.second_length))
            return (
                "Length n of both sequences" if shorter == longer else "Longer length, in the same ratio",
                longer,
                lambda size: changed(first_length=math.ceil(size * shorter / longer), second_length=size),
            )
    structure = answer.subject.structure
    return (
        "Boundaries k",
        int(structure.boundaries),
        lambda size: replace(structure, boundaries=Count.of(size)),
    )


def _size_plot(scene: CalculatorScene) -> Plot:
    """Draw the bound on the pseudo-dimension against the size of the instances."""
    settings, (name, size_now, structure_at) = scene.settings, _size_axis(scene.result)
    marked = min(max(size_now, 1), _LARGEST_SIZE)
    linear = settings.algorithm == "alignment"
    last = 2 * marked if linear else max(min(10 * marked, _LARGEST_ADDED_SIZE), marked, 1000)
    sizes = sorted({marked, *log_spaced(min(3, marked), last, 120)})
    x = np.array(sizes, float)
    dimensions = np.array(scene.work.map(lambda size, _: structure_at(size).pseudo_dimension(), sizes), float)
    layers: dict[str, Mark] = {"upper": Line(x, dimensions, width=2.2, label="Upper bound")}
    if settings.algorithm == "mwis" and (settings.degree is None or settings.degree >= 3):
        shattered = [stars.lower_bound(size) for size in sizes]
        layers["lower"] = Line(x, shattered, Role.TERTIARY, dash="dotted", label="Lower bound, from stars")
    if marked == size_now:
        place = float(marked), dimensions[sizes.index(marked)]
        layers["now"] = Points(
            *place, size=11, outline=Role.PAPER, label=count_at_most(scene.result.dimension)
        )
    # Where the bound grows as a power of the size, only a log axis shows its whole course.
    steep = not linear and dimensions[-1] > 4 * dimensions[len(sizes) // 2] and dimensions[0] > 0
    axes = PlotAxis(name, log=not linear, integer=linear), PlotAxis("Pseudo-dimension", log=bool(steep))
    title = "How the bound grows"
    if settings.algorithm in ("general", "own") and scene.result.subject.structure.boundary_dimension:
        title = "The bound grows as log k"
    return label_directly(Plot("dimension", layers, *axes, column=1, title=title), width=270)


def _figure(scene: CalculatorScene) -> Figure:
    caption = "The pseudo-dimension, or Pdim, is the most instances that can be shattered."
    return Figure([_crossing_plot(scene), _size_plot(scene)], headline(scene.result), caption=caption)


GROWTH = Chart("growth", "Pseudo-dimension", _figure)
