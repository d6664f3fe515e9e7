from itertools import combinations

import numpy as np
import pytest

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Points, Rule, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.placing import Viewport, placed_texts


@pytest.mark.parametrize("log", [False, True])
def test_labels_stand_on_their_own_marks_and_clear_of_each_other(log):
    x = np.linspace(1, 100, 200)
    layers = {f"slope {slope}": Line(x, slope * x, label=f"Slope {slope}") for slope in (0.9, 1, 1.1, 30)}
    layers |= {"rule": Rule("y", 50, label="Level"), "point": Points(20, 80, label="Point")}
    plot = label_directly(
        Plot("p", layers, PlotAxis(range=(1, 100), log=log), PlotAxis(range=(1, 120), log=log))
    )
    assert not Figure([plot]).legend
    for slope in 0.9, 1, 1.1, 30:
        text = plot.layers[f"slope {slope} label"]
        assert text.y == pytest.approx(slope * text.x, rel=0.01)
        assert text.y <= 120
    assert plot.layers["rule label"].y == pytest.approx(50)
    viewport = Viewport(*plot.x.forward((1, 100)), *plot.y.forward((1, 120)), 350, 270)
    texts = [mark for mark in plot.layers.values() if isinstance(mark, Text)]
    boxes = [placed_texts(plot, mark, viewport, lambda text: 0.55 * len(text))[1][0] for mark in texts]
    assert len(boxes) == 6
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_a_mark_out_of_view_has_no_label():
    layers = {"far": Line([5, 6], [5, 6], label="Far"), "gone": Rule("y", 9, label="Gone")}
    plot = label_directly(Plot("p", layers, PlotAxis(range=(0, 1)), PlotAxis(range=(0, 1))))
    assert plot.layers.keys() == layers.keys()
    assert not Figure([plot]).legend
