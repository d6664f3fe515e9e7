"""The calculator's figures: the gap against m, the working, the crossing, and the bound against size."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from ddad_gui.figure.marks import Dash, Line, Mark, Points, Rule, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.typeset import sheet
from ddad_gui.studies.bounds.calculator import working
from ddad_gui.studies.bounds.calculator.classes import Bound, Calculation, plan_for, sizing, subject
from ddad_gui.studies.bounds.settings import CalculatorSettings, CalculatorView
from ddad_gui.studies.bounds.wording import gap_text
from ddad_gui.studies.study import Chart, Scene
from ddad_gui.workspace.state import Edit
from engine.bounds import gaps, stars
from engine.bounds.growth import LN2
from engine.words import about, at_most, confidence, count, count_at_most

CalculatorScene = Scene[CalculatorSettings, CalculatorView, Calculation]

STYLES: dict[str, tuple[Role, Dash]] = {
    "counting": (Role.PRIMARY, "solid"),
    "pseudo-dimension": (Role.QUINARY, "dash-dot"),
    "lecture": (Role.QUATERNARY, "dashed"),
    "online-to-batch": (Role.TERTIARY, "dash-dot"),
    "held-out": (Role.SECONDARY, "dotted"),
}
_FARTHEST = 1e100
_MOVES = (
    (
        "On one instance, k boundaries cut the parameters into pieces.",
        "The pieces' dimension is 0 if they are constant. The boundaries' is 1 for points and 2 for lines.",
    ),
    (
        "On m instances, the parameters can give at most Γ(m) patterns of above and below.",
        "That is the number of cells, times the patterns within a cell. It grows only as a power of m.",
    ),
    (
        "Once 2ᵐ passes Γ(m), some pattern is missing. That bounds the pseudo-dimension.",
        "So k enters only through its logarithm.",
    ),
)
"""The headline and the caption of each part of the working but the last."""
WORKING_STEPS = len(_MOVES) + 1


def whole_numbers(low: float, high: float, count: int) -> list[int]:
    """Distinct, and about evenly spread on a log axis."""
    return sorted({round(value) for value in np.geomspace(float(low), float(high), count).tolist()})


def range_layers(limit: float) -> dict[str, Mark]:
    return {"range": Rule("y", limit, Role.BAD, width=1, label=f"largest possible error, {about(limit, 6)}")}


def headline(answer: Calculation) -> str:
    plan, start = answer.plan, subject(answer.settings)
    have, sure = count(answer.instances, "instance"), f"with {confidence(plan.delta)} confidence"
    if not answer.settings.instances and plan.epsilon >= plan.limit:
        return (
            f"{start}: a gap of {about(plan.epsilon)} is vacuous, since the whole range is H = "
            f"{about(plan.limit)}."
        )
    if answer.gap >= plan.limit:
        useful = plan.epsilon if plan.epsilon < plan.limit else plan.limit / 10
        needed = count_at_most(gaps.instances_for(plan.uniform, useful))
        return (
            f"{start}: the worst-case bound is vacuous with {have}; {needed} would give a gap of "
            f"{about(useful)}."
        )
    gap = at_most(answer.gap) if answer.settings.instances else about(plan.epsilon, 6)
    verb = "keeps" if answer.instances == 1 else "keep"
    return f"{start}: {have} {verb} every setting's average within {gap} of its true mean, {sure}."


def gap_caption(answer: Calculation) -> str:
    epsilon = answer.plan.epsilon
    if online := answer.bounds.get("online-to-batch"):
        uniform = count_at_most(gaps.instances_for(answer.plan.uniform, epsilon / 2))
        return (
            f"To come within {about(epsilon)} of the best loss, halve that error, which takes {uniform}. "
            f"Online-to-batch gets there in {count(online.instances, 'round')}."
        )
    held_out = count(answer.bounds["held-out"].instances, "held-out instance")
    return f"Checking one tuned value to within {about(epsilon)} takes only {held_out}."


def _shown_bounds(scene: CalculatorScene) -> dict[str, Bound]:
    return {
        key: bound for key, bound in scene.result.bounds.items() if key != "lecture" or scene.view.lecture
    }


def _gap_figure(scene: CalculatorScene) -> Figure:
    answer, plan = scene.result, scene.result.plan
    needed = [bound.instances for bound in _shown_bounds(scene).values()]
    last = 8 * max(*needed, answer.instances, 20)
    useful = gaps.instances_for(plan.held_out, 2 * plan.limit)
    first = max(min(*needed, answer.instances, 30 * useful) / 30, 1)
    layers = range_layers(plan.limit)
    layers["target"] = Rule("y", plan.epsilon, Role.MUTED, width=1, dash="dashed")
    layers["target name"] = Text(
        first * 1.05, plan.epsilon, [f"ε = {about(plan.epsilon)}"], Role.MUTED, anchor=(0, 1), offset=(4, -3)
    )
    sizes = whole_numbers(first, last, 90)
    for key, bound in _shown_bounds(scene).items():
        scene.work.check()
        colour, dash = STYLES[
            "counting" if key == "pseudo-dimension" and "counting" not in answer.bounds else key
        ]
        values = np.array([bound.gap(size) for size in sizes])
        values[np.isinf(values)] = np.nan
        layers[key] = Line(np.array(sizes, float), values, colour, dash=dash, label=bound.name)
        layers[f"{key} reaches ε"] = Points(
            float(bound.instances), bound.gap(bound.instances), colour, size=6
        )
    highest = max(plan.limit, plan.epsilon)
    if answer.settings.instances:
        layers["instances"] = Rule("x", float(answer.instances), Role.SELECTED, width=1, label="your m")
    if answer.gap < math.inf:
        place, highest = (float(answer.instances), answer.gap), max(highest, answer.gap)
        layers["answer"] = Points(*place, Role.SELECTED, size=10, outline=Role.PAPER)
        words = f"m = {count_at_most(answer.instances)}"
        if answer.settings.instances:
            words += f", gap {at_most(answer.gap)}"
        leftwards = math.log(answer.instances / first) > 0.25 * math.log(last / first)
        layers["answer in words"] = Text(
            *place,
            [words],
            Role.SELECTED,
            anchor=(leftwards, 1),
            offset=(-6 if leftwards else 6, -6),
            bold=True,
            backed=True,
        )
    lowest = min(plan.epsilon, answer.gap, plan.limit) / 12
    x = PlotAxis("instances m", (first, float(last)), log=True)
    y = PlotAxis("error: the gap from the true mean", (lowest, 4 * highest), log=True)
    return Figure([Plot("gap", layers, x, y)], headline(answer), caption=gap_caption(answer))


def _instances_at(pointer: Pointer) -> int:
    return round(float(f"{min(max(pointer.x, 1), 1e30):.3g}"))


def _gap_hover(scene: CalculatorScene, pointer: Pointer) -> str:
    size, answer = _instances_at(pointer), scene.result
    lines = [
        f"{each.name}: {gap_text(each.gap(size), answer.plan.limit)}"
        for each in _shown_bounds(scene).values()
    ]
    return "\n".join([count(size, "instance"), *lines])


def _gap_click(scene: CalculatorScene, pointer: Pointer) -> Edit:
    return scene.set_settings(instances=_instances_at(pointer))


def _working_figure(scene: CalculatorScene) -> Figure:
    """The parts that are still to come keep their room."""
    rows, step = working.rows(scene.result, scene.view.lecture), scene.step(WORKING_STEPS)
    plot = sheet("working", rows, width=36, height=16)
    if step == len(_MOVES):
        plan = scene.result.plan
        terms = f"H = {about(plan.limit)} is the range of the scores, and δ = {about(plan.delta)} the risk."
        return Figure([plot], headline(scene.result), caption=terms)
    hidden = [index for index, row in enumerate(rows) if row.style == "heading"][step + 1]
    so_far = replace(plot, layers=dict(islice(plot.layers.items(), hidden)))
    return Figure([so_far], _MOVES[step][0], caption=_MOVES[step][1])


def _growth_figure(scene: CalculatorScene) -> Figure:
    plan = scene.result.plan
    dimension, lecture = plan.tight.dimension, plan.lecture.pseudo_dimension()
    last = max(math.ceil(1.3 * max(dimension, lecture)), 5)
    sizes = sorted({dimension, lecture, *whole_numbers(1, last, 40), *range(1, last, last // 80 + 1)})
    layers: dict[str, Mark] = {
        "all patterns": Line([0, last], [0, last], Role.INK, width=1.5, label="2ᵐ, all patterns")
    }
    curves = [("counting", "Γ(m), a bound from counting cells", plan.tight.structure, dimension)]
    if scene.view.lecture and plan.lecture != plan.tight.structure:
        curves.append(("lecture", "as in the lecture", plan.lecture, lecture))
    for key, label, structure, crossing in curves:
        colour, dash = STYLES[key]
        bits = [structure.log_patterns(size) / LN2 for size in sizes]
        layers[label] = Line(sizes, bits, colour, dash=dash, label=label)
        place, tight = (crossing, bits[sizes.index(crossing)]), key == "counting"
        layers[f"{label}, crossing"] = Points(*place, colour, size=9, outline=Role.PAPER)
        offset = (7, -7) if tight else (-7, 7)
        layers[f"{label}, name"] = Text(
            *place,
            [f"m = {count_at_most(crossing)}"],
            colour,
            anchor=(not tight, tight),
            offset=offset,
            bold=True,
            backed=True,
        )
    plot = Plot(
        "growth",
        layers,
        PlotAxis("instances m", integer=True),
        PlotAxis("log₂ of the number of sign patterns"),
    )
    return Figure(
        [plot],
        f"{subject(scene.settings)}: 2ᵐ overtakes the growth bound after m = {count_at_most(dimension)}, "
        f"so the pseudo-dimension is at most {count_at_most(dimension)}.",
        caption="The pseudo-dimension is the most instances on which the parameters can give all 2ᵐ "
        "patterns of above and below a threshold.",
    )


def _growth_hover(scene: CalculatorScene, pointer: Pointer) -> str:
    size = round(min(max(pointer.x, 0), 1e30))
    bits = scene.result.plan.tight.structure.log_patterns(size) / LN2
    verdict = (
        "shattering is not ruled out" if size <= scene.result.plan.tight.dimension else "too few to shatter"
    )
    return f"{count(size, 'instance')}: log₂ Γ = {bits:,.2f}, {verdict}"


def _size_figure(scene: CalculatorScene) -> Figure:
    answer, settings = scene.result, scene.settings
    name, now, resized = sizing(settings)
    now = int(min(max(now, 1), _FARTHEST))
    sizes = sorted({now, *whole_numbers(min(3, now), max(10 * now, 1000), 28)})
    columns = []
    for size in sizes:
        scene.work.check()
        plan = plan_for(resized(size))
        needs = [
            gaps.instances_for(gap, plan.epsilon)
            for gap in (plan.uniform, plan.in_lecture, plan.online_to_batch)
        ]
        columns.append([size, plan.tight.dimension, plan.lecture_dimension, *needs])
    x, dimensions, closed, samples, lecture, rounds = np.array(columns, float).T

    def curves(tight: np.ndarray, loose: np.ndarray) -> dict[str, Mark]:
        theirs = Line(x, loose, Role.QUATERNARY, dash="dashed", label="the lecture's closed form")
        return {
            **({"lecture": theirs} if scene.view.lecture else {}),
            "tight": Line(x, tight, label="tight bound"),
            "now": Points(
                float(now),
                tight[sizes.index(now)],
                Role.SELECTED,
                size=9,
                outline=Role.PAPER,
                label="this size",
            ),
        }

    left, right = curves(dimensions, closed), curves(samples, lecture)
    if settings.algorithm == "mwis" and (settings.degree is None or settings.degree >= 3):
        least = [stars.lower_bound(size) for size in sizes]
        left["stars"] = Line(x, least, Role.TERTIARY, dash="dotted", label="lower bound from stars")
    if settings.algorithm == "duals":
        right["online-to-batch"] = Line(
            x, rounds, Role.TERTIARY, dash="dash-dot", label="online-to-batch excess"
        )
    steep = max(closed[-1], samples[-1] / samples[0]) > 30 * closed[0] > 0 and dimensions[0] > 0
    goal = f"{about(settings.epsilon)}{' H' if settings.units == 'share' else ''}"
    plots = [
        Plot("dimension", left, PlotAxis(name, log=True), PlotAxis("pseudo-dimension", log=steep)),
        Plot(
            "samples",
            right,
            PlotAxis(name, log=True),
            PlotAxis(f"instances for a gap of {goal}", log=True),
            column=1,
            share_x="dimension",
        ),
    ]
    larger = plan_for(resized(10 * now))
    return Figure(
        plots,
        f"{subject(settings)}: ten times the size takes the pseudo-dimension bound from "
        f"{count_at_most(answer.plan.tight.dimension)} to {count_at_most(larger.tight.dimension)}.",
        caption=f"The sample size goes from {count_at_most(answer.samples)} to "
        f"{count_at_most(gaps.instances_for(larger.uniform, larger.epsilon))}, at "
        f"{confidence(settings.delta)} confidence.",
    )


def _size_hover(scene: CalculatorScene, pointer: Pointer) -> str | None:
    figure = scene.memo("size figure", lambda: _size_figure(scene))
    curves = [figure.plot(key).layers["tight"] for key in ("dimension", "samples")]
    sizes, dimensions, _, samples = (
        np.asarray(side) for line in curves if isinstance(line, Line) for side in (line.x, line.y)
    )
    at = int(pointer.distances(sizes).argmin())
    return (
        f"{sizing(scene.settings)[0]} = {count_at_most(int(sizes[at]))}\n"
        f"pseudo-dimension ≤ {count_at_most(int(dimensions[at]))}\n{count(int(samples[at]), 'instance')}"
    )


CHARTS = (
    Chart(
        "gap",
        "Gap",
        _gap_figure,
        hover=_gap_hover,
        click=_gap_click,
        hint="Click to solve for the gap at that m.",
    ),
    Chart("working", "Working", _working_figure, steps=lambda _: WORKING_STEPS),
    Chart("growth", "Growth", _growth_figure, hover=_growth_hover),
    Chart(
        "size",
        "Instance size",
        lambda scene: scene.memo("size figure", lambda: _size_figure(scene)),
        hover=_size_hover,
    ),
)
