"""The calculator's main figure: the answer in large type, over the error against the number of instances."""

import math

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Dash, Line, Mark, Points, Rule, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.calculator.calculation import Bound, Calculation, CalculatorScene
from ddad_gui.studies.guarantees import gap_text
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.words import about, at_most, confidence, count, count_at_most

_CURVES: dict[str, tuple[str, Role, Dash]] = {
    "uniform": ("Uniform convergence", Role.PRIMARY, "solid"),
    "online-to-batch": ("Online-to-batch", Role.TERTIARY, "dash-dot"),
    "lecture": ("As in the lecture", Role.QUATERNARY, "dashed"),
}


def log_spaced(low: float, high: float, count: int) -> list[int]:
    """Return up to `count` distinct whole numbers that are about evenly spread on a log axis."""
    return sorted({round(value) for value in np.geomspace(float(low), float(high), count).tolist()})


def headline(answer: Calculation) -> str:
    return f"{answer.subject.name} has pseudo-dimension at most {count_at_most(answer.dimension)}."


def conditions(answer: Calculation) -> str:
    """State the range and the confidence that the answer rests on."""
    values = "losses from 0 to H = 2nC" if answer.settings.algorithm == "duals" else "utilities from 0 to H"
    delta = answer.settings.delta
    return (
        f"For {values} = {about(answer.subject.limit, 6)}, "
        f"with {confidence(delta)} confidence (δ = {about(delta)})."
    )


def answer_lines(answer: Calculation) -> tuple[str, str]:
    """Return the answer in a few words, and the line that explains it."""
    settings, limit = answer.settings, answer.subject.limit
    instances = f"{count_at_most(answer.instances)} instance{'s' * (answer.instances != 1)}"
    if not settings.instances and settings.epsilon >= limit:
        return "Vacuous", f"An error of ε = {about(settings.epsilon)} covers the whole range."
    if not settings.instances:
        verb = "keeps" if answer.instances == 1 else "keep"
        return (
            instances,
            f"{verb} every parameter's average within ε = {about(settings.epsilon, 6)} of its true mean",
        )
    if answer.error < limit:
        return (
            f"± {at_most(answer.error)}",
            f"between any parameter's average on {instances} and its true mean",
        )
    useful = settings.epsilon if settings.epsilon < limit else limit / 10
    needed = count_at_most(answer.worst_case.instances(useful / limit, settings.delta))
    return "Vacuous", f"with {instances}. An error of {about(useful)} takes {needed}."


def answer_sentence(answer: Calculation) -> str:
    return " ".join(answer_lines(answer)).removesuffix(".") + "."


def _drawn_bounds(scene: CalculatorScene) -> dict[str, Bound]:
    """Return the bounds of the figure on show, with the lecture's on request."""
    answer = scene.result
    if scene.chart == "excess":
        return answer.excess
    return {"uniform": answer.uniform} | ({"lecture": answer.bounds["lecture"]} if scene.view.lecture else {})


def _error_plot(scene: CalculatorScene, row: int) -> Plot:
    """Draw each bound from where it stops being vacuous to some way past ε."""
    answer, bounds = scene.result, _drawn_bounds(scene)
    limit, epsilon, is_excess = answer.subject.limit, scene.settings.epsilon, scene.chart == "excess"
    marked = [answer.instances, *(bound.samples for bound in bounds.values())]
    first = max(min(*marked, answer.worst_case.instances(1, scene.settings.delta)) / 8, 1)
    last = 30.0 * max(marked)
    sizes = log_spaced(first, last, 90)
    layers: dict[str, Mark] = {}
    if not is_excess:
        layers["range"] = Rule("y", limit, Role.BAD, width=1, label="Vacuous above H")
    layers["target"] = Rule("y", epsilon, Role.MUTED, width=1, dash="dashed", label=f"ε = {about(epsilon)}")
    for name, bound in bounds.items():
        scene.work.check()
        label, colour, dash = _CURVES[name]
        errors = np.array([bound.error(size) for size in sizes])
        errors[np.isinf(errors)] = np.nan
        layers[name] = Line(np.array(sizes, float), errors, colour, width=2.2, dash=dash, label=label)
        if is_excess or name != "uniform":
            place = float(bound.samples), bound.error(bound.samples)
            layers[f"{name} at ε"] = Points(*place, colour, label=count_at_most(bound.samples))
    highest = max(limit, epsilon)
    if answer.error < math.inf and not is_excess:
        place, highest = (float(answer.instances), answer.error), max(highest, answer.error)
        label = count_at_most(answer.instances)
        layers["answer"] = Points(*place, size=12, outline=Role.PAPER, label=label)
    y = PlotAxis(
        "Bound on the expected loss above the best" if is_excess else "Error",
        (min(epsilon, answer.error, limit) / 5, 2.5 * highest),
        log=True,
    )
    return label_directly(
        Plot("gap", layers, PlotAxis("Instances m", (first, last), log=True), y, row=row), height=230
    )


def _figure(scene: CalculatorScene) -> Figure:
    large, small = answer_lines(scene.result)
    layers: dict[str, Mark] = {
        "answer": Text(0.5, 0.6, [large], Role.PRIMARY, size=44, fit=(1, 0.72), bold=True),
        "meaning": Text(0.5, 0.16, [small], size=15, fit=(1, 0.3)),
    }
    hidden = PlotAxis("", (0, 1), shown=False)
    plots = [Plot("answer", layers, hidden, hidden, grid=False), _error_plot(scene, 1)]
    return Figure(plots, headline(scene.result), caption=conditions(scene.result), heights=(1, 3))


def excess_sentence(answer: Calculation) -> str:
    """Compare the two sample sizes for learning duals to within ε of the best loss."""
    uniform, online = (count_at_most(bound.samples) for bound in answer.excess.values())
    return f"Online-to-batch needs {online} instances, and uniform convergence {uniform}."


def _excess_figure(scene: CalculatorScene) -> Figure:
    epsilon, level = about(scene.settings.epsilon, 6), confidence(scene.settings.delta)
    caption = f"That brings the expected loss within ε = {epsilon} of the best, with {level} confidence."
    return Figure([_error_plot(scene, 0)], excess_sentence(scene.result), caption=caption)


def _instances_at(pointer: Pointer) -> int:
    """Return the number of instances under the pointer, to three digits."""
    return round(float(f"{min(max(pointer.x, 1), 1e30):.3g}"))


def _hover(scene: CalculatorScene, pointer: Pointer) -> str | None:
    if pointer.plot != "gap":
        return None
    size, limit = _instances_at(pointer), scene.result.subject.limit
    lines = [
        f"{_CURVES[name][0]}: {gap_text(each.error(size), limit)}"
        for name, each in _drawn_bounds(scene).items()
    ]
    return "\n".join([count(size, "instance"), *lines])


def _click(scene: CalculatorScene, pointer: Pointer) -> Edit | None:
    return scene.set_settings(instances=_instances_at(pointer)) if pointer.plot == "gap" else None


ANSWER = Chart(
    "gap", "Answer", _figure, hover=_hover, click=_click, hint="Click the plot for the error at that m."
)
EXCESS = Chart(
    "excess",
    "Two bounds",
    _excess_figure,
    hover=_hover,
    when=lambda answer: answer.settings.algorithm == "duals",
)
