"""The sum of the duals as it approaches the optimum, from a cold start and from any warm one."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Rule, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.comparison import optimum_noun
from ddad_gui.studies.matching.match.result import MatchScene, amount
from ddad_gui.studies.matching.match.wording import scans_saved
from ddad_gui.studies.study import Chart
from engine.words import count

COLD, WARM = Role.SECONDARY, Role.TERTIARY


def _figure(scene: MatchScene) -> Figure:
    result, cold = scene.result, scene.result.recording(scene.work, cold=True)
    assert result.solution
    cost, noun, above = result.solution.cost, optimum_noun(result), not scene.settings.maximize
    runs = {"Cold": (cold, COLD)} | ({"Warm": (result.recording(scene.work), WARM)} if result.start else {})
    layers: dict[str, Mark] = {"optimum": Rule("y", cost, dash="dashed")}
    for name, (run, colour) in runs.items():
        _, scans, sums = run.history
        layers[name.lower()] = Line(
            scans, sums, colour, width=2.6, dash="solid" if name == "Warm" else "dash-dot"
        )
        layers[f"{name.lower()} end"] = Points(scans[-1], sums[-1], colour, size=10)
        # The label of the run that ends first stands to its left, and the other's to its right.
        is_first = run.scans < max(each.scans for each, _ in runs.values()) or name == "Warm"
        anchor = (0 if is_first else 1, not above) if run.scans <= cold.scans / 2 else (1, not above)
        shift = (7 + 16 * (name == "Warm" and run.scans > cold.scans / 2)) * (1 if above else -1)
        text = f"{name} start: {count(run.scans, 'scan')}"
        layers[f"{name.lower()} label"] = Text(
            scans[-1], cost, [text], colour, anchor=anchor, offset=(0, shift), size=13
        )
    sums = np.concatenate([run.history.objectives for run, _ in runs.values()])
    margin = np.ptp(sums) or abs(cost) or 1.0
    ends = sums.min() - margin * (0.05 if above else 0.15), sums.max() + margin * (0.15 if above else 0.05)
    x, y = (
        PlotAxis("Row scans", integer=True),
        PlotAxis("Sum of the duals", ends, integer=result.solution.integral),
    )
    headline = f"The duals' sum reaches the {noun}, {amount(cost)}, in {count(cold.scans, 'row scan')}."
    if result.start:
        headline = scans_saved(result, scene.work)
    row = result.costs.nouns[result.smaller]
    caption = f"A scan reads one {row}'s costs in the search for a path. The dashed line is the {noun}."
    return Figure([Plot("progress", layers, x, y)], headline, caption=caption)


PROGRESS = Chart("progress", "Progress", _figure, when=lambda result: result.solution)
